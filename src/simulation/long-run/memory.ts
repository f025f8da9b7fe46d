/** How many days back the causes of a day's events can lie. */

import { max } from 'd3-array';
import { remembered } from '../../base/once.ts';
import { DAY } from '../../base/time.ts';
import type { Node } from '../../engine/nodes/node.ts';
import type { World } from '../../engine/world.ts';
import { BACKGROUND_TIMEPOINTS, INTERACTIVE_TIMEPOINTS, TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import { partsOf } from '../../workloads/part.ts';
import type { Compiled } from '../compile.ts';
import { inRunOrder, type Slot } from '../timetable.ts';

/** About how long one run of a node takes with nothing in its way. */
export function lengthOf(node: Node): number {
  switch (node.kind) {
    case 'task':
      return node.startupMs + node.ms + (node.session ? node.session.coldStartMs + node.session.idleMs : 0);
    case 'graph': {
      const ends = new Map<number, number>();
      const endOf = (slot: number): number =>
        ends.getOrInsertComputed(
          slot,
          () => lengthOf(node.children[slot]!) + (max(node.needs[slot]!, ({ child }) => endOf(child)) ?? 0),
        );
      return node.overheadMs + (max(node.children.keys(), endOf) ?? 0);
    }
    case 'loop':
      return node.overheadMs + Math.ceil(node.items / node.lanes) * lengthOf(node.body);
    case 'launch':
      return lengthOf(node.body);
    case 'steady':
      return node.ms ?? 0;
    default:
      return 0;
  }
}

/** By slot: about how long a run takes, and how long a gateway then stays up for it. */
const lengthsOf = ({ context, parts }: Compiled): { ms: number; gatewayIdleMs: number }[] =>
  context.once(['lengths'], () =>
    parts.map((part) => ({
      ms: lengthOf(part.node),
      gatewayIdleMs: max(partsOf(part), ({ node }) => node.keepsUp?.session?.idleMs) ?? 0,
    })),
  );

/** The longest time from a schedule's firing to the end of the last job that it leads to. */
function longestChainMs(compiled: Compiled, world: World | undefined): number {
  const { slots } = compiled.timetable;
  const lengths = lengthsOf(compiled);
  const ends = new Float64Array(slots.length);
  for (const slot of inRunOrder(slots)) {
    const { isEndless, after } = slots[slot]!;
    const { ms, gatewayIdleMs } = lengths[slot]!;
    const seenMs = isEndless ? 0 : (world?.triggers[slot]?.state.tally.maxRuntimeMs ?? 0);
    ends[slot] =
      Math.max(ms, seenMs) + gatewayIdleMs + after.reduce((latest, before) => Math.max(latest, ends[before]!), 0);
  }
  return max(ends) ?? 0;
}

/** A job that waits for two which are due on different days remembers the first for as long as the second takes to come. */
const waitsAcrossDays = remembered((slots: Slot[]): boolean => {
  const patterns: Set<string>[] = [];
  return inRunOrder(slots).some((slot) => {
    const { schedules, after } = slots[slot]!;
    const own = schedules
      .filter(({ rhythm }) => rhythm !== 'daily' && rhythm !== 'drifting')
      .map(({ pattern }) => pattern);
    patterns[slot] = new Set([...own, ...after.flatMap((before) => [...patterns[before]!])]);
    return after.length > 1 && patterns[slot].size > 1;
  });
});

/** The least that is needed, from the jobs' lengths and from what a simulation of them has shown. */
export function memoryDays(compiled: Compiled, world?: World): number {
  if (waitsAcrossDays(compiled.timetable.slots)) return Number.POSITIVE_INFINITY;
  const capacities = world?.capacities ?? [];
  const queueMs = max(world?.resources.values() ?? [], ({ longestQueueMs }) => longestQueueMs) ?? 0;
  const strainMs = max(capacities, ({ longestStrainMs }) => longestStrainMs) ?? 0;
  const hasDailyLimit = capacities.some(
    ({ overage, stages, onDemandLimits }) => (overage && stages.spans.length > 0) || onDemandLimits.size > 0,
  );
  const isAllInteractive = compiled.parts.every(({ node }) => node.kind === 'crowd' && node.interactive);
  const smoothingMs = (isAllInteractive ? INTERACTIVE_TIMEPOINTS.max : BACKGROUND_TIMEPOINTS) * TIMEPOINT_MS;
  return (longestChainMs(compiled, world) + smoothingMs + Math.max(strainMs, queueMs)) / DAY + Number(hasDailyLimit);
}
