/** Runs a model with the fitted figures, and adds its range and its arithmetic. */

import { formatDuration, formatNumber } from '../../base/format.ts';
import type { Basis, Range, Working } from '../figure.ts';
import type { Load } from '../sources.ts';
import { type FittedModel, formatSize, whyOutside } from './evidence.ts';
import parameters from './parameters.json' with { type: 'json' };
import { bytesOf, MB, rowBytes, rowsOf } from './size.ts';
import { ASSUMED, FITTED, secondsOf, type Term, type TermName, type Timing, type Use } from './terms.ts';

export const SOURCE = 'docs/accuracy.md';

export interface Estimate {
  seconds: Range;
  workings(): Working[];
  /** How many times further the high end lies, because the source may be a slow one. */
  slowdown?: number;
  /** Set when the load is unlike any measured run. The range is then wider. */
  outside?: string;
}

/** One line of an estimate's arithmetic. */
export const working = (label: string, text: string, basis: Basis): Working => ({ label, text, basis, source: SOURCE });

/** Assumed: how much wider the range is, at each end, outside the measurements. */
const WIDENING = 1.5;

const FIGURES = Object.fromEntries(
  Object.entries<Term>({ ...FITTED, ...ASSUMED }).map(([name, { label, unit, value: assumed }]) => {
    const fitted = (parameters.terms as Record<string, number>)[name];
    const value = fitted ?? assumed;
    const text = unit === 'x' ? `x ${value}` : `${value} ${unit}`.trim();
    return [name, { value, working: working(label, text, fitted ? 'fitted' : 'assumed') }];
  }),
) as Record<TermName, { value: number; working: Working }>;

export function sizeWorking(load: Load, megabytes: number): Working {
  const [rows, stored] = [`${formatNumber(rowsOf(load))} rows`, formatSize(bytesOf(load) / MB)];
  const both = load.rows !== undefined && load.bytes !== undefined;
  const given = both
    ? `${rows} in ${stored}`
    : `${load.rows === undefined ? stored : rows} at ${rowBytes(load)} bytes a row`;
  return working('Size', `${given}, taken as ${formatSize(megabytes)} of CSV`, 'assumed');
}

/** What a model gives with the fitted figures, and a line for each figure that it used. */
export function withFigures<T>(run: (use: Use) => T): [T, Working[]] {
  const used = new Set<Working>();
  const result = run((name) => {
    used.add(FIGURES[name].working);
    return FIGURES[name].value;
  });
  return [result, [...used]];
}

export const around = (likely: number, spread: number): Range => ({
  low: likely / spread,
  likely,
  high: likely * spread,
});

export function estimate<T extends Timing>(
  model: FittedModel,
  load: Load,
  run: (use: Use) => T,
  details: (timing: T) => Working[] = () => [],
): [Estimate, T] {
  const [timing, used] = withFigures(run);
  const likely = secondsOf(timing);
  const outside = whyOutside(model, load);
  const spread = parameters.spread[model] * (outside ? WIDENING : 1);
  const usual = around(likely, spread);
  const high = Math.max(usual.high, secondsOf({ ...timing, rate: timing.slowestRate ?? timing.rate }));
  const basis: Basis = outside ? 'assumed' : 'fitted';
  const why = `the error on runs that were left out of the fit${outside ? `, widened ${WIDENING} times` : ''}`;
  const transfer = (): string => `${formatSize(timing.megabytes)} / ${formatNumber(timing.rate)} MB/s`;
  const slowSource = (): string => `the range goes up to ${formatDuration(high)}, in case the server is a slow one`;
  const workings = (): Working[] => [
    sizeWorking(load, timing.megabytes),
    ...used,
    ...details(timing),
    working('Runtime', `${formatDuration(timing.overhead)} + ${transfer()} = ${formatDuration(likely)}`, basis),
    working('Range', `${formatNumber(spread, 1)} times either way (${why})`, basis),
    ...(high > usual.high ? [working('Slow source', slowSource(), 'assumed')] : []),
  ];
  return [{ seconds: { low: usual.low, likely, high }, slowdown: high / usual.high, workings, outside }, timing];
}
