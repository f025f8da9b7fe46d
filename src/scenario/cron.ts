import { Cron, CronPattern } from 'croner';
import { range } from 'd3-array';
import { refuse } from '../base/input-error.ts';
import { DAY, HOUR, MINUTE, WEEK } from '../base/time.ts';
import { quote } from './suggest.ts';
import type { Typed } from './units.ts';

/** A cron expression, split into the days and the times of day: stepping through it time by time is slow. */
export interface CronRule {
  /** The day-of-month, month and day-of-week fields. */
  days: string;
  /** Milliseconds after midnight, in rising order. */
  times: number[];
  /** Whether it fires in every hour, and so twice in the hour that repeats when the clocks go back. */
  everyHour: boolean;
  /** Whether every week is like the next. */
  weekly: boolean;
}

const chosen = (flags: number[]): number[] => range(flags.length).filter((index) => flags[index]);

export function parseCron(typed: Typed): CronRule {
  const text = String(typed).trim().replace(/\s+/g, ' ');
  let pattern: CronPattern;
  try {
    pattern = new CronPattern(text, 'UTC', { mode: text.startsWith('@') ? 'auto' : '5-part', sloppyRanges: true });
  } catch (error) {
    const why =
      text.split(' ').length === 5 ? (error as Error).message.replace('CronPattern: ', '') : 'it needs five fields';
    return refuse(
      `${quote(typed)} is not a cron expression (minute hour day month weekday, as in "0 2 * * *"): ${why}.`,
    );
  }
  const days = pattern.pattern.split(' ').slice(-3).join(' ');
  const [hours, minutes] = [chosen(pattern.hour), chosen(pattern.minute)];
  return {
    days,
    times: hours.flatMap((hour) => minutes.map((minute) => hour * HOUR + minute * MINUTE)),
    everyHour: hours.length === 24,
    weekly: /^[*?] \* [^#l]*$/i.test(days),
  };
}

/** By day fields: the library's answers so far, since it takes long over each and many jobs ask the same. */
const calendars = new Map<string, { cron: Cron; next: Map<number, number> }>();

function nextDay(rule: CronRule, after: number): number {
  const { days, weekly } = rule;
  if (days === '* * *') return after + DAY;
  if (weekly && after >= WEEK) return nextDay(rule, after % WEEK) + after - (after % WEEK);
  const { cron, next } = calendars.getOrInsertComputed(days, () => ({
    cron: new Cron(`0 0 ${days}`, { utcOffset: 0, sloppyRanges: true }),
    next: new Map(),
  }));
  return next.getOrInsertComputed(after, () => {
    // What comes next after yesterday also comes next after today, unless it is today.
    const known = next.get(after - DAY) ?? after;
    return known > after ? known : (cron.nextRun(new Date(after))?.getTime() ?? Number.POSITIVE_INFINITY);
  });
}

/** The wall midnights, from the day of `fromWall` to before `toWall`, on which the rule fires. */
export function* cronDays(rule: CronRule, fromWall: number, toWall: number): Generator<number> {
  let day = (Math.floor(fromWall / DAY) - 1) * DAY;
  while (true) {
    day = nextDay(rule, day);
    if (day >= toWall) return;
    yield day;
  }
}
