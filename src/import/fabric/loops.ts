/** What a loop's recorded runs show: how many items it has, and how their sizes differ. */

import { extent, group, groups, max, mean, median, min, sort, sum } from 'd3-array';
import { formatNumber, round } from '../../base/format.ts';
import { MINUTE } from '../../base/time.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import type { Data } from '../../scenario/path.ts';
import { everyActivity } from '../definition/outline.ts';
import { withoutPlaceholder } from '../definition/placeholders.ts';
import { type AddNote, listAt } from '../definition/read.ts';
import { type ActivityRun, coveredMs, inStartOrder, lengthOf, type TimeSpan } from './history.ts';
import { sizesInOrder } from './queues.ts';

/** The activity runs of one run of a pipeline, by name and in order of their starts. */
export type PipelineRun = Map<unknown, ActivityRun[]>;

export const byName = (activities: ActivityRun[]): PipelineRun => group(inStartOrder(activities), ({ name }) => name);

export const runsOf = (run: PipelineRun, activities: unknown[]): ActivityRun[] =>
  activities.flatMap((activity) => run.get((activity as Data).name) ?? []);

/** How often a list of activities was entered. A retry is no new time. */
export const timesEntered = (run: PipelineRun, activities: unknown[]): number =>
  max(activities, (activity) => {
    const own = runsOf(run, [activity]);
    return Math.max(
      new Set(own.map(({ iteration }) => iteration)).size,
      own.filter(({ succeeded }) => succeeded).length,
    );
  }) ?? 0;

/** A mean this far above the median shows that the likely run understates the load. */
export const UNEVEN = 1.25;
/** A longer list would drown the file. */
const MOST_SIZES = 1000;

/** The runs that reached the loop. One that took long and shows nothing inside is incomplete. */
const runsThrough = (loop: Data, runs: PipelineRun[]): PipelineRun[] =>
  runs.filter(
    (run) =>
      timesEntered(run, listAt(loop, 'activities')) > 0 ||
      runsOf(run, [loop]).some((own) => own.succeeded && lengthOf(own) < MINUTE),
  );

export function countLoop(loop: Data, runs: PipelineRun[], note: AddNote): void {
  const counts = runsThrough(loop, runs).map((run) => timesEntered(run, listAt(loop, 'activities')));
  if (counts.length === 0) return;
  const [usual, average] = [Math.round(median(counts)!), mean(counts)!];
  // A loop that is mostly empty must not lose the work of its other runs.
  const count = Math.min(usual || Math.ceil(average), FABRIC_LIMITS.forEachItems);
  if (loop.type === 'until') loop.iterations = Math.max(1, count);
  else if (typeof loop.items !== 'number') loop.items = count;
  if (average > UNEVEN * usual)
    note('uneven', `It went round ${formatNumber(average, 1)} times on average, and up to ${max(counts)}.`);
}

/** What ran for each item. Where the runs do not say which item they were for, they pair up in order. */
function iterationsOf(run: PipelineRun, body: unknown[]): ActivityRun[][] {
  const named = groups(runsOf(run, everyActivity(body)), ({ iteration }) => iteration).map(([, own]) => own);
  const count = timesEntered(run, body);
  if (named.length === count) return named;
  const lists = body.map((activity) => runsOf(run, [activity]).filter(({ succeeded }) => succeeded));
  const paired = Array.from({ length: count }, (_, index) => lists.flatMap((list) => list[index] ?? []));
  return paired.filter((own) => own.length > 0);
}

export interface LoopTimes {
  /** The simulated runtime of a list of activities. */
  runtimeOf(activities: Data[]): number | undefined;
  /** The part of an activity's time that has nothing to do with its size. */
  slackMs(run: TimeSpan): number;
}

/** Where a ForEach's items differ, gives each the size at which it takes as long as it did in a typical run. */
export function sizeItems(loop: Data, runs: PipelineRun[], times: LoopTimes): void {
  const body = listAt(loop, 'activities');
  const count = loop.items as number;
  const alike = runs.filter((run) => count > 0 && Math.abs(timesEntered(run, body) - count) <= count / 10);
  const typical = sort(alike, (run) => coveredMs(runsOf(run, body)))[Math.floor(alike.length / 2)];
  if (!typical) return;
  const [fixedMs, wholeMs] = [0, 1].map((size) => times.runtimeOf([{ ...loop, after: undefined, items: [size] }]));
  if (fixedMs === undefined || wholeMs === undefined || wholeMs - fixedMs < wholeMs / 100) return;
  const items = iterationsOf(typical, body).map((own) => ({
    startMs: min(own, ({ startMs }) => startMs)!,
    endMs: max(own, ({ endMs }) => endMs)!,
    size: Math.max(0.01, (coveredMs(own) - sum(own, times.slackMs) - fixedMs) / (wholeMs - fixedMs || 1)),
  }));
  const [smallest, largest] = extent(items, ({ size }) => size) as number[];
  if (items.length === 0 || (smallest! > 0.9 && largest! < 1.1)) return;
  const lanes = loop.sequential ? 1 : Number(withoutPlaceholder(loop.batchCount) ?? FABRIC_LIMITS.defaultBatchCount);
  if (items.length > MOST_SIZES) loop.skew = round(largest! / smallest!, 1);
  else loop.items = sizesInOrder(items, lanes).map((size) => round(size, 2));
}
