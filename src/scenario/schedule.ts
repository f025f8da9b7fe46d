/** Turns `at`, `every` and `cron` into milliseconds from the scenario's start. */

import { LIMITS } from '../base/limits.ts';
import { DAY, HOUR, WEEK } from '../base/time.ts';
import { type CronRule, cronDays } from './cron.ts';
import { instantOf, type Moment, nextTimeOfDay, toInstants, toWall } from './time.ts';

/** The scenario's start, as an instant, and its zone. */
export interface Calendar {
  startMs: number;
  zone: string;
  /** Whether nothing at all has run before the start. */
  startsEmpty?: boolean;
}

export interface When {
  at?: Moment;
  every?: number;
  cron?: CronRule;
  until?: Moment;
  timezone?: string;
  everyMonths?: number;
  /** Whether `cron` keeps to the clock as it is at the start, so that its days all have 24 hours. */
  ignoresClockChanges?: boolean;
  /** How long a firing's load is there. It is infinite for a load that is always on. */
  lastsMs?: number;
}

export interface Schedule {
  /** The firings from `fromMs` to before `toMs`, in rising order, with earlier ones whose load is still there. */
  between(fromMs: number, toMs: number): { count: number; at(index: number): number };
  /** The first of these from the start on; nothing if it never fires again. */
  firstMs: number | undefined;
  sinceMs: number;
  untilMs: number;
  /** Firings a day until it ends; 0 for a single one. */
  perDay: number;
  /** Firings on a day that has any. */
  perActiveDay: number;
  /** Which days are alike. `drifting` is for a short interval that does not divide a week. */
  rhythm: 'once' | 'daily' | 'weekly' | 'drifting' | 'other';
  /** The same for schedules that tell the same days apart. */
  pattern: string;
  /** The same for two days, given as spans, in which it fires at the same times. */
  kindOfDay(fromMs: number, toMs: number): string;
}

/** Earlier than any simulation begins. */
const LONG_AGO = -2 * LIMITS.horizonMs;

export function offsetOf(moment: Moment, { startMs, zone }: Calendar): number {
  if ('offsetMs' in moment) return moment.offsetMs;
  return ('wallMs' in moment ? instantOf(moment, zone) : nextTimeOfDay(startMs, moment.timeOfDayMs, zone)) - startMs;
}

type Firings = Omit<Schedule, 'firstMs' | 'sinceMs' | 'untilMs'>;

function rhythmOfInterval(everyMs: number): Schedule['rhythm'] {
  if (WEEK % everyMs === 0) return DAY % everyMs === 0 ? 'daily' : 'weekly';
  return everyMs < HOUR ? 'drifting' : 'other';
}

function once(atMs: number, lastsMs = 0): Firings {
  const isWithin = (fromMs: number, toMs: number): boolean =>
    atMs < toMs && (atMs >= fromMs || atMs + lastsMs > fromMs);
  return {
    between: (fromMs, toMs) => ({ count: Number(isWithin(fromMs, toMs)), at: () => atMs }),
    perDay: 0,
    perActiveDay: 1,
    rhythm: 'once',
    pattern: `at ${atMs} ${lastsMs}`,
    kindOfDay: (fromMs, toMs) => (isWithin(fromMs, toMs) ? String(Math.max(-1, atMs - fromMs)) : ''),
  };
}

function interval(atMs: number, everyMs: number, sinceMs: number): Firings {
  const next = (ms: number): number => atMs + Math.ceil((Math.max(ms, sinceMs) - atMs) / everyMs) * everyMs;
  return {
    between(fromMs, toMs) {
      const firstMs = next(fromMs);
      return { count: Math.max(0, Math.ceil((toMs - firstMs) / everyMs)), at: (index) => firstMs + index * everyMs };
    },
    perDay: DAY / everyMs,
    perActiveDay: Math.max(1, DAY / everyMs),
    rhythm: rhythmOfInterval(everyMs),
    pattern: `every ${everyMs} ${everyMs > DAY || DAY % everyMs ? atMs : ''}`,
    kindOfDay: (fromMs, toMs) => (next(fromMs) < toMs ? String(next(fromMs) - fromMs) : ''),
  };
}

const monthOf = (wall: number): number => new Date(wall).getUTCFullYear() * 12 + new Date(wall).getUTCMonth();

