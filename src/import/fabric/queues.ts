/** A ForEach deals its items to its queues in advance, so the order of their sizes decides how long it takes. */

import { least, max, mean, sort, sum } from 'd3-array';
import { coveredMs, inStartOrder, lengthOf, type TimeSpan } from './history.ts';

export interface LoopItem extends TimeSpan {
  size: number;
}

type Queue = LoopItem[];

/** Puts each item in the queue that `choose` picks, of those that have room. Their lengths differ by one at most. */
function deal(items: LoopItem[], lanes: number, choose: (open: Queue[], item: LoopItem) => Queue): Queue[] {
  const queues: Queue[] = Array.from({ length: lanes }, () => []);
  const [each, spare] = [Math.floor(items.length / lanes), items.length % lanes];
  for (const item of items) {
    const hasSpare = queues.filter(({ length }) => length > each).length < spare;
    const open = queues.filter(({ length }) => length < each + Number(hasSpare));
    choose(open, item).push(item);
  }
  return sort(queues, ({ length }) => -length);
}

const busyMs = (queue: Queue): number => sum(queue, lengthOf);

/** Each item follows the one that ended nearest to its start. */
const asRecorded = (items: LoopItem[], lanes: number): Queue[] =>
  deal(
    inStartOrder(items),
    lanes,
    (open, item) =>
      open.find(({ length }) => length === 0) ?? least(open, (queue) => Math.abs(queue.at(-1)!.endMs - item.startMs))!,
  );

function balanced(items: LoopItem[], lanes: number): Queue[] {
  const longestFirst = sort(items, (item) => -lengthOf(item));
  return deal(longestFirst, lanes, (open) => least(open, busyMs)!);
}

/**
 * The items' sizes, in an order in which they take no longer than they did. Where the recorded queues cannot be made
 * out, they are balanced. If that is not enough, the sizes move towards their mean, which keeps their total.
 */
export function sizesInOrder(items: LoopItem[], batchCount: number): number[] {
  const lanes = Math.min(batchCount, items.length);
  const [recordedMs, meanMs, meanSize] = [coveredMs(items), mean(items, lengthOf)!, mean(items, ({ size }) => size)!];
  const recorded = asRecorded(items, lanes);
  const queues = max(recorded, busyMs)! <= recordedMs ? recorded : balanced(items, lanes);
  let spread = 1;
  for (const queue of queues.filter((each) => busyMs(each) > recordedMs)) {
    const evenMs = queue.length * meanMs;
    if (evenMs < busyMs(queue)) spread = Math.min(spread, Math.max(0, recordedMs - evenMs) / (busyMs(queue) - evenMs));
  }
  return items.map(
    (_, index) => meanSize + spread * (queues[index % lanes]![Math.floor(index / lanes)]!.size - meanSize),
  );
}
