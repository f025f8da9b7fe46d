import { formatNumber } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { RULE_SETS } from '../../fabric/rules.ts';
import { F_SKUS, LARGEST_SKU, SKU_NAMES, type Sku, skuNamed } from '../../fabric/skus.ts';
import {
  admitted,
  isOffered,
  MAX_NODES,
  NODE_CORES,
  NODE_SIZES,
  type NodeSize,
  type PoolShape,
  poolTooLarge,
  SAFE_TERMS,
  safeDop,
} from '../../fabric/spark.ts';
import type { DopFacts, ShapeDop } from '../../result/dop.ts';
import { chosen, quote } from '../../scenario/suggest.ts';
import { parseWhole } from '../../scenario/units.ts';

export interface DopQuestion {
  sku?: string;
  /** A count, or `1-10` for an autoscaling pool. */
  nodes?: number | string;
  size?: string;
  want?: number | string;
  reserve?: number | string;
}

const GRID_NODES = [1, 2, 3, 4, 6, 8, 10, 16];
const TODAY = { rules: RULE_SETS.current, burst: true };

const fixed = (size: NodeSize, count: number): PoolShape => ({ size, nodes: { min: count, max: count } });

function parseNodes(typed: number | string): PoolShape['nodes'] {
  const counts = String(typed)
    .split(/(?<=\d)-/)
    .map(parseWhole);
  const [min = 0, max = min] = counts;
  const isValid = counts.length <= 2 && min >= 1 && min <= max && max <= MAX_NODES;
  return isValid
    ? { min, max }
    : refuse(`${quote(typed)} is not a node count from 1 to ${MAX_NODES}, or a range such as 1-10.`);
}

function measure(pool: PoolShape, sku: Sku): ShapeDop {
  const burst = admitted(pool, sku, TODAY);
  const base = Math.min(burst, Math.floor(sku.baseCores / (pool.nodes.min * NODE_CORES[pool.size])));
  return { ...pool, dop: safeDop(pool, sku), admitted: { base, burst } };
}

function arithmetic({ size, nodes }: PoolShape, sku: Sku): string {
  const share = SAFE_TERMS.rules.notebookShare;
  const exact = (share * sku.baseCores) / (nodes.max * NODE_CORES[size]);
  return `floor(${share} x ${sku.baseCores} / (${nodes.max} x ${NODE_CORES[size]})) = floor(${formatNumber(exact, 3)})`;
}

/** The largest pool of each node size that still gives this DOP. */
const shapesGiving = (dop: number, sku: Sku): ShapeDop[] =>
  NODE_SIZES.flatMap((size) => {
    const nodes = Math.min(MAX_NODES, Math.floor(safeDop(fixed(size, 1), sku) / dop));
    return nodes > 0 ? measure(fixed(size, nodes), sku) : [];
  });

/** How many notebooks can run at once. */
export function dop(question: DopQuestion): DopFacts {
  const { nodes, size } = question;
  if ((nodes === undefined) !== (size === undefined))
    refuse('Give both --nodes and --size, or neither for a grid of pool shapes.');
  const pool =
    size === undefined ? undefined : { size: chosen('node size', size, NODE_SIZES), nodes: parseNodes(nodes!) };
  const reserved = question.reserve === undefined ? undefined : parseWhole(question.reserve);
  const wanted =
    question.want === undefined ? undefined : parseWhole(question.want) || refuse('--want takes 1 or more.');
  const needed = (wanted ?? 0) + (reserved ?? 0);
  const usual = pool ?? fixed('small', 2);
  const smallest = F_SKUS.find((each) => safeDop(usual, each) >= needed);
  if (question.sku === undefined && !wanted)
    refuse('Give --sku, such as --sku F64, or --want to find the smallest SKU.');
  const sku = question.sku === undefined ? (smallest ?? LARGEST_SKU) : skuNamed(chosen('SKU', question.sku, SKU_NAMES));

  const shape = pool && measure(pool, sku);
  const sizes = NODE_SIZES.filter((each) => isOffered(each, sku));
  const batchCount = shape && Math.max(0, Math.min(FABRIC_LIMITS.batchCount, shape.dop - (reserved ?? 0)));
  return {
    schemaVersion: 1,
    sku: sku.name,
    baseCores: sku.baseCores,
    burstCores: sku.burstCores,
    ...shape,
    queue: sku.sparkQueue,
    arithmetic: pool && arithmetic(pool, sku),
    grid:
      pool || wanted ? undefined : GRID_NODES.flatMap((count) => sizes.map((each) => measure(fixed(each, count), sku))),
    reserve: reserved === undefined ? undefined : { notebooks: reserved, batchCount },
    want: wanted
      ? { dop: needed, shapes: shapesGiving(needed, sku), pool: usual, smallestSku: smallest?.name ?? null }
      : undefined,
    tooLarge: pool && poolTooLarge(pool, sku, SAFE_TERMS),
  };
}
