import { LARGEST_SKU } from '../fabric/skus.ts';
import { INTERACTIVE_TIMEPOINTS } from '../fabric/smoothing.ts';
import type { Node } from './nodes/node.ts';
import type { Plan } from './plan.ts';
import { World } from './world.ts';

const BOUNDLESS = { ...LARGEST_SKU, cu: 1e30 };

/** Runs nodes once with no limit in their way. A load without an end of its own runs for `endMs`. */
export function runIsolated(
  nodes: Node[],
  { capacities, resources }: Pick<Plan, 'capacities' | 'resources'>,
  endMs = 1,
): World {
  const plan: Plan = {
    frame: { startMs: 0, countFromMs: 0, endMs },
    capacities: capacities.map(({ onDemand }) => ({
      sku: BOUNDLESS,
      changes: [],
      onDemand,
      maxInteractiveTimepoints: INTERACTIVE_TIMEPOINTS.min,
    })),
    resources,
    jobs: nodes.map((node) => ({
      node,
      arrivals: [{ count: 1, at: () => 0 }],
      after: [],
      count: 1,
      whenPaused: 'reject',
    })),
  };
  return new World(plan, { isUnlimited: true }).run();
}
