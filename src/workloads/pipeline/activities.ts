/** A list of activities as a graph, with what a pipeline adds to each: a fee, a timeout and its own admission. */

import { formatNumber } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { remembered } from '../../base/once.ts';
import { type Ending, type Graph, graphOf, type NodeBase } from '../../engine/nodes/node.ts';
import { isAdfMeter } from '../../fabric/adf-prices.ts';
import type { Working } from '../../fabric/figure.ts';
import { ADF, FABRIC_LIMITS } from '../../fabric/limits.ts';
import { RATES } from '../../fabric/rates.ts';
import { type Entry, listsIn } from '../../scenario/outline.ts';
import type { Path } from '../../scenario/path.ts';
import type { Schema } from '../../scenario/schema/fields.ts';
import type { AnyActivity } from '../../scenario/schema/job.ts';
import { chargeRun } from '../adf/runtime.ts';
import { type Context, type Place, within } from '../context.ts';
import { limitTime } from '../figures.ts';
import type { Part } from '../part.ts';

/** The schema of a list of activities of any type. */
export type ActivitiesSchema = Schema<AnyActivity[]>;

export const CONTAINERS = ['foreach', 'until', 'if', 'switch'];
/** Their whole cost is the fee, so a measured cost replaces it. */
const FEE_ONLY = ['wait', 'activity', 'fail'];

/** With those inside loops and branches, but not those of another pipeline, nor a dataflow's queries. */
export const ownActivities = (entry: Entry): Entry[] =>
  listsIn(entry)
    .flat()
    .flatMap((inner) => [inner, ...(CONTAINERS.includes(inner.data.type as string) ? ownActivities(inner) : [])]);

const FEE = RATES.activityRunCuSeconds;
const FEE_WORKING: Working = {
  label: 'Orchestration',
  text: `${formatNumber(FEE.value, 2)} CU-s for each activity run`,
  basis: FEE.basis,
  source: FEE.source,
};

function isBilled(activity: AnyActivity, context: Context): boolean {
  if (activity.type === 'copy') return false;
  const isMeasured = 'cuSeconds' in activity && activity.cuSeconds !== undefined;
  if (CONTAINERS.includes(activity.type)) return !isMeasured && context.assume('billContainers');
  return !(isMeasured && FEE_ONLY.includes(activity.type));
}

/** Adds the fee for a run of an activity to its node, and says what it is. Nothing if it has none. */
function chargeFee(activity: AnyActivity, node: NodeBase, context: Context, place: Place): Working | undefined {
  if (isAdfMeter(node.meter)) {
    const { runtime, cuSeconds } = activity as { runtime?: string; cuSeconds?: unknown };
    return place.isInAdf && !cuSeconds ? chargeRun(node, runtime, context) : undefined;
  }
  if (!isBilled(activity, context)) return undefined;
  node.feeCuSeconds += FEE.value;
  return FEE_WORKING;
}

function activityPart(activity: AnyActivity, context: Context, place: Place): Part {
  if (place.depth > LIMITS.depth)
    throw new InputError(`Activities and invoked jobs nest more than ${LIMITS.depth} deep, which is fabplan's limit.`);
  const part = context.compile(activity, context, place);
  const { node } = part;
  if (!context.assume('throttleActivities')) node.rejectAt = undefined;
  if (activity.timeout === undefined && !CONTAINERS.includes(activity.type) && activity.type !== 'wait') {
    limitTime(node, (place.isInAdf ? ADF : FABRIC_LIMITS).defaultActivityTimeoutMs, true);
  }
  const fee = chargeFee(activity, node, context, place);
  const { workings } = part;
  if (fee) part.workings = () => [...workings(), fee];
  return part;
}

const needsOf = remembered((activities: AnyActivity[]): Graph['needs'] => {
  const slots = new Map(activities.map(({ name }, slot) => [name, slot]));
  // Several conditions on one activity are alternatives.
  return activities.map(({ after }) =>
    [...Map.groupBy(after, ({ activity }) => slots.get(activity)!)].map(([child, conditions]) => ({
      child,
      on: conditions
        .flatMap(({ on }) => on)
        .flatMap((on): Ending[] => (on === 'completed' ? ['succeeded', 'failed'] : [on])),
    })),
  );
});

export function activityGraph(
  activities: AnyActivity[],
  key: Path,
  base: NodeBase,
  context: Context,
  place: Place,
): { node: Graph; children: Part[] } {
  const children = activities.map((activity, index) =>
    activityPart(activity, context, within(place, activity.name, ...key, index)),
  );
  const nodes = children.map(({ node }) => node);
  return { node: graphOf(base, nodes, needsOf(activities)), children };
}
