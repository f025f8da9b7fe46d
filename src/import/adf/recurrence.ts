/**
 * A trigger's recurrence, as the scenario's rules.
 * From https://learn.microsoft.com/azure/data-factory/concepts-pipeline-execution-triggers.
 */

import { range } from 'd3-array';
import { refuse } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { DAY, HOUR, MINUTE, WEEK } from '../../base/time.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { formatWall } from '../../scenario/time.ts';
import { durationText } from '../definition/placeholders.ts';
import { countOf, textAt, unlessEmpty, wordAt } from '../definition/read.ts';
import { cronsAt, DAY_NAMES, weekday } from '../definition/timing.ts';

export const STEP_MS = new Map(Object.entries({ minute: MINUTE, hour: HOUR, day: DAY, week: WEEK }));
const MONTHS = new Map(Object.entries({ month: 1, year: 12 }));
const MINUTES_A_DAY = DAY / MINUTE;

export const intervalOf = ({ interval }: Data): number =>
  countOf(interval ?? 1) || refuse('its interval is not a number');

/** A list of the `schedule`, which may be given as one value. */
const listed = (recurrence: Data, key: string): unknown[] | undefined =>
  unlessEmpty([valueAt(recurrence, ['schedule', key]) ?? []].flat());

function numberIn(value: unknown, least: number, most: number, what: string): number {
  const number = /^-?\d+$/.test(textAt(value)) ? Number(value) : Number.NaN;
  return number >= least && number <= most && (number !== 0 || least === 0)
    ? number
    : refuse(`its ${what} cannot be read`);
}

const clockList = (recurrence: Data, key: string, size: number): number[] | undefined =>
  listed(recurrence, key)?.map((value) => numberIn(value, 0, size, key) % size);

const every = (ms: number): string => durationText(Math.min(ms, LIMITS.horizonMs));

/** A schedule limits the hours and minutes of a short interval, and adds minutes to an hourly one. */
function withinDays(recurrence: Data, stepMs: number, start: Date): Data[] {
  const [hours, minutes] = [clockList(recurrence, 'hours', 24), clockList(recurrence, 'minutes', 60)];
  if (!hours && !minutes) return [{ every: every(stepMs) }];
  if (DAY % stepMs !== 0) refuse('its interval does not fit the hours and minutes of its schedule');
  const due = range((start.getTime() % stepMs) / MINUTE, MINUTES_A_DAY, stepMs / MINUTE).map(Math.floor);
  const isHourly = wordAt(recurrence, 'frequency') === 'hour';
  const times = due
    .flatMap((time) => (isHourly && minutes ? minutes.map((minute) => time - (time % 60) + minute) : time))
    .filter((time) => (hours?.includes(Math.floor(time / 60)) ?? true) && (minutes?.includes(time % 60) ?? true));
  return unlessEmpty(cronsAt(times, '* * *')) ?? refuse('its interval never meets its schedule');
}

/** In minutes after midnight. Minutes without hours mean every hour. */
function timesOfDay(recurrence: Data, start: Date): number[] {
  const minutes = clockList(recurrence, 'minutes', 60);
  const hours = clockList(recurrence, 'hours', 24) ?? (minutes ? range(24) : [start.getUTCHours()]);
  return [...new Set(hours.flatMap((hour) => (minutes ?? [start.getUTCMinutes()]).map((at) => hour * 60 + at)))];
}

/** Cron cannot skip days or weeks, so each time gets an interval of its own. `days` count from the start's. */
function everySoManyDays(days: number[], times: number[], stepMs: number, start: Date): Data[] {
  const startMs = start.getTime() - (start.getTime() % MINUTE);
  const firsts = days.flatMap((day) => times.map((time) => startMs - (startMs % DAY) + day * DAY + time * MINUTE));
  const stepped = Math.min(stepMs, LIMITS.horizonMs);
  return firsts.map((ms) => ({ every: every(stepMs), at: formatWall(ms < startMs ? ms + stepped : ms) }));
}

/** The day, month and weekday of cron. It counts back from a month's end only to the last, so others take a day nearby. */
function daysOfMonth(recurrence: Data, start: Date, onApproximate: () => void): string[] {
  const fromEnd = (number: number, length: number): string => {
    if (number < -1) onApproximate();
    return number > 0 ? String(number) : number === -1 ? 'L' : String(Math.max(1, length + 1 + number));
  };
  const days = listed(recurrence, 'monthDays')?.map((day) => fromEnd(numberIn(day, -31, 31, 'day of the month'), 28));
  const weekdays = (listed(recurrence, 'monthlyOccurrences') ?? []).map((each) => {
    const occurrence = valueAt(each, ['occurrence']) ?? undefined;
    const week = occurrence === undefined ? '' : `#${fromEnd(numberIn(occurrence, -5, 5, 'week'), 4)}`;
    return `* * ${weekday(valueAt(each, ['day']))}${week}`;
  });
  const dates = days ?? (weekdays.length > 0 ? undefined : [start.getUTCDate()]);
  return [...(dates ? [`${dates.join()} * *`] : []), ...new Set(weekdays)];
}

/** `startWallMs` is its start on the local clock. Throws an `InputError` for what cannot be read. */
export function rulesOf(recurrence: Data, startWallMs: number, onApproximate: () => void): Data[] {
  const [frequency, interval, start] = [wordAt(recurrence, 'frequency'), intervalOf(recurrence), new Date(startWallMs)];
  const [unitMs, months] = [STEP_MS.get(frequency), MONTHS.get(frequency)];
  if (unitMs && unitMs < DAY) return withinDays(recurrence, interval * unitMs, start);
  const times = timesOfDay(recurrence, start);
  if (months) {
    const everyMonths = interval * months > 1 ? interval * months : undefined;
    return daysOfMonth(recurrence, start, onApproximate).flatMap((days) =>
      cronsAt(times, days).map((rule) => ({ ...rule, everyMonths })),
    );
  }
  if (!unitMs) return refuse('its frequency is not Minute, Hour, Day, Week, Month or Year');
  const isWeekly = frequency === 'week';
  const names = [
    ...new Set((isWeekly ? (listed(recurrence, 'weekDays') ?? [DAY_NAMES[start.getUTCDay()]]) : []).map(weekday)),
  ];
  if (interval === 1) return cronsAt(times, `* * ${names.join() || '*'}`);
  const days = isWeekly ? names.map((name) => DAY_NAMES.map(weekday).indexOf(name) - start.getUTCDay()) : [0];
  return everySoManyDays(days, times, interval * unitMs, start);
}
