/** JSON and JSON Lines. */
import { InputError, located, refuse, refuseFile } from '../../base/input-error.ts';
import { type DataTable, TABLE_LIMITS, type TableLayout, type TableRequest } from './layout.ts';
import { JsonTables, parsed } from './records.ts';

/** Reads a line at a time if the first line is whole in itself, and otherwise the document at once. */
export async function readJson<Layout extends TableLayout>(
  request: TableRequest<Layout>,
  head: string,
  chunks: AsyncIterable<string>,
): Promise<DataTable<Layout>[]> {
  const tables = new JsonTables(request);
  let isLines: boolean | undefined;
  let [pending, line] = ['', 1];

  const takePending = (): void => {
    const { value, linesBeforeFault = isLines ? 0 : Number.NaN } = parsed(pending.trim() ? pending : '[]');
    if (value === undefined)
      refuseFile(
        request.file,
        'This is not valid JSON. Is it cut short, or does it hold NaN, a comment or a trailing comma?',
        line + linesBeforeFault || undefined,
      );
    const rowsBefore = tables.rows;
    try {
      tables.add(value, line);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const which = isLines && !Array.isArray(value) ? '' : `Record ${tables.rows - rowsBefore + 1}: `;
      throw located(new InputError(which + error.message), request.file, isLines ? line : undefined);
    }
    pending = '';
    line++;
  };
  const endLine = (): void => {
    if (isLines === undefined && pending.trim()) isLines = parsed(pending).value !== undefined;
    if (isLines === false) pending += '\n';
    else takePending();
  };
  const append = (chunk: string): void => {
    for (const [index, part] of (isLines === false ? [chunk] : chunk.split('\n')).entries()) {
      if (index > 0) endLine();
      pending += part;
    }
    const most = TABLE_LIMITS.jsonLength;
    if (pending.length > most)
      refuse(`Larger than ${most / 1e6} MB, which is fabplan's limit for one JSON document. Use JSON Lines.`);
  };
  append(head);
  for await (const chunk of chunks) append(chunk);
  takePending();
  return tables.finish();
}
