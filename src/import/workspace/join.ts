/** Joins a scenario's own keys with the jobs and pools of the folders that it follows. */
import { formatList } from '../../base/format.ts';
import type { Position } from '../../base/input-error.ts';
import { type Complaint, errorFor } from '../../scenario/complaints.ts';
import { withValue } from '../../scenario/edit.ts';
import { entriesAt, keysOf, textOf } from '../../scenario/outline.ts';
import { type Data, isMapping, type Path, startsWith, valueAt } from '../../scenario/path.ts';
import type { Source } from '../../scenario/source.ts';
import { quote, unknown } from '../../scenario/suggest.ts';
import { hasWildcard, matchesPath } from '../../scenario/wildcards.ts';
import { safeName } from '../definition/names.ts';
import { entriesByPath } from '../definition/outline.ts';
import { mappingAt } from '../definition/read.ts';
import type { Imported } from './jobs.ts';
import { rename, renamesFor } from './keep-apart.ts';
import { METERED_ITEMS } from './metered.ts';
import { type WrittenOverride, withOverrides } from './overrides.ts';
import { spreadSchedules } from './spread.ts';

export interface Folder {
  imported: Imported;
  /** Its key in `workspaces`. The folder that the top-level `workspace` names has none. */
  workspace?: string;
}

type ComplainAt = (path: Path, message: string) => void;

/** Where a folder's `exclude` and `overrides` stand. */
export const keysPath = (workspace: string | undefined): Path =>
  workspace === undefined ? [] : ['workspaces', workspace];

const namesOf = (jobs: Data[]): string[] => jobs.map(({ name }) => name as string);

function overridesAt(data: unknown, path: Path, complain: ComplainAt): WrittenOverride[] {
  const overrides = valueAt(data, path);
  if (!isMapping(overrides ?? {})) complain(path, 'Expected a mapping of item names or paths here.');
  return keysOf(overrides).map((key) => ({ key, from: [...path, key] }));
}

const itemsOf = ({ imported }: Folder): string[] => namesOf([...imported.jobs, ...imported.childNotebooks]);

/** A top-level key as this folder spells it, if it has the item: `Load (lab)/Copy` is lab's `Load/Copy`. */
function keyIn(folder: Folder, key: string): string | undefined {
  const { jobs, childNotebooks } = folder.imported;
  if (hasWildcard(key)) {
    const paths = [...entriesByPath([...jobs, ...childNotebooks]).keys()];
    return paths.some((path) => matchesPath(key, path.split('/'))) ? key : undefined;
  }
  for (const item of itemsOf(folder))
    for (const name of [item, `${item} (${safeName(folder.workspace)})`])
      if (`${key}/`.startsWith(`${name}/`)) return item + key.slice(name.length);
  return undefined;
}

/** Each folder's overrides: its own, and then those at the top level that name its items. */
function overridesOf(data: unknown, folders: Folder[], complain: ComplainAt): WrittenOverride[][] {
  const found = folders.map(({ workspace }) =>
    workspace === undefined ? [] : overridesAt(data, [...keysPath(workspace), 'overrides'], complain),
  );
  for (const { key, from } of overridesAt(data, ['overrides'], complain)) {
    const keys = folders.map((folder) => keyIn(folder, key) ?? (folders.length === 1 ? key : undefined));
    const owners = folders.filter((_, at) => keys[at] !== undefined).map(({ workspace }) => quote(workspace ?? ''));
    if (owners.length === 0) complain(from, `No folder has this. ${unknown('item', key, folders.flatMap(itemsOf))}`);
    if (owners.length > 1 && !hasWildcard(key))
      complain(from, `${formatList(owners)} each have this. Move it to the overrides of one workspace.`);
    for (const [at, own] of keys.entries()) if (own !== undefined) found[at]!.push({ key: own, from });
  }
  return found;
}

function withoutFolderKeys(data: unknown, folders: Folder[]): Data {
  const inner = folders.flatMap(({ workspace }) =>
    workspace === undefined ? [] : ['folder', 'exclude', 'overrides'].map((key) => [...keysPath(workspace), key]),
  );
  const paths = [['workspace'], ['exclude'], ['overrides'], ...inner];
  return paths.reduce((rest, path) => withValue(rest, path, undefined), data) as Data;
}

/** The definitions of these items tell little, so a job of the scenario's own with the name of one replaces it. */
function withoutReplaced(imported: Imported, own: { name: string }[]): Imported {
  const isReplaced = ({ name }: Data): boolean => {
    const type = imported.origins.get(name as string)?.type ?? '';
    return (METERED_ITEMS.has(type) || type === 'DataBuildToolJob') && own.some((job) => job.name === name);
  };
  return { ...imported, jobs: imported.jobs.filter((job) => !isReplaced(job)) };
}

