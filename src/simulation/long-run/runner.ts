/** Runs the engine day by day, notes what each day was like, and adds up the totals. */

import { max, sum } from 'd3-array';
import { isFailure, type Verdict } from '../../base/outcomes.ts';
import { DAY } from '../../base/time.ts';
import type { TimeFrame } from '../../engine/kernel/environment.ts';
import type { EndedRun } from '../../engine/kernel/run.ts';
import { mergeWorlds } from '../../engine/merge-worlds.ts';
import type { Node } from '../../engine/nodes/node.ts';
import { World, type WorldOptions } from '../../engine/world.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import { type Compiled, planFor } from '../compile.ts';
import { Deadlines } from '../deadlines.ts';
import { type DayRange, dayStart, midnightBefore } from './days.ts';
import { memoryDays } from './memory.ts';

/** What happened on one day. */
export interface DayReport {
  failures: number;
  worstStage: number;
  /** The time that it was throttled, and the part of that in its worst stage. */
  throttledMs: number;
  worstStageMs: number;
  lateRuns: number;
  /** By capacity. */
  peakUtilizations: number[];
  /** The slots of the jobs that had a run. */
  activeJobs: number[];
  /** The least time that a run had to spare before its deadline. */
  marginMs: number;
  /** Whether throttling went on into the next day. */
  endsThrottled: boolean;
}

export interface Pass {
  /** Holds the totals. */
  world: World;
  deadlines: Deadlines;
  /** The time that the totals are of. */
  fromMs: number;
  toMs: number;
  /** From `fromMs` on. */
  days: DayReport[];
  /** For each of those days, the simulated day that stands for it. */
  standIns: number[];
  /** A `window` is simulated whole. A `sample` has weighted days. A `part` was stopped early, or is a few days only. */
  coverage: 'window' | 'sample' | 'part';
  /** How long before a day a simulation must begin to get that day right. */
  leadInMs: number;
  /** How far back the causes of a day's events lay, which can be less. */
  memoryMs: number;
}

export interface RunOptions extends WorldOptions {
  /** Called whenever the simulation starts, or starts over: what was told of it before then no longer holds. */
  onStart?(): void;
  /** Called after each day, with the share of the judged time that lies before its end. */
  onProgress?(share: number): void;
  /** Stops on the first day that has this verdict, since nothing after it can mend that. */
  stopAt?: Exclude<Verdict, 'ok'>;
  /** Whether it may use `footprints`, which blur some peaks. By default it does, unless it is watched `onTimepoint`. */
  takesShortcuts?: boolean;
}

/** A Fail activity does what its author meant, and a stopped child only follows its parent. */
function failuresSoFar({ nodes, plan }: World): number {
  let failures = 0;
  for (const { node, job, tally } of nodes.values()) {
    if (tally.reasons.size === 0) continue;
    for (const [{ code, outcome }, { runs }] of tally.reasons) {
      if (isFailure(outcome) && (code !== 'fail-activity' || node === plan.jobs[job]!.node)) failures += runs;
    }
  }
  return failures;
}

/** One or more simulations, day by day, whose totals are added up. */
export class Runner {
  readonly deadlines: Deadlines;
  readonly reports = new Map<number, DayReport>();
  isStopped = false;
  private totals: World | undefined;

  constructor(
    private readonly compiled: Compiled,
    private readonly options: RunOptions,
  ) {
    this.deadlines = new Deadlines(compiled);
    options.onStart?.();
  }

  open(frame: TimeFrame): World {
    const { deadlines, options, compiled } = this;
    const onRunEnd = (run: EndedRun<Node>): void => {
      deadlines.note(run);
      options.onRunEnd?.(run);
    };
    return new World(planFor(compiled, frame), deadlines.isEmpty ? options : { ...options, onRunEnd });
  }

