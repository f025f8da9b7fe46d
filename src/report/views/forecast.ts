import { max, sum } from 'd3-array';
import { formatList, formatMoney, formatNumber, formatPercent, plural } from '../../base/format.ts';
import { VERDICTS, type Verdict } from '../../base/outcomes.ts';
import type { Forecast, ForecastMonth, Trend } from '../../result/forecast.ts';
import type { Bounds } from '../../result/simulation.ts';
import {
  type Blocks,
  blocks,
  but,
  code,
  column,
  group,
  labelled,
  list,
  note,
  numbers,
  paragraph,
  prose,
  section,
  table,
} from '../blocks.ts';
import type { View } from '../document.ts';
import { sentences } from '../text.ts';
import { hasGrowth, monthName, reservationText } from '../wording/forecast.ts';
import { jobNotes, pricesText, toneOf, warnings } from './phrases.ts';

const VERDICT_WORDS: Record<Verdict, string> = { ok: 'runs well', throttled: 'is slowed down', fail: 'has work fail' };

/** With more capacities, one column tells what changes. */
const MOST_CAPACITY_COLUMNS = 3;

const rate = (percent: number): string => `${formatNumber(percent, 2)}%`;

function growthText({ dataPct, usersPct, ownRates }: Forecast['growth']): string {
  const of = (pct: Bounds | undefined): string =>
    pct
      ? rate(pct.likely) + (pct.low < pct.high ? ` (${rate(pct.low)} to ${rate(pct.high)})` : '')
      : 'not given, so taken as none';
  const own = ownRates.length > 0 ? ` With a rate of their own: ${formatList(ownRates, 'and', 5)}.` : '';
  return `Growth a month: data ${of(dataPct)}; users ${of(usersPct)}.${own}`;
}

const costText = ({ monthlyCost, unknownViewers }: ForecastMonth, currency: string): string =>
  monthlyCost === null ? '-' : formatMoney(monthlyCost, currency) + (unknownViewers ? '+' : '');

/** What a month needs that the one before it did not. */
function newNeeds({ sku, capacities }: ForecastMonth, before: ForecastMonth | undefined): string {
  if (sku === before?.sku) return '';
  if (!capacities || sku === null) return sku ?? 'none';
  const changed = capacities.filter((each, id) => each.sku !== before?.capacities?.[id]?.sku);
  return changed.map((each) => `${each.name} ${each.sku}`).join(', ');
}

function chart({ months, currency }: Forecast): Blocks {
  const most = max(months, ({ monthlyCost }) => monthlyCost);
  const title = 'Cost a month, on the size that is needed';
  const columns = months.map((each, at) => ({
    value: each.monthlyCost ?? 0,
    tone: toneOf(each.verdict),
    label: String(each.month),
    mark: at === 0 && each.capacities ? undefined : newNeeds(each, months[at - 1]) || undefined,
    hint: `${monthName(each.date)}: ${costText(each, currency)} on ${each.sku}`,
  }));
  const keys = VERDICTS.filter((verdict) => months.some((each) => each.verdict === verdict)).map((verdict, at) => ({
    tone: toneOf(verdict),
    label: `${at === 0 ? 'left as it is, the capacity ' : ''}${VERDICT_WORDS[verdict]}`,
  }));
  return (
    most !== undefined &&
    section(title, { kind: 'columns', title, top: formatMoney(most, currency), axis: 'Month', columns, keys })
  );
}

function yearText({ months, currency, reservation, replacesReservation }: Forecast): string | false {
  const year = months.slice(0, 12);
  if (year.length < 12 || year.some(({ monthlyCost }) => monthlyCost === null)) return false;
  const total = sum(year, ({ monthlyCost }) => monthlyCost);
  const plus = year.some(({ unknownViewers }) => unknownViewers) ? ' plus licences' : '';
  const reserved =
    reservation.cu > 0 && reservation.term === '1y' && !replacesReservation
      ? `, or ${formatMoney(total - 12 * reservation.monthlySaving, currency)} with the reservation below`
      : '';
  return `The first year, months 0 to 11, comes to ${formatMoney(total, currency)}${plus}${reserved}.`;
}

