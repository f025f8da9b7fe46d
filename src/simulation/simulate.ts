import { formatDuration } from '../base/format.ts';
import { identityOf, type Note } from '../base/reasons.ts';
import { SECOND } from '../base/time.ts';
import { Tally } from '../engine/kernel/tally.ts';
import type { World } from '../engine/world.ts';
import { RULES_VERSION } from '../fabric/rules.ts';
import { INTERACTIVE_TIMEPOINTS } from '../fabric/smoothing.ts';
import {
  type CaveatFacts,
  type ItemFacts,
  identityOfFinding,
  type Score,
  type SimulationFacts,
} from '../result/facts.ts';
import type { Odds } from '../result/odds.ts';
import { allItems, type Result, type Timepoint } from '../result/simulation.ts';
import { ASSUMPTIONS } from '../scenario/schema/assumptions.ts';
import { metadata } from '../scenario/schema/fields.ts';
import { labelOf } from '../scenario/tenant.ts';
import { partsOf } from '../workloads/part.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { sparkCores } from '../workloads/spark/pools.ts';
import { type Compiled, compile, type Prepared, prepare } from './compile.ts';
import { compileEnd, confidenceExpectation, oddsIfInDoubt } from './confidence.ts';
import { expectationsOf } from './expectations.ts';
import { boundsOf } from './items.ts';
import { limitNotes } from './limit-notes.ts';
import { dayStart } from './long-run/days.ts';
import { runWindow } from './long-run/run.ts';
import type { Pass, RunOptions } from './long-run/runner.ts';
import { worstWeek } from './long-run/worst-week.ts';
import { placeholdersOf } from './placeholders.ts';
import { type Evaluation, evaluate, evaluateUntil, scorePass, unlessEndless } from './score.ts';
import { SeriesRecorder, timepointOf } from './series.ts';
import { SpanRecorder } from './spans.ts';
import { localTime } from './timetable.ts';
import { fullestOf, isFailing, verdictOf, verdictOn } from './verdict.ts';

function assumptionsOf({ context, scenario }: Compiled): Result['assumptions'] {
  return (Object.keys(ASSUMPTIONS) as (keyof typeof ASSUMPTIONS)[])
    .filter((key) => context.assumed.has(key))
    .map((key) => {
      const value = scenario.assumptions[key] ?? context.rules.dataflowOnRejection;
      const description = metadata.get(ASSUMPTIONS[key])!.description as string;
      if (typeof value !== 'object') return { key, value: String(value), description };
      const text = (figure: number): string =>
        key === 'sessionFillTime' ? formatDuration(figure / SECOND) : String(figure);
      const range = value.low < value.high ? ` (${text(value.low)} to ${text(value.high)})` : '';
      return { key, value: text(value.likely) + range, description };
    });
}

export const notesOf = ({ parts, timetable }: Compiled): SimulationFacts['notes'] =>
  parts.flatMap((part, slot) => {
    const { isOff, isDue } = timetable.slots[slot]!;
    const notes: Note[] = isOff
      ? []
      : isDue
        ? partsOf(part).flatMap((each) => each.notes ?? [])
        : [{ code: 'never-due' }];
    return [...new Map(notes.map((note) => [identityOf(note), { job: part.name, note }])).values()];
  });

function addRanges(score: Score, ends: Score[]): void {
  const others = ends.map(({ jobs }) => allItems(jobs));
  for (const [index, item] of allItems(score.jobs).entries()) {
    const peers = others.map((items) => items[index]!);
    const range = {
      runtimeSeconds: boundsOf(item, peers, (each) => each.runtimeSeconds.mean),
      cuSeconds: boundsOf(item, peers, (each) => each.cuSeconds),
    };
    if (item.startedRuns > 0 && Object.values(range).some(({ low, high }) => low < high)) item.range = range;
  }
}

/** Microsoft may smooth interactive usage for longer than is assumed, which could mend a bad verdict. */
export function smoothingCaveats({ scenario, ...prepared }: Prepared, { pass, score }: Evaluation): CaveatFacts[] {
  const { assumptions } = scenario;
  const isCut = pass.world.capacities.some((each) => each.largestInteractive > assumptions.maxInteractiveTimepoints);
  if (score.verdict === 'ok' || !isCut || assumptions.maxInteractiveTimepoints === INTERACTIVE_TIMEPOINTS.max)
    return [];
  const longest = {
    ...scenario,
    assumptions: { ...assumptions, maxInteractiveTimepoints: INTERACTIVE_TIMEPOINTS.max },
  };
  const other = evaluateUntil(compile({ ...prepared, scenario: longest }), 'fail')?.score;
  return other && other.verdict !== score.verdict ? [{ code: 'long-smoothing', judgement: other }] : [];
}

/** An item that is not due in the days shown, with the times and the verdict of its runs on other days. */
function notShown<T extends ItemFacts>(item: T): T {
  return {
    ...item,
    runs: { total: 0, ...new Tally().runs },
    startedRuns: 0,
    retries: 0,
    cuSeconds: 0,
    reasons: item.reasons.map((count) => ({ ...count, runs: 0, firstSeconds: 0 })),
    ...(item.activities && { activities: item.activities.map(notShown) }),
    ...(item.queries && { queries: item.queries.map(notShown) }),
  };
}

