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

/** A footprint is by timepoint, so it only suits a schedule that fires again and again as one begins. */
const isOnTheBeat = remembered(({ between, rhythm, firstMs = 0 }: Schedule): boolean => {
  const { count, at } = between(firstMs, firstMs + DAY);
  return rhythm !== 'once' && firstMs % TIMEPOINT_MS === 0 && (count < 2 || at(1) % TIMEPOINT_MS === 0);
});

/** By slot: whether a job is worth a rehearsal, going by its nodes alone. */
function candidatesOf(nodes: Node[][]): boolean[] {
  const sharers = new Map<number, number>();
  for (const own of nodes)
    for (const { quota } of own) if (quota) sharers.set(quota.id, (sharers.get(quota.id) ?? 0) + 1);
  return nodes.map(
    (own) =>
      lengthOf(own[0]!) / TIMEPOINT_MS <= TIMEPOINTS_PER_STEP * stepsOf(own[0]!) &&
      own.every((each) => isSelfContained(each) && (!each.quota || sharers.get(each.quota.id) === 1)),
  );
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

/** Rehearsals on each SKU that a capacity takes. They hold whenever the jobs are due, so other timetables can share them. */
function rehearsalsOf(compiled: Compiled, nodes: Node[][], notesEnds: boolean): Footprints[] {
  const { context, states } = compiled;
  const skus = states.map((own, id) => [...new Set([context.capacities[id]!.sku, ...own.map(({ sku }) => sku)])]);
  return range(max(skus, ({ length }) => length)!).map((turn) => {
    const capacities = context.capacities.map((spec, id) => ({ ...spec, sku: skus[id]![turn] ?? spec.sku }));
    return context.once(['rehearsal', notesEnds, ...capacities.map(({ sku }) => sku.name)], () =>
      rehearse({ capacities, resources: context.resources, jobs: jobsFor(compiled) }, candidatesOf(nodes), notesEnds),
    );
  });
}

/** A job has a footprint if that is the same on every SKU, and suits the times at which it is due. */
function footprintsOf(compiled: Compiled, notesEnds: boolean): Footprints {
  const { slots } = compiled.timetable;
  const awaited = new Set(slots.flatMap(({ after }) => after));
  const isSuitable = slots.map(({ schedules }, slot) => !awaited.has(slot) && schedules.some(isOnTheBeat));
  if (!isSuitable.includes(true)) return [];
  const nodes = compiled.parts.map(({ node }) => nodesIn(node));
  const [first, ...others] = rehearsalsOf(compiled, nodes, notesEnds);
  return first!.map((own, slot) => {
    const holds = own && isSuitable[slot] && staysOutOfOwnWay(own, slots[slot]!, nodes[slot]!);
    return holds && others.every((other) => dequal(other[slot], own)) ? own : undefined;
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
  const { scenario, timetable, parts } = compiled;
  const oneRunEach = sum(
    timetable.slots,
    ({ index }, slot) => scenario.jobs[index]!.count * stepsOf(parts[slot]!.node),
  );
  if (steps < Math.max(LEAST.steps, LEAST.runs * oneRunEach) || !allowsShortcuts(compiled)) return simulate();
  const footprints = footprintsOf(compiled, notesEnds);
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
