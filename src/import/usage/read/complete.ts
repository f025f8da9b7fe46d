/** Whether an export has all of its rows. */

import { basename } from 'node:path';
import { group, least, max, sum } from 'd3-array';
import { formatNumber } from '../../../base/format.ts';
import { refuseFile, unlessRefused } from '../../../base/input-error.ts';
import { readNumber } from '../../tabular/numbers.ts';
import type { UsageOptions } from '../options.ts';
import { type ExportTable, exportOf } from './layouts.ts';
import { isTotal } from './non-data-rows.ts';

/** The rows at which Power BI stops a CSV export and a workbook, and at which the app is reported to stop a table. */
const EXPORT_ROWS = [30_000, 150_000];
const TABLE_ROWS = 100_000;
/** Power BI's footer in a workbook that it has cut off. */
const CUT_OFF = /exceeded the allowed|data may have been omitted|exported data (is )?limited/i;

function rowLimitOf({ format, layout, length, otherRows }: ExportTable): 'reached' | 'possible' | undefined {
  if (otherRows.flat().some((cell) => CUT_OFF.test(cell))) return 'reached';
  if (layout.from === 'app' && length === TABLE_ROWS) return format === 'workbook' ? 'reached' : 'possible';
  if (!EXPORT_ROWS.includes(length) || format === 'json' || layout.from === 'events') return undefined;
  // FUAM's tables may have come through a Power BI report.
  return layout.from === 'app' ? 'reached' : 'possible';
}

/** The CU-seconds of an export's rows, and what its total rows say if that differs by more than rounding. */
function compareTotals(tables: ExportTable[]): { rows: number; stated?: number; totalRows: number } {
  const amounts = tables.map(({ numbers }) => numbers.cuSeconds!);
  const rows = sum(amounts, (column) => sum(column));
  const totals = tables.flatMap(({ otherRows, header, layout }) =>
    otherRows.flatMap((cells) => {
      const text = isTotal(cells, header) ? (cells[header.positions.get('cuSeconds')!] ?? '') : '';
      const readings = [unlessRefused(() => readNumber(text))].flat();
      const values = readings.flatMap((value) => (value! > 0 ? value! / (layout.fields.cuSeconds!.divisor ?? 1) : []));
      return least(values, (value) => Math.abs(Math.log(value / rows))) ?? [];
    }),
  );
  const isRounded = amounts.every((column) => column.every((value) => !(value % 1)));
  const rounding = sum(amounts, ({ length }) => length) * (isRounded ? 0.5 : 0.05) + 0.5;
  const isSame = (total: number): boolean => Math.abs(total - rows) <= rounding;
  // Subtotals, and the totals of exports pasted together, add up to the rows once for each level.
  const [largest = rows, all] = [max(totals), sum(totals)];
  const agrees = isSame(largest) || (largest < rows && isSame(all / Math.round(all / rows)));
  return { rows, stated: agrees ? undefined : largest > rows ? largest : all, totalRows: totals.length };
}

/** Whether the export's one total row vouches for every row, even those that look alike. */
export function matchesOwnTotal(tables: ExportTable[]): boolean {
  const { stated, totalRows } = compareTotals(tables);
  return totalRows === 1 && stated === undefined;
}

/** `tables` are those of one file. */
export function checkComplete(tables: ExportTable[], { allowTruncated }: UsageOptions, notes: string[]): void {
  const { file } = tables[0]!;
  const name = basename(file);
  const cure = 'or pass --allow-truncated to use what is there.';
  for (const table of tables) {
    const limit = rowLimitOf(table);
    const cause = `stops at ${formatNumber(table.length)} rows, Power BI's row limit, so usage is probably missing.`;
    if (limit === 'reached' && !allowTruncated)
      refuseFile(file, `It was cut off: it ${cause} Export it in filtered parts, ${cure}`);
    if (limit) notes.push(`${name} ${cause}`);
  }
  const withAmounts = tables.filter(({ numbers }) => numbers.cuSeconds);
  for (const own of group(withAmounts, exportOf).values()) {
    const { rows, stated } = compareTotals(own);
    if (stated === undefined) continue;
    const figures = `own total is ${formatNumber(stated)} CU-s, but its rows add up to ${formatNumber(rows)}`;
    if (stated > rows && !allowTruncated)
      refuseFile(file, `The file's ${figures}, so rows are missing. Export it again with every row, ${cure}`);
    notes.push(`${name}: its ${figures}. ${stated > rows ? 'The missing rows are not replayed.' : 'The rows count.'}`);
  }
}
