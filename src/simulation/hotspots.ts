/** A quick way to look for trouble: on the days on which a load is most likely to meet a limit. */

import { least, sort } from 'd3-array';
import { DAY, HOUR } from '../base/time.ts';
import type { ExpectationFacts, Score } from '../result/facts.ts';
import type { Compiled, Prepared } from './compile.ts';
import { LONGEST_MEMORY_DAYS } from './long-run/days.ts';
import { memoryDays } from './long-run/memory.ts';
import { runDays } from './long-run/run.ts';
import type { Pass, RunOptions } from './long-run/runner.ts';
import { LEAST_DIFFERENCE, worstSpan } from './long-run/worst-week.ts';
import { emptyOutlook, evaluate, scorePass, unlessEndless } from './score.ts';

export interface Hotspots {
  days: number[];
  leadInMs: number;
}

/** The days that were simulated, the fullest on a capacity first, and of equals the one with the most jobs around it. */
function fullestFirst({ days, standIns }: Pass, capacity: number): number[] {
  const simulated = [...days.keys()].filter((day) => standIns[day] === standIns[0]! + day);
  return sort(
    simulated,
    (day) => -Math.round(Math.log1p(days[day]!.peakUtilizations[capacity] ?? 0) / LEAST_DIFFERENCE),
    (day) => -days[day]!.activeJobs.length - (days[day - 1]?.activeJobs.length ?? 0),
  );
}

/** Enough of these days, in order, for every job to run on one, and on the day before one: its usage lasts that long. */
function daysForEveryJob({ days }: Pass, order: number[]): number[] {
  const [onDay, onDayBefore] = [new Set<number>(), new Set<number>()];
  return order.filter((day) => {
    const covered = onDay.size + onDayBefore.size;
    for (const slot of days[day]!.activeJobs) onDay.add(slot);
    for (const slot of days[day - 1]?.activeJobs ?? []) onDayBefore.add(slot);
    return onDay.size + onDayBefore.size > covered || day === order[0];
  });
}

/** Each job's fullest days, the worst, and the nearest to a deadline. Nothing if all days are about as quick. */
export function hotspotsOf({ scenario, timetable }: Prepared, pass: Pass): Hotspots | undefined {
  const { days, standIns, leadInMs, memoryMs } = pass;
  const fullest = scenario.capacities.flatMap((_, id) => daysForEveryJob(pass, fullestFirst(pass, id)));
  const worst = worstSpan(days, 1);
  const { failures, worstStage, lateRuns } = days[worst]!;
  const tightest = least([...fullest, ...days.keys()], (day) => days[day]!.marginMs)!;
  const spots = [...new Set([...(failures + worstStage + lateRuns > 0 ? [worst] : []), ...fullest, tightest])];
  const isQuicker =
    timetable.recurs && new Set(standIns).size > (spots.length * (DAY + Math.min(leadInMs, memoryMs))) / DAY;
  return isQuicker ? { days: spots, leadInMs: memoryMs } : undefined;
}

/** The days of both, or nothing if either stands for all days. */
export const joinHotspots = (some: Hotspots | undefined, others: Hotspots | undefined): Hotspots | undefined =>
  some && others && { ...some, days: [...new Set([...some.days, ...others.days])] };

/** For hotspots that missed some trouble: with the day that had it, or nothing if that was among them. */
export function withWorstDay(hotspots: Hotspots, pass: Pass): Hotspots | undefined {
  const day = worstSpan(pass.days, 1);
  return hotspots.days.includes(day) ? undefined : { ...hotspots, days: [day, ...hotspots.days] };
}

/** A few days cannot show a mean or a price, or that a job never runs. */
function showsOnDays(expectation: ExpectationFacts): boolean {
  if (expectation.kind === 'verdict') return expectation.observed !== 'skipped';
  if (expectation.kind === 'finish') return expectation.finish !== undefined;
  return expectation.kind !== 'number' && expectation.kind !== 'money' && !('neverStarted' in expectation);
}

/** Lead-ins of equal length share the times at which jobs are due. */
const LEAD_STEP_MS = 3 * HOUR;

/** A day that goes well is simulated again from further back, if effects turn out to last longer than its lead-in. */
function runHotspots(compiled: Compiled, { days, leadInMs }: Hotspots, stopAt: RunOptions['stopAt']): Pass {
  const leadMs = LEAD_STEP_MS * Math.ceil(Math.max(leadInMs, memoryDays(compiled) * DAY) / LEAD_STEP_MS + 0.1);
  const pass = runDays(compiled, days, leadMs, { stopAt });
  const isTrouble = pass.days.some(({ failures, worstStage }) => failures > 0 || worstStage > 0);
  if (isTrouble || pass.memoryMs <= leadMs || leadMs > LONGEST_MEMORY_DAYS * DAY) return pass;
  return runHotspots(compiled, { days, leadInMs: Math.max(pass.memoryMs, 1.5 * leadMs) }, stopAt);
}

export function scoreHotspots(compiled: Compiled, hotspots: Hotspots, stopAt: RunOptions['stopAt']): Score {
  const score = scorePass(compiled, runHotspots(compiled, hotspots, stopAt), emptyOutlook(compiled));
  return { ...score, expectations: score.expectations.filter(showsOnDays) };
}

/** On the hotspots, or without any on every day. Nothing stands for a debt of years. */
export const scoreOn = (
  hotspots: Hotspots | undefined,
  compiled: Compiled,
  stopAt: RunOptions['stopAt'],
): Score | undefined =>
  hotspots
    ? scoreHotspots(compiled, hotspots, stopAt)
    : unlessEndless(() => evaluate(compiled, { stopAt, skipsExtras: true, skipsOutlook: true }).score);
