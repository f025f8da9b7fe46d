import { statSync } from 'node:fs';
import { errorFor } from '../scenario/complaints.ts';
import { folderLinks, textOf } from '../scenario/outline.ts';
import { type Path, valueAt } from '../scenario/path.ts';
import type { Source } from '../scenario/source.ts';
import { quote } from '../scenario/suggest.ts';
import { pathIn, readTextAnd, slashed, touching } from './files.ts';

export const isFolder = (path: string): boolean =>
  touching(path, 'read', () => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true);

function folderAt(source: Source, path: Path): string {
  const folder = slashed(textOf(valueAt(source.data, path)) ?? '');
  const dir = pathIn(source.file, folder);
  if (folder && !folder.includes('\0') && isFolder(dir)) return dir;
  const what = folder ? `There is no folder ${quote(folder)}.` : 'Expected a folder here.';
  throw errorFor(source, [{ path, message: `${what} Give its path from this file's own folder.` }]);
}

/** Replaces the folders that a scenario follows, and their `overrides`, with the jobs that they stand for. */
export async function followWorkspace(source: Source, onRead = (): void => {}): Promise<Source> {
  const links = folderLinks(source.data);
  if (links.length === 0) return source;
  if (links.every(({ workspace }) => workspace) && valueAt(source.data, ['exclude']) !== undefined) {
    const message = 'Put exclude beside the folder that it is for, under workspaces.';
    throw errorFor(source, [{ path: ['exclude'], onKey: true, message }]);
  }
  const dirs = links.map(({ path, workspace }) => ({ dir: folderAt(source, path), workspace }));
  const { follow } = await import('../import/workspace/follow.ts');
  return follow(source, dirs, readTextAnd(onRead));
}
