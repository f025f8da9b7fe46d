/** Runs a model with the fitted figures, and adds its range and its arithmetic. */

import { formatDuration, formatNumber } from '../../base/format.ts';
import type { Basis, Range, Working } from '../figure.ts';
import type { Load } from '../sources.ts';
import { type FittedModel, formatSize, whyOutside } from './evidence.ts';
import parameters from './parameters.json' with { type: 'json' };
import { bytesOf, MB, rowBytes, rowsOf } from './size.ts';
import { ASSUMED, FITTED, secondsOf, type Term, type TermName, type Timing, type Use } from './terms.ts';

export interface Estimate {
  seconds: Range;
  workings(): Working[];
  /** How many times further the high end lies, because the source may be a slow one. */
  slowdown?: number;
  /** Set when the load is unlike any measured run. The range is then wider. */
  outside?: string;
}

export const SOURCE = 'docs/accuracy.md';

/** Assumed: how much wider the range is, at each end, outside the measurements. */
const WIDENING = 1.5;

const FIGURES = Object.fromEntries(
  Object.entries<Term>({ ...FITTED, ...ASSUMED }).map(([name, { label, unit, value: assumed }]) => {
    const fitted = (parameters.terms as Record<string, number>)[name];
    const value = fitted ?? assumed;
    const text = unit === 'x' ? `x ${value}` : `${value} ${unit}`.trim();
    return [name, { value, working: { label, text, basis: fitted ? 'fitted' : 'assumed', source: SOURCE } }];
  }),
) as Record<TermName, { value: number; working: Working }>;

export function sizeWorking(load: Load, megabytes: number): Working {
  const [rows, stored] = [`${formatNumber(rowsOf(load))} rows`, formatSize(bytesOf(load) / MB)];
  const both = load.rows !== undefined && load.bytes !== undefined;
  const given = both
    ? `${rows} in ${stored}`
    : `${load.rows === undefined ? stored : rows} at ${rowBytes(load)} bytes a row`;
  return {
    label: 'Size',
    text: `${given}, taken as ${formatSize(megabytes)} of CSV`,
    basis: 'assumed',
    source: SOURCE,
  };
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

const slowSourceWorking = (seconds: number): Working => ({
  label: 'Slow source',
  text: `the range goes up to ${formatDuration(seconds)}, in case the server is a slow one`,
  basis: 'assumed',
  source: SOURCE,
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
  const workings = (): Working[] => [
    sizeWorking(load, timing.megabytes),
    ...used,
    ...details(timing),
    {
      label: 'Runtime',
      text: `${formatDuration(timing.overhead)} + ${formatSize(timing.megabytes)} / ${formatNumber(timing.rate)} MB/s = ${formatDuration(likely)}`,
      basis,
      source: SOURCE,
    },
    { label: 'Range', text: `${formatNumber(spread, 1)} times either way (${why})`, basis, source: SOURCE },
    ...(high > usual.high ? [slowSourceWorking(high)] : []),
  ];
  return [{ seconds: { low: usual.low, likely, high }, slowdown: high / usual.high, workings, outside }, timing];
}
