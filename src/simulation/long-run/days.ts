/**
 * Most days of two years are like an earlier one. What happens on a day follows from what is due on it and on the few
 * days before, so each such sequence is simulated once, and counted as often as it comes.
 */

import { range, rollup, sum } from 'd3-array';
import { DAY } from '../../base/time.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import type { Calendar } from '../../scenario/schedule.ts';
import { toInstants, toWall } from '../../scenario/time.ts';
import { statesBetween } from '../capacity-states.ts';
import type { Prepared } from '../compile.ts';
import type { Slot } from '../timetable.ts';

/** Days in a row that are simulated together, each with the number of days that it stands for. */
export interface DayRange {
  firstDay: number;
  weights: number[];
}

export interface DaySample {
  ranges: DayRange[];
  /** For each day, the simulated day that stands for it. */
  standIns: number[];
}

/** The most days before a day that can matter to it, short of simulating them all. */
export const LONGEST_MEMORY_DAYS = 16;
/** Past this many days, a sample does not follow drifting schedules for more than its first five weeks. */
const MOST_DAYS = 120;
const DRIFT_DAYS = 35;

/** When a day begins. Day 0 begins at the start, and the others at the same time of day. */
export function dayStart({ startMs, zone }: Calendar, day: number): number {
  return day === 0 ? 0 : toInstants(toWall(startMs, zone) + day * DAY, zone)[0]! - startMs;
}

/** Simulations that begin before the start begin at a midnight, so that jobs with `after` pair up as they always have. */
export function midnightBefore({ startMs, zone }: Calendar, ms: number): number {
  const sinceMidnight = toWall(startMs + ms, zone) % DAY;
  return Math.floor((ms - sinceMidnight) / TIMEPOINT_MS) * TIMEPOINT_MS;
}

/** The same number for equal texts. */
function numbered(texts: string[]): number[] {
  const numbers = new Map<string, number>();
  return texts.map((text) => numbers.getOrInsertComputed(text, () => numbers.size));
}

/** A kind for each day, from `LONGEST_MEMORY_DAYS` before the start. */
function kindsOfDays({ timetable, states }: Prepared, followsDrift: boolean): number[] {
  const { calendar, slots, spanMs, warmUpMs } = timetable;
  const all = new Map(slots.flatMap(({ schedules }) => schedules).map((each) => [each.pattern, each]));
  const followed = [...all.values()].filter(({ rhythm }) => followsDrift || rhythm !== 'drifting');
  const drifting = [...all.values()].filter((each) => !followed.includes(each));
  const kindOf = (day: number): string => {
    const [fromMs, toMs] = [dayStart(calendar, day), dayStart(calendar, day + 1)];
    if (day < -warmUpMs / DAY) return 'before the warm-up';
    const due = followed.map((schedule) => schedule.kindOfDay(fromMs, toMs));
    const isOn = drifting.map((schedule) => schedule.kindOfDay(fromMs, toMs) !== '' && Math.min(day, DRIFT_DAYS));
    const changes = states.map((own) =>
      statesBetween(own, fromMs, toMs).map(({ atMs, sku, paused }) => `${atMs - fromMs} ${sku.name} ${paused}`),
    );
    return [toMs - fromMs, ...due, ...isOn, ...changes].join('|');
  };
  return numbered(range(-LONGEST_MEMORY_DAYS, Math.round(spanMs / DAY)).map(kindOf));
}

function sampleOf(kinds: number[], memoryDays: number): DaySample {
  const firstDays = new Map<string, number>();
  const standIns = range(kinds.length - LONGEST_MEMORY_DAYS).map((day) => {
    const history = kinds.slice(LONGEST_MEMORY_DAYS + day - memoryDays, LONGEST_MEMORY_DAYS + day + 1);
    return firstDays.getOrInsertComputed(history.join(), () => day);
  });
  const ranges: DayRange[] = [];
  for (const [day, weight] of rollup(
    standIns,
    ({ length }) => length,
    (standIn) => standIn,
  )) {
    const last = ranges.at(-1);
    const gap = last ? day - last.firstDay - last.weights.length : Number.POSITIVE_INFINITY;
    if (gap > memoryDays) ranges.push({ firstDay: day, weights: [weight] });
    else last!.weights.push(...new Array<number>(gap).fill(0), weight);
  }
  return { ranges, standIns };
}

/** By the jobs' times, and then by the span, the capacity's changes and the memory. */
const known = new WeakMap<Slot[], Map<string, DaySample>>();

/** The days that stand for all, if nothing that happens has an effect for more than `memoryDays`. */
export function sampleDays(prepared: Prepared, memoryDays: number): DaySample {
  const { slots, spanMs } = prepared.timetable;
  const samples = known.getOrInsertComputed(slots, () => new Map());
  // It matters when the SKU is another, but not which it is.
  const changes = prepared.scenario.capacities.map(({ sku, changes }) => {
    const skus = [sku, ...changes.map(({ resize }) => resize)];
    return changes.map((each) => ({ ...each, resize: each.resize && skus.indexOf(each.resize) }));
  });
  return samples.getOrInsertComputed(JSON.stringify([spanMs, changes, memoryDays]), () => {
    const exact = sampleOf(kindsOfDays(prepared, true), memoryDays);
    const isLong = sum(exact.ranges, ({ weights }) => weights.length) > MOST_DAYS;
    return isLong ? sampleOf(kindsOfDays(prepared, false), memoryDays) : exact;
  });
}
