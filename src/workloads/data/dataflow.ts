/** Dataflows, Gen2 and Gen1: a graph of queries. */

import type { Reason } from '../../base/reasons.ts';
import { graphOf } from '../../engine/nodes/node.ts';
import { SCALE_SETTINGS } from '../../fabric/dataflow-settings.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { GEN1_CU, RATES } from '../../fabric/rates.ts';
import type { Sku } from '../../fabric/skus.ts';
import { BACKGROUND_REJECTION } from '../../fabric/smoothing.ts';
import { type Check, has, hasSize, isEmpty } from '../../scenario/consistency.ts';
import { entriesAt } from '../../scenario/outline.ts';
import { defaulted, type Fields, flag, optional, positive, whole } from '../../scenario/schema/fields.ts';
import { GATEWAY, MEASURED } from '../../scenario/schema/shared.ts';
import { container } from '../container.ts';
import type { Context, Place, Traits } from '../context.ts';
import { measuredDraft, measuredOf } from '../figures.ts';
import { runsAtOnce } from '../overlap.ts';
import type { Draft, Part } from '../part.ts';
import { type Written, workload } from '../workload.ts';
import { type QueryTerms, queryPart, wholeTime } from './query.ts';
import { opensWorkbook, type QueryEngine, scaleOf } from './query-estimates.ts';
import { type Query, queries } from './query-keys.ts';
import { type Lineage, lineagesOf } from './query-lineage.ts';

const GEN1 = {
  ...MEASURED,
  ...GATEWAY,
  queries,
  maxConcurrency: optional(positive(whole), 'The most queries that one refresh runs at once.'),
};
const GEN2 = {
  ...GEN1,
  cicd: defaulted(
    flag,
    true,
    'Whether it is a CI/CD dataflow, billed 12 CU for ten minutes and 1.5 after. Others bill 16.',
  ),
  modernEvaluator: defaulted(flag, true, 'Whether a CI/CD dataflow uses the Modern Evaluator.'),
  optimizedCopy: optional(
    flag,
    'Optimized copy to Lakehouse, for staged queries that write to one. If not stated it is taken to be off, and the range allows for on.',
  ),
  partitionedCompute: optional(
    flag,
    'Partitioned compute, for CI/CD queries that read several `files` from ADLS or Blob into staging or a Warehouse: faster, and dearer. If not stated, likewise.',
  ),
};

type Dataflow = Written<typeof GEN1> & Partial<Fields<typeof GEN2>>;

const { queryMs, refreshMs } = FABRIC_LIMITS;
const QUERY_LIMIT: Traits['timeout'] = { ms: queryMs, reason: { code: 'query-limit', outcome: 'failed' } };
const REFRESH_LIMIT: Traits['timeout'] = {
  ms: refreshMs,
  reason: { code: 'refresh-limit', outcome: 'failed', ms: refreshMs },
};
const OUT_OF_CAPACITY: Reason = { code: 'background-rejection', outcome: 'failed' };

const check: Check = ({ data, path }, complain) => {
  const entries = entriesAt(data.queries, [...path, 'queries']);
  const measured = has(data, 'duration', 'cuSeconds');
  if (isEmpty(data.queries) && !measured) complain('Missing "queries". List them, or give a measured duration.');
  for (const { data: query, path: at } of entries) {
    if (measured || hasSize(query) || has(query, 'cuSeconds') || !isEmpty(query.references)) continue;
    complain(
      'Give the query a source with rows or size, a reference to another query, or a measured duration.',
      ...at.slice(path.length),
    );
  }
  const loaded = entries.filter(({ data }) => has(data, 'destination') || data.staging !== false).length;
  if (data.type === 'dataflow' && loaded > FABRIC_LIMITS.loadedQueries) {
    complain(
      `${loaded} queries are staged or have a destination, past Fabric's limit of ${FABRIC_LIMITS.loadedQueries}.`,
      'queries',
    );
  }
};

const isCicd = (flow: Dataflow, context: Context): boolean => flow.cicd === true && context.rules.cicdDataflows;

function engineOf(flow: Dataflow, lineages: Lineage[], context: Context): QueryEngine {
  const [isGen2, cicd] = [flow.type === 'dataflow', isCicd(flow, context)];
  const classic = context.rules.name === 'classic';
  return {
    engine: !isGen2 ? 'gen1' : cicd && flow.modernEvaluator ? 'modern' : 'legacy',
    classic,
    scale: {
      optimizedCopy: isGen2 && !classic && flow.optimizedCopy,
      partitionedCompute: cicd && flow.partitionedCompute,
    },
    workbookReaders: Math.min(lineages.filter(opensWorkbook).length, flow.maxConcurrency ?? Number.POSITIVE_INFINITY),
  };
}

