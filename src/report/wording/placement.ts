import { groups } from 'd3-array';
import { formatList, formatMoney, formatPercent, plural } from '../../base/format.ts';
import type { LayoutFacts, LayoutResult, Placement, PlacementFacts, WorkspaceMove } from '../../result/placement.ts';
import { type Message, skusText } from '../../result/simulation.ts';
import { sentences } from '../text.ts';
import { gapsText, limitText, setAsideNote, wordBinding } from './sizing.ts';

export const movesText = (moves: WorkspaceMove[]): string =>
  groups(moves, ({ to }) => to)
    .map(([to, own]) => `Move ${formatList(own.map(({ workspace }) => workspace))} to ${to}.`)
    .join(' ');

function wordLayout({ limit, isGrown, ...figures }: LayoutFacts, facts: PlacementFacts): LayoutResult {
  const binding = limit && wordBinding(limit, facts.currency, false);
  const when = isGrown ? `With ${formatPercent(facts.headroomPct)} more load: ` : '';
  return { ...figures, meets: !limit, binding: binding && { ...binding, message: when + binding.message } };
}

function whyNone({ obstacle, currency, maxCapacities }: PlacementFacts): string {
  if (!obstacle) return `No layout of up to ${plural(maxCapacities, 'capacity', 'capacities')} was found that holds.`;
  return `No layout fits. Even on the largest SKU: ${limitText(obstacle, currency)} \`fabplan advise\` looks for edits that help.`;
}

function whyBest(best: LayoutFacts, facts: PlacementFacts): string {
  const { today, withoutIsolation, isolated, gaps, keys, exhaustive, maxMonthlyCost } = facts;
  const money = (amount: number): string => formatMoney(amount, facts.currency);
  const cost = best.monthlyCost!;
  const price = `${money(cost)} a month${best.unknownViewers ? ' plus licences' : ''}`;
  const against = (other: number): string =>
    other === cost ? 'the same as' : `${money(Math.abs(other - cost))} ${other > cost ? 'less' : 'more'} than`;
  const apart = isolated.length > 0 ? ` with ${formatList(isolated)} apart` : '';
  return sentences(
    `${keys ? skusText(best) : "Today's layout"} is the cheapest ${exhaustive ? 'that fits' : 'found'}${apart}, at ${price}.`,
    cost > (maxMonthlyCost ?? cost) && `But maxMonthlyCost is ${money(maxMonthlyCost!)}.`,
    keys &&
      today.monthlyCost !== null &&
      `That is ${against(today.monthlyCost)} today's layout${best.unknownViewers ? ', before licences' : ''}${today.limit ? `. Today's does not fit` : ''}.`,
    withoutIsolation &&
      `Keeping ${isolated.length > 1 ? 'them' : 'it'} apart costs ${cost > withoutIsolation.monthlyCost! ? `${money(cost - withoutIsolation.monthlyCost!)} a month` : 'nothing'}.`,
    gaps.length > 0 && `It may take more, since ${gapsText(gaps)}.`,
  );
}

function notesOf(facts: PlacementFacts): Message[] {
  const { droppedKeys, uncounted, followsSku, keys, excused, currency, headroomPct } = facts;
  const messages = {
    'dropped-keys':
      droppedKeys.length > 0 &&
      `The new capacities are simulated without ${formatList(droppedKeys)}. Add what you still want, and simulate again. \`size\` without --place keeps these keys.`,
    'uncounted-viewers':
      uncounted.length > 0 &&
      keys &&
      `Nothing tells how many people read from ${formatList(uncounted)}, so no layout is priced with their licences. Give the number as viewers, and place again.`,
    'starter-pool':
      followsSku &&
      keys &&
      'Jobs on the starter pool are read as measured on the SKU that the file names, so pasting can change their figures. The layout holds either way. To keep their figures, give them measuredOnCores first.',
    'no-headroom':
      excused[0] &&
      `No SKU gives ${formatPercent(headroomPct)} headroom against this, so it rules out no layout: ${limitText(excused[0], currency)}`,
  };
  return [
    ...facts.setAside.map(setAsideNote),
    ...Object.entries(messages).flatMap(([code, message]) => (message ? { code, message } : [])),
  ];
}

export function wordPlacement(facts: PlacementFacts): Placement {
  const { cheapest, oneCapacity, withoutIsolation, maxMonthlyCost = Number.POSITIVE_INFINITY } = facts;
  const best = cheapest && cheapest.monthlyCost! <= maxMonthlyCost ? cheapest : undefined;
  return {
    schemaVersion: 1,
    name: facts.name,
    placement: best ? wordLayout(best, facts) : null,
    atLeast: facts.gaps.length > 0 || undefined,
    reason: cheapest ? whyBest(cheapest, facts) : whyNone(facts),
    keys: best && facts.keys,
    moves: best ? facts.moves : [],
    today: wordLayout(facts.today, facts),
    oneCapacity: oneCapacity ? wordLayout(oneCapacity, facts) : null,
    withoutIsolation: withoutIsolation && wordLayout(withoutIsolation, facts),
    isolated: facts.isolated,
    maxCapacities: facts.maxCapacities,
    exhaustive: facts.exhaustive,
    headroomPct: facts.headroomPct,
    notes: notesOf(facts),
    notSimulated: facts.notSimulated,
    placeholders: facts.placeholders,
    currency: facts.currency,
    cuHour: facts.cuHour,
    pricesDate: facts.pricesDate,
  };
}
