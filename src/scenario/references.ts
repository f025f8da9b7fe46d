/** Checks that names are unique, that what is named exists, and that nothing waits for itself. */

import { unlessRefused } from '../base/input-error.ts';
import type { Complaint } from './complaints.ts';
import {
  descendants,
  type Entry,
  entriesAt,
  keysOf,
  type Link,
  linksAt,
  listsIn,
  modelsIn,
  modeOf,
  textOf,
  withDescendants,
} from './outline.ts';
import { type Data, valueAt } from './path.ts';
import { quote, unknown } from './suggest.ts';
import { parseFlag } from './units.ts';
import { hasWildcard } from './wildcards.ts';

/** Each one compares a name with all others. */
const MOST_SUGGESTIONS = 100;

const byName = (entries: Entry[]): Map<string, Entry> =>
  new Map(entries.toReversed().map((entry) => [entry.name, entry]));

function duplicates(entries: Entry[], what: string): Complaint[] {
  const first = byName(entries);
  return entries
    .filter((entry) => entry.name && first.get(entry.name) !== entry)
    .map(({ name, path }) => ({ path: [...path, 'name'], message: `Duplicate ${what} name ${quote(name)}.` }));
}

function missing(links: Link[], what: string, known: Set<string> | Map<string, Entry>): Complaint[] {
  return links
    .filter(({ name }) => !known.has(name))
    .map(({ name, path }, index) => ({
      path,
      message: unknown(what, name, index < MOST_SUGGESTIONS ? [...known.keys()] : []),
    }));
}

/** Depth-first, with a stack of its own, since a chain can be thousands of jobs long. */
function cycles(entries: Map<string, Entry>, linksOf: (entry: Entry) => Link[]): Complaint[] {
  const complaints: Complaint[] = [];
  const open = new Map<string, boolean>();
  const trail: { name: string; links: Link[] }[] = [];
  const enter = (name: string): void => {
    open.set(name, true);
    trail.push({ name, links: linksOf(entries.get(name)!).filter((link) => entries.has(link.name)) });
  };
  for (const root of [...entries.keys()].reverse()) {
    if (!open.has(root)) enter(root);
    while (trail.length > 0) {
      const link = trail.at(-1)!.links.pop();
      if (!link) open.set(trail.pop()!.name, false);
      else if (!open.has(link.name)) enter(link.name);
      else if (open.get(link.name)) {
        const loop = trail.slice(trail.findIndex(({ name }) => name === link.name)).map(({ name }) => name);
        complaints.push({ path: link.path, message: `This makes a cycle: ${[...loop, link.name].join(' -> ')}.` });
      }
    }
  }
  return complaints;
}

function dependencies(entries: Entry[], key: string, what: string): Complaint[] {
  const known = byName(entries);
  const linksOf = (entry: Entry): Link[] => linksAt(entry, key);
  return [...missing(entries.flatMap(linksOf), what, known), ...cycles(known, linksOf)];
}

function inside(entry: Entry): Complaint[] {
  const lists = listsIn(entry);
  if (lists.length === 0) return [];
  const [key, what] = 'queries' in entry.data ? ['references', 'query'] : ['after', 'activity'];
  return [
    ...duplicates(lists.flat(), what),
    ...lists.flatMap((list) => dependencies(list, key, what)),
    ...lists.flat().flatMap(inside),
  ];
}

/** What is one step further along a path. An invoke stands for its job or, if it does not wait, has that job inside it. */
export function itemsIn(entry: Entry, jobs: Map<string, Entry>): Entry[] {
  const invoked = entry.data.type === 'invoke' ? jobs.get(textOf(entry.data.job) ?? '') : undefined;
  const waits = unlessRefused(() => parseFlag(textOf(entry.data.wait) ?? true)) ?? true;
  return invoked && !waits ? [invoked] : listsIn(invoked ?? entry).flat();
}

/** Follows `job/activity/activity` down, and into invoked jobs. Says what is wrong if it leads nowhere. */
function whyNotFound(target: string, entries: Entry[], jobs: Map<string, Entry>, what: string): string | undefined {
  const names = entries.map(({ name }) => name);
  if (names.includes(target)) return undefined;
  const outer = entries
    .filter(({ name }) => target.startsWith(`${name}/`))
    .sort((a, b) => b.name.length - a.name.length)[0];
  if (!outer) return unknown(what, target, names);
  return whyNotFound(target.slice(outer.name.length + 1), itemsIn(outer, jobs), jobs, 'activity or query');
}

function unknownTargets(targets: string[], jobs: Entry[], known: Map<string, Entry>): Complaint[] {
  const complaints: Complaint[] = [];
  for (const target of targets) {
    const message = known.has(target) || hasWildcard(target) ? undefined : whyNotFound(target, jobs, known, 'job');
    if (message && complaints.push({ path: ['expect', 'jobs', target], onKey: true, message }) >= MOST_SUGGESTIONS)
      break;
  }
  return complaints;
}

/** Readers with no measured cost need a model to estimate it for: one with a size, or in DirectQuery. */
function unpricedReaders(jobs: Entry[], models: ReturnType<typeof modelsIn>): Complaint[] {
  const message = `Missing "cuSeconds". Give that of one query, or name a model with a size to estimate it from.`;
  const sizeless = new Set(
    models
      .filter(({ data }) => data.size === undefined && modeOf(data) !== 'direct-query')
      .flatMap(({ names }) => names),
  );
  return jobs
    .filter(({ data: job }) => job.type === 'reports' && job.cuSeconds === undefined)
    .filter(({ data: job }) => job.model === undefined || sizeless.has(textOf(job.model) ?? ''))
    .map(({ path }) => ({ path, message }));
}

export function referenceComplaints(data: Data, isOngoingType: (type: unknown) => boolean): Complaint[] {
  const jobs = entriesAt(data.jobs, ['jobs']);
  const known = byName(jobs);
  const everything = jobs.flatMap((job) => withDescendants(job));
  const models = modelsIn(data.jobs);
  const links = (key: string): Link[] => everything.flatMap((entry) => linksAt(entry, key));
  const invoked = (job: Entry): Link[] => descendants(job).flatMap((entry) => linksAt(entry, 'job'));
  const isOngoing = ({ name }: Link): boolean => isOngoingType(known.get(name)?.data.type);
  return [
    ...duplicates(jobs, 'job'),
    ...dependencies(jobs, 'after', 'job'),
    ...jobs.flatMap(inside),
    ...missing(links('pool'), 'pool', new Set([...keysOf(data.pools), 'starter'])),
    ...missing(links('runtime'), 'integration runtime', new Set(keysOf(data.integrationRuntimes))),
    ...missing(links('job'), 'job', known),
    ...missing(links('gateway'), 'vnet-gateway job', byName(jobs.filter(({ data }) => data.type === 'vnet-gateway'))),
    ...missing(links('model'), 'semantic model', new Set(models.flatMap(({ names }) => names))),
    ...unpricedReaders(jobs, models),
    ...links('job')
      .filter(isOngoing)
      .map(({ name, path }) => ({ path, message: `${quote(name)} is an ongoing load, and cannot be invoked.` })),
    ...cycles(known, invoked),
    ...unknownTargets(keysOf(valueAt(data, ['expect', 'jobs'])), jobs, known),
  ];
}
