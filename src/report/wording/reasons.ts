/** The sentence for each reason that a run is held up or fails, and for each note on a job. */

import { formatDuration, formatList, formatNumber, plural } from '../../base/format.ts';
import type { Blocker, Note, PoolTooLarge, Reason, Wait } from '../../base/reasons.ts';
import { HOUR, SECOND } from '../../base/time.ts';
import type { QueryResult } from '../../result/simulation.ts';
import { sentences } from '../text.ts';
import { overloadText } from './throttling.ts';

const SPLIT = 'split it into a staged query that only copies, and a second that does the rest';

const SOURCE_BLOCKERS = {
  gen1: ['Gen1 has no Fast Copy', 'use type: dataflow'],
  staged: [
    'it reads what another query has staged, and Fast Copy only reads sources',
    'use Fast Copy in the query that reads the source',
  ],
  none: ['no source is described', 'give it a source'],
  several: ['it reads several sources', 'stage each source in a query of its own'],
} as const;

function blockerAndFix(blocker: Blocker): readonly [string, string] {
  switch (blocker.code) {
    case 'off':
      return ['Fast Copy is turned off', 'set fastCopy: allow'];
    case 'source':
      return SOURCE_BLOCKERS[blocker.why];
    case 'connector':
      return [
        `the ${blocker.connector} connector is not supported`,
        `use a copy activity, or read from ${formatList(blocker.supported, 'or')}`,
      ];
    case 'format':
      return [`the ${blocker.format} format is not supported`, 'land the files as csv or parquet'];
    case 'size': {
      const { unit, amount } = blocker;
      const size =
        unit === 'rows'
          ? `${formatNumber(amount, 0)} rows is under 5 million`
          : `${formatNumber(amount / 1e6)} MB is under 100 MB`;
      return [`the source is too small: ${size}`, 'set fastCopy: require, which uses it at any size'];
    }
    case 'step':
      return [
        `the ${blocker.step} step is not supported`,
        blocker.canFold ? `${SPLIT}; if the database runs the step, set folds: true` : SPLIT,
      ];
    case 'csv-options':
      return [
        `combined CSV files set ${formatList(blocker.options)}`,
        `remove ${formatList(blocker.options)} from the sample file's query`,
      ];
    case 'destination':
      return [`the destination is ${blocker.destination}, not a lakehouse`, SPLIT];
  }
}

export function wordBlocker(blocker: Blocker): QueryResult['blockers'][number] {
  const [message, fix] = blockerAndFix(blocker);
  return { code: blocker.code, message, fix };
}

export function poolTooLargeText(pool: PoolTooLarge): string {
  const { sku, maxCu, size, fitting, largerSku } = pool;
  const owner = maxCu === undefined ? sku : `maxCu ${maxCu}`;
  const counts = fitting.map((each) => `${each.nodes} ${each.size}`);
  return sentences(
    pool.isOffered
      ? `A job on ${plural(pool.nodes, `${size} node`)} needs ${pool.neededCores} cores, and ${owner} gives one job ${formatNumber(pool.coresPerJob, 1)}.`
      : `${sku} does not offer ${size} nodes.`,
    counts.length ? `Node counts that fit: up to ${formatList(counts, 'or')}.` : 'No pool fits.',
    largerSku && `This pool needs ${largerSku} or larger.`,
  );
}

/** For each code, its sentence or the way to make that from its parameters. */
type Sentences<T extends { code: string }> = { [C in T['code']]: string | ((facts: T & { code: C }) => string) };

function sentenceFor<T extends { code: string }>(byCode: Sentences<T>, facts: T): string {
  const sentence = byCode[facts.code as T['code']];
  return typeof sentence === 'string' ? sentence : sentence(facts);
}

const duration = (ms: number): string => formatDuration(ms / SECOND);

