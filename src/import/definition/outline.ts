/** Walks imported jobs. */
import { descendants, type Entry, entriesAt, listsIn } from '../../scenario/outline.ts';
import type { Data } from '../../scenario/path.ts';

/** The keys that hold other entries. */
export const NESTING_KEYS = ['activities', 'ifTrue', 'ifFalse', 'cases', 'default', 'queries'];

/** Every job, activity and query by its path, such as `pipeline/foreach/notebook`, outer ones first. */
export function entriesByPath(jobs: unknown[]): Map<string, Entry> {
  const found = new Map<string, Entry>();
  const add = (entry: Entry, path: string): void => {
    found.getOrInsert(path, entry);
    for (const inner of listsIn(entry).flat()) add(inner, `${path}/${inner.name}`);
  };
  for (const job of entriesAt(jobs, ['jobs'])) add(job, job.name);
  return found;
}

/** The activities, and everything inside them. */
export const everyActivity = (list: unknown): Data[] =>
  entriesAt(list, []).flatMap((entry) => [entry, ...descendants(entry)].map(({ data }) => data));

export const callsIn = (job: Data): Data[] => everyActivity(job.activities).filter(({ type }) => type === 'invoke');

/** These jobs, and after them all that they invoke, however indirectly. */
export function withInvoked(some: Data[], byName: Map<unknown, Data>): Set<Data> {
  const found = new Set(some);
  for (const job of found) for (const call of callsIn(job)) found.add(byName.get(call.job)!);
  return found;
}