  runDay(world: World, day: number, toMs: number): DayReport {
    const { capacities } = world;
    const [failures, lateRuns] = [failuresSoFar(world), this.deadlines.lateRuns];
    const spans = capacities.map(({ stages }) => stages.spans.length);
    const starts = world.triggers.map((_, slot) => world.startsOf(slot));
    const fromMs = world.env.clock.now;
    for (const capacity of capacities) capacity.recentUtilization = 0;
    this.deadlines.recentMarginMs = Number.POSITIVE_INFINITY;
    world.advanceTo(toMs);
    world.catchUp();
    const stretches = capacities.flatMap(({ stage, stages }, id) => [
      ...stages.spans.slice(spans[id]),
      ...(stage > 0 ? [{ state: stage, fromMs: stages.sinceMs, toMs }] : []),
    ]);
    const weight = world.env.weight || 1;
    const worstStage = max(stretches, ({ state }) => state) ?? 0;
    const msFrom = (stage: number): number =>
      sum(stretches, (each) => (each.state >= stage ? each.toMs - Math.max(fromMs, each.fromMs) : 0));
    const report = {
      failures: (failuresSoFar(world) - failures) / weight,
      worstStage,
      throttledMs: msFrom(1),
      worstStageMs: msFrom(worstStage),
      lateRuns: (this.deadlines.lateRuns - lateRuns) / weight,
      peakUtilizations: capacities.map(({ recentUtilization }) => recentUtilization),
      activeJobs: [...starts.keys()].filter((slot) => world.startsOf(slot) > starts[slot]!),
      marginMs: this.deadlines.recentMarginMs,
      endsThrottled: capacities.some(({ stage }) => stage > 0),
    };
    const { stopAt } = this.options;
    this.isStopped = stopAt !== undefined && (report.failures > 0 || (stopAt === 'throttled' && report.worstStage > 0));
    this.reports.set(day, report);
    this.options.onProgress?.(Math.min(1, toMs / this.compiled.timetable.spanMs));
    return report;
  }

  /** Simulates a range of days after a lead-in, until `isEnough` says so. */
  runRange(
    { firstDay, weights }: DayRange,
    leadInMs: number,
    isEnough?: (report: DayReport, world: World) => boolean,
  ): void {
    const { calendar } = this.compiled.timetable;
    const [fromMs, endMs] = [dayStart(calendar, firstDay), dayStart(calendar, firstDay + weights.length)];
    const world = this.open({
      startMs: leadInStart(this.compiled, fromMs, leadInMs),
      countFromMs: Number.NEGATIVE_INFINITY,
      endMs,
    });
    world.warmUp(fromMs);
    for (const [index, weight] of weights.entries()) {
      world.setWeight(weight);
      const report = this.runDay(world, firstDay + index, dayStart(calendar, firstDay + index + 1));
      if (this.isStopped || isEnough?.(report, world)) break;
    }
    this.close(world);
  }

  close(world: World): void {
    world.stop();
    if (this.totals) mergeWorlds(this.totals, world);
    this.totals ??= world;
  }

  get memoryMs(): number {
    return memoryDays(this.compiled, this.totals) * DAY;
  }

  pass(
    fromMs: number,
    toMs: number,
    coverage: Pass['coverage'],
    leadInMs: number,
    standIns = [...this.reports.keys()],
  ): Pass {
    const days = standIns.map((day) => this.reports.get(day) ?? QUIET_DAY);
    return {
      world: this.totals!,
      deadlines: this.deadlines,
      fromMs,
      toMs,
      days,
      standIns,
      coverage: this.isStopped ? 'part' : coverage,
      leadInMs,
      memoryMs: this.memoryMs,
    };
  }
}

const QUIET_DAY: DayReport = {
  failures: 0,
  worstStage: 0,
  throttledMs: 0,
  worstStageMs: 0,
  lateRuns: 0,
  peakUtilizations: [],
  activeJobs: [],
  marginMs: Number.POSITIVE_INFINITY,
  endsThrottled: false,
};

/** No lead-in goes back further than the warm-up before the start. */
export function leadInStart(
  { timetable: { calendar, warmUpMs, slots } }: Compiled,
  fromMs: number,
  leadInMs: number,
): number {
  const earliestMs = warmUpMs > 0 ? midnightBefore(calendar, -warmUpMs) : 0;
  if (leadInMs === Number.POSITIVE_INFINITY) return earliestMs;
  const ms = fromMs - leadInMs;
  return Math.max(
    earliestMs,
    leadInMs >= DAY && slots.some(({ after }) => after.length > 1)
      ? midnightBefore(calendar, ms)
      : Math.floor(ms / TIMEPOINT_MS) * TIMEPOINT_MS,
  );
}