/** The worst week, with all that goes wrong only at other times. */
function withLongRun(week: Score, overall: Score): Score {
  const seen = new Set(week.findings.map(identityOfFinding));
  const all = [...week.findings, ...overall.findings.filter((each) => !seen.has(identityOfFinding(each)))];
  const findings = [...all.filter(isFailing), ...all.filter((each) => !isFailing(each))];
  const jobs = week.jobs.map((job, at) => (job.runs.total > 0 ? job : notShown(overall.jobs[at]!)));
  const calm = { ...week.calm, anyRan: overall.calm.anyRan };
  const capacities = week.capacities.map((each, id, { length }) => {
    // The week is chosen for the worst capacity, so another may peak outside it.
    const { peakCu, peakUtilizationPct, gauges, peakCarryforwardCuSeconds } =
      length > 1 ? overall.capacities[id]! : each;
    return {
      ...each,
      peakCu,
      peakUtilizationPct,
      gauges,
      peakCarryforwardCuSeconds,
      verdict: verdictOn(each.name, findings),
    };
  });
  return { ...week, verdict: verdictOf(findings), findings, calm, capacities, jobs };
}

export interface SimulateOptions {
  /** Whether to simulate the ends of the ranges too, and trials where they could change the answer. By default, yes. */
  ranges?: boolean;
  /** Whether each job gets its figures at those ends. By default, yes. */
  bounds?: boolean;
  /** The seed of those trials, or in their place the odds of trials that were drawn beforehand. */
  seed?: string;
  odds?: Odds;
  /** Adds `series` to the result, with at most this many points. */
  points?: number;
  /** Adds the much cheaper `outline` in its place. */
  outline?: boolean;
  /** Adds `spans` to the result. */
  spans?: boolean;
  onTimepoint?(timepoint: Timepoint): void;
  /** Called with 0 to 1. */
  onProgress?(share: number): void;
}

/** What happens at the likely figures, and how likely that is to hold. Shortcuts are for a caller who shows no peaks. */
export function simulate(scenario: Scenario, options: SimulateOptions = {}, takesShortcuts = false): SimulationFacts {
  const { ranges = true, bounds = true, points, outline, spans, onTimepoint } = options;
  const compiled = compile(prepare(scenario));
  const { calendar, isLongRun, spanMs } = compiled.timetable;
  const ids = [...scenario.capacities.keys()];
  const recorders = points
    ? ids.map((id) => new SeriesRecorder(points, id, outline ? undefined : sparkCores(compiled.context, id)))
    : [];
  const record = (world: World): void => {
    for (const recorder of recorders) recorder.record(world);
    if (onTimepoint)
      for (const id of ids) onTimepoint({ ...timepointOf(world, calendar, id), capacity: labelOf(scenario, id) });
  };
  const gantt = spans ? new SpanRecorder(compiled) : undefined;
  const watched = {
    takesShortcuts,
    attributes: true,
    onTimepoint: points || onTimepoint ? record : undefined,
    onRunEnd: gantt?.record.bind(gantt),
  };

  const onProgress = (share: number): void => options.onProgress?.(0.3 * share);
  const judged = evaluate(compiled, { ...(!isLongRun && watched), takesShortcuts, onProgress });
  options.onProgress?.(0.3);
  const { outlook, score: overall } = judged;
  const week = isLongRun ? worstWeek(judged.pass.days) : undefined;
  const runWeek = (each: Compiled, watching?: RunOptions): Pass =>
    runWindow(
      each,
      dayStart(calendar, week!.firstDay),
      dayStart(calendar, week!.endDay),
      judged.pass.leadInMs,
      watching,
    );
  const shown = week ? runWeek(compiled, watched) : judged.pass;
  const score = week ? withLongRun(scorePass(compiled, shown, outlook), overall) : overall;

  let { odds } = options;
  if (ranges && !bounds) odds ??= oddsIfInDoubt(compiled, judged, options.seed);
  else if (ranges && compiled.context.inputs.size > 0) {
    const ends = [-1, 1].map((end) => compileEnd(compiled, end));
    const judgedEnds = week ? undefined : ends.map((end) => evaluateUntil(end, undefined));
    const shownEnds =
      judgedEnds?.map((end) => end?.score) ??
      ends.map((end) => unlessEndless(() => scorePass(end, runWeek(end), outlook)));
    addRanges(
      score,
      shownEnds.filter((end) => end !== undefined),
    );
    options.onProgress?.(0.6);
    odds ??= oddsIfInDoubt(compiled, judged, options.seed, judgedEnds && ((end) => judgedEnds[end < 0 ? 0 : 1]));
  }
  const expectations = [
    ...expectationsOf(scenario, { ...overall, verdict: score.verdict }),
    ...(odds ? [confidenceExpectation(scenario, odds)] : []),
  ];
  const elsewhere = score.jobs.filter((job, at) => job.runs.total < Math.min(1, overall.jobs[at]!.runs.total));
  const charts = recorders.map((recorder) => ({ [outline ? 'outline' : 'series']: recorder.finish(shown.world) }));
  return {
    schemaVersion: 1,
    name: scenario.name,
    rules: scenario.rules,
    rulesVersion: RULES_VERSION,
    start: localTime(calendar, shown.fromMs),
    startUtc: new Date(calendar.startMs + shown.fromMs).toISOString(),
    timezone: scenario.timezone,
    horizonSeconds: score.seconds,
    longRun: week && { start: localTime(calendar, 0), seconds: spanMs / SECOND },
    ...score,
    capacities: score.capacities.map((each, id) => ({ ...each, ...(ids.length > 1 && charts[id]) })),
    expectations,
    overall: { ...overall, expectations },
    odds,
    caveats: smoothingCaveats(compiled, judged),
    notes: [
      ...limitNotes(compiled, score),
      ...notesOf(compiled),
      ...elsewhere.map(({ name }) => ({ job: name, note: { code: 'not-in-week' } as const })),
    ],
    notSimulated: scenario.notSimulated,
    placeholders: placeholdersOf(compiled, judged.pass.world),
    assumptions: assumptionsOf(compiled),
    ...charts[fullestOf(score.capacities)],
    spans: gantt?.finish(),
  };
}
