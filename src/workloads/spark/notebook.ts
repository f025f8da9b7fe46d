/** Spark notebooks and job definitions. */

import { formatNumber } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { SECOND } from '../../base/time.ts';
import type { Sharing } from '../../engine/nodes/node.ts';
import { filled, sharedSpeed } from '../../engine/nodes/session.ts';
import { estimateSpark, estimateSparkCores, ONELAKE_SHARE } from '../../fabric/estimates/compute-estimates.ts';
import { type Basis, exactly, type Working, weakest } from '../../fabric/figure.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { RATES } from '../../fabric/rates.ts';
import { NODE_CORES } from '../../fabric/spark.ts';
import { type Check, has, hasSize } from '../../scenario/consistency.ts';
import type { Pool } from '../../scenario/schema/compute.ts';
import {
  between,
  convert,
  defaulted,
  flag,
  mapping,
  number,
  optional,
  positive,
  ranged,
  required,
  text,
  whole,
} from '../../scenario/schema/fields.ts';
import { MEASURED, rows } from '../../scenario/schema/shared.ts';
import type { Context, Place } from '../context.ts';
import { estimatedMs, measuredOf, measuredWorkings, outsideNotes } from '../figures.ts';
import { FROM_SIZE, fixedMsOf, movementOf, sizedLoad } from '../from-size.ts';
import type { Draft } from '../part.ts';
import { type Written, workload } from '../workload.ts';
import { clusterOf } from './cluster.ts';
import { claimOf, poolIn, sparkScaling, startsSlowly, startupOf, whyPoolCannotRun } from './pools.ts';
import {
  idleMsOf,
  SESSION_KEYS,
  type SparkSession,
  sessionTask,
  sessionWork,
  sessionWorkings,
  startupWorking,
} from './session.ts';

const SPARK_JOB = {
  ...MEASURED,
  ...FROM_SIZE,
  nativeEngine: defaulted(flag, false, 'For the estimate: whether the native execution engine is on.'),
  pool: defaulted(text, 'starter', 'A key of `pools`, or the built-in `starter`.'),
  nodesUsed: optional(
    ranged(convert(number, (nodes) => (nodes >= 1 ? nodes : refuse('The least is 1 node.')))),
    "The nodes at which `duration` holds. By default those that `cuSeconds` implies or that `source` needs, or else a range over the pool's size on the file's own SKU, most likely the geometric mean.",
  ),
  measuredOnCores: optional(
    positive(whole),
    'The vCores at which `duration` or `rowsPerSecond` was measured, if not this pool. The runtime is scaled from there.',
  ),
  rows: optional(rows, 'Rows processed, with `rowsPerSecond`, in place of `duration`.'),
  rowsPerSecond: optional(ranged(positive(number)), 'Your own measured throughput.'),
};

const NOTEBOOK = {
  ...SPARK_JOB,
  ...SESSION_KEYS,
  sessionTag: optional(
    text,
    'Turns on high concurrency: notebooks with the same tag and pool share a session and its cores, which are billed once.',
  ),
  runMultiple: optional(
    mapping({
      notebooks: required(between(1, FABRIC_LIMITS.forEachItems, "fabplan's limit"), 'How many notebooks it runs.'),
      concurrency: optional(
        between(1, FABRIC_LIMITS.runMultipleConcurrency),
        'How many at once. By default three for each core of a node, up to 50.',
      ),
    }),
    'Runs several notebooks in this one session. `duration` and `source` are then those of each on its own, and those that run at once share the cores. With `cuSeconds`, it is that of each as measured there.',
  ),
};

type SparkJob = Written<typeof SPARK_JOB>;
type Notebook = Written<typeof NOTEBOOK>;

const isNotebook = (job: SparkJob): job is Notebook => job.type === 'notebook';

const check: Check = ({ data }, complain) => {
  if (hasSize(data) || (has(data, 'rows') && has(data, 'rowsPerSecond'))) return;
  complain(
    'Missing "duration". Give that, or a source with its rows or size to estimate it from, or rows with rowsPerSecond.',
  );
};

