/** Reading files and following paths, with the system's errors in a user's words. */
import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { fileError } from '../base/file-error.ts';
import { refuseFile } from '../base/input-error.ts';

/** Runs file operations, turning the system's errors into input errors. */
export function touching<T>(file: string, verb: 'read' | 'write', operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw fileError(error, file, verb);
  }
}

export function withOpen<T>(file: string, flags: string, use: (handle: number) => T): T {
  const handle = fs.openSync(file, flags, 0o600);
  try {
    return use(handle);
  } finally {
    fs.closeSync(handle);
  }
}

export function readBytes(file: string, mostBytes: number): Uint8Array {
  return touching(file, 'read', () => {
    if (fs.statSync(file).size <= mostBytes) return fs.readFileSync(file);
    refuseFile(file, `Larger than ${mostBytes / 1e6} MB, which is fabplan's limit for such a file.`);
  });
}

/** UTF-8, or whatever a byte order mark says. */
export const readText = (file: string, mostBytes: number): string => legacyHookDecode(readBytes(file, mostBytes));

/** The same, for a caller who wants to hear of each file. */
export const readTextAnd =
  (onRead: (file: string) => void): typeof readText =>
  (file, mostBytes) => {
    onRead(file);
    return readText(file, mostBytes);
  };

/** `readText` for the first bytes of a file of any size. */
export function readStart(file: string, bytes: number): string {
  return touching(file, 'read', () => {
    const start = Buffer.alloc(Math.min(bytes, fs.statSync(file).size));
    const read = withOpen(file, 'r', (handle) => fs.readSync(handle, start));
    return legacyHookDecode(start.subarray(0, read));
  });
}

export const slashed = (path: string): string => path.replaceAll('\\', '/');

/** Where a path that is written in `file` leads. */
export const pathIn = (file: string, path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));

/** The path as the file system spells it, as far as it exists. */
export function canonical(path: string): string {
  const full = resolve(path);
  const stats = fs.existsSync(full) && fs.statSync(full);
  // A pipe, such as /dev/stdout, has no real path.
  if (stats) return stats.isFile() || stats.isDirectory() ? fs.realpathSync.native(full) : full;
  return dirname(full) === full ? full : join(canonical(dirname(full)), basename(full));
}

export const pathFrom = (folder: string, file: string): string => slashed(relative(canonical(folder), canonical(file)));

/** Whether it lies in an item of a Git-synced workspace. */
export function isInFabricItem(path: string): boolean {
  const folder = dirname(resolve(path));
  const isItem = ['.platform', 'item.metadata.json'].some((name) => fs.existsSync(join(folder, name)));
  return folder !== resolve(path) && (isItem || isInFabricItem(folder));
}

/** Replacing a file needs only its folder's permission, so the file's own has to be asked for. */
export function refuseReadOnly(file: string): void {
  if (!(fs.statSync(file).mode & 0o222)) refuseFile(file, 'Cannot write it: it is read-only.');
  touching(file, 'write', () => fs.accessSync(file, fs.constants.W_OK));
}
