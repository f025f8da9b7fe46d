/** The results of jobs, activities and queries, from the engine's tallies. */

import { sum } from 'd3-array';
import { round } from '../base/format.ts';
import { gravityOf, OUTCOMES } from '../base/outcomes.ts';
import { identityOf } from '../base/reasons.ts';
import { SECOND } from '../base/time.ts';
import { Tally } from '../engine/kernel/tally.ts';
import type { World } from '../engine/world.ts';
import { type Basis, weakest } from '../fabric/figure.ts';
import type { ItemFacts, ReasonCount } from '../result/facts.ts';
import type { Bounds, Spread } from '../result/simulation.ts';
import type { Part } from '../workloads/part.ts';
import type { Deadlines } from './deadlines.ts';
import { ownUsage } from './usage.ts';

export interface ItemSources {
  world: World;
  deadlines?: Deadlines;
  /** The parts that have a placeholder of their own. */
  guessed: { has(part: Part): boolean };
  /** Turns the job's CU-seconds into a share of a day. */
  dayPctPerCuSecond: number;
  /** The time from which seconds are counted. */
  fromMs: number;
}

const seconds = (ms: number): number => round(ms / SECOND, 3);
const spread = (totalMs: number, maxMs: number, runs: number): Spread => ({
  mean: seconds(totalMs / (runs || 1)),
  max: seconds(maxMs),
});

/** The gravest first, and being skipped last. */
function reasonsOf(tally: Tally, fromMs: number): ReasonCount[] {
  if (tally.reasons.size === 0) return [];
  const merged = new Map<string, ReasonCount>();
  for (const [reason, { runs, firstMs }] of tally.reasons) {
    merged.getOrInsertComputed(identityOf(reason), () => ({
      reason,
      runs: 0,
      firstSeconds: seconds(firstMs - fromMs),
    })).runs += runs;
  }
  return [...merged.values()].sort(
    (a, b) => gravityOf(b.reason.outcome) - gravityOf(a.reason.outcome) || b.runs - a.runs,
  );
}

function basisOf(part: Part, children: ItemFacts[], guessed: boolean): ItemFacts['basis'] {
  const ran = children.filter(({ startedRuns }) => startedRuns > 0).map(({ basis }) => basis);
  const firmness = (own: Basis, isMeasured: boolean | undefined, inner: Basis[]): Basis =>
    guessed ? 'placeholder' : weakest(own, ...(isMeasured ? [] : inner));
  return {
    runtime: firmness(
      part.runtime,
      part.measured?.runtime,
      ran.map(({ runtime }) => runtime),
    ),
    cuSeconds: firmness(
      part.cost,
      part.measured?.cost,
      ran.map(({ cuSeconds }) => cuSeconds),
    ),
  };
}

/** A loop with several activities runs them as one graph, which has no part of its own. */
function criticalPathOf({ node, children = [] }: Part, { nodes }: World): string[] | undefined {
  const graph = node.kind === 'loop' ? node.body : node;
  const names = nodes
    .get(graph.id)
    ?.tally.criticalPath.map((id) => children.find((child) => child.node.id === id)?.name);
  return children.length > 1 && names?.length ? (names as string[]) : undefined;
}

/** Returns the unrounded CU-seconds too, for the parent to add up. */
export function itemOf(part: Part, path: string, sources: ItemSources): [ItemFacts, number] {
  const { world } = sources;
  const tally = world.nodes.get(part.node.id)?.tally ?? new Tally();
  const inner = (part.children ?? []).map((child) => itemOf(child, `${path}/${child.name}`, sources));
  const children = inner.map(([item]) => item);
  const own = ownUsage(part, world);
  const cuSeconds = inner.reduce((sum, [, used]) => sum + used, own.capacity + own.onDemand);
  const adfCoreHours = children.reduce((sum, child) => sum + (child.adfCoreHours ?? 0), own.adf / 3600);

  const item: ItemFacts = {
    name: part.name,
    path,
    type: part.type,
    verdict: OUTCOMES.findLast((outcome) => outcome !== 'skipped' && tally.runs[outcome] > 0) ?? 'skipped',
    reasons: reasonsOf(tally, sources.fromMs),
    runs: { total: sum(Object.values(tally.runs)), ...tally.runs },
    startedRuns: round(tally.started),
    retries: tally.retries,
    runtimeSeconds: spread(tally.runtimeMs, tally.maxRuntimeMs, tally.started),
    waitSeconds: spread(tally.waitMs, tally.maxWaitMs, tally.started),
    peakCu: round(tally.peakCu, 3),
    cuSeconds: round(cuSeconds, 3),
    cuSecondsPerRun: round(cuSeconds / (tally.started || 1), 3),
    daySharePct: round(cuSeconds * sources.dayPctPerCuSecond, 3),
    basis: basisOf(part, children, sources.guessed.has(part)),
    finish: sources.deadlines?.resultFor(part),
    pool: part.pool,
    adfCoreHours: adfCoreHours > 0 ? round(adfCoreHours, 4) : undefined,
    criticalPath: criticalPathOf(part, world),
  };
  if (part.fastCopy) {
    const { used, reads, blockers } = part.fastCopy;
    Object.assign(item, { fastCopy: used, readsSource: reads, blockers });
  }
  if (part.children && part.type.startsWith('dataflow')) item.queries = children;
  else if (part.children) item.activities = children;
  return [item, cuSeconds];
}

/** A figure of an item, with its lowest and highest among the same item's results at other ends of the ranges. */
export function boundsOf(item: ItemFacts, peers: ItemFacts[], measure: (each: ItemFacts) => number): Bounds {
  const values = [item, ...peers.filter(({ startedRuns }) => startedRuns > 0)].map(measure);
  return { low: Math.min(...values), likely: measure(item), high: Math.max(...values) };
}
