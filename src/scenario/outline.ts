/** Walks a scenario's jobs, activities and queries, before or after validation, taking nothing about their shape on trust. */
import { MODEL_MODES } from '../fabric/direct-lake.ts';
import { type Data, isMapping, type Path, valueAt } from './path.ts';
import { spelledAs } from './suggest.ts';

export interface Entry {
  name: string;
  data: Data;
  path: Path;
}

export const isSingle = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
export const textOf = (value: unknown): string | undefined => (isSingle(value) ? String(value).trim() : undefined);

export function entriesAt(list: unknown, path: Path): Entry[] {
  if (!Array.isArray(list)) return [];
  return list
    .map((data, index) => isMapping(data) && { name: textOf(data.name) ?? '', data, path: [...path, index] })
    .filter((entry) => entry !== false);
}

export const keysOf = (value: unknown): string[] => Object.keys(isMapping(value) ? value : {});

/** The keys that name a folder to follow: the top-level `workspace`, and the `folder` of each of `workspaces`. */
export function folderLinks(data: unknown): { path: Path; workspace?: string }[] {
  const names = keysOf(valueAt(data, ['workspaces']));
  const own = names.map((workspace) => ({ path: ['workspaces', workspace, 'folder'], workspace }));
  return [{ path: ['workspace'] }, ...own].filter(({ path }) => valueAt(data, path) !== undefined);
}

const LISTS = ['activities', 'ifTrue', 'ifFalse', 'default', 'queries'];

/** The lists of activities or queries directly inside an entry. */
export function listsIn({ data, path }: Entry): Entry[][] {
  const lists = LISTS.filter((key) => key in data).map((key) => entriesAt(data[key], [...path, key]));
  if (!isMapping(data.cases)) return lists;
  const cases = data.cases instanceof Map ? [...data.cases] : Object.entries(data.cases);
  return [...lists, ...cases.map(([key, list]) => entriesAt(list, [...path, 'cases', key]))];
}

/** An entry, and then everything inside it at any depth. */
export function withDescendants(entry: Entry, found: Entry[] = []): Entry[] {
  found.push(entry);
  for (const list of listsIn(entry)) for (const child of list) withDescendants(child, found);
  return found;
}

export const descendants = (entry: Entry): Entry[] => withDescendants(entry).slice(1);

/** A semantic model's storage mode, however it is spelt. */
export const modeOf = (model: Data): string | undefined => spelledAs(textOf(model.mode) ?? 'import', MODEL_MODES);

/** The semantic models among jobs and their activities, each with the names that readers can call it by. */
export function modelsIn(jobs: unknown): { job: string; names: string[]; data: Data }[] {
  const models: ReturnType<typeof modelsIn> = [];
  const search = (entry: Entry, job: string, label: string): void => {
    if (entry.data.type === 'semantic-model') models.push({ job, names: [entry.name, label], data: entry.data });
    else for (const list of listsIn(entry)) for (const child of list) search(child, job, `${label}/${child.name}`);
  };
  for (const job of entriesAt(jobs, [])) search(job, job.name, job.name);
  return models;
}

export interface Link {
  name: string;
  path: Path;
}

/** The names under a key that takes a name, `{ activity }`, or a list of those. */
export function linksAt({ data, path }: Entry, key: string): Link[] {
  const value = data[key];
  if (value === undefined) return [];
  const places: Path[] = Array.isArray(value) ? value.map((_, index) => [key, index]) : [[key]];
  return places.flatMap((place) => {
    const inner = isMapping(valueAt(data, place)) ? [...place, 'activity'] : place;
    const name = textOf(valueAt(data, inner));
    return name ? [{ name, path: [...path, ...inner] }] : [];
  });
}
