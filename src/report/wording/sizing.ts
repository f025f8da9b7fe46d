import { formatList, formatMoney, formatNumber, formatPercent } from '../../base/format.ts';
import { F0 } from '../../fabric/skus.ts';
import type { Message } from '../../result/simulation.ts';
import type {
  AlternativeFacts,
  Binding,
  BindingFacts,
  Fit,
  FitFacts,
  Gap,
  Limit,
  Sizing,
  SizingFacts,
  TenantSizing,
  TenantSizingFacts,
} from '../../result/sizing.ts';
import { sentences } from '../text.ts';
import { describeExpectation, subjectOf, wordExpectation } from './expectations.ts';
import { riskText } from './odds.ts';
import { wordCaveat, wordNotes } from './simulation.ts';
import { causeText, findingText } from './verdict.ts';

export const LIMIT_NAMES: Record<Binding['code'], string> = {
  cu: 'CU',
  'spark-cores': 'Spark cores',
  'spark-queue': 'Spark queue',
  'model-memory': 'model memory',
  'direct-lake': 'Direct Lake',
  expect: 'expect',
  job: 'a job fails',
};

const MODEL_NEEDS: Partial<Record<Binding['code'], string>> = {
  'model-memory': "The model's memory is",
  'direct-lake': "The model's size in Direct Lake is",
};

const GAPS: Record<Gap, string> = {
  averages: 'averages hide the peaks',
  operations: 'an export of operations may lack some',
  'short-recording': 'the recording is shorter than a week',
  uncovered: 'the recording does not cover all of the horizon',
  'short-horizon': 'the horizon is a placeholder that leaves out later days',
  'not-simulated': 'some items are not simulated',
};

export const gapsText = (gaps: Gap[]): string => formatList(gaps.map((gap) => GAPS[gap]));

export const ENDLESS_TEXT = 'It is so overloaded that it would take years to catch up.';

export function limitText(limit: Limit, currency: string): string {
  if (limit.kind === 'endless') return ENDLESS_TEXT;
  if (limit.kind === 'verdict') return causeText(limit.judgement);
  const expectation = wordExpectation(limit.expectation, currency);
  return limit.odds ? riskText(limit.odds, expectation.limit) : `${describeExpectation(expectation)}.`;
}

export const keyOf = (limit: Limit | undefined): string | undefined =>
  limit?.kind === 'expect' ? limit.expectation.key : undefined;

export function wordBinding(binding: BindingFacts, currency: string, isPartlyKnown: boolean): Binding {
  const { code } = binding;
  if (binding.kind !== 'growth') return { code, key: keyOf(binding), message: limitText(binding, currency) };
  const { limit, growthPct } = binding;
  const name =
    limit?.code === 'job' && limit.kind === 'verdict'
      ? causeText(limit.judgement).replace(/\.$/, '')
      : limit?.kind === 'expect'
        ? `${subjectOf(limit.expectation)} (${limit.expectation.key})`
        : LIMIT_NAMES[code];
  const load = isPartlyKnown ? 'What is known of the load' : 'The load';
  const message = limit
    ? `${load} can grow ${formatPercent(growthPct)} before its first limit: ${name}.`
    : `${load} can grow tenfold.`;
  return { code, key: keyOf(limit), message };
}

function whyNone(all: Fit[], dear: Fit | undefined): string {
  if (dear) return `${dear.sku} is the smallest that carries the load, but it costs too much. ${dear.binding.message}`;
  const largest = all.findLast(({ binding }) => binding.key !== 'maxMonthlyCost') ?? all.at(-1)!;
  return `No SKU fits. Even on ${largest.sku}: ${largest.binding.message} \`fabplan advise\` looks for edits that help.`;
}

/** Said of a SKU that is needed for something other than its CU, since the cure is then another. */
function whyNotForCu(best: Fit, below: Fit, headroomPct: number): string | undefined {
  const { sku, meets, binding, peakUtilizationPct: peak } = below;
  const need = MODEL_NEEDS[binding.code];
  if (!need || meets || peak === null || peak * (1 + headroomPct / 100) >= 100) return undefined;
  return `${need} what needs ${best.sku}: the load would use ${formatPercent(peak)} of ${sku}'s CU.`;
}

function whyBest(best: Fit, below: Fit | undefined, { gaps, currency, headroomPct }: SizingFacts): string {
  const price = `${formatMoney(best.monthlyCost!, currency)} a month${best.unknownViewers ? ' plus licences' : ''}`;
  if (best.sku === F0.name)
    return `It needs no capacity, as all of it runs in ADF, for ${gaps.includes('not-simulated') ? 'at least ' : ''}${price}.`;
  const room =
    best.headroomPct! >= 900 ? 'room to grow tenfold' : `${formatPercent(best.headroomPct!)} headroom (room to grow)`;
  return sentences(
    gaps.length > 0
      ? `It takes at least ${best.sku}, at ${price}. It may take more, since ${gapsText(gaps)}.`
      : `${best.sku} is the cheapest that fits, at ${price}, with ${room}.`,
    gaps.length === 0 &&
      best.headroomPct! < Math.min(900, headroomPct) &&
      `${best.binding.message} No SKU gives ${formatPercent(headroomPct)}.`,
    below && whyNotForCu(best, below, headroomPct),
    below &&
      (below.meets
        ? `${below.sku} fits too, but costs more with its viewer licences.`
        : `${below.sku} will not do. ${below.binding.message}`),
    best.unknownViewers &&
      `With ${formatNumber(best.unknownViewers.f64IsCheaperFrom)} viewers or more, F64 is cheaper.`,
  );
}

