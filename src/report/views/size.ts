import { formatMoney, formatPercent } from '../../base/format.ts';
import type { Alternative, Fit, Sizing, TenantSizing } from '../../result/sizing.ts';
import { blocks, code, column, group, list, note, numbers, paragraph, prose, section, table } from '../blocks.ts';
import type { Block, ListEntry, Room, TableCell, View } from '../document.ts';
import { chancesText, measurementText } from '../wording/chances.ts';
import { briefly } from '../wording/expectations.ts';
import { LIMIT_NAMES } from '../wording/sizing.ts';
import { oneLineYaml } from './one-line-yaml.ts';
import { jobNotes, pricesText, skusHeadline, toneOf, warnings } from './phrases.ts';

const TITLES: Record<Alternative['kind'], string> = {
  overage: 'Overage (paying extra for usage past the SKU)',
  'on-demand-spark': 'On-demand Spark (billed apart from the SKU)',
  'scale-for-peak': 'Scaling for the peak',
  'pause-when-idle': 'Pausing when idle',
};

function headroomText(percent: number | null): string {
  if (percent === null) return '-';
  return percent >= 900 ? '10x' : formatPercent(percent);
}

/** A SKU that is ruled out never reads "ok". */
const verdictCell = ({ verdict, meets }: Fit): TableCell =>
  verdict === 'ok' && !meets ? { text: 'ruled out', tone: 'caution' } : { text: verdict, tone: toneOf(verdict) };

function alternativeEntry(alternative: Alternative, money: (amount: number | null) => string): ListEntry {
  const { kind, description, fit, monthlySaving = 0, capacity = {}, atHeadroom } = alternative;
  if (!fit) return { text: `${TITLES[kind]}: ${description}` };
  const savingText = (amount: number): string =>
    amount > 0 ? `saves ${money(amount)}` : `costs ${money(-amount)} more`;
  const saving = savingText(monthlySaving);
  const grown =
    atHeadroom && atHeadroom.monthlyCost !== fit.monthlyCost
      ? ` Once the load has grown by the required headroom, it ${savingText(atHeadroom.monthlySaving)}: ${money(atHeadroom.monthlyCost)} a month.`
      : '';
  const { typicalMonthlyCost: typical = 0 } = alternative;
  const usual =
    typical > fit.monthlyCost!
      ? ` Most likely cases need more than the likely figures do, and the typical one costs ${money(typical)} a month.`
      : '';
  const unmet = fit.meets ? '' : ` But it falls short. ${fit.binding.message}`;
  const keys = Object.entries(capacity).flatMap(([key, value]) =>
    Array.isArray(value)
      ? [`${key}:`, ...value.map((each) => `  - ${oneLineYaml(each)}`)]
      : `${key}: ${oneLineYaml(value)}`,
  );
  return {
    text: `${TITLES[kind]} ${saving}: ${money(fit.monthlyCost)} a month${fit.unknownViewers ? ' plus licences' : ''}, ${headroomText(fit.headroomPct)} headroom. ${description}${usual}${grown}${unmet}`,
    blocks: blocks(
      monthlySaving > 0 && [
        note('To set it up, put this under capacity:'),
        code(keys.map((line) => ({ text: `  ${line}`, tone: 'muted' }))),
      ],
    ),
  };
}

const titleOf = (sizing: Sizing | TenantSizing): string =>
  `SKU for ${sizing.name}: ${skusHeadline(sizing.recommended, sizing).word}`;

export const sizeView: View<Sizing | TenantSizing> = (sizing, room) => {
  const [title, headline] = [titleOf(sizing), skusHeadline(sizing.recommended, sizing)];
  if ('skus' in sizing)
    return { title, headline: { ...headline, warnings: warnings(sizing) }, blocks: detailsOf(sizing, room) };
  const sections = sizing.capacities.map((each) =>
    section(titleOf(each), paragraph(each.reason), warnings(each), detailsOf(each, room)),
  );
  return { title, headline, blocks: blocks(sections) };
};

function detailsOf(sizing: Sizing, room: Room): Block[] {
  const { recommended, skus, chances, alternatives, currency } = sizing;
  const money = (amount: number | null): string => (amount === null ? '-' : formatMoney(amount, currency));
  const price = (amount: number | null, { unknownViewers }: Fit): string => money(amount) + (unknownViewers ? '+' : '');
  const licences = skus.some(({ unknownViewers }) => unknownViewers)
    ? '+ is plus licences, for viewers whose number is not known; give it as capacity.viewers.'
    : 'Costs include viewer licences.';
  return blocks(
    group(
      table(skus, [
        column('SKU', ({ sku }) => (sku === recommended ? { text: `${sku} <`, tone: 'strong' } : sku)),
        column('Verdict', verdictCell),
        numbers('Peak', ({ peakUtilizationPct: peak }) => (peak === null ? '-' : formatPercent(peak))),
        numbers('Headroom', ({ headroomPct }) => headroomText(headroomPct)),
        numbers('A month', (fit) => price(fit.monthlyCost, fit)),
        numbers('Reserved', (fit) => price(fit.reservedMonthlyCost, fit)),
        prose('Limit', ({ binding, headroomPct }) => ({
          text: binding.message,
          short: headroomPct === 900 ? '-' : binding.key ? briefly(binding.key) : LIMIT_NAMES[binding.code],
        })),
      ]),
      note(
        `A SKU is a size of capacity: F64 has 64 CU (capacity units). Peak is how much of it the load asks for at its busiest, once Fabric has spread usage over time. Throttled means that work is slowed or refused. Headroom is how far the load can grow, up to tenfold; ${formatPercent(sizing.headroomPct)} is required. Limit is what rules a SKU out, or would come first. Reserved is the month's cost if you commit for a year. ${licences} ${pricesText(sizing)}`,
      ),
    ),
    chances && paragraph(chancesText(chances)),
    chances && section('To narrow the answer, measure', list(chances.measurements.map(measurementText))),
    section('Other ways to pay less', list(alternatives.map((each) => alternativeEntry(each, money)))),
    section('Notes', list(jobNotes(sizing), room.listEntries)),
  );
}
