/** A job that a timetable may move, and how far. */

import { max, min, pairs, range, sort } from 'd3-array';
import { DAY, HOUR, MINUTE } from '../../base/time.ts';
import type { JobFacts } from '../../result/facts.ts';
import { allItems } from '../../result/simulation.ts';
import { entriesAt, withDescendants } from '../../scenario/outline.ts';
import { nextTimeOfDay, toWall } from '../../scenario/time.ts';
import type { Compiled } from '../../simulation/compile.ts';
import { inRunOrder, type Slot } from '../../simulation/timetable.ts';
import { isOngoingType } from '../../workloads/index.ts';
import { type Assessment, isOnlyLoad } from './assessment.ts';
import { hasFailures } from './idea.ts';
import { type Shifted, shifted } from './shift-schedule.ts';

const MINUTES = [...range(15, 120, 15), ...range(120, 360, 30), ...range(360, 21 * 60, 60)];
/** The nearest first, and later before earlier: what a job reads may not be ready any sooner. */
const SHIFTS_MS = MINUTES.flatMap((minutes) => [minutes * MINUTE, -minutes * MINUTE]);
/** Only a job with a deadline goes further, and only to start earlier. */
const FURTHEST_MS = 12 * HOUR;
/** Power BI schedules these on the hour and the half hour only. */
const HALF_HOURLY = ['semantic-model', 'dataflow-gen1'];
const MOST_RUNS_CHECKED = 400;

const isInteractive = ({ scenario, timetable }: Compiled, slot: number): boolean =>
  entriesAt([scenario.jobs[timetable.slots[slot]!.index]], [])
    .flatMap((job) => withDescendants(job))
    .some(({ data }) => data.class === 'interactive');

export class MovableJob {
  readonly name: string;
  readonly deadlines: number[];
  /** Whether it waits, or it or a job after it fails, misses an expectation or is blamed for throttling. */
  readonly isTroubled: boolean;
  /** Whether it and the jobs after it are all background work, and none of them is late or fails. */
  readonly isPlainBackground: boolean;
  /** A key that is equal for jobs that differ only in their names. */
  readonly twinKey: string;
  private readonly own: Slot;
  private readonly isLate: boolean;
  private readonly known = new Map<number, Shifted[] | undefined>();

  /** `led` are its slot and those of all the jobs that come after it. */
  constructor(
    readonly slot: number,
    readonly led: number[],
    private readonly before: Assessment,
    private readonly data: unknown,
  ) {
    const { compiled, score } = before;
    const items = allItems(led.map((each) => score.jobs[each]!));
    const limits = items.map(({ path }) => compiled.scenario.expect.jobs.get(path));
    this.own = compiled.timetable.slots[slot]!;
    const { name, ...definition } = compiled.scenario.jobs[this.own.index]!;
    this.name = name;
    this.deadlines = limits.flatMap((each) => each?.finishBy ?? []);
    this.isLate = items.some(({ finish }) => finish && finish.marginSeconds < 0);
    this.isTroubled = led.some((each) => isTroubled(score.jobs[each]!, before));
    this.isPlainBackground =
      !this.isLate && !led.some((each) => hasFailures(score.jobs[each]!) || isInteractive(compiled, each));
    this.twinKey = JSON.stringify([definition, limits, led.slice(1)]);
  }

  get runsADay(): number {
    return this.own.runsOnActiveDay;
  }

  /** Nothing if its schedules cannot be written for that. */
  shiftedBy(ms: number): Shifted[] | undefined {
    const { scenario, timetable } = this.before.compiled;
    return this.known.getOrInsertComputed(ms, () =>
      shifted(this.own.index, ms, scenario, timetable.calendar, this.data),
    );
  }

