/** Spark pools, and the capacity's cores that they draw on. */

import type { Reason } from '../../base/reasons.ts';
import type { Claim } from '../../engine/kernel/resource.ts';
import type { Basis } from '../../fabric/figure.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { RULE_SETS } from '../../fabric/rules.ts';
import { type Sku, skuNamed } from '../../fabric/skus.ts';
import {
  coresPerJob,
  mostNodes,
  NODE_CORES,
  poolTooLarge,
  QUEUE_EXPIRY_MS,
  reservedCores,
  type SparkTerms,
  STARTUP_SECONDS,
  sparkLimits,
  starterPool,
} from '../../fabric/spark.ts';
import type { Pool } from '../../scenario/schema/compute.ts';
import type { Settings } from '../../scenario/schema/settings.ts';
import type { Context, Place } from '../context.ts';
import { pickMs } from '../figures.ts';

const noRoom = (why: 'queue-full' | 'interactive' | 'classic'): Reason => ({
  code: 'http-430',
  outcome: 'rejected',
  why,
});

export const sparkTerms = ({ rules, capacity }: Settings): SparkTerms => ({
  rules: RULE_SETS[rules],
  burst: capacity.sparkBurst,
  maxCu: capacity.onDemand.spark?.maxCu,
  jobBurst: capacity.jobBurst,
  reserveMaxCores: capacity.reserveMaxCores,
});

/** A pool as it is on a SKU, which cuts a starter pool's most nodes down to what it allows. */
export function poolNamed(name: string, scenario: Settings, skuName = scenario.capacity.sku): Pool & { name: string } {
  const sku = skuNamed(skuName);
  const builtIn = { ...starterPool(sku), notebooksPerSession: FABRIC_LIMITS.defaultSessionNotebooks };
  const pool = { ...(scenario.pools.get(name) ?? builtIn), name };
  const { min, max } = pool.nodes;
  return { ...pool, nodes: { min, max: Math.max(min, Math.min(max, mostNodes(pool, sku, sparkTerms(scenario)))) } };
}

export const poolIn = (name: string, context: Context, skuName = context.sku.name): Pool & { name: string } =>
  context.once(['pool', context.scenario.capacity.name, name, skuName], () =>
    poolNamed(name, context.scenario, skuName),
  );

/** The id of a capacity's Spark cores. */
export const sparkCores = (context: Context, capacity: number): number =>
  context.resource(['spark', capacity], () => {
    const { scenario } = context.on(capacity);
    const terms = sparkTerms(scenario);
    return {
      capacity,
      limit: (sku) => sparkLimits(sku, terms).cores,
      limitPerRun: (sku, pool) => coresPerJob(poolNamed(pool!, scenario), sku, terms),
      queueLimit: (sku) => sparkLimits(sku, terms).queue,
      expiryMs: QUEUE_EXPIRY_MS,
      waiting: { code: 'spark-queue', outcome: 'queued' },
      full: noRoom('queue-full'),
      expired: { code: 'queue-expired', outcome: 'cancelled' },
    };
  });

export function whyPoolCannotRun(pool: string, context: Context): (sku: Sku) => Reason | undefined {
  return (sku) =>
    context.once(['pool too large', context.scenario.capacity.name, sku.name, pool], () => {
      const why = poolTooLarge(poolNamed(pool, context.scenario), sku, sparkTerms(context.scenario));
      return why && { code: 'pool-too-large', outcome: 'rejected', pool, ...why };
    });
}

export const startsSlowly = (pool: Pool, name: string, context: Context): boolean =>
  context.rules.slowOneNodePools && pool.nodes.max === 1 && name !== 'starter' && !pool.starter && !pool.startup;

export function startupOf(pool: Pool, name: string, context: Context): { ms: number; basis: Basis } {
  const isStarter = pool.starter || (name === 'starter' && pool.size === 'medium');
  const slow = startsSlowly(pool, name, context);
  const usual = STARTUP_SECONDS[isStarter ? 'starter' : slow ? 'slow' : 'custom'];
  const input = `pool ${name}: start-up`;
  const ms = pool.startup ? Math.round(context.pick(pool.startup, input)) : pickMs(usual, input, context);
  return { ms, basis: pool.startup ? 'measured' : slow ? 'assumed' : 'documented' };
}

/** What a job that runs best on `nodes` nodes asks of the capacity. */
export function claimOf(
  name: string,
  nodes: number,
  run: 'batch' | 'notebook' | 'interactive',
  context: Context,
  place: Place,
): Claim {
  const pool = poolIn(name, context);
  const [units, step] = [reservedCores(pool, sparkTerms(context.scenario)), NODE_CORES[pool.size]];
  const unqueued = run === 'notebook' && !context.rules.queuesNotebooks ? noRoom('classic') : undefined;
  return {
    resource: sparkCores(context, place.capacity),
    units,
    refused: run === 'interactive' ? noRoom('interactive') : unqueued,
    group: name,
    growth: nodes * step > units ? { wanted: nodes * step, step, exponent: sparkScaling(context) } : undefined,
  };
}

export const sparkScaling = (context: Context): number => context.pick(context.assume('sparkScaling'), 'Spark scaling');
