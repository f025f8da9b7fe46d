/** The pieces that the scenario's schema is built from. Each carries its own JSON Schema, and its own messages. */

import * as z from 'zod/mini';
import { formatDuration, formatList, formatNumber } from '../../base/format.ts';
import { InputError, refuse } from '../../base/input-error.ts';
import { exactly, type Range } from '../../fabric/figure.ts';
import { parseCron } from '../cron.ts';
import { isSingle } from '../outline.ts';
import { chosen } from '../suggest.ts';
import { parseDateTime, parseMoment, parseTimeOfDay, parseZone } from '../time.ts';
import type { Typed } from '../units.ts';
import * as units from '../units.ts';

export type Schema<T> = z.ZodMiniType<T>;
export type Shape = z.core.$ZodShape;
export type Fields<S extends Shape> = z.output<z.ZodMiniObject<S, z.core.$strict>>;

export const metadata = z.registry<Record<string, unknown>>();

export function annotate<S extends z.ZodMiniType>(schema: S, facts: Record<string, unknown>): S {
  metadata.add(schema, facts);
  return schema;
}

/** Passes a schema's output through `convert`, which may throw an `InputError`. */
export function convert<A, B>(schema: Schema<A>, convert: (value: A) => B): Schema<B> {
  const step = z.transform((value: A, context) => {
    try {
      return convert(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.issues.push({ code: 'custom', message: error.message, input: value });
      return z.NEVER;
    }
  });
  return z.pipe(schema, step as never) as Schema<B>;
}

const SINGLE = z.custom<Typed>(isSingle, { params: { expected: 'a single value' } });

/** A single value, read by one of our parsers. `title` names its kind in the manual. */
export const scalar = <T>(title: string, parse: (typed: Typed) => T, json: object = { type: 'string' }): Schema<T> =>
  annotate(convert(SINGLE, parse), { title, ...json });

const NUMERIC = { type: ['number', 'string'] };

export const text = scalar('text', (typed) => String(typed).trim() || refuse('This cannot be empty.'));
export const flag = scalar('true or false', units.parseFlag, { type: 'boolean' });
export const number = scalar('number', units.parseNumber, NUMERIC);
export const whole = scalar('whole number', units.parseWhole, NUMERIC);
export const duration = scalar('duration', units.parseDuration);
export const size = scalar('size', units.parseSize);
export const percent = scalar('percentage', units.parsePercent);
export const dateTime = scalar('date-time', parseDateTime);
export const moment = scalar('offset, time of day or date-time', parseMoment, NUMERIC);
export const timeOfDay = scalar('time of day', parseTimeOfDay);
export const zone = scalar('time zone', parseZone);
export const cron = scalar('cron expression', parseCron);

export const choice = <const T extends string>(what: string, values: readonly T[]): Schema<T> =>
  scalar(what, (typed) => chosen(what, String(typed), values), { enum: values });

export const positive = (schema: Schema<number>): Schema<number> =>
  convert(schema, (value) => value || refuse('This must be more than 0.'));

/** A whole number in [least, most]. `whose` says whose limit `most` is. */
export const between = (least: number, most: number, whose = "Fabric's limit"): Schema<number> =>
  convert(whole, (value) => {
    if (value < least) refuse(`${value} is too few: the least is ${least}.`);
    return value <= most ? value : refuse(`${formatNumber(value)} is past ${whose} of ${formatNumber(most)}.`);
  });

export const durationUpTo = (mostMs: number, whose: string): Schema<number> =>
  convert(duration, (ms) =>
    ms <= mostMs ? ms : refuse(`${formatDuration(ms / 1000)} is past ${whose} of ${formatDuration(mostMs / 1000)}.`),
  );

/** A mapping that takes no other keys. The known ones travel with the complaint, for its "did you mean". */
export const mapping = <S extends Shape>(shape: S): z.ZodMiniObject<S, z.core.$strict> =>
  z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? Object.keys(shape).join(' ') : undefined),
  });

/** One value, or `{ low, likely, high }`. */
export function ranged(value: Schema<number>): Schema<Range> {
  const three = convert(mapping({ low: value, likely: z.optional(value), high: value }), ({ low, likely, high }) => {
    const range = { low, likely: likely ?? (Math.sqrt(low * high) || high / 2), high };
    if (low > high || low > (likely ?? low) || (likely ?? high) > high) refuse('A range needs low <= likely <= high.');
    return range;
  });
  return z.union([convert(value, exactly), three]);
}

/** A list, or its one entry. */
export const listOf = <T>(entry: Schema<T>): Schema<T[]> => z.union([convert(entry, (one) => [one]), z.array(entry)]);

export const atMost = <T>(entry: Schema<T>, most: number, what: string): Schema<T[]> =>
  z.array(entry).check(z.maxLength(most, `More than ${formatNumber(most)} ${what}.`));

/** A mapping from names that the user chooses. */
export const named = <T>(entry: Schema<T>): Schema<Map<string, T>> =>
  convert(z.record(z.string(), entry), (record) => new Map(Object.entries(record)));

/** A key that must be there. Its description is also the message when it is not. */
export const required = <T>(schema: Schema<T>, description: string): Schema<T> =>
  annotate(z.nonoptional(z.optional(schema), { error: description }) as Schema<T>, { description });

export const optional = <T>(schema: Schema<T>, description: string): z.ZodMiniOptional<Schema<T>> =>
  annotate(z.optional(schema), { description });

/** `typed` is the default as a user would write it. */
export const defaulted = <T>(schema: Schema<T>, typed: unknown, description: string): Schema<T> =>
  annotate(z.prefault(schema, typed as never) as Schema<T>, { description });

export const oneOf = (sizes: readonly number[]): Schema<number> =>
  convert(whole, (value) =>
    sizes.includes(value) ? value : refuse(`${value} is not offered. Use ${formatList(sizes.map(String), 'or')}.`),
  );

export const atLeastOne = convert(number, (value) => (value >= 1 ? value : refuse('The least is 1.')));
