/** Measured figures, sizes and bills, as every workload reads them. */

import { formatDuration, formatNumber } from '../base/format.ts';
import type { Note } from '../base/reasons.ts';
import { MINUTE, SECOND } from '../base/time.ts';
import type { Node, SessionSpec, Task } from '../engine/nodes/node.ts';
import { bytesOf, type Estimate, rowsOf } from '../fabric/estimates/index.ts';
import type { Figure, Range, Working } from '../fabric/figure.ts';
import type { Destination, Load } from '../fabric/sources.ts';
import type { DataSource } from '../scenario/schema/shared.ts';
import type { Context, Place, Traits } from './context.ts';
import type { Draft, Measurable } from './part.ts';

export interface Measured {
  ms?: number;
  cuSeconds?: number;
}

/** A long run is a costly one, so a ranged duration and cost move together. */
export function measuredOf(
  { duration, cuSeconds }: Measurable,
  context: Context,
  place: Place,
  growth = context.growth(place),
): Measured {
  const input = `${place.label}: ${duration && duration.low < duration.high ? 'duration' : 'cuSeconds'}`;
  return {
    ms: duration && Math.round(growth * context.pick(duration, input)),
    cuSeconds: cuSeconds && growth * context.pick(cuSeconds, input),
  };
}

/** Compute that draws `cu` whether it works or idles. By default it has room for all, and starts at once. */
export function upSession(
  id: number | undefined,
  cu: number,
  idleMs: number,
  terms: Partial<SessionSpec> = {},
): SessionSpec {
  const { seats = Number.POSITIVE_INFINITY, claim, coldStartMs = 0, warmStartMs = 0 } = terms;
  return { id, seats, claim, coldStartMs, warmStartMs, idleMs, busyCu: cu, idleCu: cu };
}

/** What a copy or an ADF activity is billed for. */
export const inWholeMinutes = (ms: number): number => Math.max(1, Math.ceil(ms / MINUTE)) * MINUTE;

export const atRate =
  (cu: number): Task['bill'] =>
  (ms) =>
    (cu * ms) / SECOND;

/** A measured total, of which a run that is cut short pays its part. */
export const spreadOver =
  (cuSeconds: number, wholeMs: number): Task['bill'] =>
  (ms) =>
    wholeMs > 0 ? cuSeconds * (ms / Math.round(wholeMs)) : cuSeconds;

export const timeText = (ms: number): string => formatDuration(ms / SECOND);

export function measuredWorkings({ ms, cuSeconds }: Measured): Working[] {
  const line = (label: string, text: string): Working => ({ label, text, basis: 'measured', source: 'the scenario' });
  return [
    ...(ms === undefined ? [] : [line('Runtime', timeText(ms))]),
    ...(cuSeconds === undefined ? [] : [line('Usage', `${formatNumber(cuSeconds)} CU-s`)]),
  ];
}

/** Work of which both the runtime and the cost were measured. */
export function measuredDraft(
  measured: Measured,
  traits: Traits,
  context: Context,
  place: Place,
): Draft & { node: Task } {
  const { ms = 0, cuSeconds = 0 } = measured;
  const node = context.task(place, { ms, bill: spreadOver(cuSeconds, ms) }, traits);
  return { node, runtime: 'measured', cost: 'measured', workings: () => measuredWorkings(measured) };
}

/** `8 vCores x 0.5 CU x 600 s = 2,400 CU-s`. */
export function meterWorking(label: string, rate: Figure, seconds: number, units?: [number, string]): Working {
  const factors = [units && `${formatNumber(units[0])} ${units[1]}`, `${rate.value} CU`, `${formatNumber(seconds)} s`];
  const total = formatNumber((units?.[0] ?? 1) * rate.value * seconds);
  const text = `${factors.filter(Boolean).join(' x ')} = ${total} CU-s`;
  return { label, text, basis: rate.basis, source: rate.source };
}

export const isSized = (load: Load | undefined): load is Load => load?.rows !== undefined || load?.bytes !== undefined;

/** What one run reads: in a partitioned ForEach, its share of the source. */
export function loadOf(source: DataSource, destination: Destination | undefined, context: Context, place: Place): Load {
  const share = (range: Range | undefined): number | undefined =>
    range && context.pick(range, `${place.label}: size`) * place.share * context.growth(place);
  const files = source.files && Math.ceil(source.files * place.share);
  const { connector, format } = source;
  return { connector, format, rows: share(source.rows), bytes: share(source.size), files, destination };
}

export const withBothSizes = (load: Load): Load =>
  isSized(load) ? { ...load, rows: rowsOf(load), bytes: bytesOf(load) } : load;

/** Assumed: a very slow source is rare, so it weighs by this power of the way from the likely figure to the high end. */
const RARITY_OF_SLOW_SOURCES = 6;

/** All of a job's estimates err the same way, so that the error does not average out over its queries and copies. */
export function estimatedMs({ seconds, slowdown = 1 }: Estimate, context: Context, { job }: Place): number {
  const input = `${job}: estimated runtime`;
  const usual = context.pick({ low: seconds.low, likely: seconds.likely, high: seconds.high / slowdown }, input);
  const way = slowdown > 1 ? context.pick({ low: 0, likely: 0, high: 1 }, input) : 0;
  return Math.round(usual * slowdown ** (way ** RARITY_OF_SLOW_SOURCES) * SECOND);
}

export const outsideNotes = (...estimates: (Estimate | undefined)[]): Note[] =>
  estimates.flatMap((each) => (each?.outside ? [{ code: 'outside-measurements' as const, detail: each.outside }] : []));

/** One value from a range of seconds, in whole milliseconds. */
export const pickMs = ({ low, likely, high }: Range, input: string, context: Context): number =>
  Math.round(context.pick({ low: low * SECOND, likely: likely * SECOND, high: high * SECOND }, input));

/** Shortens a node's timeout, if this one is shorter. */
export function limitTime(node: Node, ms: number, isDefault: boolean): void {
  if (ms < (node.timeout?.ms ?? Number.POSITIVE_INFINITY)) {
    node.timeout = { ms, reason: { code: 'timeout', outcome: 'failed', ms, isDefault } };
  }
}
