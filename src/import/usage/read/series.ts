/** Usage that Fabric has smoothed already, as one value for each timepoint from the first to the last. */

import { extent, sum } from 'd3-array';
import { plural } from '../../../base/format.ts';
import { refuse, refuseFile } from '../../../base/input-error.ts';
import { DAY } from '../../../base/time.ts';
import { TIMEPOINT_MS } from '../../../fabric/smoothing.ts';
import { formatWall } from '../../../scenario/time.ts';
import { USAGE_LIMITS } from '../options.ts';
import type { ExportTable } from './layouts.ts';
import { CHANNELS, figuresOf, loadColumn, noteClasses, refuseSampled } from './timepoint-rows.ts';
import { DecidingColumns, differences, listColumns, type TableRow } from './unknown-columns.ts';

/** Amounts are CU-seconds and gauges are shares. NaN is a timepoint that the data says nothing of. */
export type TimepointSeries = Record<(typeof CHANNELS)[number], Float64Array> & { firstMs: number; length: number };

export const timeOf = ({ firstMs }: TimepointSeries, index: number): number => firstMs + index * TIMEPOINT_MS;
export const loadAt = ({ background, interactive }: TimepointSeries, index: number): number =>
  (background[index] || 0) + (interactive[index] || 0);

export function forget(series: TimepointSeries, index: number): void {
  for (const channel of CHANNELS) if (channel !== 'budget') series[channel][index] = Number.NaN;
}

export function requireSpan(firstMs: number, lastMs: number): void {
  if (lastMs - firstMs <= USAGE_LIMITS.days * DAY) return;
  const [from, to] = [firstMs, lastMs].map((ms) => formatWall(ms).slice(0, 10));
  refuse(
    `The usage runs from ${from} to ${to}, past fabplan's limit of ${USAGE_LIMITS.days} days. Import a part of it.`,
  );
}

const indexAt = ({ firstMs }: TimepointSeries, { table, row }: TableRow): number =>
  Math.round((table.numbers.time![row]! - firstMs) / TIMEPOINT_MS);

/** Where tables or events repeat a timepoint, the highest figure counts: a lower one was read before it was complete. */
function merge(series: TimepointSeries, table: ExportTable, fallbackBudget: number): void {
  const figuresAt = figuresOf(table, fallbackBudget);
  for (let row = 0; row < table.length; row++) {
    const [index, figures] = [indexAt(series, { table, row }), figuresAt(row)];
    for (const channel of CHANNELS)
      if (!(series[channel][index]! >= figures[channel] || Number.isNaN(figures[channel])))
        series[channel][index] = figures[channel];
  }
}

/** Rows of one timepoint that an unknown column tells apart could be parts of its load, or other capacities. */
function checkRepeats(series: TimepointSeries, tables: ExportTable[], notes: string[]): void {
  const firstRows: TableRow[] = [];
  const deciding = new DecidingColumns('timepoint');
  const titles = new Set<string>();
  let unequal = 0;
  const loadOf = ({ table, row }: TableRow): number =>
    loadColumn(table)![row]! + (table.numbers.interactive?.[row] || 0);
  for (const table of tables.filter(({ unknownColumns }) => unknownColumns.length > 0)) {
    for (let row = 0; row < table.length; row++) {
      const here = { table, row };
      firstRows[indexAt(series, here)] ??= here;
      const first = firstRows[indexAt(series, here)]!;
      const columns = differences(here, first).filter(({ holds }) => holds !== 'dates');
      deciding.record('dropped', columns);
      if (columns.length === 0 || !(Math.abs(loadOf(here) - loadOf(first)) > loadOf(first) / 100)) continue;
      for (const { title } of columns) titles.add(title);
      // An export's newest timepoint can be incomplete, so one for each is no sign.
      if (++unequal >= Math.max(tables.length, Math.min(series.length, 1 + series.length / 100)))
        refuseFile(
          table.file,
          `Rows of the same timepoint have different usage, and differ under ${listColumns(titles)}. If that tells capacities apart, pass --column "Capacity name=that header". Otherwise export one row for each timepoint.`,
        );
    }
  }
  notes.push(...deciding.notes());
}

/** Makes `carry` the debt coming into each timepoint. Some sources give the debt going out of it: how it changes tells which. */
function alignCarry(series: TimepointSeries): void {
  const { carry, budget } = series;
  const excess = budget.map((limit, index) => loadAt(series, index) - limit);
  let evidenceOfOutgoing = 0;
  for (let index = 1; index < series.length; index++) {
    const change = carry[index]! - carry[index - 1]!;
    if (carry[index]! > 0)
      evidenceOfOutgoing += Math.abs(change - excess[index - 1]!) - Math.abs(change - excess[index]!) || 0;
  }
  if (evidenceOfOutgoing <= (budget.find(Boolean) ?? 0) / 100) return;
  series.carry = carry.map((debt, index) =>
    carry[index - 1]! >= 0 ? carry[index - 1]! : debt && Math.max(0, debt - excess[index]!),
  );
}

/** `fallbackBudget` is for tables that give only percentages. */
export function seriesOf(tables: ExportTable[], fallbackBudget: number, notes: string[]): TimepointSeries | undefined {
  const loads = tables.filter((table) => loadColumn(table)?.length);
  if (loads.length === 0) return undefined;
  for (const table of loads) refuseSampled(table);
  const [earliestMs, lastMs] = extent(loads.flatMap(({ numbers }) => extent(numbers.time!) as number[])) as [
    number,
    number,
  ];
  requireSpan(earliestMs, lastMs);
  const firstMs = Math.round(earliestMs / TIMEPOINT_MS) * TIMEPOINT_MS;
  const length = Math.round((lastMs - firstMs) / TIMEPOINT_MS) + 1;
  const channels = CHANNELS.map((channel) => [channel, new Float64Array(length).fill(Number.NaN)]);
  const series: TimepointSeries = { firstMs, length, ...Object.fromEntries(channels) };
  for (const table of loads) merge(series, table, fallbackBudget);
  for (const table of tables)
    if (!loads.includes(table)) merge(series, table, series.budget.find(Boolean) ?? fallbackBudget);
  checkRepeats(series, loads, notes);
  alignCarry(series);
  for (const table of loads) noteClasses(table, fallbackBudget, notes);

  const paid = sum(tables, ({ numbers }) => sum(numbers.overage ?? []));
  if (paid > 0) {
    const hours = plural(Math.ceil(paid / 3600), 'CU-hour');
    notes.push(`Capacity overage paid off about ${hours} of debt. Set capacity.overage to replay that too.`);
  }
  return series;
}
