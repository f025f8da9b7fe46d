/** Which jobs a simulation may take shortcuts for: those whose runs are the same whatever other jobs do, limits aside. */

import { max, range, sum } from 'd3-array';
import { dequal } from 'dequal';
import { remembered } from '../base/once.ts';
import { DAY } from '../base/time.ts';
import { type Node, nodesIn, sharesSession } from '../engine/nodes/node.ts';
import { type Footprint, type Footprints, Hindrance } from '../engine/shortcut/footprint.ts';
import { rehearse } from '../engine/shortcut/rehearse.ts';
import { TIMEPOINT_MS } from '../fabric/smoothing.ts';
import type { Schedule } from '../scenario/schedule.ts';
import { type Compiled, jobsFor, stepsOf } from './compile.ts';
import { lengthOf } from './long-run/memory.ts';
import type { Slot } from './timetable.ts';

/** A job with more timepoints than this for each step of the engine takes longer to rehearse than it saves. */
const TIMEPOINTS_PER_STEP = 50;
/** Fewer steps than this, or than so many runs of each job, do not pay for a rehearsal. */
const LEAST = { steps: 5000, runs: 3 };
/** Each try costs time, and a load that meets this many limits is mostly run anyway. */
const MOST_TRIES = 3;

/** Whether a node's runs depend on nothing but its own job, the limits of resources and the capacity's stage. */
function isSelfContained(node: Node): boolean {
  if (node.kind === 'steady' || node.kind === 'replay') return false;
  if (node.kind === 'crowd') return node.untilMs === Number.POSITIVE_INFINITY;
  // Interactive usage that streams is smoothed by the size of all of it together.
  return !(node.interactive && node.streams) && !sharesSession(node);
}

/** A footprint is by timepoint, so it only suits a schedule that fires as one begins. */
const isOnTheBeat = remembered(({ between, firstMs = 0 }: Schedule): boolean => {
  const { count, at } = between(firstMs, firstMs + DAY);
  return firstMs % TIMEPOINT_MS === 0 && (count < 2 || at(1) % TIMEPOINT_MS === 0);
});

const hasSuitableTimes = remembered((slots: Slot[]): boolean[] => {
  const awaited = new Set(slots.flatMap(({ after }) => after));
  return slots.map(
    ({ schedules }, slot) =>
      !awaited.has(slot) && schedules.some((each) => each.rhythm !== 'once' && isOnTheBeat(each)),
  );
});

function candidatesOf({ timetable: { slots }, parts }: Compiled, nodes: Node[][]): boolean[] {
  const sharers = new Map<number, number>();
  for (const own of nodes)
    for (const { quota } of own) if (quota) sharers.set(quota.id, (sharers.get(quota.id) ?? 0) + 1);
  return hasSuitableTimes(slots).map((isSuitable, slot) => {
    const { node } = parts[slot]!;
    return (
      isSuitable &&
      lengthOf(node) / TIMEPOINT_MS <= TIMEPOINTS_PER_STEP * stepsOf(node) &&
      nodes[slot]!.every((each) => isSelfContained(each) && (!each.quota || sharers.get(each.quota.id) === 1))
    );
  });
}

/** Whether a job keeps clear of its own limits. A shortcut takes none of a day's starts, so they must be far from running out. */
function staysOutOfOwnWay(
  { isExclusive, totals }: Footprint,
  { schedules, runsOnActiveDay }: Slot,
  nodes: Node[],
): boolean {
  const hasStartsToSpare = ({ quota }: Node, at: number): boolean =>
    !quota?.daily || 2 * Math.ceil(runsOnActiveDay) * totals[at]!.tally.started <= quota.daily.runs;
  return (!isExclusive || schedules.length === 1) && nodes.every(hasStartsToSpare);
}

/** A job has a footprint if that is the same on every SKU that its capacity is resized to. */
function findFootprints(compiled: Compiled, notesEnds: boolean): Footprints {
  const { context, states, timetable, parts } = compiled;
  const nodes = parts.map(({ node }) => nodesIn(node));
  const wanted = candidatesOf(compiled, nodes);
  if (!wanted.includes(true)) return [];
  const skus = states.map((own, id) => [...new Set([context.capacities[id]!.sku, ...own.map(({ sku }) => sku)])]);
  const [first, ...others] = range(max(skus, ({ length }) => length)!).map((turn) => {
    const capacities = context.capacities.map((spec, id) => ({ ...spec, sku: skus[id]![turn] ?? spec.sku }));
    return rehearse({ capacities, resources: context.resources, jobs: jobsFor(compiled) }, wanted, notesEnds);
  });
  return first!.map((own, slot) => {
    const isAlike = (other: Footprints): boolean => dequal(other[slot], own);
    return own && staysOutOfOwnWay(own, timetable.slots[slot]!, nodes[slot]!) && others.every(isAlike)
      ? own
      : undefined;
  });
}

/** Shortcuts are not held against a meter's daily limit or a change within a timepoint, and do not count sessions. */
function allowsShortcuts({ scenario, context, states }: Compiled): boolean {
  const meters = context.capacities.flatMap(({ onDemand }) => Object.values(onDemand));
  return (
    meters.every(({ limitCuSeconds }) => limitCuSeconds === undefined) &&
    states.every((own) => own.every(({ atMs }, at) => at === 0 || atMs % TIMEPOINT_MS === 0)) &&
    scenario.expect.withinSafeDop === undefined
  );
}

/** Makes a simulation of about so many steps with shortcuts, and again without those that turn out not to hold. */
export function withShortcuts<T>(
  compiled: Compiled,
  steps: number,
  notesEnds: boolean,
  simulate: (footprints?: Footprints) => T,
): T {
  const { scenario, timetable, parts, context } = compiled;
  const oneRunEach = sum(
    timetable.slots,
    ({ index }, slot) => scenario.jobs[index]!.count * stepsOf(parts[slot]!.node),
  );
  if (steps < Math.max(LEAST.steps, LEAST.runs * oneRunEach) || !allowsShortcuts(compiled)) return simulate();
  const footprints = [...context.once(['footprints', notesEnds], () => findFootprints(compiled, notesEnds))];
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      return simulate(footprints);
    } catch (error) {
      if (!(error instanceof Hindrance)) throw error;
      for (const job of error.jobs) footprints[job] = undefined;
    }
  }
  return simulate();
}
