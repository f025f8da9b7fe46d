/** One query of a dataflow: which engine runs it, for how long, and on which meters. */
import { sum } from 'd3-array';
import type { Blocker } from '../../base/reasons.ts';
import { MINUTE, SECOND } from '../../base/time.ts';
import { estimateFastCopy, estimatePartitions } from '../../fabric/estimates/index.ts';
import { FAST_COPY_MINIMUM, fastCopyBlockers } from '../../fabric/fast-copy.ts';
import { type Basis, type Figure, weakest } from '../../fabric/figure.ts';
import { RATES } from '../../fabric/rates.ts';
import type { Load } from '../../fabric/sources.ts';
import type { Context, Traits } from '../context.ts';
import {
  estimatedMs,
  isSized,
  measuredOf,
  measuredWorkings,
  meterWorking,
  outsideNotes,
  spreadOver,
  withBothSizes,
} from '../figures.ts';
import type { Part } from '../part.ts';
import { type QueryEngine, queryEstimates, readsStaging, scaleOf, unstatedIn } from './query-estimates.ts';
import type { Lineage } from './query-lineage.ts';

/** A rate that applies from `from` to `to` seconds into a query. */
interface Tier {
  label: string;
  rate: Figure;
  from: number;
  to: number;
  units?: [number, string];
}

export interface QueryTerms extends QueryEngine {
  standard: Tier[];
  traits: Traits;
}

export const wholeTime = (label: string, rate: Figure): Tier => ({ label, rate, from: 0, to: Infinity });

const secondsIn = ({ from, to }: Tier, seconds: number): number => Math.max(0, Math.min(seconds, to) - from);
const cuOf = ({ rate, units }: Tier): number => rate.value * (units?.[0] ?? 1);
const billOf = (tiers: Tier[], ms: number): number => sum(tiers, (tier) => cuOf(tier) * secondsIn(tier, ms / SECOND));

/** How long a query runs to cost this much on consecutive tiers. */
function msCosting(tiers: Tier[], cuSeconds: number): number {
  const tier = tiers.findLast(({ from }) => billOf(tiers, from * SECOND) <= cuSeconds)!;
  return Math.round((tier.from + (cuSeconds - billOf(tiers, tier.from * SECOND)) / cuOf(tier)) * SECOND);
}

/** Each partition is billed for its own time and, by assumption, starts on the first tier. The query itself pays for one. */
function partitionTiers(standard: Tier[], load: Load, untilSeconds: number): Tier[] {
  const atOnce = estimatePartitions(load);
  const rounds = load.files! / atOnce;
  return standard.map((tier) => ({
    ...tier,
    from: tier.from * rounds,
    to: Math.min(tier.to * rounds, untilSeconds),
    units: [atOnce - 1, 'further partitions'],
  }));
}

function blockersOf(lineage: Lineage, { engine }: QueryTerms, context: Context): Blocker[] {
  const { query, load, steps, folds, csvOptions, sources, stagedInputs } = lineage;
  if (engine === 'gen1') return [{ code: 'source', why: 'gen1' }];
  if (stagedInputs.length > 0) return [{ code: 'source', why: 'staged' }];
  if (!load) return [{ code: 'source', why: 'none' }];
  const own = fastCopyBlockers(
    { mode: query.fastCopy, load: withBothSizes(load), steps, folds, csvOptions },
    context.rules,
  );
  return sources > 1 && !folds ? [...own, { code: 'source', why: 'several' }] : own;
}

export function queryPart(lineage: Lineage, terms: QueryTerms, context: Context): Part {
  const { query, place, load, steps, sources } = lineage;
  const { standard, traits } = terms;
  const blockers = blockersOf(lineage, terms, context);
  const used = blockers.length === 0;
  const onStaging = readsStaging(lineage, terms);
  const scale = scaleOf(lineage, terms, used);
  const measured = measuredOf(query, context, place);

  const fast = used ? estimateFastCopy(isSized(load) ? load : { ...load!, ...FAST_COPY_MINIMUM }) : undefined;
  const estimates =
    measured.ms === undefined && isSized(load) ? queryEstimates(load, lineage, { ...terms, scale }, fast) : [];
  const [mainMs, stagingMs = 0] = estimates.map((estimate) => estimatedMs(estimate, context, place));
  const unsizedMs = measured.cuSeconds === undefined ? MINUTE : msCosting(standard, measured.cuSeconds);
  const ms = measured.ms ?? (mainMs === undefined ? unsizedMs : mainMs + stagingMs);

  const tiers = [...standard];
  const mainEnd = stagingMs ? mainMs! / SECOND : Number.POSITIVE_INFINITY;
  if (fast)
    tiers.push({
      ...wholeTime('Fast Copy', RATES.fastCopyPerCore),
      units: [fast.cores, 'cores'],
      to: mainEnd,
    });
  if (scale.partitionedCompute) tiers.push(...partitionTiers(standard, load!, mainEnd));
  const highScale = wholeTime('High scale', RATES.dataflowHighScale);
  // An optimized copy is billed as standard compute alone.
  if (onStaging) tiers.push({ ...highScale, to: scale.optimizedCopy ? mainEnd : highScale.to });
  else if (stagingMs && !scale.optimizedCopy) tiers.push({ ...highScale, from: mainEnd });

  const isFitted = estimates.length > 0 && !scale.optimizedCopy && !scale.partitionedCompute;
  const runtime: Basis = measured.ms !== undefined ? 'measured' : isFitted ? 'fitted' : 'assumed';
  const rates = weakest(
    runtime,
    ...tiers.map(({ rate }) => rate.basis),
    fast ? 'fitted' : 'measured',
    onStaging || scale.partitionedCompute ? 'assumed' : 'measured',
  );
  const bill =
    measured.cuSeconds === undefined ? (at: number): number => billOf(tiers, at) : spreadOver(measured.cuSeconds, ms);
  return {
    name: query.name,
    type: 'query',
    paths: [place.path],
    stated: query,
    node: context.task(place, { ms, bill }, traits),
    runtime,
    cost: measured.cuSeconds === undefined ? rates : 'measured',
    notes: [
      ...outsideNotes(estimates[0]),
      ...(estimates.length > 0 ? unstatedIn(scale) : []).map((setting) => ({
        code: 'unstated-setting' as const,
        setting,
      })),
    ],
    fastCopy: { used, reads: sources > 0, blockers },
    moves: isSized(load) && sources > 0 ? { load, steps, folds: lineage.folds, limits: query.source } : undefined,
    workings: () => [
      ...estimates.flatMap(({ workings }) => workings()),
      ...measuredWorkings(measured),
      ...(measured.cuSeconds === undefined ? tiers : [])
        .filter((tier) => secondsIn(tier, ms / SECOND) > 0)
        .map((tier) => meterWorking(tier.label, tier.rate, secondsIn(tier, ms / SECOND), tier.units)),
    ],
  };
}
