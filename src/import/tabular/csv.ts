import Papa from 'papaparse';
import { formatNumber } from '../../base/format.ts';
import { located, refuse } from '../../base/input-error.ts';
import { type DataTable, TABLE_LIMITS, type TableLayout, type TableRequest } from './layout.ts';
import { findSheet, type SheetReader } from './sheet.ts';

const DELIMITERS = [',', ';', '\t', '|'];

function count(text: string, part: string, end = text.length): number {
  let found = 0;
  for (let at = text.indexOf(part); at >= 0 && at < end; at = text.indexOf(part, at + 1)) found++;
  return found;
}

/** Reads a chunk at a time. The delimiter is the one that gives a known header in `head`, the first chunk. */
export async function readCsv<Layout extends TableLayout>(
  request: TableRequest<Layout>,
  head: string,
  chunks: AsyncIterable<string>,
): Promise<DataTable<Layout>[]> {
  const newline = count(head, '\r') > 2 * count(head, '\n') ? '\r' : '\n';
  const [header] = DELIMITERS.flatMap((delimiter) => {
    const top = Papa.parse<string[]>(head, { delimiter, newline, preview: TABLE_LIMITS.rowsAboveHeader });
    const found = findSheet(top.data, request, delimiter);
    return found ? { ...found, delimiter } : [];
  });
  if (!header) return [];
  const parser = new Papa.Parser({ delimiter: header.delimiter, newline });
  let table: SheetReader<Layout> | undefined;
  let [unfinishedRow, line, rowsAbove] = ['', 1, header.row];

  const take = (text: string, isLast: boolean): void => {
    const { data, errors, meta } = parser.parse(text, 0, !isLast) as Papa.ParseResult<string[]>;
    const hasBreaksInCells = count(text, newline, meta.cursor) !== data.length;
    for (let row = 0; row < data.length; row++) {
      const cells = data[row]!;
      if (row === errors[0]?.row) refuse('A quote that opens in this row is not closed properly.');
      if (isLast && cells.length > 1 && cells.length < header.width && table?.isData(cells))
        refuse('The file ends in the middle of this row. Export or copy it again.');
      if (table) table.add(cells, line);
      else if (rowsAbove-- === 0) table = header.open();
      line += hasBreaksInCells ? 1 + count(cells.join(''), newline) : 1;
    }
    unfinishedRow = text.slice(meta.cursor);
    if (unfinishedRow.length > TABLE_LIMITS.rowLength)
      refuse(
        `This row is past fabplan's limit of ${formatNumber(TABLE_LIMITS.rowLength)} characters. Is a quote left open?`,
      );
  };

  try {
    take(head, false);
    for await (const chunk of chunks) take(unfinishedRow + chunk, false);
    take(unfinishedRow, true);
  } catch (error) {
    throw located(error, request.file, line);
  }
  return table ? [table.finish()].flat() : [];
}
