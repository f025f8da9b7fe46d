/** What-ifs: changes to a scenario's data that leave its file alone. */

import { greatest } from 'd3-array';
import { InputError, refuse } from '../base/input-error.ts';
import { entriesAt, keysOf } from './outline.ts';
import { type Data, isMapping, type Path, startsWith, valueAt } from './path.ts';
import type { CapacitySettings, Settings } from './schema/settings.ts';
import { readSource, type Source } from './source.ts';
import { quote, unknown } from './suggest.ts';
import { capacityEntries, withCapacity } from './tenant.ts';
import { hasWildcard, matchesName } from './wildcards.ts';

/** Sets the value at `path`, or without a value removes it. */
export interface Edit {
  path: Path;
  value?: unknown;
}

/** The index that adds an entry to the end of a list. */
export const APPEND = Number.POSITIVE_INFINITY;

/** Copies only what lies on the path. */
export function withValue(data: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const next = withValue(valueAt(data, [key]), rest, value);
  if (Array.isArray(data)) return data.toSpliced(key as number, 1, ...(next === undefined ? [] : [next]));
  const { [key]: _, ...others } = isMapping(data) ? data : ({} as Data);
  return next === undefined ? others : { ...(isMapping(data) ? data : {}), [key]: next };
}

export const withEdits = (data: unknown, edits: readonly Edit[]): unknown =>
  edits.reduce((edited, { path, value }) => withValue(edited, path, value), data);

/** `label` stands in for the file in problems with the edited values. */
export function applyEdits(source: Source, edits: readonly Edit[], label?: string): Source {
  const isNew = (path: Path): boolean => valueAt(source.data, path) === undefined;
  const edited = (path: Path): boolean =>
    edits.some((edit) => startsWith(path, edit.path) || (startsWith(edit.path, path) && isNew(path)));
  return {
    ...source,
    original: source.original ?? source.data,
    data: withEdits(source.data, edits),
    locate: (path, onKey) => (label && edited(path) ? { file: label } : source.locate(path, onKey)),
  };
}

/** Keys of these are patterns themselves, so a wildcard there is set as it is. */
const takesPatterns = (path: Path): boolean => ['expect.jobs', 'overrides'].includes(path.join('.'));

/**
 * The paths that `jobs.ingest.cron`, `jobs.0.cron` or `jobs.*.cron` leads to. A list's entries go by name, which may
 * itself hold dots. Below a wildcard, what lacks the rest of the path is passed over: only the last key may be new.
 */
function resolvePaths(data: unknown, text: string, path: Path = [], isBelowWildcard = false): Path[] {
  if (!text) return [path];
  const here = valueAt(data, path);
  const isList = Array.isArray(here);
  const names = isList ? here.map((entry) => String(valueAt(entry, ['name']) ?? '')) : keysOf(here);
  const spelt = names.filter((each) => each && `${text}.`.startsWith(`${each}.`));
  const name = greatest(spelt, (each) => each.length) ?? text.split('.')[0]!;
  const rest = text.slice(name.length + 1);
  if (spelt.length === 0 && hasWildcard(name) && !takesPatterns(path)) {
    return names.flatMap((each, index) =>
      matchesName(name, each) ? resolvePaths(data, rest, [...path, isList ? index : each], true) : [],
    );
  }
  const key = isList ? (spelt.length === 0 && /^\d+$/.test(name) ? Number(name) : names.indexOf(name)) : name;
  if (isBelowWildcard && valueAt(here, [key]) === undefined && (rest || !isMapping(here))) return [];
  if (typeof key === 'number' && (key < 0 || key > names.length))
    refuse(unknown(`entry of ${path.at(-1)}`, name, names.filter(Boolean)));
  return resolvePaths(data, rest, [...path, key], isBelowWildcard);
}

/** How `--set` names a path within a job: by the job's name if that is plain, or else by its number. */
export function jobTarget(data: unknown, path: Path): string {
  const spelt = (job: string): string => ['jobs', job, ...path.slice(2)].join('.');
  const leadsThere = (job: string): boolean => resolvePaths(data, spelt(job))[0]!.join() === path.join();
  const name = String(valueAt(data, [...path.slice(0, 2), 'name']));
  if (/^\w([\w ()-]*[\w)])?$/.test(name) && leadsThere(name)) return spelt(name);
  // Another job may have this one's number as its name.
  let number = String(path[1]);
  while (!leadsThere(number)) number = `0${number}`;
  return spelt(number);
}

/** Applies one `--set path=value`. */
function applySetting(source: Source, setting: string): Source {
  const label = `--set ${setting}`;
  const [, target, typed] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
  if (target === undefined || typed === undefined)
    refuse(`--set takes path=value, such as capacity.sku=F32, not ${quote(setting)}.`);
  try {
    const paths = resolvePaths(source.data, target.trim().replace(/\[(\d+|\*)\]/g, '.$1'));
    if (paths.length === 0) refuse(`${quote(target.trim())} matches nothing.`);
    const value = /^\s*[[{"']/.test(typed) ? readSource(typed, label).data : typed.trim();
    // From the last, since removing an entry moves those after it.
    const edits = paths.reverse().map((path) => ({ path, value: value === 'null' ? undefined : value }));
    return applyEdits(source, edits, label);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map(({ message }) => ({ file: label, message })));
  }
}

export interface WhatIf {
  sku?: string;
  rules?: string;
  /** Each `path=value`. */
  set?: readonly string[];
}

/** Another SKU in the place of a capacity's own, also where a change resizes back to that. */
export function skuEdits(data: unknown, sku: string, capacity: Path = onlyCapacity(data)): Edit[] {
  const spelt = (path: Path): string => String(valueAt(data, path)).toLowerCase();
  const own = [...capacity, 'sku'];
  const changes = [...capacity, 'changes'];
  const resizes = entriesAt(valueAt(data, changes), changes).map(({ path }) => [...path, 'resize']);
  return [own, ...resizes.filter((path) => spelt(path) === spelt(own))].map((path) => ({ path, value: sku }));
}

function onlyCapacity(data: unknown): Path {
  const [first, second] = capacityEntries(data);
  if (second) refuse(`The scenario has several capacities. Name one: --set ${second.path.join('.')}.sku=F64.`);
  return first?.path ?? ['capacity'];
}

/** With another SKU for the capacity in view. */
export function withSku<S extends Settings>(scenario: S, sku: string): S {
  const edited = withEdits(scenario.capacity, skuEdits(scenario.capacity, sku, []));
  return withCapacity(scenario, edited as CapacitySettings);
}

/** With a SKU for each capacity, and the first in view. */
export const withSkus = <S extends Settings>(scenario: S, skus: string[]): S =>
  scenario.capacities.reduceRight((edited, each, id) => withSku(withCapacity(edited, each), skus[id]!), scenario);

export function applyWhatIf(source: Source, { sku, rules, set = [] }: WhatIf): Source {
  let edited = set.reduce(applySetting, source);
  if (sku !== undefined) edited = applyEdits(edited, skuEdits(edited.data, sku), '--sku');
  if (rules !== undefined) edited = applyEdits(edited, [{ path: ['rules'], value: rules }], '--rules');
  return edited;
}