const WAITS: Sentences<Wait> = {
  'spark-queue': 'Waited in the queue for Spark cores.',
  'refresh-parallelism': "Waited for one of the SKU's parallel model refreshes.",
  'warehouse-ceiling': "Waited: the workspace's warehouses were drawing all the CU that they may.",
  'activity-concurrency': ({ areLookups, most }) =>
    `Waited: a workspace runs ${most} ${areLookups ? 'Lookup, Get Metadata and Delete' : 'external'} activities at once.`,
  'throughput-units': ({ units }) => `Waited for throughput units: a workspace has ${units}.`,
  'dataflow-tasks': ({ generation }) => `Waited for one of the SKU's parallel Gen${generation} dataflow tasks.`,
  'pipeline-concurrency': ({ pipeline, runs }) => `Waited: pipeline ${pipeline} allows ${plural(runs, 'run')} at once.`,
  'adf-concurrency': ({ runtime = 'default', flows }) =>
    `Waited: integration runtime ${runtime} runs ${flows} data flows at once.`,
};

const NO_QUEUE = {
  'queue-full': 'the queue had no room',
  interactive: 'an interactive notebook does not queue',
  classic: 'notebooks do not queue under the classic rules',
};

const REASONS: Sentences<Reason> = {
  ...WAITS,
  'interactive-delay': ({ outcome }) =>
    `${outcome === 'delayed' ? 'Delayed 20 s. ' : ''}${overloadText('interactive-delay')}`,
  'interactive-rejection': overloadText('interactive-rejection'),
  'background-rejection': ({ outcome }) =>
    `${outcome === 'failed' ? 'It was stopped mid-run. ' : ''}${overloadText('background-rejection')}`,
  'surge-protection': 'Surge protection was refusing jobs, to keep room for reports.',
  'on-demand-limit': 'The on-demand limit for the last 24 hours was used up.',
  paused: ({ outcome }) =>
    outcome === 'skipped'
      ? 'Skipped while the capacity was paused.'
      : `The capacity was paused${outcome === 'cancelled' ? ' during the run' : ''}.`,
  'parent-ended': 'The run that it belongs to was stopped.',
  upstream: 'Skipped: a job that it comes after did not succeed.',
  retried: 'It succeeded only on a retry.',
  'never-due': 'Its schedule never starts it in the time that is simulated.',
  'fail-activity': 'A Fail activity was reached.',
  'queue-expired': 'Expired after 24 hours in the Spark queue.',
  'query-limit': "A query ran past Fabric's limit of 8 hours.",
  'still-running': 'Skipped: the last run of the same item was still going.',
  'too-many-activities': ({ activities, most }) =>
    `It has ${activities} activities, counting those in loops and branches, and Fabric allows ${most}. Move some to a pipeline that it invokes.`,
  'refresh-limit': ({ ms, ofModel }) =>
    `The refresh ran past Fabric's limit of ${ms / HOUR} hours.${ofModel ? ' Refresh it incrementally, or through the XMLA endpoint (xmla: true).' : ''}`,
  timeout: ({ ms, isDefault }) =>
    `It ran past ${isDefault ? 'the default timeout of an activity' : 'its timeout'}, ${duration(ms)}.`,
  'queue-full': ({ wait, places }) =>
    `The queue was full, with ${places} runs in it. ${sentenceFor(WAITS, wait).replace('Waited', 'They waited')}`,
  'http-430': ({ why }) => `No Spark cores were free, and ${NO_QUEUE[why]} (Fabric's error HTTP 430).`,
  'pool-too-large': (reason) => `Pool ${reason.pool} can never start. ${poolTooLargeText(reason)}`,
  'model-memory': ({ neededGb, sku, limitGb, largerSku }) => {
    const remedy = largerSku ? `It needs ${largerSku} or larger.` : 'No SKU is large enough: refresh it in partitions.';
    return `A refresh needs about ${formatNumber(neededGb)} GB, and ${sku} gives a model ${limitGb} GB. ${remedy}`;
  },
  'model-too-large': ({ sku, modelGb, limitGb }) =>
    `No report opens: a model of ${formatNumber(modelGb)} GB does not fit in the ${limitGb} GB that ${sku} gives one.`,
  'direct-lake-limit': ({ sku, of, amount, limit, largerSku }) => {
    const what = { rows: 'rows in a table', files: 'files in a table', diskGb: 'GB on disk', memoryGb: 'GB in memory' };
    const effect =
      of === 'memoryGb' ? 'keep reloading columns, or fail' : 'fail, or fall back to the slower DirectQuery';
    const remedy = largerSku ? `It needs ${largerSku} or larger.` : 'No SKU is large enough.';
    return `The model has ${formatNumber(amount)} ${what[of]}, and Direct Lake on ${sku} allows ${formatNumber(limit)}, so queries ${effect}. ${remedy}`;
  },
  'refresh-quota': ({ runs }) => `Past Fabric's limit of ${runs} refreshes of one dataflow in 24 hours.`,
  'fast-copy-required': ({ queries }) =>
    queries
      .map(({ name, blockers }) => {
        const worded = blockers.map(wordBlocker);
        const fixes = [...new Set(worded.map(({ fix }) => fix))].join('; ');
        return `Query ${name} requires Fast Copy, but ${formatList(worded.map(({ message }) => message))}. Fix: ${fixes}.`;
      })
      .join(' '),
};