function byClock(when: When, rule: CronRule, atMs: number, sinceMs: number, { startMs, zone }: Calendar): Firings {
  const { everyMonths = 1, lastsMs = 1 } = when;
  const wallAt = (ms: number): number => toWall(startMs + ms, zone);
  const firstMonth = monthOf(wallAt(atMs));
  const days = (fromWall: number, toWall: number): number[] =>
    [...cronDays(rule, fromWall, toWall)].filter(
      (day) => everyMonths === 1 || (monthOf(day) - firstMonth) % everyMonths === 0,
    );

  function timesOn(day: number): number[] {
    const [midnight, next] = [toInstants(day - DAY, zone)[0]! + DAY, toInstants(day + 2 * DAY, zone)[0]!];
    if (next - midnight === 2 * DAY) return rule.times.map((time) => midnight + time - startMs);
    const instants = new Set(
      rule.times.flatMap((time) => toInstants(day + time, zone).slice(0, rule.everyHour ? 2 : 1)),
    );
    return [...instants].map((instant) => instant - startMs).sort((a, b) => a - b);
  }

  const isWeekly = rule.weekly && everyMonths === 1;
  const sampleDays = isWeekly ? 7 : 1461;
  const firstDay = Math.floor(wallAt(Math.max(0, sinceMs)) / DAY) * DAY;
  const firingDays = days(firstDay, firstDay + sampleDays * DAY).length;
  return {
    between(fromMs, toMs) {
      const earliestMs = Math.max(sinceMs, fromMs - lastsMs + 1);
      const times: number[] = [];
      // `flatMap` takes several times as long.
      for (const day of days(wallAt(earliestMs), wallAt(toMs) + DAY))
        for (const ms of timesOn(day)) if (ms >= earliestMs && ms < toMs) times.push(ms);
      return { count: times.length, at: (index) => times[index]! };
    },
    perDay: (firingDays * rule.times.length) / sampleDays,
    perActiveDay: rule.times.length,
    rhythm: firingDays === sampleDays ? 'daily' : isWeekly ? 'weekly' : 'other',
    pattern: `cron ${rule.days} ${zone} ${startMs} ${everyMonths} ${everyMonths > 1 ? firstMonth : ''}`,
    kindOfDay(fromMs, toMs) {
      const [from, to] = [wallAt(fromMs), wallAt(toMs)];
      return `${from % DAY} ${to - from} ${days(from, to).map((day) => day - from)}`;
    },
  };
}

/** Looks a week ahead, then a year, then as far as fabplan simulates. */
function firstOf(between: Schedule['between'], sinceMs: number): number | undefined {
  for (const reachMs of [WEEK, 366 * DAY, LIMITS.horizonMs]) {
    const { count, at } = between(0, Math.min(Math.max(0, sinceMs) + reachMs, LIMITS.horizonMs - DAY));
    if (count > 0) return Math.max(0, at(0));
  }
  return undefined;
}

/** A schedule that recurs and has no first date has always been running. */
export function scheduleOf(when: When, scenarioCalendar: Calendar): Schedule {
  const calendar = { ...scenarioCalendar, zone: when.timezone ?? scenarioCalendar.zone };
  const { at, every, cron, lastsMs } = when;
  const atMs = at ? offsetOf(at, calendar) : 0;
  const untilMs = when.until ? offsetOf(when.until, calendar) : Number.POSITIVE_INFINITY;
  const recurs = Boolean(every ?? cron) || lastsMs === Number.POSITIVE_INFINITY;
  const isWarm = recurs && !calendar.startsEmpty && (!at || 'timeOfDayMs' in at || atMs < 0);
  // On a new capacity, readers whose hours have begun are there all the same.
  const coldSinceMs = cron && !at ? 1 - (lastsMs ?? 1) : recurs ? Math.max(0, atMs) : atMs;
  const sinceMs = isWarm ? LONG_AGO : coldSinceMs;
  const clock = when.ignoresClockChanges ? { startMs: toWall(calendar.startMs, calendar.zone), zone: 'UTC' } : calendar;
  const firings = cron
    ? byClock(when, cron, atMs, sinceMs, clock)
    : every
      ? interval(atMs, every, sinceMs)
      : once(sinceMs, lastsMs);
  const between: Schedule['between'] = (fromMs, toMs) => {
    const isOver = untilMs <= fromMs || (!recurs && atMs < 0);
    return firings.between(fromMs, isOver ? 2 * LONG_AGO : Math.min(toMs, untilMs));
  };
  return {
    ...firings,
    between,
    firstMs: firstOf(between, sinceMs),
    sinceMs,
    untilMs,
    pattern: `${firings.pattern} ${sinceMs} ${untilMs}`,
    kindOfDay(fromMs, toMs) {
      if (toMs <= sinceMs || fromMs >= untilMs) return '';
      const isWhole = sinceMs <= fromMs && toMs <= untilMs;
      return isWhole ? firings.kindOfDay(fromMs, toMs) : `part of ${fromMs}`;
    },
  };
}
