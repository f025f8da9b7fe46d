/** One data load, estimated on each engine that could do it. */

import { formatList, formatNumber } from '../../base/format.ts';
import { bytesOf, rowsOf } from '../../fabric/estimates/index.ts';
import { isStorage } from '../../fabric/estimates/size.ts';
import { blockingSteps } from '../../fabric/fast-copy.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import type { Step } from '../../fabric/sources.ts';
import type { EngineOption, ExplanationFacts } from '../../result/explanation.ts';
import { parseScenario } from '../../workloads/parse.ts';
import type { Movement } from '../../workloads/part.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { isolatedFigures } from './isolated-figures.ts';

/** An engine, with the job that does the load on it. */
type EngineJob = EngineOption & { job: object };

/** A partition much smaller than this is mostly overhead. */
const ROWS_PER_PARTITION = 5e6;

export function loadText({ load, tables = 1 }: Movement): string {
  const size =
    load.rows === undefined ? `${formatNumber(bytesOf(load) / 1e9)} GB` : `${formatNumber(load.rows, 0)} rows`;
  return `${size}${load.format ? ` of ${load.format}` : ''}${tables > 1 ? ` in ${formatNumber(tables)} tables` : ''} from ${load.connector} to ${load.destination ?? 'staging'}`;
}

/** The source as a scenario would state it, cut into `parts`. */
function sourceOf({ load, limits }: Movement, parts: number): object {
  const share = (amount: number | undefined): number | undefined => amount && Math.ceil(amount / parts);
  const bytes = (amount: number | undefined): string | undefined => (amount === undefined ? undefined : `${amount}B`);
  return {
    connector: load.connector,
    format: load.format,
    rows: share(load.rows),
    size: bytes(share(load.bytes)),
    files: share(load.files),
    maxConnections: limits?.maxConnections,
    maxRowsPerSecond: limits?.maxRowsPerSecond,
    maxSizePerSecond: bytes(limits?.maxSizePerSecond),
  };
}

const leftUndone = (steps: readonly Step[]): string | undefined =>
  steps.length
    ? `leaves the ${formatList([...new Set(steps)])} step${steps.length > 1 ? 's' : ''} to a later job`
    : undefined;

/** Notebooks write to a lakehouse, and a warehouse loads only what lies in storage. */
function onCodeEngines(movement: Movement): EngineJob[] {
  const { load, tables } = movement;
  const { destination = 'lakehouse' } = load;
  const source = sourceOf({ ...movement, limits: undefined }, 1);
  const notes = [
    !isStorage(load) && 'reads over one connection, and cannot use a gateway',
    movement.limits?.maxRowsPerSecond || movement.limits?.maxSizePerSecond
      ? "leaves out the source's stated limit"
      : '',
    destination !== 'lakehouse' && `writes to a lakehouse, and leaves the write to ${destination} to a later job`,
  ];
  const note = notes.filter(Boolean).join('; ') || undefined;
  const job = (type: string): object => ({ type, source, tables });
  const variants: EngineJob[] = [
    { engine: 'spark-notebook', title: 'Spark notebook (starter pool)', note, job: job('notebook') },
    { engine: 'python-notebook', title: 'Python notebook (2 vCores)', note, job: job('python-notebook') },
  ];
  if (destination === 'warehouse' && isStorage(load))
    variants.push({ engine: 'warehouse', title: 'Warehouse (T-SQL)', job: job('warehouse') });
  return variants;
}

const forEach = (items: number, job: object, batchCount?: number): object => ({
  type: 'pipeline',
  activities: [{ name: 'each', type: 'foreach', items, batchCount, activities: [{ ...job, name: 'one' }] }],
});

/** Dataflows and copies move one table each, so several take a ForEach. */
function onMovers(movement: Movement): EngineJob[] {
  const { load, steps, tables = 1 } = movement;
  const blocking = blockingSteps({ load, steps, folds: movement.folds });
  const { destination = 'lakehouse' } = load;
  const query = (own: object): object => ({
    type: 'dataflow',
    queries: [{ name: 'load', source: sourceOf(movement, tables), ...own }],
  });
  const copy = (cut: number): object => ({ type: 'copy', source: sourceOf(movement, cut), destination });
  const staged =
    destination === 'lakehouse'
      ? undefined
      : `stages the data, and leaves the write to ${destination} to a second query`;
  const note = leftUndone(blocking);
  const fastCopy = query({ destination: 'lakehouse', fastCopy: 'require' });
  const variants: EngineJob[] = [
    { engine: 'dataflow', title: 'Dataflow Gen2', job: query({ steps, destination, fastCopy: 'off' }) },
    { engine: 'fast-copy', title: 'Gen2 with Fast Copy', note: note ?? staged, job: fastCopy },
    { engine: 'copy', title: 'Copy activity', note, job: copy(tables) },
  ];
  if (tables > 1)
    return variants.map((each) => ({ ...each, title: `${each.title}, in a ForEach`, job: forEach(tables, each.job) }));

  const mostParts = Math.min(FABRIC_LIMITS.batchCount, movement.limits?.maxConnections ?? Number.POSITIVE_INFINITY);
  const parts = Math.max(2, Math.min(mostParts, Math.round(rowsOf(load) / ROWS_PER_PARTITION)));
  const job = forEach(parts, copy(parts), parts);
  return [...variants, { engine: 'partitioned-copy', title: `Partitioned copy (${parts})`, note, job }];
}

export function enginesFor(movement: Movement, scenario: Scenario): ExplanationFacts['loads'][number]['engines'] {
  const variants = [...onMovers(movement), ...onCodeEngines(movement)];
  const jobs = variants.map(({ engine, job }) => ({ ...job, name: engine }));
  const { jobs: parsed } = parseScenario(JSON.stringify({ capacity: { sku: scenario.capacity.sku }, jobs }));

  return variants.map(({ job: _, ...option }, index) => {
    const all = isolatedFigures({ ...scenario, jobs: parsed, placeholders: [] }, index);
    const query = all.find(({ part }) => part.type === 'query');
    const blockers = option.engine === 'fast-copy' ? query!.part.fastCopy!.blockers : [];
    if (blockers.length > 0) return { ...option, blockers };
    const tooLong = query && query.figures.runtimeSeconds.likely * 1000 >= FABRIC_LIMITS.queryMs;
    const note = tooLong ? "fails: it is past Fabric's 8 hours for a query" : option.note;
    return { ...option, ...all[0]!.figures, note };
  });
}
