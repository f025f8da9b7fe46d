/** How sure the answer is: the odds of the chosen SKU and of those beside it, and what to measure to narrow them. */

import { bisector, sort, sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { once } from '../../base/once.ts';
import { F_SKUS } from '../../fabric/skus.ts';
import type { Score } from '../../result/facts.ts';
import type { Chances, Limit, Measurement } from '../../result/sizing.ts';
import { withSku } from '../../scenario/edit.ts';
import { type Compiled, compile, prepare } from '../../simulation/compile.ts';
import { compileEnd, dependsOnTiming, LEAST_TRIALS, trialOn } from '../../simulation/confidence.ts';
import { type Hotspots, scoreOn } from '../../simulation/hotspots.ts';
import { inputsBehind } from '../../simulation/influence.ts';
import type { Pass } from '../../simulation/long-run/runner.ts';
import { isDeadline, type Trial, Trials } from '../../simulation/trials.ts';
import { partsOf } from '../../workloads/part.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { Setup } from './fit.ts';
import { limitsOf } from './limits.ts';
import { hasManyRanges, isAboutCu } from './many-ranges.ts';

const MOST_MEASUREMENTS = 3;

/** A large scenario gets fewer trials: together they simulate about `itemDays` days of one job, activity or query. */
const TRIALS = { most: 100, itemDays: 20_000 };

function trialCount({ parts }: Compiled, { standIns }: Pass): number {
  const itemDays = parts.flatMap(partsOf).length * new Set(standIns).size;
  return Math.max(LEAST_TRIALS, Math.min(Math.floor(TRIALS.itemDays / itemDays), TRIALS.most));
}

/** One SKU, under every set of figures that the ranges allow. */
class SkuInDoubt {
  /** What it is past with every range at its costly end. */
  readonly limits: Limit[];
  /** Set if the ends of the ranges settle it. */
  readonly always: boolean | undefined;

  constructor(
    readonly likely: Compiled,
    hotspots: Hotspots | undefined,
    /** Whether it is known to hold at the likely figures. */
    holds: boolean,
  ) {
    const atEnd = (end: number): Score | undefined => scoreOn(hotspots, compileEnd(likely, end), undefined);
    const high = atEnd(1);
    this.limits = limitsOf(high);
    if (this.limits.length === 0) this.always = dependsOnTiming(likely, high!) ? undefined : true;
    else if (!holds && limitsOf(atEnd(-1)).length > 0) this.always = false;
  }
}

/** The jobs that a limit finds too slow. One that is late may be so for any job that it waits for. */
function slowJobs(limit: Limit, { jobs }: Scenario): string[] {
  if (limit.kind === 'verdict') {
    const [finding] = limit.judgement.findings;
    return limit.code === 'job' && finding?.kind === 'failure' ? [finding.job] : [];
  }
  if (limit.kind !== 'expect' || !isDeadline(limit.expectation.key)) return [];
  const { key, item } = limit.expectation;
  const names = new Set(jobs.map(({ name }) => name).filter((name) => `${item}/`.startsWith(`${name}/`)));
  if (key === 'finishBy')
    for (const name of names) for (const before of jobs.find((job) => job.name === name)!.after) names.add(before);
  return [...names];
}

/**
 * First the inputs that decide how many of the SKUs hold. Misses can be too rare to show that, so then those that move
 * the figures behind the limits that may be met.
 */
function measurementsFor(trials: Trials, outcomes: Trial[], holding: number[], limits: Limit[]): Measurement[] {
  const slow = new Set(limits.flatMap((limit) => slowJobs(limit, trials.scenario)));
  const slowSeconds = ({ runtimeSeconds }: Trial): number =>
    sum(runtimeSeconds, (seconds, at) => (slow.has(trials.jobs[at]!) ? seconds : 0));
  const figures: [Measurement['moves'], number[]][] = [
    ['sku', holding],
    ['peak', limits.some(isAboutCu) ? outcomes.map(({ peakUtilizationPct }) => Math.log1p(peakUtilizationPct)) : []],
    ['runtime', outcomes.map((outcome) => Math.log1p(slowSeconds(outcome)))],
  ];
  const found = new Map<string, Measurement>();
  for (const [moves, values] of figures)
    for (const input of inputsBehind(trials, values).take(MOST_MEASUREMENTS))
      found.getOrInsert(input, { input, moves });
  return [...found.values()].slice(0, MOST_MEASUREMENTS);
}

/** Whether a SKU holds in a trial. With many ranges, a few trials find the peak on the chosen SKU from which it does not. */
function holdsInTrial(
  { likely, limits }: SkuInDoubt,
  onChosen: Trial[],
  run: (trial: number) => Trial,
): (trial: number) => boolean {
  const holds = (trial: number): boolean => run(trial).meetsExpect;
  if (!hasManyRanges(likely) || limits.length === 0 || !limits.every(isAboutCu)) return holds;
  const emptiestFirst = sort(onChosen.keys(), (trial) => onChosen[trial]!.peakUtilizationPct);
  const holding = once(() => bisector((trial: number) => Number(!holds(trial))).left(emptiestFirst, 1));
  return (trial) => emptiestFirst.indexOf(trial) < holding();
}

/** For the SKU that is chosen. Nothing if the scenario has no ranges. */
export function chancesAround(setup: Setup, hotspots: Hotspots | undefined): Chances | undefined {
  const chances = chancesFrom(setup.compiled, hotspots, trialCount(setup.compiled, setup.evaluation!.pass));
  const own = chances?.skus.find(({ sku }) => sku === setup.fit.sku);
  // A close call took more trials, and the first few of them may tell otherwise.
  const seemsToMiss = own && own.holdsPct < 100 * setup.compiled.scenario.expect.confidence;
  return seemsToMiss && setup.odds ? chancesFrom(setup.compiled, hotspots, setup.odds.trials) : chances;
}

function chancesFrom(chosen: Compiled, hotspots: Hotspots | undefined, mostTrials: number): Chances | undefined {
  if (chosen.context.inputs.size === 0) return undefined;
  // These are the odds that a SKU carries the load, whatever it costs.
  const scenario = { ...chosen.scenario, expect: { ...chosen.scenario.expect, maxMonthlyCost: undefined } };
  const at = F_SKUS.findIndex(({ name }) => name === scenario.capacity.sku);
  const skus = F_SKUS.slice(Math.max(0, at - 1), at + 2).map(({ name }) => name);
  const candidates = skus.map((sku) => {
    // On hotspots no price is judged, so the trials that chose the SKU serve again.
    const isChosen = hotspots && sku === scenario.capacity.sku;
    return new SkuInDoubt(
      isChosen ? chosen : compile(prepare(withSku(scenario, sku), chosen.timetable)),
      hotspots,
      sku === scenario.capacity.sku,
    );
  });
  const doubtful = candidates.filter(({ always }) => always === undefined);
  const own = candidates[Math.min(at, 1)]!;
  // Every trial is run on this one. With many ranges, the chosen SKU's peaks spare the others most of theirs.
  const lead = doubtful.includes(own) || hasManyRanges(chosen) ? own : (doubtful[0] ?? own);

  const count = doubtful.length > 0 ? mostTrials : 0;
  const trials = new Trials(scenario, count, '1', own.likely);
  const outcomes = Array.from({ length: count }, (_, trial) => trialOn(hotspots, trials, lead.likely, trial));
  const held = candidates.map((candidate, index) => {
    const isLarger = index > candidates.indexOf(lead);
    const holdsIn = holdsInTrial(candidate, outcomes, (trial) => trialOn(hotspots, trials, candidate.likely, trial));
    // What holds on a SKU holds on a larger one, and what misses misses on a smaller one.
    return outcomes.map(({ meetsExpect }, trial) =>
      Number(candidate.always ?? (candidate === lead || meetsExpect === isLarger ? meetsExpect : holdsIn(trial))),
    );
  });
  const holding = outcomes.map((_, trial) => sum(held, (each) => each[trial]));
  const limits = doubtful.flatMap((each) => each.limits);
  return {
    trials: count,
    skus: candidates.map(({ always }, index) => ({
      sku: skus[index]!,
      holdsPct: always === undefined ? round((100 * sum(held[index]!)) / count) : 100 * Number(always),
      isCertain: always !== undefined,
    })),
    measurements: measurementsFor(trials, outcomes, holding, limits),
  };
}
