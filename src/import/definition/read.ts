/** Reads values out of definition files, which may have any shape. No message quotes a file: it can hold secrets. */

import { type InputError, orElse, refuseFile } from '../../base/input-error.ts';
import type { ImportNote } from '../../result/workspace-import.ts';
import { textOf } from '../../scenario/outline.ts';
import { type Data, isMapping, type Path, valueAt } from '../../scenario/path.ts';
import { safeText } from './names.ts';

/** Gives a file's text, or throws an `InputError` if it is larger than `mostBytes`. */
export type ReadText = (file: string, mostBytes: number) => string;

/** Adds a note about the item, activity or query that is being read. */
export type AddNote = (code: ImportNote['code'], message: string) => void;

/** Adds notes about `path` to those of `holder`, in text that is safe to write. */
export const notesAt =
  (holder: { notes: ImportNote[] }, path: string): AddNote =>
  (code, message) =>
    void holder.notes.push({ code, path, message: safeText(message) });

export const DEFINITION_LIMITS = {
  items: 20_000,
  definitionBytes: 10e6,
  /** A notebook can be saved with its output. */
  notebookBytes: 100e6,
  mashupBytes: 2e6,
  /** The parser takes about 0.1 ms and 3 kB for each. */
  mashupTokens: 100_000,
  /** Pipelines that invoke one another, in one chain. */
  invocations: 32,
  /** Activities within activities, in one pipeline. */
  containers: 12,
  /** Steps and expressions that depend on one another, in Power Query. */
  expressionDepth: 1000,
  brackets: 100,
} as const;

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const conflict = text.search(/^<{7} /m);
    const offset = conflict >= 0 ? conflict : Number(/at position (\d+)/.exec((error as Error).message)?.[1] ?? -1);
    const cause = conflict >= 0 ? 'It has an unresolved merge conflict.' : 'It is not valid JSON.';
    const line = offset < 0 ? undefined : text.slice(0, offset).split('\n').length;
    return refuseFile(file, text.trim() ? cause : 'It is empty.', line);
  }
}

/** An error as a sentence of a note: the file's own name and line, and what is wrong. */
export function causeOf({ problems: [problem] }: InputError): string {
  const { file = '', line, message } = problem!;
  return `${file.replace(/^.*[\\/]/, '')}${line ? `, line ${line}` : ''}: ${message}`;
}

/** What `read` gives or, if it finds a file bad, a note and `standIn`. One bad file never stops an import. */
export const orStandIn = <T, U>(read: () => T, note: AddNote, standIn: U): T | U =>
  orElse(read, (error) => {
    note('unreadable', `${causeOf(error)} A placeholder stands in.`);
    return standIn;
  });

export const textAt = (data: unknown, ...path: Path): string => textOf(valueAt(data, path)) ?? '';

/** For the names of types, states and ids, whose case varies. */
export const wordAt = (data: unknown, ...path: Path): string => textAt(data, ...path).toLowerCase();

export function listAt(data: unknown, ...path: Path): unknown[] {
  const list = valueAt(data, path);
  return Array.isArray(list) ? list : [];
}

export function mappingAt(data: unknown, ...path: Path): Data {
  const mapping = valueAt(data, path);
  return isMapping(mapping) ? mapping : {};
}

/** Whether an id is missing, or is the zeros or crosses that stand for none. */
export const isBlankId = (id: string): boolean => /^[0x-]*$/i.test(id);

export const countOf = (value: unknown): number | undefined =>
  /^\d{1,15}$/.test(textOf(value) ?? '') ? Number(value) : undefined;

export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** How often each value comes. */
export const countEach = <T>(values: T[]): Map<T, number> =>
  new Map([...Map.groupBy(values, (value) => value)].map(([value, { length }]) => [value, length]));

/** The value of the first row of `table` whose pattern matches. */
export const firstMatch = <T>(table: readonly (readonly [RegExp, T])[], text: string): T | undefined =>
  table.find(([pattern]) => pattern.test(text))?.[1];
