import { stat } from 'node:fs/promises';
import { sum } from 'd3-array';
import { atPosition } from '../../base/input-error.ts';
import type { RawCell } from './column.ts';
import { type DataTable, TABLE_LIMITS, type TableLayout, type TableRequest } from './layout.ts';
import { findSheet, type SheetReader } from './sheet.ts';
import { readRows, workbookIn } from './xlsx.ts';
import { XmlArchive } from './xml-archive.ts';

/** Takes a sheet's rows as they come. They are held until the header has been looked for among the top ones. */
class SheetTables<Layout extends TableLayout> {
  private top: { cells: RawCell[]; line: number }[] | undefined = [];
  private table: SheetReader<Layout> | undefined;

  constructor(private readonly request: TableRequest<Layout>) {}

  add(cells: RawCell[], line: number): void {
    if (!this.top) atPosition(this.request.file, line, () => this.table?.add(cells, line));
    else if (this.top.push({ cells, line }) === TABLE_LIMITS.rowsAboveHeader) this.findTable();
  }

  finish(): DataTable<Layout>[] {
    this.findTable();
    return [this.table?.finish() ?? []].flat();
  }

  private findTable(): void {
    const { top = [], request } = this;
    this.top = undefined;
    const header = findSheet(
      top.map(({ cells }) => cells),
      request,
    );
    if (!header) return;
    this.table = atPosition(request.file, top[header.row]!.line, header.open);
    for (const { cells, line } of top.slice(header.row + 1)) this.add(cells, line);
  }
}

/** A table for each sheet that has a known header. A line is a row of its sheet. */
export async function readWorkbook<Layout extends TableLayout>(
  request: TableRequest<Layout>,
): Promise<DataTable<Layout>[]> {
  using archive = await XmlArchive.open(request.file);
  const workbook = await workbookIn(archive);
  const packing = (await stat(request.file)).size / sum(workbook.sheets, (sheet) => archive.bytesOf(sheet));
  const tables: DataTable<Layout>[] = [];
  for (const sheet of workbook.sheets) {
    const own = new SheetTables(request);
    const onShare = (share: number): void => request.onBytes?.(share * archive.bytesOf(sheet) * packing);
    await readRows(workbook, sheet, (cells, line) => own.add(cells, line), onShare);
    tables.push(...own.finish());
  }
  return tables;
}
