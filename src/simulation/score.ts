/** Reads the figures off a simulation. It builds no prose, so planners call it freely. */

import { round } from '../base/format.ts';
import { DAY, SECOND } from '../base/time.ts';
import { EndlessError } from '../engine/world.ts';
import type { Finding, JobFacts, Score } from '../result/facts.ts';
import type { CapacityResult, NamedCapacity } from '../result/simulation.ts';
import { indexInView } from '../scenario/tenant.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { type Compiled, compile, prepare } from './compile.ts';
import { expectationsOf } from './expectations.ts';
import { itemOf } from './items.ts';
import { billOf } from './long-run/bill.ts';
import { demandsOf, endlessGrowth, recurringCu } from './long-run/demand.ts';
import { type Extras, monthlyExtras, noExtras } from './long-run/extras.ts';
import { runJudged } from './long-run/run.ts';
import type { Pass, RunOptions } from './long-run/runner.ts';
import { placeholderOwners } from './placeholders.ts';
import { sparkOf } from './spark.ts';
import { periodOf, stretchesOf } from './stretches.ts';
import { added, type Usage, usageByCapacity, usageOf } from './usage.ts';
import { fullestOf, judge, verdictOn } from './verdict.ts';

const percent = (share: number): number => round(100 * share, 4);

/** What holds in the long run, whichever days are shown. */
export interface Outlook {
  /** By job, and then by capacity. */
  demands: Usage[][];
  /** By capacity. */
  recurringCu: number[];
  extras: Extras[];
  endless: Finding[];
}

/** For a simulation that is only asked whether the load holds. */
export const emptyOutlook = (compiled: Compiled): Outlook => ({
  demands: compiled.parts.map(() => compiled.states.map(() => added([]))),
  recurringCu: compiled.states.map(() => 0),
  extras: noExtras(compiled),
  endless: [],
});

function capacityOf(compiled: Compiled, pass: Pass, outlook: Outlook, id: number): CapacityResult {
  const capacity = pass.world.capacities[id]!;
  const used = usageByCapacity(compiled.parts, pass.world)[id]!;
  const { peaks } = capacity;
  return {
    sku: capacity.spec.sku.name,
    cu: capacity.spec.sku.cu,
    peakCu: round(capacity.peakCu, 3),
    peakUtilizationPct: percent(peaks.utilization),
    totalCuSeconds: round(used.capacity + used.onDemand, 3),
    recurringCu: round(outlook.recurringCu[id]!, 6),
    gauges: {
      interactiveDelayPct: percent(peaks.delay),
      interactiveRejectionPct: percent(peaks.interactiveRejection),
      backgroundRejectionPct: percent(peaks.backgroundRejection),
    },
    peakCarryforwardCuSeconds: round(peaks.carry, 3),
    stages: stretchesOf(compiled, pass, id),
    surgeProtection: capacity.surges.spans.map((span) => periodOf(span, compiled, pass)),
    pauseCuSeconds: round(capacity.pauseCuSeconds, 3),
    overageCuSeconds: round(capacity.overageCuSeconds, 3),
    onDemandCuSeconds: round(used.onDemand, 3),
    pauseRefusedOn: capacity.pauseRefusedOn,
    skuAtPeak: capacity.skuAtPeak.name,
    isResized: compiled.states[id]!.some(({ sku }) => sku !== capacity.spec.sku) || undefined,
  };
}

/** A load that is always on outlasts each day that is sampled, and is one run of them all. */
function countEndlessRuns({ timetable, parts }: Compiled, { world, coverage, fromMs, toMs }: Pass): void {
  for (const [slot, { isEndless, isDue }] of timetable.slots.entries()) {
    const { tally } = world.nodes.get(parts[slot]!.node.id)!;
    if (coverage === 'window' || !isEndless || !isDue || tally.started > 0) continue;
    tally.count('ok', undefined, fromMs, world.plan.jobs[slot]!.count);
    tally.time(toMs - fromMs, 0, world.plan.jobs[slot]!.count);
  }
}

