/** A schedule as the scenario writes it, whichever service defined it. */

import { greatest, groups, sort } from 'd3-array';
import { orElse, refuse, unlessRefused } from '../../base/input-error.ts';
import type { Data } from '../../scenario/path.ts';
import { instantOf, parseDateTime, parseZone } from '../../scenario/time.ts';
import { placeholder, unknownSchedule } from './placeholders.ts';
import { type AddNote, countEach, unlessEmpty, wordAt } from './read.ts';

export const DAY_NAMES = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/** Parses a value. The parser's own message is replaced, since it would quote the file. */
export const readValue = <T>(what: string, parse: (text: string) => T, text: string): T =>
  unlessRefused(() => parse(text)) ?? refuse(`its ${what} cannot be read`);

export const commonestZone = (zones: string[]): string =>
  greatest(countEach(zones), ([, count]) => count)?.[0] ?? 'UTC';

export function weekday(name: unknown): string {
  const day = DAY_NAMES.find((each) => each === wordAt(name)) ?? refuse('a weekday cannot be read');
  return day.slice(0, 3).toUpperCase();
}

/** As few cron expressions as cover exactly these minutes of the day. */
export function cronsAt(minutesOfDay: number[], days: string): Data[] {
  const hours = groups(sort(new Set(minutesOfDay)), (minute) => Math.floor(minute / 60));
  const alike = groups(hours, ([, minutes]) => minutes.map((minute) => minute % 60).join());
  return alike.map(([minutes, own]) => ({ cron: `${minutes} ${own.map(([hour]) => hour).join()} ${days}` }));
}

/** From when until when a schedule holds. */
export interface SchedulePeriod {
  at?: string;
  until?: string;
  timezone: string;
  atMs: number;
  untilMs: number;
}

export function periodOf(start: string, end: string, timezone: string): SchedulePeriod {
  const zone = readValue('time zone', parseZone, timezone);
  // .NET writes a date that was never set as the year 1.
  const [at, until] = [start, end].map((text) => text.replace(/^0001-.*|(?<=:\d\d)\.\d+/, '') || undefined);
  const instant = (text: string): number => instantOf(readValue('start or end', parseDateTime, text), zone);
  return { at, until, timezone, atMs: at ? instant(at) : -Infinity, untilMs: until ? instant(until) : Infinity };
}

/** Its functions throw an `InputError` for what cannot be read. `label` begins each note about it. */
export interface GivenSchedule {
  label: string;
  isEnabled: boolean;
  period(): SchedulePeriod;
  rules(): Data[];
}

/** A schedule's rules, if those can be read, and whether it is in force at the scenario's start or later. */
export interface ConvertedSchedule {
  rules?: Data[];
  isInForce: boolean;
}

export function convertSchedule(schedule: GivenSchedule, startMs: number, note: AddNote): ConvertedSchedule {
  const { label, isEnabled } = schedule;
  const orAssume = <T>(read: () => T, assumption: string): T | undefined =>
    orElse(read, ({ message }) => void note('unreadable', `${label} ${assumption}, since ${message}.`));
  const period = orAssume(schedule.period, 'is taken to hold from the start');
  const hasEnded = period !== undefined && period.untilMs <= startMs;
  if (!isEnabled) note('schedule-disabled', `${label} is disabled.`);
  else if (hasEnded) note('schedule-expired', `${label} ended on ${period.until!.slice(0, 10)}.`);
  else if (period && period.atMs > startMs)
    note('schedule-later', `${label} begins on ${period.at!.slice(0, 10)}, and counts from then.`);
  // An end that has passed is dropped, so that `enabled: true` is enough to bring the schedule back.
  const keys = period
    ? { at: period.at, until: hasEnded ? undefined : period.until, timezone: period.timezone }
    : { at: placeholder('0s') };
  const rules = orAssume(schedule.rules, 'gets a placeholder');
  return {
    rules: rules?.map((rule) => ({ ...rule, ...keys, at: rule.at ?? keys.at })),
    isInForce: isEnabled && !hasEnded,
  };
}

/** The keys of a job that say when it runs. */
export interface ItemTiming {
  enabled?: false;
  schedules?: Data[];
  cron?: unknown;
}

/** The schedules that are in force or, if none is, the others with `enabled: false`. Nothing if there are none. */
export function timingFrom(all: ConvertedSchedule[]): ItemTiming | undefined {
  if (all.length === 0) return undefined;
  const inForce = all.filter(({ isInForce }) => isInForce);
  const kept = inForce.length > 0 ? inForce : all;
  return {
    enabled: inForce.length > 0 ? undefined : false,
    schedules: unlessEmpty(kept.flatMap(({ rules }) => rules ?? [])),
    ...(kept.some(({ rules }) => !rules) && unknownSchedule()),
  };
}
