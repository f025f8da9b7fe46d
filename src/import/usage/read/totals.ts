/** Usage that is added up by item, for an hour, a day or a period that the export does not name. */

import { greatest, group, groups, intersection, rollup, sum } from 'd3-array';
import { plural } from '../../../base/format.ts';
import { refuse } from '../../../base/input-error.ts';
import { DAY, HOUR } from '../../../base/time.ts';
import { toWall } from '../../../scenario/time.ts';
import { parseDuration } from '../../../scenario/units.ts';
import { numberAt, textAt } from '../../tabular/layout.ts';
import { USAGE_LIMITS, type UsageOptions } from '../options.ts';
import { eachBillable, type UsageReading } from './billable.ts';
import { matchesOwnTotal } from './complete.ts';
import { type ExportTable, exportOf } from './layouts.ts';
import { timesOfTotals } from './total-times.ts';
import { DecidingColumns, differences, type TableRow } from './unknown-columns.ts';

export interface ItemTotal {
  item: number;
  /** The time that it covers. `fromMs` is NaN if it has no date. */
  fromMs: number;
  ms: number;
  /** The number of the local day on which it starts. */
  day: number;
  cuSeconds: number;
  /** NaN where the export does not say. */
  seconds: number;
  operations: number;
  /** Whether it holds billable and non-billable use together. */
  isMixed: boolean;
}

type TotalRow = ItemTotal & TableRow;

/** What is left of a total below this share of it is the exports' rounding. */
const ROUNDING = 0.005;

export const totalOf = (totals: ItemTotal[]): number => sum(totals, ({ cuSeconds }) => cuSeconds);

export function periodOf({ period }: UsageOptions): number | undefined {
  if (period === undefined) return undefined;
  const ms = parseDuration(period);
  return ms >= HOUR && ms <= USAGE_LIMITS.days * DAY
    ? ms
    : refuse(`--period must be from 1h to ${USAGE_LIMITS.days}d.`);
}

/** Leaves out a row only if it repeats another in every cell, and the export's own total does not include it. */
function rowsOf(table: ExportTable, reading: UsageReading): TotalRow[] {
  const { numbers, texts, rowHashes } = table;
  const zone = reading.options.timezone ?? 'UTC';
  const { startsMs, ms } = timesOfTotals(table, zone);
  const seen = matchesOwnTotal([table]) ? undefined : new Set<number>();
  const itemAt = reading.items.numbersIn(table);
  const rows: TotalRow[] = [];
  eachBillable(table, reading, (row, cuSeconds) => {
    if (seen?.has(rowHashes![row]!)) {
      reading.leftOut.duplicateRows++;
      return;
    }
    seen?.add(rowHashes![row]!);
    const [item, fromMs] = [itemAt(row), startsMs[row]!];
    const day = fromMs && Math.floor(toWall(fromMs, zone) / DAY);
    const [seconds, operations] = [numberAt(numbers.seconds, row), numberAt(numbers.operations, row)];
    const isMixed = /^both/i.test(textAt(texts.billing, row));
    rows.push({ table, row, item, fromMs, ms, day, cuSeconds, seconds, operations, isMixed });
  });
  return rows;
}

const isByItem = ({ table: { texts } }: TotalRow): boolean => Boolean(texts.item ?? texts.itemId);

/** Higher for a table that says more. The time counts most, since it shows the peaks. */
const detailOf = (total: TotalRow): number =>
  4 * Number(total.ms < DAY && total.fromMs > 0) +
  2 * Number(isByItem(total)) +
  Number(Boolean(total.table.texts.operation));

/** Rows of one export add up. Where exports repeat a total, the largest counts: another was read before it was complete. */
function countedOnce(rows: TotalRow[], notes: string[]): TotalRow[] {
  // An unknown label that every export has, such as a region, is part of what a total is of.
  const labels = [...new Set(rows.map(({ table }) => table))].map(({ unknownColumns }) =>
    unknownColumns.flatMap(({ title, holds }) => (holds === 'text' ? title : [])),
  );
  const sharedLabels = [...intersection(labels[0]!, ...labels)];
  const labelsOf = ({ table, row }: TotalRow): string =>
    sharedLabels.map((label) => table.unknownColumns.find(({ title }) => title === label)!.hashes[row]).join();
  const subjectOf = ({ table, row, item, fromMs }: TotalRow): string =>
    `${item} ${fromMs || numberAt(table.numbers.hour, row)} ${textAt(table.texts.operation, row)}`;

  const deciding = new DecidingColumns('item and time');
  let conflicts = 0;
  const largestExport = (same: TotalRow[]): TotalRow[] => {
    const exports = [...group(same, ({ table }) => exportOf(table)).values()];
    const largest = greatest(exports, totalOf)!;
    for (const own of exports) if (own !== largest) deciding.record('dropped', differences(own[0]!, largest[0]!));
    if (exports.some((own) => totalOf(own) < (1 - ROUNDING) * totalOf(largest))) conflicts++;
    return largest;
  };
  const kept = [...group(rows, subjectOf).values()].flatMap((same) => {
    const own = same.length === 1 ? same : [...group(same, labelsOf).values()].flatMap(largestExport);
    for (const each of own) deciding.record('added', differences(each, own[0]!));
    return own;
  });
  notes.push(...deciding.notes());
  if (conflicts > 0)
    notes.push(
      `The exports disagree on ${plural(conflicts, 'total')} of the same item and time. The largest counts. If they are of different periods, export them with a date.`,
    );
  return kept;
}

/** What is left of each total once the finer ones of the same item and day are taken from it. */
function beyond(finer: TotalRow[], totals: TotalRow[]): TotalRow[] {
  const haveItems = isByItem(totals[0]!) && finer.every(isByItem);
  const scopeOf = ({ item, day }: TotalRow): string => (haveItems ? `${item} ${day}` : `${day}`);
  const [known, whole] = [rollup(finer, totalOf, scopeOf), rollup(totals, totalOf, scopeOf)];
  return totals.flatMap((total) => {
    if (!known.has(scopeOf(total))) return total;
    const share = 1 - known.get(scopeOf(total))! / whole.get(scopeOf(total))!;
    const { cuSeconds, seconds, operations } = total;
    const rest = { cuSeconds: cuSeconds * share, seconds: seconds * share, operations: operations * share };
    return share > ROUNDING ? { ...total, ...rest } : [];
  });
}

export function totalsOf(tables: ExportTable[], reading: UsageReading): ItemTotal[] {
  const rows = tables.flatMap((table) => rowsOf(table, reading));
  let kept: TotalRow[] = [];
  for (const [, own] of groups(rows, detailOf).sort(([a], [b]) => b - a))
    kept = kept.concat(beyond(kept, countedOnce(own, reading.notes)));
  reading.leftOut.duplicateRows += rows.length - kept.length;
  return kept;
}
