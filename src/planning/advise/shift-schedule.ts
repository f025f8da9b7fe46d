/** Writes a job's schedules for an earlier or a later start, on the same pattern and in the same zone. */

import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../base/time.ts';
import { type CronRule, cronDays, parseCron } from '../../scenario/cron.ts';
import type { Edit } from '../../scenario/edit.ts';
import { type Path, valueAt } from '../../scenario/path.ts';
import { type Calendar, type Schedule, scheduleOf, type When } from '../../scenario/schedule.ts';
import { formatWall, instantOf, parseMoment, toWall } from '../../scenario/time.ts';
import type { Scenario } from '../../workloads/scenario.ts';

const wrapped = (ms: number): number => ((ms % DAY) + DAY) % DAY;
const clockText = (ms: number): string => formatWall(wrapped(ms)).slice(11, 16);
const distinct = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

/** The day fields of a cron expression whose times move into the next day (1) or the day before (-1). */
function shiftedDays(rule: CronRule, carries: number[]): string | undefined {
  if (rule.days === '* * *' || carries.every((carry) => carry === 0)) return rule.days;
  if (!rule.weekly || carries.length > 1) return undefined;
  const weekdays = [...cronDays(rule, 0, WEEK)].map((day) => new Date(day + carries[0]! * DAY).getUTCDay());
  return `* * ${distinct(weekdays)}`;
}

/** An expression for these times of day. Nothing if no one expression can say it. `typed` keeps its way to write hours. */
export function cronFor(times: number[], rule: CronRule, typed: unknown): string | undefined {
  const hoursOf = (all: number[]): number[] => distinct(all.map((time) => Math.floor(wrapped(time) / HOUR)));
  const [minutes, hours] = [distinct(times.map((time) => (wrapped(time) % HOUR) / MINUTE)), hoursOf(times)];
  const days = shiftedDays(rule, distinct(times.map((time) => Math.floor(time / DAY))));
  if (days === undefined || minutes.length * hours.length !== times.length) return undefined;
  const keepsHours = String(hours) === String(hoursOf(rule.times));
  return `${minutes} ${(keepsHours && String(typed).trim().split(/\s+/)[1]) || hours} ${days}`;
}

/** A schedule that has always been running must stay one, or its first days would be spared its load. */
function shiftedAt({ at, every, timezone }: When, ms: number, scenario: Scenario): string | undefined {
  const isDaily = every !== undefined && DAY % every === 0;
  if (!at && every) {
    const wall = toWall(instantOf(scenario.start, scenario.timezone), timezone ?? scenario.timezone) + ms;
    return isDaily ? clockText(wall) : formatWall(ms > 0 ? wall - every : wall);
  }
  if (at && 'wallMs' in at) return at.utcOffsetMs === undefined ? formatWall(at.wallMs + ms) : undefined;
  if (at && 'timeOfDayMs' in at) {
    const time = at.timeOfDayMs + ms;
    return isDaily || time === wrapped(time) ? clockText(time) : undefined;
  }
  const offset = (at?.offsetMs ?? 0) + ms;
  if (offset < 0) return undefined;
  return offset % MINUTE ? `${offset / SECOND}s` : `${offset / MINUTE}m`;
}

/** Each of a job's schedules, with its place in the file. */
export function whensOf({ jobs }: Scenario, index: number): { when: When; path: Path }[] {
  const job = jobs[index]!;
  const listed = (job.schedules ?? []).map((when, at) => ({ when, path: ['jobs', index, 'schedules', at] }));
  return !job.schedules || (job.at ?? job.every ?? job.cron)
    ? [{ when: job, path: ['jobs', index] }, ...listed]
    : listed;
}

/** The times of day of a schedule that has only a few, and otherwise what is written. */
function timesText({ cron, at }: When, written: unknown): string {
  if (cron && cron.times.length <= 3) return cron.times.map(clockText).join(', ');
  return at && !cron && 'timeOfDayMs' in at ? clockText(at.timeOfDayMs) : String(written ?? 'the start');
}

export interface Shifted {
  edit: Edit;
  schedule: Schedule;
  from: string;
  to: string;
}

/** Nothing unless each of the job's schedules can be shifted. `data` is the file's. */
export function shifted(
  index: number,
  ms: number,
  scenario: Scenario,
  calendar: Calendar,
  data: unknown,
): Shifted[] | undefined {
  const all = whensOf(scenario, index).map(({ when, path: place }): Shifted | undefined => {
    const path = [...place, when.cron ? 'cron' : 'at'];
    const written = valueAt(data, [...path, 'placeholder']) ?? valueAt(data, path);
    const times = when.cron?.times.map((time) => time + ms);
    const value = times ? cronFor(times, when.cron!, written) : shiftedAt(when, ms, scenario);
    if (value === undefined) return undefined;
    const moved = { ...when, ...(when.cron ? { cron: parseCron(value) } : { at: parseMoment(value) }) };
    const schedule = scheduleOf(moved, calendar);
    // A time of day that moves past the scenario's start falls on another day.
    const firstMs = (scheduleOf(when, calendar).firstMs ?? Number.NaN) + ms;
    if (!when.cron && !(schedule.between(firstMs - HOUR, firstMs + HOUR + 1).count > 0)) return undefined;
    return { edit: { path, value }, schedule, from: timesText(when, written), to: timesText(moved, value) };
  });
  return all.includes(undefined) ? undefined : (all as Shifted[]);
}