function rowsMs({ rows, rowsPerSecond }: SparkJob, context: Context, { job, label, share }: Place): number | undefined {
  if (!rows || !rowsPerSecond) return undefined;
  const count = context.pick(rows, `${label}: size`) * share * context.growth({ job });
  return (count / context.pick(rowsPerSecond, `${label}: rowsPerSecond`, -1)) * SECOND;
}

/** How many times longer than stated a job takes, and why. */
type Slowdown = { factor: number; working: Working };

const slowdown = (factor: number, label: string, why: string, basis: Basis): Slowdown => ({
  factor,
  working: { label, text: `${why}: x ${formatNumber(factor)}`, basis },
});

const slowed = (ms: number, slowdowns: Slowdown[]): number =>
  Math.round(slowdowns.reduce((product, { factor }) => product * factor, ms));

/** The law by which notebooks share a session's cores, unless the scenario states the slowdown itself. */
function sharingLaw(context: Context): Pick<Sharing, 'fillMs' | 'exponent'> | undefined {
  if (context.scenario.assumptions.sharingSlowdown) return undefined;
  const fillMs = context.pick(context.assume('sessionFillTime'), "time that fills a session's cores", -1);
  return { fillMs, exponent: sparkScaling(context) };
}

function runMultipleSlowdowns(job: Notebook, eachMs: number, pool: Pool, context: Context): Slowdown[] {
  if (!job.runMultiple) return [];
  const usual = Math.min(3 * NODE_CORES[pool.size], FABRIC_LIMITS.runMultipleConcurrency);
  const { notebooks, concurrency = usual } = job.runMultiple;
  const rounds = Math.ceil(notebooks / concurrency);
  const inRounds = slowdown(rounds, 'runMultiple', `${notebooks} notebooks, ${concurrency} at a time`, 'documented');
  // Measured CU-seconds come from a real run, whose times include the sharing.
  const law = job.cuSeconds ? undefined : sharingLaw(context);
  if (!law) return [inRounds];
  const roundOf = (count: number): number => 1 / sharedSpeed(count * filled(eachMs, law), law);
  const all = (rounds - 1) * roundOf(concurrency) + roundOf(notebooks - (rounds - 1) * concurrency);
  return [inRounds, slowdown(all / rounds, 'Sharing', "those in a round share the session's cores", 'assumed')];
}

/** What slows a notebook whatever else runs. The engine slows those that meet in a high-concurrency session. */
function slowdownsOf(job: Notebook, statedMs: number, pool: Pool, context: Context): Slowdown[] {
  const slowdowns = runMultipleSlowdowns(job, statedMs, pool, context);
  if (!(job.sessionTag || job.runMultiple) || !context.scenario.assumptions.sharingSlowdown) return slowdowns;
  const factor = context.pick(context.assume('sharingSlowdown')!, 'slowdown from sharing a session');
  return [...slowdowns, slowdown(factor, 'Sharing', 'slowdown from sharing a session', 'assumed')];
}

