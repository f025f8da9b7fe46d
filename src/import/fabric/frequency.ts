/** How often an item really runs, apart from what its schedules and its callers start. */

import { max, median, pairs, sort, sum } from 'd3-array';
import { plural } from '../../base/format.ts';
import { DAY, MINUTE, WEEK } from '../../base/time.ts';
import type { Data } from '../../scenario/path.ts';
import type { Calendar } from '../../scenario/schedule.ts';
import { formatWall, toWall } from '../../scenario/time.ts';
import { durationText, isPlaceholder, placeholder } from '../definition/placeholders.ts';
import { type AddNote, countEach, listAt } from '../definition/read.ts';
import { DAY_NAMES, weekday } from '../definition/timing.ts';
import { schedulesOf } from '../workspace/frequency.ts';
import type { JobRun } from './history.ts';

/** Fabric keeps this many runs of an item, and Power BI this many refreshes. */
const KEPT = { runs: 100, refreshes: 60 };
const WEEKDAYS = DAY_NAMES.map(weekday);
/** Fewer runs show no rhythm. It takes more beside a schedule or a caller, where a few are reruns and tests. */
const FEWEST = { alone: 3, besides: 5 };

/** Older runs may have been dropped from a list this long. It lacks those that did no work, hence the margin. */
export const isFull = (runs: JobRun[]): boolean => runs.length >= 0.9 * (runs[0]?.jobType ? KEPT.runs : KEPT.refreshes);

/** A cron expression with the recorded weekdays and hours, if one gives about as many runs. */
function cronFor(walls: number[], gapMs: number): string | undefined {
  const counts = countEach(walls.map((wall) => new Date(wall).getUTCDay()));
  const seesWeek = gapMs * walls.length >= WEEK;
  const days = WEEKDAYS.filter((_, day) => !seesWeek || (counts.get(day) ?? 0) >= max(counts.values())! / 2);
  const perDay = WEEK / gapMs / days.length;
  const count = Math.round(perDay);
  if (count < 1 || count > 24 || Math.abs(count - perDay) > perDay / 8) return undefined;
  const minutes = sort(walls.map((wall) => Math.floor((wall % DAY) / MINUTE)));
  const picks = Array.from({ length: count }, (_, at) => minutes[Math.floor(((at + 0.5) * minutes.length) / count)]!);
  const hours = new Set(picks.map((minute) => Math.floor(minute / 60)));
  if (hours.size < count) return undefined;
  return `${Math.floor(median(picks, (minute) => minute % 60)!)} ${[...hours]} * * ${days.length < 7 ? days : '*'}`;
}

export interface RecordedRuns {
  /** All the item's runs, and those of them that no item of the scenario started. */
  all: JobRun[];
  own: JobRun[];
  isCalled: boolean;
  isScheduleUnread: boolean;
  /** The latest time in any history. It stands for now, so that the clock has no say. */
  latestMs: number;
  calendar: Calendar;
}

/** Runs that an event starts are recorded as scheduled too, and only their number gives them away. */
function noteExtraRuns(job: Data, { own, calendar }: RecordedRuns, note: AddNote): void {
  const starts = own.filter(({ isScheduled }) => isScheduled).map(({ startMs }) => startMs);
  if (starts.length < FEWEST.besides || !job.schedules || job.enabled === false) return;
  const days = Math.ceil((starts.at(-1)! - starts[0]! + MINUTE) / DAY);
  const due = days * sum(schedulesOf(job, calendar), ({ perActiveDay }) => perActiveDay);
  if (starts.length > 1.25 * due)
    note(
      'uneven',
      `It had ${starts.length} scheduled runs in ${plural(days, 'day')}, which is more than its schedule gives. If events start it too, add those runs.`,
    );
}

/** Runs that start within a minute of the first of them were started together. Gives the time of each such batch. */
function batchesOf(starts: number[]): number[] {
  const batches: number[] = [];
  for (const start of starts) if (!(start - batches.at(-1)! < MINUTE)) batches.push(start);
  return batches;
}

/** The keys that go on at the rate of these starts. With too few to be sure, they give at most a run a day. */
function rhythmOf(starts: number[], isSure: boolean, inBatches: boolean, { latestMs, calendar }: RecordedRuns): Data {
  const batches = batchesOf(starts);
  const together = inBatches ? Math.round(starts.length / batches.length) : 1;
  const times = together > 1 ? batches : starts;
  const [first, last] = [times[0]!, times.at(-1)!];
  const spanMs = times.length > 1 ? ((last - first) * times.length) / (times.length - 1) : 30 * DAY;
  const meanGapMs = (Math.max(spanMs, latestMs - first) * together) / starts.length;
  const gapMs = Math.max(isSure ? MINUTE : DAY, Math.round(meanGapMs / MINUTE) * MINUTE);
  const walls = times.map((startMs) => toWall(startMs, calendar.zone));
  const cron = isSure && cronFor(walls, gapMs);
  const every = isSure ? durationText(gapMs) : placeholder(durationText(gapMs));
  const when = cron ? { cron } : { at: formatWall(walls.at(-1)!).slice(11, 16), every };
  return together > 1 ? { ...when, count: together } : when;
}

/** Gives a job the runs that no schedule explains, or turns it off if it has none at all. Says whether it did either. */
export function timeByRuns(job: Data, recorded: RecordedRuns, note: AddNote): boolean {
  const { all, own, isCalled, latestMs, calendar } = recorded;
  noteExtraRuns(job, recorded, note);
  const isGuessed = isPlaceholder(job.cron) && job.enabled !== false;
  const hasSchedule = listAt(job, 'schedules').length > 0;
  const runsAnyway = isCalled || (hasSchedule && job.enabled !== false);
  const starts = own.filter(({ isScheduled }) => !(isScheduled && hasSchedule)).map(({ startMs }) => startMs);
  const [first = 0, last = 0, count] = [starts[0], starts.at(-1), starts.length];
  const longestGap = max(pairs(starts, (a, b) => b - a)) ?? 10 * DAY;
  const hasStopped = count === 0 || latestMs - last > Math.max(WEEK, 3 * longestGap);
  const isSure =
    count >= (runsAnyway ? Math.max(FEWEST.besides, all.length / 10) : FEWEST.alone) &&
    (last - first >= DAY || isFull(all));

  if (hasStopped || (!isSure && (runsAnyway || !isGuessed))) {
    // A schedule that could not be read may still be to come.
    if (!isGuessed || recorded.isScheduleUnread) return false;
    if (runsAnyway) delete job.cron;
    else job.enabled = false;
    const why = count
      ? `It last ran on ${formatWall(toWall(last, calendar.zone)).slice(0, 10)}`
      : 'It has no recorded run';
    if (!runsAnyway) note('off', `${why}, and nothing schedules or calls it, so it does not run.`);
    return true;
  }

  if (job.enabled === false || !hasSchedule) for (const key of ['enabled', 'schedules']) delete job[key];
  delete job.cron;
  // `count` would multiply the runs of a schedule too.
  Object.assign(job, rhythmOf(starts, isSure, !job.schedules, recorded));
  const seen = `It had ${plural(count, 'run')} that no schedule or pipeline here started`;
  const days = plural(Math.ceil((last - first + MINUTE) / DAY), 'day');
  note(
    'frequency',
    isSure
      ? `${seen}, in ${days}, and goes on at that rate.`
      : `${seen}, which is too little to tell how often it runs.`,
  );
  return true;
}
