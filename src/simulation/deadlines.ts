/** Watches runs that `expect` gives a `finishBy`. */

import { round } from '../base/format.ts';
import { DAY, HOUR, SECOND } from '../base/time.ts';
import type { EndedRun } from '../engine/kernel/run.ts';
import type { Node } from '../engine/nodes/node.ts';
import type { ItemResult } from '../result/simulation.ts';
import { formatWall, nextTimeOfDay } from '../scenario/time.ts';
import type { Part } from '../workloads/part.ts';
import type { Compiled } from './compile.ts';
import { localTime } from './timetable.ts';

/** A load that has been moved to this soon after its deadline is late, not a day early. */
const JUST_AFTER_MS = 3 * HOUR;

interface Watch {
  timeOfDayMs: number;
  lateRuns: number;
  marginMs: number;
  endMs: number;
}

export class Deadlines {
  lateRuns = 0;
  /** The least margin since an observer last set this. */
  recentMarginMs = Number.POSITIVE_INFINITY;
  private readonly watches = new Map<number, Watch>();

  constructor(private readonly compiled: Compiled) {
    const { jobs } = compiled.scenario.expect;
    const enrol = (part: Part, path: string): void => {
      const timeOfDayMs = jobs.get(path)?.finishBy;
      if (timeOfDayMs !== undefined)
        this.watches.set(part.node.id, { timeOfDayMs, lateRuns: 0, marginMs: Number.POSITIVE_INFINITY, endMs: 0 });
      for (const child of part.children ?? []) enrol(child, `${path}/${child.name}`);
    };
    if (jobs.size > 0) for (const part of compiled.parts) enrol(part, part.name);
  }

  get isEmpty(): boolean {
    return this.watches.size === 0;
  }

  /** Whether the job is also due at another time of day, in the day before this deadline or the day after. */
  private hasOtherRun(slot: number, deadlineMs: number): boolean {
    const slots = new Set([this.compiled.timetable.slots[slot]!]);
    for (const { after } of slots) for (const before of after) slots.add(this.compiled.timetable.slots[before]!);
    const schedules = [...slots].flatMap((each) => each.schedules);
    const isDueFor = (ms: number): boolean =>
      schedules.some(({ between }) => between(ms - DAY + JUST_AFTER_MS + 1, ms).count > 0);
    return isDueFor(deadlineMs) || isDueFor(deadlineMs + DAY);
  }

  /** A run that does not succeed has not met its deadline, however early it ended. */
  note(run: EndedRun<Node>): void {
    const endMs = run.now;
    const watch = this.watches.get(run.state.node.id);
    if (!watch || run.outcome === 'skipped') return;
    const { startMs, zone } = this.compiled.timetable.calendar;
    const next = nextTimeOfDay(startMs + run.originMs + 1, watch.timeOfDayMs, zone) - startMs;
    const last = nextTimeOfDay(startMs + run.originMs - JUST_AFTER_MS, watch.timeOfDayMs, zone) - startMs;
    const isMoved = last < next && !this.hasOtherRun(run.state.job, last);
    const marginMs = (isMoved ? last : next) - endMs;
    const lateRuns = marginMs < 0 || !run.succeeded ? run.weight : 0;
    watch.lateRuns += lateRuns;
    this.lateRuns += lateRuns;
    this.recentMarginMs = Math.min(this.recentMarginMs, marginMs);
    if (marginMs < watch.marginMs) Object.assign(watch, { marginMs, endMs });
  }

  resultFor({ node }: Part): ItemResult['finish'] {
    const watch = this.watches.get(node.id);
    if (!watch || watch.marginMs === Number.POSITIVE_INFINITY) return undefined;
    return {
      by: formatWall(watch.timeOfDayMs).slice(11, 16),
      lateRuns: watch.lateRuns,
      marginSeconds: round(watch.marginMs / SECOND, 3),
      at: localTime(this.compiled.timetable.calendar, watch.endMs),
    };
  }
}
