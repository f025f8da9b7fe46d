/** The hours and days in which people read reports. */

import { refuse } from '../base/input-error.ts';
import { DAY, HOUR } from '../base/time.ts';
import { type CronRule, parseCron } from '../scenario/cron.ts';
import { quote } from '../scenario/suggest.ts';
import { parseTimeOfDay } from '../scenario/time.ts';
import type { Typed } from '../scenario/units.ts';

export interface Hours {
  fromMs: number;
  ms: number;
}

/** When in the day readers are there: a profile of 24 hours overrules `hours`. */
export const hoursInUse = ({ hours, profile }: { hours: Hours; profile?: number[] }): Hours =>
  profile?.length === 24 && hours.ms < DAY - HOUR + 1 ? { fromMs: 0, ms: DAY } : hours;

export function parseHours(typed: Typed): Hours {
  const ends = String(typed).split(/\s?(?:-|–|to)\s?/);
  if (ends.length !== 2) refuse(`${quote(typed)} is not a span of hours, such as 08:00-18:00.`);
  const [fromMs, toMs] = ends.map((end) => parseTimeOfDay(/^\s*\d+\s*$/.test(end) ? `${end.trim()}:00` : end));
  return { fromMs: fromMs! % DAY, ms: (toMs! - fromMs! + DAY) % DAY || DAY };
}

const DAY_NAMES = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const GROUPS: Record<string, string> = { daily: 'sun-sat', all: 'sun-sat', weekdays: 'mon-fri', weekends: 'sat-sun' };

const wordsIn = (entries: string[]): string[] =>
  entries.length > 0
    ? entries.flatMap((entry) => entry.toLowerCase().split(/\s*,\s*/))
    : refuse('Name at least one day.');

/** `mon-fri` or `[Monday, Thursday]`, as a field of a cron expression. */
export function parseDays(entries: string[]): string {
  const days = wordsIn(entries).flatMap((entry) => {
    const names = (Object.hasOwn(GROUPS, entry) ? GROUPS[entry]! : entry).split(/\s?[-–]\s?/);
    const [first = -1, last = first] = names.map((name) => DAY_NAMES.indexOf(name.slice(0, 3)));
    const hint = /^\d|last/.test(entry) ? ' For dates, use daysOfMonth.' : '';
    if (first < 0 || last < 0 || names.length > 2)
      refuse(`${quote(entry)} is not a day or a span of days, such as mon-fri.${hint}`);
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
  });
  return days.join(',');
}

/** `[1-3, last]`, or `28-2` round the month's end, as a field of a cron expression. */
export function parseDaysOfMonth(entries: string[]): string {
  const days = wordsIn(entries).flatMap((entry): (number | string)[] => {
    if (entry === 'last') return ['L'];
    const ends = entry
      .replace(/last$/, '31')
      .split(/\s?[-–]\s?/)
      .map(Number);
    if (ends.length > 2 || !ends.every((day) => Number.isInteger(day) && day >= 1 && day <= 31))
      refuse(`${quote(entry)} is not a day of the month or a span of them, such as 15, 1-3 or last.`);
    const [first = 1, last = first] = ends;
    const span = Array.from({ length: ((last - first + 31) % 31) + 1 }, (_, index) => ((first + index - 1) % 31) + 1);
    return entry.endsWith('last') || last < first ? [...span, 'L'] : span;
  });
  return [...new Set(days)].join(',');
}

/** The days on which readers are there. The `+` asks for a day that matches both fields. */
export function daysInUse({ days, daysOfMonth }: { days?: string; daysOfMonth?: string }): CronRule {
  if (daysOfMonth === undefined) return parseCron(`0 0 * * ${days ?? '1,2,3,4,5'}`);
  return parseCron(`0 0 ${daysOfMonth} * ${days === undefined ? '*' : `+${days}`}`);
}
