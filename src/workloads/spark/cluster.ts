/** The nodes that a Spark job runs on, and the cores at which its stated figures hold. */

import type { Basis, Range } from '../../fabric/figure.ts';
import { skuNamed } from '../../fabric/skus.ts';
import { NODE_CORES, type PoolShape, sparkLimits } from '../../fabric/spark.ts';
import type { Context, Place } from '../context.ts';
import { poolIn, sparkTerms } from './pools.ts';

export interface Cluster {
  nodes: number;
  cores: number;
  measuredOnCores: number;
  basis: Basis;
}

interface Stated {
  pool: string;
  nodesUsed?: Range;
  measuredOnCores?: number;
  /** The cores that its measured CU-seconds paid for. */
  impliedCores?: number;
  /** The cores that its data would have it scale to. */
  coresForData?: Range;
}

const within = ({ nodes: { min, max } }: PoolShape, nodes: number): number => Math.max(min, Math.min(nodes, max));

/** The starter pool can be enlarged, so a job may have had any cores that the file's own SKU can give one job. */
function starterCouldGive(cores: number, statedSku: string, { scenario, sku }: Context): boolean {
  const own = skuNamed(statedSku);
  return sku.cu >= own.cu && cores <= Math.max(own.burstCores, sparkLimits(own, sparkTerms(scenario)).coresPerJob);
}

export function clusterOf(job: Stated, pool: PoolShape, context: Context, place: Place): Cluster {
  const { label } = place;
  const { nodesUsed, measuredOnCores, impliedCores, coresForData } = job;
  const nodeCores = NODE_CORES[pool.size];
  const followsSku = !context.scenario.pools.has(job.pool);
  const statedSku = context.scenario.measuredOn?.get(place.job) ?? context.scenario.capacity.statedSku;
  const statedPool = poolIn(job.pool, context, statedSku);
  const pick = (range: Range): number => context.pick(range, `${label}: nodesUsed`);
  const cluster = (wanted: number, measuredOn: number, basis: Basis = 'measured'): Cluster => {
    const nodes = within(pool, wanted);
    return { nodes, cores: nodes * nodeCores, measuredOnCores: measuredOnCores ?? measuredOn * nodeCores, basis };
  };

  const named = nodesUsed ? pick(nodesUsed) : measuredOnCores && measuredOnCores / nodeCores;
  if (named) return cluster(named, named);
  if (impliedCores !== undefined) {
    const implied = Math.max(pool.nodes.min, impliedCores / nodeCores);
    const nodes =
      !followsSku || starterCouldGive(impliedCores, statedSku, context) ? within(statedPool, implied) : implied;
    return cluster(nodes, nodes);
  }
  const isKnown = [pool, statedPool].every(({ nodes }) => nodes.min === nodes.max);
  if (coresForData && !isKnown) {
    const wanted = pick(coresForData) / nodeCores;
    return cluster(wanted, within(statedPool, wanted), 'fitted');
  }
  const usual = ({ nodes: { min, max } }: PoolShape): number =>
    pick({ low: min, likely: Math.sqrt(min * max), high: max });
  const then = usual(statedPool);
  return cluster(Math.max(then, usual(pool)), then, isKnown ? 'measured' : 'assumed');
}
