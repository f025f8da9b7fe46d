/** Turns usage of every kind into the jobs and rows of one replay. */

import { extent, sum } from 'd3-array';
import { refuseMoreThan } from '../../../base/input-error.ts';
import { CARRYFORWARD, CLASSES, type Recording } from '../../../base/recording.ts';
import { DAY, HOUR, MINUTE } from '../../../base/time.ts';
import { skuNamed } from '../../../fabric/skus.ts';
import { TIMEPOINT_SECONDS } from '../../../fabric/smoothing.ts';
import type { ImportedJob } from '../../../result/usage-import.ts';
import { USAGE_LIMITS } from '../options.ts';
import { type ExportedOperations, ON_DEMAND } from '../read/operations.ts';
import { requireSpan, seriesOf, type TimepointSeries, timeOf } from '../read/series.ts';
import type { ItemTotal } from '../read/totals.ts';
import type { ExportedUsage } from '../read/usage.ts';
import { keepRows } from '../rows.ts';
import { ASSUMED_PERIOD, uncovered } from './averages.ts';
import { fillBlanks } from './gaps.ts';
import { remainderOf } from './overlap.ts';
import { moveOutOfPauses, pausesIn, type RecordedPause, statedPauses } from './pauses.ts';
import { noteSku, type RecordedSku, sizesOf } from './recorded-skus.ts';
import { addOnDemand, addOperations, addTimepoints, addTotals, HistoryJobs } from './replays.ts';
import { smoothedRows } from './smoothed.ts';

export interface History {
  /** Of its capacity. */
  name: string;
  startMs: number;
  horizonMs: number;
  timezone: string;
  jobs: ImportedJob[];
  /** Each job's rows. */
  parts: Recording[];
  sizes: RecordedSku[];
  pauses: RecordedPause[];
  series: TimepointSeries | undefined;
  isPeriodAssumed: boolean;
  viewers: number | undefined;
  onDemandCuSeconds: number;
  notes: string[];
}

export interface HistorySettings {
  sku: string | undefined;
  timezone: string;
  periodMs: number | undefined;
}

/** Operations alone are only as complete as their export, and the verdict depends on that. */
function noteGaps({ classes }: ExportedOperations, notes: string[]): void {
  const missing = CLASSES.slice(0, CARRYFORWARD).find((_, kind) => !classes.includes(kind));
  if (missing)
    notes.push(`There are no ${missing} operations. The app exports each class apart: import both tables together.`);
  notes.push(
    'Only these operations are replayed, from an empty ledger. Earlier debt, and usage that the export lacks, are not.',
  );
}

export function historyOf(usage: ExportedUsage, setting: HistorySettings): History {
  const { items, viewers, notes } = usage;
  const { sku, timezone } = setting;
  const series = seriesOf(usage.timepoints, sku ? skuNamed(sku).cu * TIMEPOINT_SECONDS : Number.NaN, notes);
  const sizes = sizesOf(usage.skus, series, notes);
  const stated = statedPauses(usage.states);
  const pauses = series ? pausesIn(series, stated, notes) : stated;
  if (sizes.length + 2 * pauses.length > USAGE_LIMITS.changes)
    refuseMoreThan(USAGE_LIMITS.changes, 'pauses, resumes and resizes');
  const replays = new HistoryJobs();
  moveOutOfPauses(usage.operations, pauses);
  const isOnDemand = (row: number): boolean => (usage.operations.flags[row]! & ON_DEMAND) > 0;
  const operations = keepRows(usage.operations, (row) => !isOnDemand(row));
  const onDemand = keepRows(usage.operations, isOnDemand);
  if (series) {
    fillBlanks(series, pauses, notes);
    const rest = remainderOf(series, operations, pauses, notes);
    addOperations(replays, rest.operations, items);
    addTimepoints(replays, smoothedRows(series, rest, pauses, notes));
    replays.lastMs = Math.max(replays.lastMs, timeOf(series, series.length));
  } else {
    if (operations.id.length > 0) noteGaps(operations, notes);
    addOperations(replays, operations, items);
  }

  // The first timepoint's usage is reported a moment before it, which must not count as covering the day before.
  const [fromMs, toMs] = [replays.firstMs + MINUTE, replays.lastMs];
  const isCovered = (total: ItemTotal): boolean =>
    total.fromMs < toMs && total.fromMs + total.ms > Math.min(fromMs, toMs - 1);
  const totals = uncovered(usage.totals, replays.jobs.length > 0 ? isCovered : undefined, notes);
  const isPeriodAssumed = setting.periodMs === undefined && totals.some((total) => !total.fromMs);
  if (isPeriodAssumed) notes.push(ASSUMED_PERIOD);
  const [firstDayMs = 0, lastDayMs = 0] = extent(totals, (total) => total.fromMs);
  requireSpan(firstDayMs, lastDayMs);
  addTotals(replays, totals, items, timezone, setting.periodMs);
  addOnDemand(replays, onDemand, notes);

  const { jobs, parts, firstMs, lastMs } = replays;
  const onDemandCuSeconds = sum(onDemand.cuSeconds);
  requireSpan(firstMs, lastMs);
  noteSku(sizes, sku, notes);
  const startMs = firstMs - (firstMs % MINUTE);
  const horizonMs = Math.max(DAY, Math.ceil((lastMs - startMs) / HOUR) * HOUR);
  // Totals are spread over every hour, so a pause among them would reject usage that happened.
  const [afterMs, beforeMs] = totals.length > 0 ? [fromMs - MINUTE, toMs] : [firstMs, startMs + horizonMs];
  const isResumed = (pause: RecordedPause): boolean => totals.length === 0 || pause.toMs <= beforeMs;
  const within = pauses.filter((pause) => pause.fromMs > afterMs && pause.fromMs < beforeMs && isResumed(pause));
  return {
    name: usage.name,
    startMs,
    horizonMs,
    timezone,
    jobs,
    parts,
    sizes,
    pauses: within,
    series,
    isPeriodAssumed,
    viewers,
    onDemandCuSeconds,
    notes,
  };
}
