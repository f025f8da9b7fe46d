/** When each job is due. It does not depend on the SKU or on any range, so it is worked out once. */

import { max, min, sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import { InputError } from '../base/input-error.ts';
import { LIMITS, LONG_RUN_MS } from '../base/limits.ts';
import { remembered } from '../base/once.ts';
import { DAY, HOUR, WEEK } from '../base/time.ts';
import { HOURS_PER_MONTH } from '../fabric/prices.ts';
import { descendants, entriesAt, textOf } from '../scenario/outline.ts';
import { type Calendar, type Schedule, scheduleOf, type When } from '../scenario/schedule.ts';
import { formatWall, instantOf, toWall } from '../scenario/time.ts';
import { isOngoingType, type Job } from '../workloads/index.ts';
import { daysInUse, hoursInUse } from '../workloads/reader-times.ts';
import type { Scenario } from '../workloads/scenario.ts';

export const MONTH_MS = HOURS_PER_MONTH * HOUR;

/** A job that runs on its own. */
export interface Slot {
  /** The job's index in the scenario. */
  index: number;
  schedules: Schedule[];
  /** Indexes of slots. */
  after: number[];
  /** Whether the scenario says that it, or a job before it, does not run. */
  isOff: boolean;
  /** Whether it is due at all in the time that is judged. */
  isDue: boolean;
  /** Whether it is always on. A day of it then counts as a run. */
  isEndless: boolean;
  /** How often it is due: on schedules that last, on those that end, and on a day that has any run. */
  meanRunsPerDay: number;
  runsThatEnd: number;
  /** Those of them that a month has: all, unless their schedule goes on for longer. */
  runsThatEndInMonth: number;
  runsOnActiveDay: number;
}

export interface Timetable {
  calendar: Calendar;
  slots: Slot[];
  /** Of each capacity's `changes`. */
  changeSchedules: Schedule[][];
  /** The time that is judged. If `isLongRun`, a sample of its days stands for it. */
  spanMs: number;
  isLongRun: boolean;
  /** Whether anything happens again and again. */
  recurs: boolean;
  /** How long it takes everything that has always been running to run once. */
  warmUpMs: number;
}

export const localTime = ({ startMs, zone }: Calendar, ms: number): string => formatWall(toWall(startMs + ms, zone));

export const tooManyRuns = (runs: number): InputError =>
  new InputError(
    `That is about ${formatNumber(runs)} runs, past fabplan's limit of ${formatNumber(LIMITS.runs)}. Give a shorter horizon.`,
  );

const hasOwnWhen = (job: Job): boolean => Boolean(job.at ?? job.every ?? job.cron);
const isEndless = (job: Job): boolean => isOngoingType(job.type) && !('duration' in job);

/** Whether a schedule goes on for the whole of the long run. */
export const lasts = ({ rhythm, untilMs, firstMs }: Schedule, isEndless = false): boolean =>
  (isEndless || rhythm !== 'once') && untilMs >= LONG_RUN_MS && firstMs !== undefined;

/** The months over which a schedule that ends is paid for: at least one. */
export const monthsOf = ({ rhythm, firstMs = 0, untilMs }: Schedule, isEndless = false): number =>
  (isEndless || rhythm !== 'once') && Number.isFinite(untilMs) ? Math.max(1, (untilMs - firstMs) / MONTH_MS) : 1;

function whensOf(job: Job): When[] {
  if (!job.enabled || job.after.length > 0) return [];
  if (job.type === 'reports') {
    const { fromMs, ms } = hoursInUse(job);
    return [{ ...job, cron: { ...daysInUse(job), times: [fromMs] }, lastsMs: ms }];
  }
  // With a timeout it cannot always have been on.
  if (isEndless(job) && job.type !== 'replay')
    return [{ ...job, ...(job.timeout === undefined && { lastsMs: Number.POSITIVE_INFINITY }) }];
  return job.schedules ? [...(hasOwnWhen(job) ? [job] : []), ...job.schedules] : [job];
}

/** An invoked job, or a gateway that jobs go through, is only a part of those if it says nothing of when it runs. Storage never runs. */
function standalone(jobs: Job[]): number[] {
  const all = entriesAt(jobs, []).flatMap((job) => [job, ...descendants(job)]);
  const invoked = new Set(all.map(({ data }) => textOf(data.job ?? data.gateway)));
  const awaited = new Set(jobs.flatMap((job) => job.after));
  const isPart = (job: Job): boolean =>
    (invoked.has(job.name) || job.type === 'onelake-storage') &&
    !awaited.has(job.name) &&
    (!job.enabled || (!hasOwnWhen(job) && !job.schedules?.length && !job.after.length));
  return [...jobs.keys()].filter((index) => !isPart(jobs[index]!));
}

/** The slots in an order in which each comes after those that it waits for. */
export const inRunOrder = remembered((slots: Slot[]): number[] => {
  const open = slots.map(({ after }) => after.length);
  const dependents: number[][] = slots.map(() => []);
  for (const [index, { after }] of slots.entries()) for (const before of after) dependents[before]!.push(index);
  const order = [...slots.keys()].filter((index) => open[index] === 0);
  for (const index of order) for (const next of dependents[index]!) if (--open[next]! === 0) order.push(next);
  return order;
});

/** A job that comes after others is due as often as the rarest of them. */
function inherit(slot: Slot, before: Slot[]): void {
  const ending = before.filter(({ meanRunsPerDay }) => meanRunsPerDay === 0);
  slot.isOff = before.some(({ isOff }) => isOff);
  slot.isDue = before.every(({ isDue }) => isDue);
  slot.meanRunsPerDay = min(before, (each) => each.meanRunsPerDay)!;
  slot.runsThatEnd = min(ending.length > 0 ? ending : before, (each) => each.runsThatEnd)!;
  slot.runsThatEndInMonth = min(ending.length > 0 ? ending : before, (each) => each.runsThatEndInMonth)!;
  slot.runsOnActiveDay = min(before, (each) => each.runsOnActiveDay)!;
}

function slotOf(job: Job, schedules: Schedule[], spanMs: number): Omit<Slot, 'index' | 'after'> {
  const endless = isEndless(job);
  const isLasting = (schedule: Schedule): boolean => lasts(schedule, endless && job.timeout === undefined);
  const runsUntilEnd = ({ between, firstMs, untilMs }: Schedule): number => {
    if (!endless) return between(0, Math.min(untilMs, LIMITS.horizonMs)).count;
    return firstMs === undefined ? 0 : Math.min(untilMs - firstMs, job.timeout ?? Number.POSITIVE_INFINITY) / DAY;
  };
  const ending = schedules.filter((each) => !isLasting(each));
  return {
    schedules,
    isOff: schedules.length === 0,
    isDue: schedules.some(({ firstMs = spanMs }) => firstMs < spanMs),
    isEndless: endless,
    meanRunsPerDay: sum(schedules.filter(isLasting), ({ perDay }) => (endless ? 1 : perDay)),
    runsThatEnd: sum(ending, runsUntilEnd),
    runsThatEndInMonth: sum(ending, (each) => runsUntilEnd(each) / monthsOf(each, endless)),
    runsOnActiveDay: sum(schedules, ({ perActiveDay }) => perActiveDay),
  };
}

export const changeSchedulesOf = ({ capacities }: Scenario, calendar: Calendar): Schedule[][] =>
  capacities.map(({ changes }) => changes.map((each) => scheduleOf(each, calendar)));

/** The same jobs at the same times, whatever the horizon. */
export const forLongRun = (timetable: Timetable): Timetable => ({ ...timetable, spanMs: LONG_RUN_MS, isLongRun: true });

/** `known` keeps schedules for the next call, which may be for an edited copy of the scenario. */
export function timetableOf(scenario: Scenario, known = new Map<string, Schedule>()): Timetable {
  const calendar = calendarOfScenario(scenario);
  const indexes = standalone(scenario.jobs);
  const jobs = indexes.map((index) => scenario.jobs[index]!);
  // A made-up time must not run into its own smoothing of the day before when the clocks go forward.
  const madeUp = new Set(
    scenario.placeholders.flatMap(([key, index, field]) =>
      key === 'jobs' && field === 'cron' ? scenario.jobs[index as number] : [],
    ),
  );
  const scheduleFor = (when: When): Schedule => {
    const { at, every, cron, until, timezone, everyMonths, lastsMs } = when;
    const own = {
      at,
      every,
      cron,
      until,
      timezone,
      everyMonths,
      lastsMs,
      ignoresClockChanges: madeUp.has(when as Job),
    };
    // JSON has no infinity.
    return known.getOrInsertComputed(`${JSON.stringify([own, calendar])} ${lastsMs}`, () => scheduleOf(own, calendar));
  };
  const schedules = jobs.map((job) => whensOf(job).map(scheduleFor));
  const changeSchedules = changeSchedulesOf(scenario, calendar);

  const all = [...schedules.flat(), ...changeSchedules.flat()];
  const recurs = jobs.some((job) => job.enabled && isEndless(job)) || all.some(({ rhythm }) => rhythm !== 'once');
  const lastFirstMs = max(all, ({ firstMs }) => firstMs) ?? 0;
  const usualMs = Math.max(recurs ? LONG_RUN_MS : 0, (Math.ceil(lastFirstMs / DAY) + 1) * DAY);
  const spanMs = scenario.horizon ?? Math.min(LIMITS.horizonMs, usualMs);

  const byName = new Map(jobs.map(({ name }, slot) => [name, slot]));
  const slots = jobs.map(
    (job, slot): Slot => ({
      index: indexes[slot]!,
      after: [...new Set(job.enabled ? job.after : [])].map((name) => byName.get(name)!),
      ...slotOf(job, schedules[slot]!, spanMs),
    }),
  );
  for (const slot of inRunOrder(slots).map((index) => slots[index]!)) {
    if (slot.after.length > 0)
      inherit(
        slot,
        slot.after.map((index) => slots[index]!),
      );
  }
  const warm = schedules.flat().filter(({ sinceMs }) => sinceMs < -DAY);
  const warmUpMs = max(warm, ({ rhythm }) => (rhythm === 'other' ? 5 * WEEK : WEEK)) ?? 0;
  return {
    calendar,
    slots,
    changeSchedules,
    spanMs,
    isLongRun: recurs && scenario.horizon === undefined,
    recurs,
    warmUpMs,
  };
}

export const calendarOfScenario = ({ start, timezone, startEmpty }: Scenario): Calendar => ({
  startMs: instantOf(start, timezone),
  zone: timezone,
  startsEmpty: startEmpty,
});