function monthsTable(forecast: Forecast): Blocks {
  const { months, currency, sku, atLeast, headroomPct } = forecast;
  const title = atLeast ? 'Needs at least' : 'Needs';
  const count = months[0]!.capacities?.length ?? 1;
  const needs =
    count > 1 && count <= MOST_CAPACITY_COLUMNS
      ? months[0]!.capacities!.map(({ name }, id) =>
          column<ForecastMonth>(`${name} ${title.toLowerCase()}`, ({ capacities }) => capacities![id]!.sku ?? 'none'),
        )
      : [
          prose<ForecastMonth>(title, (each) =>
            count > 1 ? newNeeds(each, months[each.month - 1]) || 'the same' : (each.sku ?? 'none'),
          ),
        ];
  const isResized = months.some(({ ownSku }) => ownSku !== sku);
  const year = yearText(forecast);
  const { firstLimit } = forecast;
  return group(
    table(months, [
      numbers('Month', ({ month }) => String(month)),
      column('Date', ({ date }) => monthName(date)),
      column('Planned', ({ ownSku }) => (isResized ? ownSku : '')),
      column(isResized ? 'On that' : count > 1 ? 'As it is' : `On ${sku}`, ({ verdict }) => ({
        text: verdict,
        tone: toneOf(verdict),
      })),
      ...needs,
      numbers('Cost', (each) => costText(each, currency)),
    ]),
    year !== false && paragraph(year),
    note(
      sentences(
        firstLimit &&
          months[firstLimit.month]!.verdict === 'ok' &&
          `"ok" says only that nothing is throttled or fails: month ${firstLimit.month} is past a limit all the same.`,
        months.some(({ verdict }) => verdict === 'throttled') &&
          'Throttled means that Fabric holds work back, since more was used than the capacity gives.',
        `Needs is the cheapest size (SKU) that carries the month with ${formatPercent(headroomPct)} to spare, and the cost is on that.`,
        months.some(({ unknownViewers }) => unknownViewers) &&
          '+ is plus licences, for viewers whose number is not known.',
        growthText(forecast.growth),
        'A size is named for its capacity units (CU), the measure of compute: F64 has 64.',
        pricesText(forecast),
      ),
    ),
  );
}

/** The scenario's rates at another pace. */
function paceText(pace: number, { dataPct, usersPct, ownRates }: Forecast['growth']): string {
  if (pace === 0 || pace === 1) return pace === 0 ? 'none' : 'as expected';
  const rates = Object.entries({ data: dataPct, users: usersPct }).flatMap(([kind, pct]) =>
    pct?.likely ? `${kind} ${formatNumber(100 * ((1 + pct.likely / 100) ** pace - 1), 1)}%` : [],
  );
  return rates.length > 0 || ownRates.length === 0 ? rates.join(', ') : `${formatNumber(pace, 1)} times as fast`;
}