/** The items with a schedule that has ended, and none that was disabled. */
function expiredIn({ notes }: Imported): Set<string> {
  const itemsWith = (wanted: string) => new Set(notes.flatMap(({ code, path }) => (code === wanted ? path : [])));
  return itemsWith('schedule-expired').difference(itemsWith('schedule-disabled'));
}

/** The scenario's own jobs stay first, so that their paths are those of its file. */
export function withFolders(source: Source, folders: Folder[]): Source {
  const own = withoutFolderKeys(source.data, folders);
  const complaints: Complaint[] = [];
  const complain: ComplainAt = (path, message) => complaints.push({ path, onKey: true, message });
  const overrides = overridesOf(source.data, folders, complain);
  if (!isMapping(own.pools ?? {})) complain(['pools'], 'Expected a mapping of names here.');
  if (!Array.isArray(own.jobs ?? [])) complain(['jobs'], 'Expected a list here.');

  const ownJobs: unknown[] = Array.isArray(own.jobs) ? own.jobs : [];
  const ownEntries = entriesAt(ownJobs, ['jobs']);
  const parts = folders.map((folder, at) => {
    const { workspace } = folder;
    const neighbours = ownEntries.filter(({ data }) => workspace === undefined || textOf(data.workspace) === workspace);
    const part = withOverrides(withoutReplaced(folder.imported, neighbours), overrides[at]!, source.data);
    const names = namesOf(part.jobs);
    for (const { name, path } of neighbours)
      if (names.includes(name))
        complain([...path, 'name'], `The workspace has a job ${quote(name)}. Change it under overrides.`);
    complaints.push(...part.complaints);
    const notSimulated = folder.imported.notSimulated.filter(
      (item) => !neighbours.some(({ name }) => name === item.name),
    );
    return { ...folder, ...part, names, notSimulated };
  });
  if (complaints.length > 0) throw errorFor(source, complaints);

  const ownNames = ownEntries.map(({ name }) => name);
  const jobNames = renamesFor(parts, ownNames);
  const poolNames = renamesFor(folders.map((each) => ({ ...each, names: Object.keys(each.imported.pools) })));
  for (const [at, { jobs, workspace }] of parts.entries()) {
    rename(jobs, jobNames[at]!, poolNames[at]!);
    if (workspace !== undefined) for (const job of jobs) job.workspace ??= workspace;
  }
  const jobs = parts.flatMap((part) => part.jobs);
  const unscheduled = parts.flatMap((part) => part.unscheduled);
  spreadSchedules([...ownJobs.filter(isMapping), ...jobs], folders[0]!.imported.calendar, unscheduled);

  const ownPools = mappingAt(own.pools);
  const environments = folders.flatMap(({ imported }, at) =>
    [...poolNames[at]!].map(([inFolder, name]) => {
      const given = valueAt(ownPools, [name]);
      const pool = isMapping(given ?? {}) ? { ...(imported.pools[inFolder] as Data), ...mappingAt(given) } : given;
      return { name, pool, file: imported.environments.get(inFolder)?.file };
    }),
  );
  const read = Object.fromEntries(environments.map(({ name, pool }) => [name, pool]));
  const pools = { ...read, ...ownPools, ...read };
  const origins = parts.flatMap((part) => part.names.map((name, index) => ({ part, name, index })));

  function locate(path: Path, onKey?: boolean): Position {
    const [section, key, ...rest] = path;
    const isReadPool = section === 'pools' && valueAt(own, path.slice(0, 3)) === undefined;
    const origin = section === 'jobs' ? origins[Number(key) - ownJobs.length] : undefined;
    const file = origin
      ? origin.part.imported.origins.get(origin.name)?.file
      : isReadPool && environments.find(({ name }) => name === key)?.file;
    const within = origin ? [origin.index, ...rest] : [];
    const place = origin?.part.applied
      .filter(({ at }) => startsWith(within, at))
      .map(({ at, from }) => [...from, ...within.slice(at.length)])
      .findLast((each) => valueAt(source.data, each) !== undefined);
    return file && !place ? { file } : source.locate(place ?? path, onKey);
  }
  const notSimulated = parts.flatMap((part) => part.notSimulated);
  const data = { notSimulated, ...own, pools, jobs: [...ownJobs, ...jobs] };
  const expired = folders.flatMap(({ imported }, at) =>
    [...expiredIn(imported)].map((name) => jobNames[at]!.get(name)),
  );
  return { file: source.file, data, followed: new Set(namesOf(jobs)), expired: new Set(expired), locate };
}