const NOTES: Sentences<Note> = {
  'never-due': 'Its schedule never starts it in the time that is simulated.',
  'not-evaluated': 'It is not staged and has no destination, so it only runs as part of queries that reference it.',
  'slow-start':
    'Under the classic rules a one-node pool starts slowly; twice the usual time is assumed. Two nodes avoid it.',
  'outside-measurements': ({ detail }) => detail,
  'unstated-setting': ({ setting }) =>
    `The dataflow's ${setting} is taken to be off. It would make a query much faster, so set it to true or false.`,
  'unused-setting': ({ setting }) =>
    setting === 'optimizedCopy'
      ? 'No query uses optimizedCopy, which needs the current rules, staging: true and a lakehouse as the destination.'
      : 'No query uses partitionedCompute. It needs CI/CD, and a query without Fast Copy that reads several files (source.files) from ADLS or Blob into staging or a warehouse, with no join, group, sort, distinct or pivot.',
  'burst-ceiling': ({ sku, cu, ms }) =>
    `${sku} lets a workspace's warehouses draw ${cu} CU, so it takes at least ${duration(ms)}.`,
  'still-running': ({ runs, totalRuns }) =>
    `${formatNumber(runs)} of ${plural(totalRuns, 'run')} were skipped, as the last was still going. The data is refreshed less often than scheduled.`,
  'no-overage': ({ sku }) => `Only F SKUs have overage, so none is paid on ${sku}.`,
  'assumed-limits': ({ sku }) =>
    `Microsoft publishes few limits for ${sku}. Those on Spark, models and dataflows are assumed.`,
  'unknown-meter': ({ multiplier }) =>
    `F0 bills everything on demand. Work whose on-demand price is not published is priced at the highest that is, ${multiplier} x pay-as-you-go.`,
  'starter-cut': ({ sku, nodes }) => `${sku} allows the starter pool ${plural(nodes, 'node')}, so it is cut to that.`,
  'no-spare-session': ({ sessionCores, freeCores, canQueue }) =>
    `At the busiest moment, Spark has no room for someone's own notebook, which needs ${sessionCores} cores where ${formatNumber(freeCores, 1)} are free. Opened then, it is refused (HTTP 430); left open from before, it ${canQueue ? 'can make jobs queue' : 'can get a job refused'}.`,
  'replay-operations':
    'This repeats the operations in your export. Any usage that the export lacks, or that was owed from before it, is missing.',
  'replay-averages':
    'Your export has only totals, which are spread evenly here. Real peaks are higher, and may be throttled.',
  'busy-hour': ({ peak }) =>
    `The busiest hour is assumed to have ${formatNumber(peak)} times the queries of an average hour. If you know better, set "peak" on the job.`,
  'not-in-week': 'It is not due in the days shown. Its runtime and verdict are those of its runs at other times.',
  'replay-debt':
    'This is the usage that the recorded SKU still owed. A larger one would have owed less, and a smaller one more.',
  'replay-outside': ({ rows, cuSeconds }) =>
    `Left out ${plural(rows, 'recorded row')} (${formatNumber(cuSeconds)} CU-s) from before the start or past the horizon.`,
};

export const reasonText = (reason: Reason): string => sentenceFor(REASONS, reason);
export const noteText = (note: Note): string => sentenceFor(NOTES, note);