function describeAlternative(alternative: AlternativeFacts, facts: SizingFacts): string {
  const money = (amount: number): string => formatMoney(amount, facts.currency);
  switch (alternative.outcome) {
    case 'no-smaller-sku':
      return 'There is no smaller SKU that could do.';
    case 'no-spark':
      return 'Nothing runs on Spark.';
    case 'on-demand-already':
      return 'Spark is on demand already.';
    case 'own-changes':
      return 'The scenario has capacity changes of its own.';
    case 'nothing-recurs':
      return 'Nothing recurs, so there is no schedule to follow.';
    case 'no-quiet-hours':
      return 'The load has no quiet hours that a smaller SKU would carry.';
    case 'never-idle': {
      const { leastHours, alwaysOn } = alternative;
      return `It is never idle for ${leastHours} whole hours${alwaysOn.length ? `: a pause would stop ${formatList(alwaysOn, 'and', 3)}` : ''}.`;
    }
    case 'costs-more':
      return `It saves nothing: on ${alternative.sku} it would cost at least ${money(alternative.monthlyCost)} a month.`;
    case 'does-not-work':
      if (alternative.isInTrial)
        return `It is not safe on ${alternative.sku}: it fails in a likely case. ${limitText(alternative.limit, facts.currency)}`;
      return `It does not work on ${alternative.sku}${alternative.isGrown && facts.headroomPct > 0 ? ` with ${formatPercent(facts.headroomPct)} more load` : ''}. ${limitText(alternative.limit, facts.currency)}`;
    case 'works': {
      const { kind, amount, charges, fit } = alternative;
      return {
        overage: `${fit!.sku} with up to ${formatNumber(amount)} CU-hours of overage a day, of which it uses ${money(charges.overage)} a month.`,
        'on-demand-spark': `${fit!.sku} with Spark on demand up to ${amount} CU, which adds ${money(charges.onDemand)} a month.`,
        'scale-for-peak': `${fit!.sku}, scaled up for ${formatPercent(amount)} of the time.`,
        'pause-when-idle': `${fit!.sku}, paused for the ${formatPercent(amount)} of the time that nothing runs. The price includes ${money(charges.pauses)} a month charged at the pauses.`,
      }[kind];
    }
  }
}

export const setAsideNote = (failure: SizingFacts['setAside'][number]): Message => ({
  code: 'set-aside',
  message: `Left out, as it fails on every SKU and its schedule is a placeholder: ${findingText(failure)}`,
});

export function wordSizing(facts: SizingFacts): Sizing {
  const { gaps, setAside, ...figures } = facts;
  const wordFit = ({ binding, carries: _, ...fit }: FitFacts): Fit => ({
    ...fit,
    binding: wordBinding(binding, facts.currency, gaps.length > 0),
  });
  const skus = facts.skus.map(wordFit);
  const best = skus.findIndex(({ sku }) => sku === facts.recommended);
  return {
    ...figures,
    atLeast: gaps.length > 0 || undefined,
    reason:
      best < 0
        ? whyNone(skus, skus[facts.skus.findIndex(({ carries }) => carries)])
        : whyBest(skus[best]!, skus[best - 1], facts),
    skus,
    alternatives: facts.alternatives.map((each) => ({
      kind: each.kind,
      description: describeAlternative(each, facts),
      fit: each.fit && wordFit(each.fit),
      capacity: each.capacity,
      monthlySaving: each.monthlySaving,
      atHeadroom: each.atHeadroom,
      typicalMonthlyCost: each.typicalMonthlyCost,
    })),
    caveats: facts.caveats.map(wordCaveat),
    notes: [...setAside.map(setAsideNote), ...wordNotes(facts.notes)],
  };
}

export function wordTenantSizing({ name, together, sharesCosts, ...facts }: TenantSizingFacts): TenantSizing {
  const capacities = facts.capacities.map(wordSizing);
  const { cost, limit } = together ?? {};
  const each = formatList(capacities.map((one) => `${one.recommended ?? 'no SKU'} for ${one.name}`));
  const atLeast = capacities.find((one) => one.atLeast)?.atLeast;
  const price =
    cost && `${formatMoney(cost.monthly.total, cost.currency)} a month${cost.unknownViewers ? ' plus licences' : ''}`;
  const but = limit ? ` But together they do not hold. ${limitText(limit, capacities[0]!.currency)}` : '';
  const shared = sharesCosts
    ? " Each capacity's own prices leave out what they share: any reservation, and licences for readers of a model on another."
    : '';
  return {
    schemaVersion: 1,
    name,
    recommended: cost && !limit ? capacities.map(({ recommended }) => recommended).join(' + ') : null,
    atLeast,
    reason: `It takes ${atLeast ? 'at least ' : ''}${each}${price ? `, together ${price}` : ''}.${but}${shared}`,
    monthlyCost: cost?.monthly.total ?? null,
    capacities,
  };
}