  /** The moves that keep each run apart from the next, with its partners under `after`, and before its own deadline. */
  shifts(): number[] {
    const { scenario, timetable } = this.before.compiled;
    const { startMs, zone } = timetable.calendar;
    const due = this.own.schedules.map(({ between, firstMs = 0 }) => {
      const { count, at } = between(firstMs, firstMs + 366 * DAY);
      return range(Math.min(count, MOST_RUNS_CHECKED)).map((run) => startMs + at(run));
    });
    const gapMs = min(due.flatMap((times) => pairs(times, (first, next) => next - first))) ?? Number.POSITIVE_INFINITY;
    const instants = due.flat();

    // A run that started past its deadline would only seem to be early for the next. A late one may be past it already.
    const lookBackMs = this.isLate ? FURTHEST_MS : 0;
    const untilDeadline = this.deadlines.flatMap((time) =>
      instants.map((instant) => nextTimeOfDay(instant - lookBackMs, time, zone) - instant),
    );
    const latestMs = min(untilDeadline) ?? Number.POSITIVE_INFINITY;

    // A job that waits for several pairs up their runs of one day.
    const hasPartners = this.led.some((slot) => timetable.slots[slot]!.after.length > 1);
    const times = instants.map((instant) => toWall(instant, zone) % DAY);
    const keepsPartners = (ms: number): boolean =>
      2 * Math.abs(ms) < Math.min(gapMs, 2 * DAY) && min(times)! + ms >= 0 && max(times)! + ms < DAY;

    const stepMs = (HALF_HOURLY.includes(scenario.jobs[this.own.index]!.type) ? 30 : 15) * MINUTE;
    return SHIFTS_MS.filter(
      (ms) =>
        ms % stepMs === 0 &&
        Math.abs(ms) < gapMs &&
        (Math.abs(ms) <= FURTHEST_MS || (ms < 0 && this.isLate)) &&
        (ms < 0 || ms < latestMs) &&
        (!hasPartners || keepsPartners(ms)),
    );
  }
}

function isTroubled(job: JobFacts, { score, missed }: Assessment): boolean {
  return (
    hasFailures(job) ||
    allItems([job]).some(({ path, waitSeconds }) => waitSeconds.max > 0 || missed.some(({ item }) => item === path)) ||
    score.capacities
      .flatMap(({ stages }) => stages)
      .some(({ causes }) => causes.some((cause) => cause.job === job.name))
  );
}

/** In the order in which they choose their times: those that are hard to move or need not, then those with a deadline. */
export function movableJobs(before: Assessment, data: unknown): MovableJob[] {
  const { scenario, timetable } = before.compiled;
  const led = timetable.slots.map((_, slot) => new Set([slot]));
  for (const slot of inRunOrder(timetable.slots).reverse())
    for (const earlier of timetable.slots[slot]!.after) for (const each of led[slot]!) led[earlier]!.add(each);

  // No order of the work helps a capacity that has more of it than it can ever do.
  const isOverloaded = (job: JobFacts): boolean =>
    before.score.findings.some(
      ({ kind, capacity = job.capacity }) => kind === 'unsustainable' && capacity === job.capacity,
    );
  const hasOnlyLoad = isOnlyLoad(before);
  const jobs = timetable.slots.flatMap(({ index, schedules, isDue, meanRunsPerDay }, slot) => {
    if (isOverloaded(before.score.jobs[slot]!)) return [];
    // Background work is smoothed over a day, so work that comes every day is the same load at any time.
    if (hasOnlyLoad && meanRunsPerDay >= 1 && ![...led[slot]!].some((each) => isInteractive(before.compiled, each)))
      return [];
    const { name, type } = scenario.jobs[index]!;
    const canMove = isDue && schedules.length > 0 && !isOngoingType(type) && !before.thinned.includes(name);
    return canMove ? new MovableJob(slot, [...led[slot]!], before, data) : [];
  });
  return sort(
    jobs,
    ({ isTroubled }) => Number(isTroubled),
    ({ runsADay }) => -runsADay,
    ({ deadlines }) => Number(deadlines.length === 0),
  );
}
