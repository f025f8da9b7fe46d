/** One file, of whatever format its first bytes show, as tables. */

import { createReadStream } from 'node:fs';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { fileError } from '../../base/file-error.ts';
import { located, refuse } from '../../base/input-error.ts';
import { quote } from '../../scenario/suggest.ts';
import { readCsv } from './csv.ts';
import { readJson } from './json.ts';
import type { DataTable, TableLayout, TableRequest } from './layout.ts';

const notText = (encoding: string): never =>
  refuse(
    `This is neither ${encoding} text nor an .xlsx workbook. Save it as CSV UTF-8, or as .xlsx without a password or label, or name its encoding, as in --encoding windows-1252.`,
  );

async function* decoded(
  first: Buffer,
  rest: AsyncIterable<Buffer>,
  { options, onBytes }: TableRequest<TableLayout>,
): AsyncGenerator<string, undefined> {
  const decoder = new TextDecoder(getBOMEncoding(first) ?? options.encoding ?? 'utf-8', { fatal: true });
  const decode = (bytes?: Buffer): string => {
    onBytes?.(bytes?.length ?? 0);
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      return notText(decoder.encoding.toUpperCase());
    }
  };
  const head = decode(first);
  yield head.includes('\0') ? notText(decoder.encoding.toUpperCase()) : head;
  for await (const bytes of rest) yield decode(bytes);
  yield decode();
}

/** Empty if the file has no header of a known layout. */
export async function readTables<Layout extends TableLayout>(
  request: TableRequest<Layout>,
): Promise<DataTable<Layout>[]> {
  const { file, options } = request;
  if (options.encoding !== undefined && [null, 'replacement'].includes(normalizeEncoding(options.encoding)))
    refuse(`Unknown encoding ${quote(options.encoding)}. Use a name such as windows-1252, shift_jis or utf-16le.`);
  const stream = createReadStream(file);
  try {
    const bytes = stream[Symbol.asyncIterator]();
    const first: Buffer = (await bytes.next()).value ?? Buffer.alloc(0);
    if (first.toString('latin1', 0, 4) === 'PK\x03\x04')
      return await (await import('./workbook.ts')).readWorkbook(request);
    const chunks = decoded(first, bytes, request);
    const head = (await chunks.next()).value!;
    if (head.trim() === '') refuse('The file is empty.');
    const isJson = /^\s*(\{|\[\s*[{[\]])/.test(head);
    return await (isJson ? readJson : readCsv)(request, head, chunks);
  } catch (error) {
    throw located(fileError(error, file, 'read'), file);
  } finally {
    stream.destroy();
  }
}
