/** Keeps apart the jobs and pools that have one name in several workspaces. */

import { textOf } from '../../scenario/outline.ts';
import type { Data } from '../../scenario/path.ts';
import { namer } from '../definition/names.ts';
import { everyActivity } from '../definition/outline.ts';
import { countEach } from '../definition/read.ts';

/** From a name in a folder to its name in the scenario. */
export type Renames = Map<string, string>;

/** A name that several folders have, or that is `taken`, gets its workspace after it: `Load (lab)`. */
export function renamesFor(folders: { workspace?: string; names: string[] }[], taken: string[] = []): Renames[] {
  const counts = countEach([...taken, ...folders.flatMap(({ names }) => names)]);
  const unique = namer(...counts.keys());
  return folders.map(
    ({ workspace, names }) =>
      new Map(names.map((name) => [name, workspace && counts.get(name)! > 1 ? unique(name, workspace) : name])),
  );
}

/** Renames the jobs of one folder, and what they say of each other and of its pools. */
export function rename(jobs: Data[], jobNames: Renames, poolNames: Renames): void {
  const change = (data: Data, key: string, names: Renames): void => {
    const renamed = (name: unknown): unknown => names.get(textOf(name) ?? '') ?? name;
    const value = data[key];
    if (value !== undefined) data[key] = Array.isArray(value) ? value.map(renamed) : renamed(value);
  };
  for (const job of jobs) for (const key of ['name', 'after']) change(job, key, jobNames);
  for (const data of everyActivity(jobs)) {
    change(data, 'job', jobNames);
    change(data, 'pool', poolNames);
  }
}
