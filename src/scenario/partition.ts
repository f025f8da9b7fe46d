import { formatNumber } from '../base/format.ts';
import { refuse } from '../base/input-error.ts';
import { FABRIC_LIMITS } from '../fabric/limits.ts';
import { type DateTime, instantOf } from './time.ts';

export interface PartitionSpec {
  start: DateTime;
  end: DateTime;
  /** The length of a range; with `pageSize`, the time between two rows. */
  interval: number;
  pageSize?: number;
}

/** Half-open ranges that cover [start, end) without gap or overlap; the last may be shorter. */
export interface Partition {
  startMs: number;
  endMs: number;
  intervalMs: number;
  count: number;
}

export function partitionOf({ start, end, interval, pageSize = 1 }: PartitionSpec): Partition {
  const [startMs, endMs, intervalMs] = [instantOf(start, 'UTC'), instantOf(end, 'UTC'), interval * pageSize];
  if (endMs <= startMs) refuse('The end of a partition must come after its start.');
  if (intervalMs <= 0) refuse('The interval of a partition must be longer than 0s.');
  const count = Math.ceil((endMs - startMs) / intervalMs);
  if (count > FABRIC_LIMITS.forEachItems) {
    const most = formatNumber(FABRIC_LIMITS.forEachItems);
    refuse(
      `That makes ${formatNumber(count)} ranges, and Fabric's limit for a ForEach is ${most}. Use a longer interval.`,
    );
  }
  return { startMs, endMs, intervalMs, count };
}

export const rangeOf = ({ startMs, endMs, intervalMs }: Partition, index: number): [number, number] => [
  startMs + index * intervalMs,
  Math.min(endMs, startMs + (index + 1) * intervalMs),
];