function jobsOf(compiled: Compiled, pass: Pass, { demands }: Outlook, costs: number[]): JobFacts[] {
  const { world, deadlines, fromMs } = pass;
  const { scenario, timetable, parts, context } = compiled;
  const guessed = new Set([...placeholderOwners(compiled).values()].flat());
  return parts.map((part, slot) => {
    const { index, isOff, isDue, isEndless, meanRunsPerDay, runsThatEnd, runsOnActiveDay } = timetable.slots[slot]!;
    const [eachTime, simulated] = [added(demands[slot]!), usageOf(part, world)].map(
      ({ capacity, onDemand }) => capacity + onDemand,
    );
    const aDay = eachTime! * (meanRunsPerDay > 0 ? runsOnActiveDay : Math.min(runsOnActiveDay, runsThatEnd));
    const dayPctPerCuSecond =
      (100 * aDay) /
      (context.on(part.node.capacity).sku.cu * (DAY / SECOND) || Number.POSITIVE_INFINITY) /
      (simulated || 1);
    const [job] = itemOf(part, part.name, { world, deadlines, guessed, dayPctPerCuSecond, fromMs });
    if (!isDue && !isOff)
      job.reasons.push({ reason: { code: 'never-due', outcome: 'skipped' }, runs: 0, firstSeconds: 0 });
    const runsInAll = Math.round((meanRunsPerDay * timetable.spanMs) / DAY + runsThatEnd);
    const schedule = { enabled: !isOff, meanRunsPerDay, runsInAll, ends: meanRunsPerDay === 0, isEndless };
    return Object.assign(job, {
      capacity: scenario.capacities[part.node.capacity]!.name,
      workspace: scenario.jobs[index]!.workspace,
      monthlyCost: costs[slot]!,
      schedule,
    });
  });
}

export function scorePass(compiled: Compiled, pass: Pass, outlook: Outlook): Score {
  countEndlessRuns(compiled, pass);
  const { cost, byCapacity, byJob } = billOf(compiled, pass, outlook.demands, outlook.extras);
  const jobs = jobsOf(compiled, pass, outlook, byJob);
  const capacities = compiled.states.map((_, id) => capacityOf(compiled, pass, outlook, id));
  const sparks = compiled.states.map((_, id) => sparkOf(compiled, pass.world, id));
  const judgement = judge(compiled, pass, capacities, jobs, outlook.endless);
  const fullest = fullestOf(capacities);
  const figures = {
    ...judgement,
    seconds: (pass.toMs - pass.fromMs) / SECOND,
    capacity: capacities[fullest]!,
    capacities: compiled.scenario.capacities.map(({ name }, id) => ({
      name,
      verdict: verdictOn(name, judgement.findings),
      ...capacities[id]!,
      spark: sparks[id]!.spark,
      cost: byCapacity[id]!,
    })),
    spark: sparks[fullest]!.spark,
    pools: sparks.flatMap(({ pools }) => pools),
    jobs,
    cost,
  };
  return { ...figures, expectations: expectationsOf(compiled.scenario, figures) };
}

/** The figures of the capacity that a scenario has in view. */
export const inView = ({ capacities }: Score, scenario: Scenario): NamedCapacity => capacities[indexInView(scenario)]!;

export interface Evaluation {
  pass: Pass;
  outlook: Outlook;
  score: Score;
}

export interface EvaluateOptions extends RunOptions {
  /** Leaves overage and pauses out of the cost, unless `expect` limits it: they can take simulations of their own. */
  skipsExtras?: boolean;
  /** Leaves demand and money out if the simulation stops early: it would take a run of each job on its own. */
  skipsOutlook?: boolean;
}

/** The answer for all the time that the scenario asks about. */
export function evaluate(compiled: Compiled, options: EvaluateOptions = {}): Evaluation {
  const pass = runJudged(compiled, options);
  const outlook =
    options.skipsOutlook && pass.coverage === 'part' ? emptyOutlook(compiled) : outlookOf(compiled, pass, options);
  return { pass, outlook, score: scorePass(compiled, pass, outlook) };
}

function outlookOf(compiled: Compiled, pass: Pass, options: EvaluateOptions): Outlook {
  const demands = demandsOf(compiled, pass);
  const demandCu = recurringCu(compiled, demands);
  const skipsExtras = options.skipsExtras && compiled.scenario.expect.maxMonthlyCost === undefined;
  const extras = skipsExtras ? noExtras(compiled) : monthlyExtras(compiled, pass);
  return { demands, recurringCu: demandCu, extras, endless: endlessGrowth(compiled, pass, demandCu) };
}

/** For a what-if, debt that would take years to drain is an answer and not bad input: it gives nothing. */
export function unlessEndless<T>(simulation: () => T): T | undefined {
  try {
    return simulation();
  } catch (error) {
    if (error instanceof EndlessError) return undefined;
    throw error;
  }
}

/** Only as far as it takes to tell whether the load holds. */
export const evaluateUntil = (
  compiled: Compiled,
  stopAt: RunOptions['stopAt'],
  onProgress?: RunOptions['onProgress'],
): Evaluation | undefined => unlessEndless(() => evaluate(compiled, { stopAt, skipsExtras: true, onProgress }));

/** A scenario at its likely figures, or nothing if its debt would take years to drain. */
export const scoreOf = (scenario: Scenario): Score | undefined =>
  unlessEndless(() => evaluate(compile(prepare(scenario)), { attributes: true }).score);