function compile(job: SparkJob, context: Context, place: Place): Draft {
  const notebook = isNotebook(job) ? job : undefined;
  const pool = poolIn(job.pool, context);
  const startup = startupOf(pool, job.pool, context);
  const idle = { idleMs: notebook ? idleMsOf(notebook) : 0, idleCores: pool.nodes.min * NODE_CORES[pool.size] };
  const { ms: timedMs = rowsMs(job, context, place), cuSeconds } = measuredOf(job, context, place);
  const load = sizedLoad(job, 'lakehouse', context, place);
  const coresForData = load && estimateSparkCores(load, notebook?.runMultiple?.notebooks);
  // The estimate's own range covers the doubt about its cores.
  const expected =
    timedMs === undefined
      ? clusterOf({ ...job, coresForData: exactly(coresForData!.likely) }, pool, context, place)
      : undefined;
  const estimate = expected && estimateSpark(load!, { ...job, cores: expected.cores });
  const statedMs = timedMs ?? estimatedMs(estimate!, context, place);
  const slowdowns = notebook ? slowdownsOf(notebook, statedMs, pool, context) : [];
  const paidCoreMs = cuSeconds && (cuSeconds * SECOND) / RATES.sparkPerCore.value - idle.idleMs * idle.idleCores;
  if (expected && paidCoreMs && paidCoreMs > 0) {
    const factor = paidCoreMs / expected.cores / slowed(statedMs, slowdowns);
    slowdowns.push(slowdown(factor, 'To match', 'the time that its measured usage pays for', 'fitted'));
  }
  const measuredMs = slowed(statedMs, slowdowns);

  const impliedCores = paidCoreMs === undefined || measuredMs === 0 ? undefined : Math.max(0, paidCoreMs / measuredMs);
  const { nodes, cores, measuredOnCores, basis } = expected
    ? { ...expected, measuredOnCores: expected.cores }
    : clusterOf({ ...job, impliedCores, coresForData }, pool, context, place);
  const ratio = cores / measuredOnCores;
  const isScaled = Math.abs(ratio - 1) > 1e-9;
  const exponent = isScaled ? sparkScaling(context) : 1;
  if (isScaled) {
    const why = `${formatNumber(cores)} cores for the ${formatNumber(measuredOnCores)} that it was measured on, to the power ${exponent}`;
    slowdowns.push(slowdown(ratio ** -exponent, 'Scaling', why, 'assumed'));
  }
  const ms = slowed(statedMs, slowdowns);

  const tag = notebook?.sessionTag;
  const law = tag ? sharingLaw(context) : undefined;
  const run = notebook ? (notebook.trigger === 'interactive' ? 'interactive' : 'notebook') : 'batch';
  const session: SparkSession = {
    id: tag ? context.idOf('session', place.workspace, job.pool, tag) : undefined,
    seats: tag ? pool.notebooksPerSession : 1,
    sharing: law && { ...law, cores, busyCores: impliedCores ?? cores },
    claim: claimOf(job.pool, nodes, run, context, place),
    coldStartMs: startup.ms,
    cores,
    ...idle,
    oneLakeShare: estimate && ONELAKE_SHARE.spark,
  };
  const work = sessionWork(session, ms, cuSeconds && cuSeconds * ratio ** (1 - exponent));
  const timeBasis = weakest(
    law ? 'assumed' : estimate ? 'fitted' : 'measured',
    ...slowdowns.map(({ working }) => working.basis),
  );
  const { min, max } = pool.nodes;
  const range = min === max ? '' : `, of the pool's ${min} to ${max}`;
  return {
    node: sessionTask(
      session,
      { ...work, fixedMs: fixedMsOf(estimate, ms) },
      context,
      place,
      whyPoolCannotRun(job.pool, context),
    ),
    pool: job.pool,
    measuredOnCores,
    asMeasured: isScaled ? sessionWork({ ...session, cores: measuredOnCores }, measuredMs, cuSeconds) : undefined,
    runtime: weakest(timeBasis, startup.basis),
    cost: cuSeconds === undefined ? weakest(timeBasis, basis, 'documented') : isScaled ? 'assumed' : 'measured',
    notes: [
      ...(startsSlowly(pool, job.pool, context) ? [{ code: 'slow-start' } as const] : []),
      ...outsideNotes(estimate),
    ],
    moves: movementOf(job, 'lakehouse', context, place),
    workings: () => [
      startupWorking(startup.ms, startup.basis),
      ...(estimate?.workings() ?? []),
      ...measuredWorkings({ ms: timedMs, cuSeconds }),
      { label: 'Nodes', text: `${formatNumber(nodes)} ${pool.size}${range}`, basis },
      ...slowdowns.map(({ working }) => working),
      ...(cuSeconds === undefined ? sessionWorkings(session, ms) : []),
    ],
  };
}

export const notebook = workload({ role: 'work', keys: NOTEBOOK, check, compile });
export const sparkJob = workload({ role: 'work', keys: SPARK_JOB, check, compile });
