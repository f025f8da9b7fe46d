/** Reads every file. */

import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sum } from 'd3-array';
import { refuseFile, refuseMoreThan } from '../../../base/input-error.ts';
import { readTables } from '../../tabular/file.ts';
import { renamesOf } from '../../tabular/header.ts';
import { TABLE_LIMITS } from '../../tabular/layout.ts';
import type { UsageOptions } from '../options.ts';
import { checkComplete } from './complete.ts';
import { type ExportLayout, type ExportTable, IGNORED_COLUMNS, LAYOUTS } from './layouts.ts';
import { isUsageRow } from './non-data-rows.ts';
import { timeColumnAmong } from './total-times.ts';

const UNKNOWN =
  'No known export has these columns. fabplan reads operations, items and timepoints from the Capacity Metrics app or FUAM, and capacity events. If the headers were renamed or translated, name them with --column "Total CU (s)=that header".';

/** Windows shells pass `*.csv` on as it is. A pattern that matches nothing is left to fail as a missing file. */
async function expand(pattern: string): Promise<string[]> {
  const name = basename(pattern);
  if (!/[*?]/.test(name) || existsSync(pattern)) return [pattern];
  const { glob } = await import('tinyglobby');
  const escaped = name.replace(/[()[\]{}!+@]/g, '\\$&');
  const found = await glob(escaped, { cwd: dirname(pattern), ignore: '*.usage.csv', caseSensitiveMatch: false });
  return found.length > 0 ? found.sort().map((match) => join(dirname(pattern), match)) : [pattern];
}

async function readExport(
  file: string,
  options: UsageOptions,
  notes: string[],
  onBytes?: (bytes: number) => void,
): Promise<ExportTable[]> {
  let unknown = 0;
  const request = { file, layouts: LAYOUTS, options, ignored: IGNORED_COLUMNS, isData: isUsageRow };
  let tables = await readTables<ExportLayout>({ ...request, onBytes, onUnknownRecord: () => unknown++ });
  if (tables.length === 0) refuseFile(file, UNKNOWN);
  if (tables[0]!.layout.holds === 'recording')
    refuseFile(file, 'fabplan wrote this file. Simulate the scenario beside it.');
  if (unknown > 0) notes.push(`${basename(file)}: left out records that are not capacity usage (${unknown}).`);
  const title = timeColumnAmong(tables, notes);
  if (title) {
    const column = [...(options.column ?? []), `Datetime=${title}`];
    tables = await readTables<ExportLayout>({ ...request, options: { ...options, column } });
  }
  checkComplete(tables, options, notes);
  return tables;
}

export async function readExports(patterns: string[], options: UsageOptions, notes: string[]): Promise<ExportTable[]> {
  renamesOf(LAYOUTS, options.column);
  const files = [...new Set((await Promise.all(patterns.map(expand))).flat())];
  const size = sum(files, (file) => (existsSync(file) ? statSync(file).size : 0));
  const tables: ExportTable[] = [];
  let done = 0;
  const onBytes = (bytes: number): void => {
    done += bytes;
    options.onProgress?.(Math.min(1, done / size));
  };
  for (const file of files) {
    tables.push(...(await readExport(file, options, notes, onBytes)));
    if (sum(tables, ({ length }) => length) > TABLE_LIMITS.rows) refuseMoreThan(TABLE_LIMITS.rows, 'rows in all');
  }
  return tables;
}
