/** Whether published runs cover a load. */
import { formatNumber } from '../../base/format.ts';
import type { Load } from '../sources.ts';
import { isRowStore } from './connectors.ts';
import parameters from './parameters.json' with { type: 'json' };
import { kindOf, megabytesOf, type SourceKind } from './size.ts';

export type FittedModel = 'mashup' | 'staged' | 'fastCopy' | 'copy' | 'spark' | 'python' | 'warehouse';

/** Start-up dominates a small load whatever its source, so only the largest size is kept by kind. */
const MEASURED: Record<FittedModel, { smallest: number; largest: Partial<Record<SourceKind, number>> }> =
  parameters.measured;

/** A load this many times beyond the measured sizes still counts as like them. */
const SLACK = 2;

const MODELS: Record<FittedModel, string> = {
  mashup: 'dataflow',
  staged: 'staged query',
  fastCopy: 'Fast Copy',
  copy: 'copy',
  spark: 'Spark job',
  python: 'Python notebook',
  warehouse: 'warehouse load',
};
const KINDS: Record<SourceKind, string> = {
  csv: 'CSV files',
  parquet: 'Parquet or Delta',
  json: 'JSON files',
  excel: 'Excel files',
  binary: 'binary files',
  database: 'a database',
  web: 'SharePoint, REST or another service',
};

export function formatSize(megabytes: number): string {
  const [scale, unit] = megabytes >= 1e6 ? [1e6, 'TB'] : megabytes >= 1e3 ? [1e3, 'GB'] : [1, 'MB'];
  return megabytes < 1 ? `${formatNumber(megabytes * 1e3)} kB` : `${formatNumber(megabytes / scale)} ${unit}`;
}

/** One sentence on how the load differs from every measured run, if it does. */
export function whyOutside(model: FittedModel, load: Load): string | undefined {
  // Staged data is Delta, wherever it came from.
  const kind = model === 'staged' ? 'parquet' : kindOf(load);
  const name = MODELS[model];
  const [smallest, largest] = [MEASURED[model].smallest, MEASURED[model].largest[kind]];
  if (!largest) return `No measured ${name} reads ${KINDS[kind]}.`;
  if (isRowStore(load)) return `No measured ${name} writes to ${load.destination}.`;
  const size = megabytesOf(load);
  const beyond = (nearest: string, measured: number): string =>
    `This load is ${formatSize(size)} as CSV, and the ${nearest} is ${formatSize(measured)}.`;
  if (size > largest * SLACK) return beyond(`largest measured ${name} from ${KINDS[kind]}`, largest);
  return size < smallest / SLACK ? beyond(`smallest measured ${name}`, smallest) : undefined;
}
