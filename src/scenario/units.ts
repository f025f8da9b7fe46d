/** The strict grammar of numbers, durations and sizes. Each parser gives a number or throws an `InputError`. */
import { refuse } from '../base/input-error.ts';
import { LIMITS } from '../base/limits.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../base/time.ts';
import { quote } from './suggest.ts';

export type Typed = string | number | boolean;

/** Digits with a decimal point or comma, or grouped in threes. `1,500` is fifteen hundred; `1,5` is one and a half. */
function digits(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(text)) return Number(text);
  const grouped = /^([1-9]\d{0,2}([,_'\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(text);
  const dotted = /^([1-9]\d{0,2}(\.)\d{3}(?:\.\d{3})*)(?:,(\d+))?$/.exec(text);
  const parts = grouped ?? dotted ?? /^(\d+)(,)(\d+)$/.exec(text);
  return parts ? Number(`${parts[1]!.replace(/\D/g, '')}.${parts[3] ?? 0}`) : Number.NaN;
}

/** The size of each unit, by its name. */
type Units = ReadonlyMap<string, number>;
const units = (table: Record<string, number>): Units =>
  new Map(Object.entries(table).flatMap(([names, size]) => names.split(' ').map((name) => [name, size] as const)));

/** A number followed by one of `known`; NaN if it is not. */
function measure(text: string, known: Units): number {
  const at = text.search(/[a-z%-]*$/);
  return digits(text.slice(0, at).trim()) * (known.get(text.slice(at)) ?? Number.NaN);
}

function checked(value: number, typed: Typed, expected: string): number {
  if (/^\s*-\s*\d/.test(String(typed))) refuse(`${quote(typed)} cannot be negative.`);
  if (Number.isNaN(value)) refuse(`${quote(typed)} is not ${expected}.`);
  if (value > LIMITS.magnitude) refuse(`${quote(typed)} is past fabplan's limit of 1e15 on any figure.`);
  return value;
}

const clean = (typed: Typed): string => String(typed).slice(0, 100).trim().toLowerCase();

const COUNTS = units({ '': 1, 'k thousand': 1e3, 'm million': 1e6, 'b bn billion': 1e9 });

/** `95M`, `1.5B`, `95,000,000`. */
export function parseNumber(typed: Typed): number {
  const value = typeof typed === 'number' ? typed : Number(measure(clean(typed), COUNTS).toPrecision(15));
  return checked(value, typed, 'a number, such as 1500, 1.5K or 95M');
}

export function parseWhole(typed: Typed): number {
  const value = parseNumber(typed);
  return Number.isInteger(value) ? value : refuse(`${quote(typed)} is not a whole number.`);
}

const SIZES = units({
  'b byte bytes': 1,
  ...{ kb: 1e3, mb: 1e6, gb: 1e9, tb: 1e12, pb: 1e15 },
  ...{ kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30, tib: 2 ** 40, pib: 2 ** 50 },
});

/** `100MB`, `2.5 GB` or `1GiB`, in bytes. */
export function parseSize(typed: Typed): number {
  if (digits(clean(typed)) > 0) refuse(`${quote(typed)} has no unit. Write ${typed}MB or ${typed}GB.`);
  return checked(Math.round(measure(clean(typed), SIZES)), typed, 'a size, such as 100MB, 2.5GB or 1GiB');
}

const PERCENT = units({ '%': 0.01 });

/** `80%` as 0.8. A bare 80 can only mean the same, but a bare 0.8 or 2 could mean two things. */
export function parsePercent(typed: Typed): number {
  const bare = digits(clean(typed));
  if (bare > 0 && bare < 10)
    refuse(`${quote(typed)} is ambiguous. Write ${bare}% or ${Math.round(bare * 1e4) / 100}%.`);
  const share = Number.isNaN(bare) ? measure(clean(typed), PERCENT) : bare / 100;
  return checked(Number(share.toPrecision(15)), typed, 'a percentage, such as 80%');
}

export function parseConfidence(typed: Typed): number {
  const share = parsePercent(typed);
  return share > 0 && share <= 1 ? share : refuse('Use more than 0% and at most 100%.');
}

const TIMES = units({
  ms: 1,
  's sec secs second seconds': SECOND,
  'm min mins minute minutes': MINUTE,
  'h hr hrs hour hours': HOUR,
  'd day days': DAY,
  'w week weeks': 7 * DAY,
});

function durationOf(text: string): number {
  const clock = /^(?:(\d+)\.)?(\d+):([0-5]?\d):([0-5]?\d(?:\.\d+)?)$/.exec(text);
  if (clock) return [DAY, HOUR, MINUTE, SECOND].reduce((sum, unit, at) => sum + unit * Number(clock[at + 1] ?? 0), 0);
  // In ISO 8601, an M before the T is months, which have no fixed length.
  const iso = /^p((?:[\d.]+[wd])*)(?:t((?:[\d.]+[hms])+))?$/.exec(text);
  const terms = (iso ? `${iso[1]}${iso[2] ?? ''}` : text).split(/(?<=[a-z])\s*(?=\d)/);
  return terms.reduce((sum, term) => sum + measure(term, TIMES), 0);
}

/** `90s`, `1h30m`, `10 min`, `00:08:15`, `01.12:05:02` or `PT5M`, in whole milliseconds. */
export function parseDuration(typed: Typed): number {
  const text = clean(typed);
  if (digits(text) === 0) return 0;
  if (digits(text) > 0) refuse(`${quote(typed)} has no unit. Write ${text}s, ${text}m or ${text}h.`);
  const two = /^(\d+):(\d\d)$/.exec(text);
  if (two) refuse(`${quote(typed)} is ambiguous. Write ${+two[1]!}h${+two[2]!}m or ${+two[1]!}m${+two[2]!}s.`);
  const ms = checked(Math.round(durationOf(text)), typed, 'a duration, such as 90s, 10m, 1h30m, 2d or 00:08:15');
  if (ms > LIMITS.horizonMs) refuse(`${quote(typed)} is past fabplan's limit of ${LIMITS.horizonMs / DAY} days.`);
  return ms;
}

export function parseFlag(typed: Typed): boolean {
  if (/^(true|yes|on)$/.test(clean(typed))) return true;
  return /^(false|no|off)$/.test(clean(typed)) ? false : refuse(`${quote(typed)} is not true or false.`);
}
