/** A difference from the baseline, as a sentence. */

import { formatDuration, formatList, formatMoney, formatNumber, formatPercent, round } from '../../base/format.ts';
import type { Cause, Difference, Shift } from '../../result/gate.ts';
import { sentences } from '../text.ts';
import { MARKS } from '../views/phrases.ts';

export const MOST_NAMES = 10;

const count = (value: number): string => formatNumber(value, value < 0.1 ? 4 : undefined);

const MEASURES: Record<Shift['measure'], [label: string, format: (value: never, currency: string) => string]> = {
  verdict: ['verdict', String],
  schedule: ['schedule', (schedule: string) => `"${schedule}"`],
  sku: ['SKU', String],
  fastCopy: ['Fast Copy', (used: boolean) => (used ? 'used' : 'not used')],
  utilizationPct: ['peak utilization', (percent: number) => `${formatNumber(percent, 2)}%`],
  runtimeSeconds: ['mean runtime', formatDuration],
  maxRuntimeSeconds: ['longest runtime', formatDuration],
  cuSeconds: ['CU-s', count],
  cuSecondsPerRun: ['CU-s of one run', count],
  runs: ['runs', count],
  failedRuns: ['failed runs', count],
  skippedRuns: ['skipped runs', count],
  pausedPct: ['time stopped by pauses', formatPercent],
  monthlyCost: ['monthly cost', formatMoney],
  placeholders: ['placeholders', count],
  notSimulated: ['items that are not simulated', count],
};

const CHARGES = new Map([
  ['onDemand', 'on-demand billing'],
  ['adf', 'Azure Data Factory'],
  ['storage', 'OneLake storage'],
]);

function shiftText(shift: Shift & Pick<Difference, 'basis'>): string {
  const { measure, before, after, limit, basis, perDay, currency } = { perDay: false, currency: '', ...shift };
  if (before === 'new') return `it is new, and its verdict is ${after}`;
  const [label, formatIn] = MEASURES[measure] as [string, (value: unknown, currency: string) => string];
  const format = (value: unknown): string => formatIn(value, currency);
  const isFigure = typeof before === 'number' && typeof after === 'number';
  const isTally = measure === 'placeholders' || measure === 'notSimulated';
  const remarks = [
    isFigure &&
      !isTally &&
      before > 0 &&
      `${after > before ? '+' : '-'}${formatPercent(round(100 * Math.abs(after / before - 1), 1))}`,
    isFigure && limit && `limit ${format(limit)}`,
    basis && MARKS[basis]?.meaning,
  ].filter(Boolean);
  return `${label}${perDay ? ' a day' : ''} from ${format(before)} to ${format(after)}${remarks.length ? ` (${remarks.join(', ')})` : ''}`;
}

function causesText(causes: Cause[]): string | undefined {
  if (causes.length === 0) return undefined;
  const names = causes.map(({ item }) => item);
  if (causes[0]!.why === 'largest') return `No job uses more than before; the largest: ${formatList(names)}.`;
  if (causes.every(({ why }) => why === 'added'))
    return `Caused by ${formatList(names, 'and', MOST_NAMES)}, which ${causes.length > 1 ? 'are' : 'is'} new.`;
  const each = causes.map((cause) => {
    if (cause.why !== 'worse') return `${cause.item}, which is new`;
    return `${(cause.measure === 'monthlyCost' && CHARGES.get(cause.item)) || cause.item}, ${shiftText(cause)}`;
  });
  return `Caused by ${each.join('; ')}.`;
}

export const changeText = (change: Difference): string =>
  sentences(
    `${change.item === undefined ? '' : `${change.item}: `}${change.capacity === undefined ? '' : `On ${change.capacity}: `}${shiftText(change)}.`,
    causesText(change.causes ?? []),
    change.detail,
  );
