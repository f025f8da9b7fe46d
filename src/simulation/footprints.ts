/** Which jobs a simulation may take shortcuts for: those whose runs are the same whatever other jobs do, limits aside. */

import { rollup, sum } from 'd3-array';
import { dequal } from 'dequal';
import { type Node, nodesIn, sharesSession } from '../engine/nodes/node.ts';
import { type Footprints, Hindrance } from '../engine/shortcut/footprint.ts';
import { rehearse } from '../engine/shortcut/rehearse.ts';
import { TIMEPOINT_MS } from '../fabric/smoothing.ts';
import { type Compiled, jobsFor, stepsOf } from './compile.ts';
import { lengthOf } from './long-run/memory.ts';

/** A step of the engine takes about as long as adding up this many timepoints of a footprint. */
const TIMEPOINTS_PER_STEP = 50;
/** Fewer steps than this, or than so many runs of each job, do not pay for a rehearsal. */
const LEAST = { steps: 5000, runs: 3 };

/** Whether a node's runs depend on nothing but its own job, the limits of resources and the capacity's stage. */
function isSelfContained(node: Node): boolean {
  if (node.kind === 'steady' || node.kind === 'replay') return false;
  if (node.kind === 'crowd') return node.untilMs === Number.POSITIVE_INFINITY;
  // Interactive usage that streams is smoothed by the size of all of it together.
  return !(node.interactive && node.streams) && !sharesSession(node);
}

function candidatesOf({ timetable: { slots }, parts }: Compiled): boolean[] {
  const nodes = parts.map(({ node }) => nodesIn(node));
  const awaited = new Set(slots.flatMap(({ after }) => after));
  const sharers = rollup(
    nodes.flat(),
    ({ length }) => length,
    ({ quota }) => quota?.id,
  );
  return slots.map(({ schedules, after }, slot) => {
    const { node } = parts[slot]!;
    return (
      schedules.some(({ rhythm }) => rhythm !== 'once') &&
      after.length === 0 &&
      !awaited.has(slot) &&
      lengthOf(node) / TIMEPOINT_MS <= TIMEPOINTS_PER_STEP * stepsOf(node) &&
      nodes[slot]!.every((each) => isSelfContained(each) && (!each.quota || sharers.get(each.quota.id) === 1))
    );
  });
}

/** A shortcut takes none of a day's starts, so they must be far from running out. */
function withinDailyQuotas(footprints: Footprints, { timetable: { slots }, parts }: Compiled): Footprints {
  return footprints.map((footprint, slot) => {
    const fits = ({ quota }: Node, at: number): boolean =>
      !quota?.daily ||
      2 * Math.ceil(slots[slot]!.runsOnActiveDay) * footprint!.totals[at]!.tally.started <= quota.daily.runs;
    return footprint && nodesIn(parts[slot]!.node).every(fits) ? footprint : undefined;
  });
}

/** A job has a footprint if that is the same on every SKU that its capacity is resized to. */
function findFootprints(compiled: Compiled): Footprints {
  const { scenario, context, states } = compiled;
  const hasLimitedMeter = context.capacities.some(({ onDemand }) =>
    Object.values(onDemand).some(({ limitCuSeconds }) => limitCuSeconds !== undefined),
  );
  const changesMidway = states.some((own) => own.slice(1).some(({ atMs }) => atMs % TIMEPOINT_MS !== 0));
  if (hasLimitedMeter || changesMidway || scenario.expect.withinSafeDop !== undefined) return [];
  const [wanted, jobs] = [candidatesOf(compiled), jobsFor(compiled)];
  const skus = states.map((own, id) => [...new Set([context.capacities[id]!.sku, ...own.map(({ sku }) => sku)])]);
  const [first, ...others] = Array.from({ length: Math.max(...skus.map(({ length }) => length)) }, (_, turn) => {
    const capacities = context.capacities.map((spec, id) => ({ ...spec, sku: skus[id]![turn] ?? spec.sku }));
    return rehearse({ capacities, resources: context.resources, jobs }, wanted);
  });
  const steady = first!.map((own, slot) => (others.every((other) => dequal(other[slot], own)) ? own : undefined));
  return withinDailyQuotas(steady, compiled);
}

/** Makes a simulation of about so many steps with shortcuts, and again without those that turn out not to hold. */
export function withShortcuts<T>(compiled: Compiled, steps: number, simulate: (footprints?: Footprints) => T): T {
  const { scenario, timetable, parts } = compiled;
  const oneRunEach = sum(
    timetable.slots,
    ({ index }, slot) => scenario.jobs[index]!.count * stepsOf(parts[slot]!.node),
  );
  if (steps < Math.max(LEAST.steps, LEAST.runs * oneRunEach)) return simulate();
  const footprints = [...compiled.context.once(['footprints'], () => findFootprints(compiled))];
  while (true) {
    try {
      return simulate(footprints);
    } catch (error) {
      if (!(error instanceof Hindrance)) throw error;
      for (const job of error.jobs) footprints[job] = undefined;
    }
  }
}