function billingOf(
  flow: Dataflow,
  rejectAt: number | undefined,
  context: Context,
  place: Place,
): Pick<QueryTerms, 'standard' | 'traits'> {
  const generation = flow.type === 'dataflow' ? 2 : 1;
  const limit = (sku: Sku): number => (generation === 2 ? sku.gen2Tasks : sku.gen1Tasks);
  const resource = context.slots({ code: 'dataflow-tasks', generation }, [place.capacity, generation], place, limit);
  const claim = { resource, units: 1 };
  if (flow.type === 'dataflow-gen1') {
    const rate = {
      value: Math.round(context.pick(GEN1_CU.range, `${place.job}: Gen1 rate`) * 10) / 10,
      basis: 'fitted' as const,
      source: GEN1_CU.source,
    };
    return {
      standard: [wholeTime('Gen1 compute', rate)],
      traits: { meter: 'dataflow-gen1', streams: true, claim, rejectAt },
    };
  }
  const cicd = isCicd(flow, context);
  const turn = RATES.dataflowFirstTierSeconds.value;
  const tiered = [
    { ...wholeTime('Standard compute', RATES.dataflowFirstTier), to: turn },
    { ...wholeTime('Standard compute after 10 minutes', RATES.dataflowSecondTier), from: turn },
  ];
  return {
    standard: cicd ? tiered : [wholeTime('Standard compute', RATES.dataflowFlat)],
    traits: { meter: 'dataflow', streams: true, claim, rejectAt, timeout: QUERY_LIMIT },
  };
}

/** A query that requires Fast Copy and cannot have it stops the refresh before anything runs. */
function unmetRequirement(lineages: Lineage[], parts: Part[]): Reason | undefined {
  const unmet = lineages.flatMap(({ query, load, evaluated }, index) => {
    const { blockers } = parts[index]!.fastCopy!;
    return query.fastCopy === 'require' && evaluated && load && blockers.length ? { name: query.name, blockers } : [];
  });
  return unmet.length ? { code: 'fast-copy-required', outcome: 'failed', queries: unmet } : undefined;
}

function quotaOf(flow: Dataflow, context: Context, place: Place): Traits['quota'] {
  const runs = FABRIC_LIMITS.dailyRefreshes[isCicd(flow, context) ? 'cicd' : 'other'];
  const daily = { runs, reason: { code: 'refresh-quota', outcome: 'rejected', runs } } as const;
  const isCounted = flow.type === 'dataflow' && !place.standsForMany;
  return { id: place.item, atOnce: runsAtOnce(place), daily: isCounted ? daily : undefined };
}

function compile(flow: Dataflow, context: Context, place: Place): Draft {
  const fate = context.assume('dataflowOnRejection') ?? context.rules.dataflowOnRejection;
  const lineages = lineagesOf(flow.queries, context, place);
  const terms: QueryTerms = {
    ...engineOf(flow, lineages, context),
    ...billingOf(flow, fate === 'finish-queries' ? BACKGROUND_REJECTION : undefined, context, place),
  };
  const refresh = (cannotRun?: Reason): Traits => ({
    meter: terms.traits.meter,
    streams: true,
    timeout: REFRESH_LIMIT,
    endsOnRejection: fate === 'fail' ? OUT_OF_CAPACITY : undefined,
    cannotRun: cannotRun && (() => cannotRun),
    quota: quotaOf(flow, context, place),
  });

  if (flow.queries.length === 0) {
    const asQuery: Query = { ...flow, references: [], steps: [], folds: false, fastCopy: 'off' };
    const [lineage] = lineagesOf([asQuery], context, place);
    const asRefresh = { ...terms, traits: refresh() };
    const { node, runtime, cost, workings } = queryPart({ ...lineage!, place }, asRefresh, context);
    return { node, runtime, cost, workings, children: [] };
  }

  const children = lineages.map((lineage) => {
    const part = queryPart(lineage, terms, context);
    if (lineage.evaluated) return part;
    const fastCopy = { ...part.fastCopy!, used: false, reads: false };
    return { ...part, fastCopy, notes: [{ code: 'not-evaluated' as const }], moves: undefined, workings: () => [] };
  });
  const traits = refresh(unmetRequirement(lineages, children));
  const measured = measuredOf(flow, context, place);
  const hasMeasuredQuery = flow.queries.some(({ duration, cuSeconds }) => duration ?? cuSeconds);
  if (measured.ms !== undefined && measured.cuSeconds !== undefined && !hasMeasuredQuery) {
    return { ...measuredDraft(measured, traits, context, place), children, measured: { runtime: true, cost: true } };
  }

  const running = lineages.filter(({ evaluated }) => evaluated);
  const slots = new Map(running.map(({ query }, slot) => [query.name, slot]));
  const node = graphOf(
    context.node(place, traits),
    children.filter((_, index) => lineages[index]!.evaluated).map((part) => part.node),
    running.map(({ stagedInputs }) => stagedInputs.map((name) => ({ child: slots.get(name)!, on: ['succeeded'] }))),
    flow.maxConcurrency,
  );
  const draft = container(flow, { node, children }, context, place);
  const scales = lineages.map((lineage, index) => scaleOf(lineage, terms, children[index]!.fastCopy!.used));
  const unused = SCALE_SETTINGS.filter((setting) => flow[setting] && !scales.some((scale) => scale[setting]));
  return {
    ...draft,
    notes: [...(draft.notes ?? []), ...unused.map((setting) => ({ code: 'unused-setting' as const, setting }))],
  };
}

export const dataflow = workload({ role: 'work', keys: GEN2, check, compile });
export const dataflowGen1 = workload({ role: 'work', keys: GEN1, check, compile });