function reservationSection(forecast: Forecast): Blocks {
  const { reservation, freeViewers, currency, growth } = forecast;
  const money = (amount: number): string => formatMoney(amount, currency);
  const cu = (count: number): string => `${formatNumber(count)} CU`;
  return [
    section(
      'What to reserve',
      paragraph(reservationText(forecast)),
      reservation.cu > 0 &&
        code([{ text: `  reservation: { cu: ${reservation.cu}, term: ${reservation.term} }`, tone: 'muted' }]),
      freeViewers &&
        labelled(
          'Cheaper still',
          `Run ${freeViewers.capacity ?? 'it'} on F64 from the start, and reserve ${cu(freeViewers.cu)}. Its viewers then need no licence, which saves a further ${money(freeViewers.monthlySaving)} a month if growth is as expected.`,
          'good',
        ),
    ),
    reservation.guesses.length > 1 &&
      section(
        `If you reserve ${cu(reservation.cu)} and growth turns out otherwise`,
        table(reservation.guesses, [
          column('Growth a month', ({ pace }) => paceText(pace, growth)),
          numbers('You pay', ({ monthlyCapacityCost }) => money(monthlyCapacityCost)),
          numbers('You save', ({ monthlySaving }) => money(monthlySaving)),
          numbers('Best was', ({ bestCu }) => cu(bestCu)),
          numbers('You lose', ({ monthlyRegret }) => money(monthlyRegret)),
        ]),
        note(
          'For the capacity alone, in an average month of the term. You save against reserving nothing, and lose against the reservation that would have been best.',
        ),
      ),
  ];
}

function trendBlocks({ weeks, leastWeeks, dataPct, usersPct }: Trend): Blocks {
  const shown = Object.entries({ data: dataPct, users: usersPct }).flatMap(([kind, pct]) =>
    pct ? { kind, ...pct } : [],
  );
  if (shown.length === 0)
    return paragraph(
      `It takes ${leastWeeks} whole weeks of timed usage or daily totals to tell growth, and the recording has ${weeks < leastWeeks ? weeks : 'fewer'}.`,
    );
  const steady = shown.filter(({ low, high }) => low >= -50 && high <= 100);
  const uneven = shown.filter((each) => !steady.includes(each)).map(({ kind }) => kind);
  return [
    steady.length > 0 && [
      paragraph(
        `Its ${plural(weeks, 'whole week')} show this growth a month, of scheduled work (data) and of report queries and the like (users). It counts only if you put it in the scenario:`,
      ),
      code(
        [
          'growth:',
          ...steady.map(
            ({ kind, low, likely, high }) => `  ${kind}: { low: ${low}%, likely: ${likely}%, high: ${high}% }`,
          ),
        ].map((line) => ({ text: `  ${line}`, tone: 'muted' })),
      ),
    ],
    uneven.length > 0 && paragraph(`Its weeks differ too much to tell the growth of ${formatList(uneven)}.`),
  ];
}

function wordFor({ firstLimit, growth }: Forecast): string {
  if (firstLimit) return firstLimit.month === 0 ? 'now' : `month ${firstLimit.month}`;
  return hasGrowth(growth) ? 'holds' : 'unknown';
}

function beyondText({ beyondEverySku: beyond, months, headroomPct }: Forecast): string | undefined {
  if (!beyond) return undefined;
  return months[beyond.month]!.sku === null
    ? `From month ${beyond.month}, no size carries the load with ${formatPercent(headroomPct)} to spare. ${beyond.message}`
    : `From month ${beyond.month}, there is trouble that no size mends: ${beyond.message} The sizes below carry the rest.`;
}

export const forecastView: View<Forecast> = (forecast, room) => {
  const { name, recordedGrowth, growth, odds, atLeast } = forecast;
  const [word, beyond] = [wordFor(forecast), beyondText(forecast)];
  const isSafe = word === 'holds' && !atLeast && (odds?.earliestMonth ?? null) === null;
  return {
    title: `Forecast for ${name}: ${word}`,
    headline: {
      word,
      tone: word === 'now' ? 'bad' : isSafe ? 'good' : 'caution',
      text: forecast.reason,
      warnings: blocks(beyond !== undefined && but(beyond), warnings(forecast)),
    },
    blocks: blocks(
      !hasGrowth(growth) &&
        paragraph('Add growth to the scenario, or try it with --set growth.data=5% --set growth.users=2%.'),
      chart(forecast),
      monthsTable(forecast),
      reservationSection(forecast),
      recordedGrowth && section('Growth in the recording', trendBlocks(recordedGrowth)),
      section('Notes', list(jobNotes(forecast), room.listEntries)),
    ),
  };
};
