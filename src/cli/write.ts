/** Writing files, so that none is left half written. */
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import writeFileAtomic from 'write-file-atomic';
import { refuseFile } from '../base/input-error.ts';
import { readBytes, refuseReadOnly, touching, withOpen } from './files.ts';

type Producer<T> = (write: (content: string | Uint8Array) => void) => T;

const CHUNK_SIZE = 1 << 16;

/** Gathers small texts into chunks, since each write is a call to the system. */
function fill<T>(handle: number, produce: Producer<T>): T {
  let pending = '';
  const produced = produce((content) => {
    if (typeof content === 'string' && pending.length < CHUNK_SIZE) pending += content;
    else {
      for (const part of [pending, content]) fs.writeFileSync(handle, part);
      pending = '';
    }
  });
  fs.writeFileSync(handle, pending);
  return produced;
}

/** Writes a file whole or not at all. Ctrl-C does not interrupt it. */
export function writeWhole(file: string, produce: Producer<void>): void {
  const writeTo = (path: string): void => withOpen(path, 'w', (handle) => fill(handle, produce));
  touching(file, 'write', () => {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (!existing) fs.mkdirSync(dirname(file), { recursive: true });
    else refuseReadOnly(file);
    // A device or a pipe cannot be replaced, only written to.
    if (existing && !existing.isFile()) writeTo(file);
    // We fill the temporary file: the library would need the content whole, and overlooks a disk that fills midway.
    else writeFileAtomic.sync(file, '', { tmpfileCreated: writeTo });
  });
}

/** The same for content that takes long to make. It gathers in a file that has no name, so Ctrl-C need not wait. */
export function writeSlowly<T>(file: string, produce: Producer<T>): T {
  const name = join(tmpdir(), `fabplan-${process.pid}.tmp`);
  return touching(file, 'write', () =>
    withOpen(name, 'wx+', (spool) => {
      fs.rmSync(name);
      const produced = fill(spool, produce);
      writeWhole(file, (write) => {
        const [chunk, { size }] = [Buffer.alloc(CHUNK_SIZE), fs.fstatSync(spool)];
        for (let position = 0; position < size; position += CHUNK_SIZE)
          write(chunk.subarray(0, fs.readSync(spool, chunk, { position })));
      });
      return produced;
    }),
  );
}

export const writeFile = (file: string, content: string | Uint8Array): void =>
  writeWhole(file, (write) => write(content));

/** Replaces a text that was read earlier, in the file's own encoding, unless that would lose anything. */
export function replaceText(file: string, was: string, text: string): void {
  const bytes = readBytes(file, Number.POSITIVE_INFINITY);
  const marked = getBOMEncoding(bytes);
  const encode = (content: string): Buffer => {
    const encoded = Buffer.from(
      marked ? `\ufeff${content}` : content,
      marked?.startsWith('utf-16') ? 'utf16le' : 'utf8',
    );
    return marked === 'utf-16be' ? encoded.swap16() : encoded;
  };
  if (!encode(was).equals(bytes)) {
    refuseFile(file, 'Nothing was written: the file has changed meanwhile, or is neither UTF-8 nor UTF-16.');
  }
  refuseReadOnly(file);
  // Only root can give a new file to another user, so anyone else has to write into the old one.
  const user = process.getuid?.();
  if (user && user !== fs.statSync(file).uid) touching(file, 'write', () => fs.writeFileSync(file, encode(text)));
  else writeFile(file, encode(text));
}
