/** An activity's settings, any of which may be an expression that only a run can evaluate. */

import { formatList, formatNumber } from '../../base/format.ts';
import { unlessRefused } from '../../base/input-error.ts';
import { SECOND } from '../../base/time.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Data, isMapping, valueAt } from '../../scenario/path.ts';
import { parseDuration } from '../../scenario/units.ts';
import { durationText, placeholder } from '../definition/placeholders.ts';
import { type AddNote, countOf, textAt } from '../definition/read.ts';

const { timeoutMs, defaultActivityTimeoutMs, defaultRetryIntervalMs, forEachItems } = FABRIC_LIMITS;
const DEFAULT_POLICY: Data = {
  timeout: durationText(defaultActivityTimeoutMs),
  retryInterval: durationText(defaultRetryIntervalMs),
};
const LITERAL = /'(?:[^']|'')*'/g;
const NAMES_A_VALUE =
  /^@\{?(?:pipeline\(\)\??\.(parameters|libraryVariables)\??\.(\w+)(?:\??\.(\w+))?|variables\('([^']+)'\))\}?$/;
const READ_RETRY_KEYS = ['retry', 'retryIntervalInSeconds'];

/** A setting is a plain value, or `{ value, type }`. */
const unwrapped = (setting: unknown): unknown => (isMapping(setting) ? setting.value : setting);
export const settingText = (setting: unknown): string => textAt(unwrapped(setting));
export const settingWord = (setting: unknown): string => settingText(setting).toLowerCase();
export const isExpression = (text: string): boolean => text.startsWith('@');

/** The length of a list, or of an expression that spells one out. */
function lengthOf(list: unknown): number | undefined {
  if (Array.isArray(list)) return list.length;
  const text = textAt(list).replace(LITERAL, '0').replace(/\s/g, '');
  const range = /^@range\(-?\d+,(\d+)\)$/i.exec(text);
  return range ? countOf(range[1]) : /^@createArray\(([\w.,-]+)\)$/i.exec(text)?.[1]?.split(',').length;
}

type ReadNumber = (value: unknown) => number | undefined;

/** The values that a pipeline's expressions can name. */
export interface NamedValues {
  pipeline: Data;
  libraryValue(library: string, variable: string): unknown;
}

export class ActivitySettings {
  constructor(
    private readonly note: AddNote,
    private readonly values?: NamedValues,
  ) {}

  /** What an expression gives by default, if it only names a parameter, a variable or a library's variable. */
  defaultOf(setting: unknown): unknown {
    const [, section = 'variables', name, field, variable] = NAMES_A_VALUE.exec(settingText(setting)) ?? [];
    const declared = valueAt(this.values?.pipeline, [section, name ?? variable ?? '']);
    const value =
      section === 'libraryVariables'
        ? this.values?.libraryValue(textAt(declared, 'libraryName'), textAt(declared, 'variableName'))
        : valueAt(declared, ['defaultValue']);
    return field ? valueAt(value, [field]) : value;
  }

  /** A setting as the scenario writes it. One that cannot be read becomes a placeholder: its default, or else `guess`. */
  private get(setting: unknown, read: ReadNumber, guess: number, write: (value: number) => unknown): unknown {
    if (setting === undefined || setting === null) return undefined;
    const known = read(unwrapped(setting));
    return known === undefined ? placeholder(write(read(this.defaultOf(setting)) ?? guess)) : write(known);
  }

  private within(what: string, value: number, least: number, most: number): number {
    const allowed = Math.max(least, Math.min(value, most));
    const message = `Fabric does not allow ${what} of ${formatNumber(value)}, so ${formatNumber(allowed)} is used.`;
    if (allowed !== value) this.note('adjusted', message);
    return allowed;
  }

  count(what: string, setting: unknown, [least, most]: [number, number], guess: number): unknown {
    return this.get(setting, countOf, guess, (value) => this.within(what, value, least, most));
  }

  items(setting: unknown, guess: number): unknown {
    // A variable that starts empty is filled as the pipeline runs.
    const read: ReadNumber = (value) => lengthOf(value) || undefined;
    return this.get(setting ?? '', read, guess, (value) => this.within('a list', value, 0, forEachItems));
  }

  seconds(setting: unknown, guess: number): unknown {
    return this.get(setting, countOf, guess, (value) => durationText(Math.min(value * SECOND, timeoutMs)));
  }

  timeout(setting: unknown): unknown {
    const read: ReadNumber = (value) => unlessRefused(() => parseDuration(textAt(value))) || undefined;
    return this.get(setting, read, defaultActivityTimeoutMs, (ms) => durationText(Math.min(ms, timeoutMs)));
  }

  /** The keys of a `policy` that differ from the defaults. */
  policy(policy: Data): Data {
    const timeout = this.timeout(policy.timeout);
    const retries = this.count('a retry count', policy.retry, [0, FABRIC_LIMITS.retries], 0) || undefined;
    const retryInterval = retries && this.seconds(policy.retryIntervalInSeconds, defaultRetryIntervalMs / SECOND);
    const unread = Object.keys(policy).filter((key) => /retry|backoff/i.test(key) && !READ_RETRY_KEYS.includes(key));
    if (retries && unread.length > 0)
      this.note(
        'unreadable',
        `Its ${formatList(unread)} cannot be read, so it retries any failure at a fixed interval. For a growing one, set maxRetryInterval.`,
      );
    const set = Object.entries({ timeout, retries, retryInterval });
    return Object.fromEntries(set.filter(([key, value]) => value !== undefined && value !== DEFAULT_POLICY[key]));
  }
}
