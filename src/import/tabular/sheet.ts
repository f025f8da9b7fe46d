/** The rows of a CSV file or a worksheet: a table, or events with their JSON in a `data` column. */
import { refuse } from '../../base/input-error.ts';
import { type RawCell, textOf } from './column.ts';
import { findHeader } from './header.ts';
import type { DataTable, TableLayout, TableRequest } from './layout.ts';
import { JsonTables, parsed } from './records.ts';
import { TableBuilder } from './table.ts';

export interface SheetReader<Layout extends TableLayout> {
  isData(row: RawCell[]): boolean;
  add(row: RawCell[], line: number): void;
  finish(): DataTable<Layout> | DataTable<Layout>[];
}

export interface FoundSheet<Layout extends TableLayout> {
  /** The index of the header among the rows, and its number of cells. */
  row: number;
  width: number;
  /** Throws an `InputError` without a position if a column is missing. */
  open(): SheetReader<Layout>;
}

const ENVELOPES: TableLayout = {
  title: 'events',
  marks: [['data'], ['specversion', 'type', 'source', 'subject', 'time', 'id']],
  fields: { data: { type: 'text', names: ['data'] } },
  needs: [],
};

function envelopeReader<Layout extends TableLayout>(request: TableRequest<Layout>, at: number): SheetReader<Layout> {
  const tables = new JsonTables(request);
  const isData = (row: RawCell[]): boolean => !/^(data|null|)$/i.test(textOf(row[at]));
  const add = (row: RawCell[], line: number): void => {
    if (isData(row))
      tables.add(parsed(textOf(row[at])).value ?? refuse('The cell under "data" is not valid JSON.'), line);
    else if (row.filter(textOf).length > 1) request.onUnknownRecord?.();
  };
  return { isData, add, finish: () => tables.finish() };
}

/** `delimiter` is that of a CSV file. */
export function findSheet<Layout extends TableLayout>(
  top: RawCell[][],
  request: TableRequest<Layout>,
  delimiter?: string,
): FoundSheet<Layout> | undefined {
  const table = findHeader(top, request);
  const header = table ?? findHeader(top, { file: request.file, layouts: [ENVELOPES], options: {} });
  if (!header) return undefined;
  const open = (): SheetReader<Layout> =>
    table
      ? new TableBuilder(request, table, delimiter ? 'csv' : 'workbook', delimiter)
      : envelopeReader(request, header.positions.get('data')!);
  return { row: header.row, width: header.cells.length, open };
}
