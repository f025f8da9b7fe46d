/** ForEach and Until. */

import { max, mean } from 'd3-array';
import * as z from 'zod/mini';
import { formatNumber, plural } from '../../base/format.ts';
import type { Loop } from '../../engine/nodes/node.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Check, has } from '../../scenario/consistency.ts';
import { descendants } from '../../scenario/outline.ts';
import { partitionOf, rangeOf } from '../../scenario/partition.ts';
import {
  atLeastOne,
  atMost,
  between,
  convert,
  dateTime,
  defaulted,
  duration,
  type Fields,
  flag,
  mapping,
  number,
  optional,
  positive,
  required,
  whole,
} from '../../scenario/schema/fields.ts';
import type { AnyActivity, Definition } from '../../scenario/schema/job.ts';
import { MEASURED } from '../../scenario/schema/shared.ts';
import { container } from '../container.ts';
import { type Context, NEVER_REJECTED, type Place } from '../context.ts';
import type { Draft, Measurable } from '../part.ts';
import type { Workload } from '../workload.ts';
import { type ActivitiesSchema, activityGraph } from './activities.ts';

const itemCount = between(0, FABRIC_LIMITS.forEachItems);

const timePartition = convert(
  mapping({
    start: required(dateTime, 'The first moment of the data.'),
    end: required(dateTime, 'The moment after the last.'),
    interval: required(
      duration,
      'The length of a range, such as 01.12:05:02. With `pageSize`, the time between two rows.',
    ),
    pageSize: optional(positive(whole), 'For a paged REST source: the rows of one page.'),
  }),
  partitionOf,
);

const keysOfForEach = (activities: ActivitiesSchema) => ({
  ...MEASURED,
  activities: required(activities, 'What runs for each item.'),
  items: optional(
    z.union([itemCount, atMost(number, FABRIC_LIMITS.forEachItems, "items, which is Fabric's limit")]),
    "How many items, or a list of their sizes as multiples of the activities' own.",
  ),
  skew: optional(
    atLeastOne,
    'How many times larger the largest item is than the smallest. The activities describe the mean.',
  ),
  partition: optional(
    timePartition,
    "In place of `items`: splits the activities' sources by time, an item for each range.",
  ),
  batchCount: defaulted(
    between(1, FABRIC_LIMITS.batchCount),
    FABRIC_LIMITS.defaultBatchCount,
    'Items at once. They are dealt to that many queues in advance.',
  ),
  sequential: defaulted(flag, false, 'One item at a time.'),
});

const keysOfUntil = (activities: ActivitiesSchema) => ({
  ...MEASURED,
  activities: required(activities, 'What runs each time round.'),
  iterations: required(
    between(1, FABRIC_LIMITS.forEachItems, "fabplan's limit"),
    'How many times round before the condition holds.',
  ),
});

const NESTED =
  "Fabric's limit: a ForEach or Until cannot be nested in another. Move it to a pipeline, and invoke that.";

const check: Check = (entry, complain) => {
  const { data, path } = entry;
  if (data.type === 'foreach' && has(data, 'items') === has(data, 'partition'))
    complain('A ForEach takes either items or partition.');
  if (has(data, 'skew') && (Array.isArray(data.items) || has(data, 'partition')))
    complain('skew needs a count of items.', 'skew');
  for (const inner of descendants(entry).filter((each) => each.data.type === 'foreach' || each.data.type === 'until')) {
    complain(NESTED, ...inner.path.slice(path.length), 'type');
  }
};

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Sizes with a mean of 1, the largest `skew` times the smallest, scattered the same way every time. */
function skewed(items: number, skew: number): (item: number) => number {
  const positions = Float64Array.from({ length: items }, (_, item) => (item * GOLDEN) % 1);
  const widest = max(positions) || 1;
  const sizes = positions.map((position) => skew ** (position / widest));
  const meanSize = mean(sizes)!;
  return (item) => sizes[item]! / meanSize;
}

/** `share` is the part of the source that an item of size 1 reads. */
type Items = Pick<Loop, 'items' | 'sizeOf'> & { share: number };

function itemsOf({ items = 0, skew, partition }: Fields<ReturnType<typeof keysOfForEach>>): Items {
  if (partition) {
    const whole = partition.endMs - partition.startMs;
    const usual = Math.min(whole, partition.intervalMs);
    const sizeOf = (item: number): number => rangeOf(partition, item).reduce((start, end) => end - start) / usual;
    return { items: partition.count, sizeOf, share: usual / whole };
  }
  if (Array.isArray(items)) return { items: items.length, sizeOf: (item) => items[item]!, share: 1 };
  return { items, sizeOf: skew ? skewed(items, skew) : undefined, share: 1 };
}

function loop(
  holder: Definition & Measurable & { activities: AnyActivity[] },
  { items, sizeOf, share }: Items,
  lanes: number,
  context: Context,
  place: Place,
): Draft {
  const base = context.node(place, { meter: 'orchestration' });
  const inner = {
    ...place,
    concurrent: place.concurrent * Math.max(1, Math.min(lanes, items)),
    share: place.share * share,
  };
  const eachItem = context.node(place, { ...NEVER_REJECTED, meter: 'orchestration' });
  const { node: graph, children } = activityGraph(holder.activities, ['activities'], eachItem, context, inner);
  const body = children.length === 1 ? children[0]!.node : graph;
  const text = (): string =>
    `${plural(items, 'item')}, ${formatNumber(Math.min(lanes, items))} at a time: ${plural(Math.ceil(items / lanes), 'round')}`;
  const node: Loop = Object.assign(base, { kind: 'loop' as const, body, items, lanes, sizeOf });
  return container(holder, { node, children }, context, place, () => [
    { label: 'Items', text: text(), basis: 'measured', source: 'the scenario' },
  ]);
}

export const forEach = (activities: ActivitiesSchema): Workload<ReturnType<typeof keysOfForEach>> => ({
  role: 'control',
  keys: keysOfForEach(activities),
  check,
  compile(holder, context, place) {
    const lanes = holder.sequential ? 1 : holder.batchCount;
    return loop(holder, itemsOf(holder), lanes, context, { ...place, standsForMany: true });
  },
});

export const until = (activities: ActivitiesSchema): Workload<ReturnType<typeof keysOfUntil>> => ({
  role: 'control',
  keys: keysOfUntil(activities),
  check,
  compile(holder, context, place) {
    return loop(holder, { items: holder.iterations, sizeOf: undefined, share: 1 }, 1, context, place);
  },
});
