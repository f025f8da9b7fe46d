/** Rough runtimes of imported jobs, for keeping made-up runs apart. Results never use them. */

import { sum } from 'd3-array';
import { unlessRefused } from '../../base/input-error.ts';
import { DAY, MINUTE, SECOND } from '../../base/time.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import type { Calendar } from '../../scenario/schedule.ts';
import { parseDuration } from '../../scenario/units.ts';
import { durationText, isPlaceholder, placeholder, withoutPlaceholder } from '../definition/placeholders.ts';
import { textAt } from '../definition/read.ts';
import { innerRuns, schedulesOf } from './frequency.ts';

/** Generous times for work that has no duration, for a session on a custom pool to start, and for any other step. */
const LONG_MS: Record<string, number> = { dataflow: 30 * MINUTE, copy: 5 * MINUTE, 'copy-job': 5 * MINUTE };
const STARTUP_MS = 5 * MINUTE;
const STEP_MS = 10 * SECOND;

function durationOf({ duration }: Data): number | undefined {
  const given = withoutPlaceholder(duration);
  return given === undefined ? given : unlessRefused(() => parseDuration(textAt(valueAt(given, ['high']) ?? given)));
}

/** Gives a job's runtime in milliseconds. The `longest` is that on a capacity so small that nothing runs in parallel. */
export function runtimeFinder(jobs: Data[], kind: 'longest' | 'usual'): (job: Data) => number {
  const byName = new Map(jobs.map((job) => [job.name, job]));
  const known = new Map<Data, number>();
  return function msOf(data: Data): number {
    if (known.has(data)) return known.get(data)!;
    // An override can make an invocation circular, which validation then reports.
    known.set(data, 0);
    const { inner, times } = innerRuns(data, byName);
    const isParallel = kind === 'usual' && data.type === 'foreach' && !data.sequential;
    const lanes = isParallel ? Number(withoutPlaceholder(data.batchCount) ?? FABRIC_LIMITS.defaultBatchCount) : 1;
    const slack = kind === 'usual' ? 0 : data.pool ? STARTUP_MS : (LONG_MS[data.type as string] ?? 0);
    const ms = durationOf(data) ?? Math.ceil(times / lanes) * sum(inner, msOf);
    return known.set(data, ms + slack + STEP_MS).get(data)!;
  };
}

/** Cuts made-up durations, and the CU beside them, where they would have a job still running when it is next due. */
export function shortenToFit(jobs: Data[], calendar: Calendar): void {
  const byName = new Map(jobs.map((job) => [job.name, job]));
  const runtimeOf = runtimeFinder(jobs, 'usual');
  const factors = new Map<Data, number>();
  for (const job of jobs.filter(({ schedules }) => schedules)) {
    const gapMs = DAY / sum(schedulesOf(job, calendar), ({ perActiveDay }) => perActiveDay);
    if (runtimeOf(job) < gapMs) continue;
    const parts = new Set([job]);
    for (const part of parts) {
      for (const inner of innerRuns(part, byName).inner) parts.add(inner);
      factors.set(part, Math.min(factors.get(part) ?? 1, gapMs / 2 / runtimeOf(job)));
    }
  }
  for (const [data, factor] of factors) {
    const scaled = (value: unknown): number => Math.max(1, Math.round(Number(value) * factor));
    if (isPlaceholder(data.duration) && data.type !== 'wait')
      data.duration = placeholder(durationText(scaled(durationOf(data)! / SECOND) * SECOND));
    if (isPlaceholder(data.cuSeconds)) data.cuSeconds = placeholder(scaled(withoutPlaceholder(data.cuSeconds)));
  }
}
