/** Finds what differs in one job, its activities and its queries. */
import { max } from 'd3-array';
import { isFailure } from '../../base/outcomes.ts';
import { DAY, HOUR } from '../../base/time.ts';
import type { Difference, Quantity } from '../../result/gate.ts';
import { pathOf, type RecordedItem } from './baseline.ts';
import { inUnits, moved, ROUNDING, ranked, worstOf } from './differences.ts';
import type { ItemPair, JobPair } from './pairs.ts';

/** How bad its verdict is: 0 if it ran, 1 if it waited and 2 if it failed. */
const gravity = ({ verdict }: RecordedItem): number =>
  isFailure(verdict) ? 2 : Number(['delayed', 'queued'].includes(verdict));

/** 1 if its verdict got worse, and -1 if better. A new item starts from ok. */
export const trendOf = ({ before, after }: ItemPair): number => Math.sign(gravity(after) - gravity(before));

const triedRuns = ({ dueRuns, runs, failedRuns = 0, skippedRuns = 0 }: RecordedItem): number =>
  dueRuns === undefined ? Math.max(runs, failedRuns) : dueRuns - skippedRuns;
const doneRuns = (item: RecordedItem): number => triedRuns(item) - (item.failedRuns ?? 0);

/** The share of its runs that did their work. Format 1 tells only whether a job was always skipped. */
function doneShare(item: RecordedItem): number {
  if (!item.schedule && !item.part && item.verdict === 'skipped') return 0;
  const due = triedRuns(item) + (item.skippedRuns ?? 0);
  return due > 0 ? Math.max(0, doneRuns(item)) / due : 1;
}

/** Work that fails or is skipped is cut short, so mending it raises its figures. This is by how many times at most. */
export function mendedBy(job: JobPair): number {
  const kept = [job, ...job.parts].filter(({ after }) => after.runs > 0);
  return Math.max(1, max(kept, ({ before, after }) => doneShare(after) / doneShare(before)) ?? 1);
}

export const timesAtMost = (figure: number, times: number): number => (Number.isFinite(times) ? figure * times : times);

export const doesLess = ({ before, after }: ItemPair): boolean =>
  (after.pausedPct ?? 0) > (before.pausedPct ?? 0) ||
  [triedRuns, doneRuns].some((runs) => runs(after) < runs(before) * (1 - ROUNDING));

const msBetween = (from: string, to: string): number => Date.parse(`${to}Z`) - Date.parse(`${from}Z`);

/** An end that is an offset moves with the start, give or take daylight saving. */
function endsSooner({ before, after, starts }: JobPair): boolean {
  if (!before.until || !after.until) return true;
  const [movedMs, shiftMs] = [msBetween(before.until, after.until), msBetween(...starts)];
  return movedMs < 0 && (shiftMs === 0 || Math.abs(movedMs - shiftMs) > HOUR);
}

/** An end past the long run counts too, unless Fabric demands one, or it comes with a schedule that adds runs. */
function losesRunsAtEnd(job: JobPair): boolean {
  const { before, after } = job;
  if (after.schedule === 'partly-ends') return doesLess(job);
  if (after.schedule !== 'repeats') return after.schedule !== 'off';
  return Boolean(after.until) && !after.needsEnd && triedRuns(after) <= triedRuns(before) * (1 + ROUNDING);
}

/** Whether it begins so much later, by the calendar and from the start, that runs are lost. */
function isPutOff({ before, after, starts }: JobPair): boolean {
  if (!after.from) return false;
  const laterMs = msBetween(before.from ?? starts[0], after.from) - Math.max(0, msBetween(...starts));
  return laterMs > DAY / Math.min(1, after.runs || 1);
}

/** Work that stops or is put off is a regression, unless its job was switched off. */
function ofSchedule(job: JobPair): Difference[] {
  const { before, after } = job;
  const text = ({ schedule, until }: RecordedItem): string => (until ? `until ${until}` : schedule!);
  const isOff = after.schedule === 'off';
  // Format 1 has no schedules, so there an end shows only in the runs that it takes away.
  if (!before.schedule) {
    const changed = doesLess(job) && (isOff || (after.schedule === 'ends' && after.until));
    return changed ? ranked('schedule', 'on', text(after), Number(!isOff)) : [];
  }
  const repeated = before.schedule !== 'once' && before.schedule !== 'off';
  if (repeated && after.isExpired && (!before.until || before.until > job.starts[1]))
    return ranked('schedule', text(before), 'ended', 1);
  if (repeated && isPutOff(job))
    return ranked('schedule', before.from ? `from ${before.from}` : text(before), `from ${after.from}`, 1);
  return ranked('schedule', text(before), text(after), Number(repeated && losesRunsAtEnd(job) && endsSooner(job)));
}

function ofRuns(job: JobPair, tolerance: number): Difference[] {
  const { before, after } = job;
  if (before.isAlwaysOn) return moved('pausedPct', before.pausedPct ?? 0, after.pausedPct ?? 0, tolerance);
  const skipped = after.skippedRuns ?? 0;
  // Format 1 does not count skipped runs, so there only those count that it had started.
  const lost = Math.min(skipped, Math.max(0, triedRuns(before) - triedRuns(after)));
  const skips = moved('skippedRuns', before.schedule ? (before.skippedRuns ?? 0) : skipped - lost, skipped, tolerance);
  const fewer = after.runs < before.runs && skips.length === 0 && trendOf(job) <= 0;
  return inUnits(job.perDay, [...skips, ...(fewer ? moved('runs', before.runs, after.runs, tolerance) : [])]);
}

function ofFigures(job: JobPair, tolerance: number): Difference[] {
  const { before, after } = job;
  const mended = mendedBy(job);
  const of = (measure: Quantity, figure: (item: RecordedItem) => number, times = mended): Difference[] =>
    moved(measure, figure(before), figure(after), tolerance, timesAtMost(figure(before), times));
  const totals = of('cuSeconds', ({ cuSeconds }) => cuSeconds);
  const usage = inUnits(job.perDay, totals);
  // What is always on lasts as long as it is looked at, and has no runs to speak of.
  if (after.isAlwaysOn || before.isAlwaysOn || before.runs === 0 || after.runs === 0) return usage;
  return [
    ...worstOf(
      ...of('runtimeSeconds', ({ runtimeSeconds }) => runtimeSeconds),
      ...of('maxRuntimeSeconds', ({ maxRuntimeSeconds }) => maxRuntimeSeconds, mended > 1 ? Infinity : 1),
    ),
    ...worstOf(...usage, ...of('cuSecondsPerRun', ({ cuSeconds, runs }) => cuSeconds / runs)),
  ];
}

function ofOutcome(pair: ItemPair, tolerance: number): Difference[] {
  const { before, after, presence, perDay } = pair;
  const worse = trendOf(pair);
  if (presence === 'added') return worse > 0 ? ranked('verdict', 'new', after.verdict, worse) : [];
  if (!before.failedRuns || !after.failedRuns) return ranked('verdict', before.verdict, after.verdict, worse);
  return inUnits(perDay, moved('failedRuns', before.failedRuns, after.failedRuns, tolerance));
}

const ofFastCopy = ({ before, after }: ItemPair): Difference[] =>
  before.fastCopy === undefined || after.fastCopy === undefined
    ? []
    : ranked('fastCopy', before.fastCopy, after.fastCopy, after.fastCopy ? -1 : 1);

/** Runtime and usage count for whole jobs. A part's outcome counts where its job's does not already tell. */
export function ofJob(job: JobPair, tolerance: number): Difference[] {
  const { before, after, presence } = job;
  const about = (pair: ItemPair, changes: Difference[]): Difference[] =>
    changes.map((change) => ({ item: pathOf(pair.after), ...change }));
  if (presence === 'removed') return [];
  const schedule = about(job, presence === 'kept' ? ofSchedule(job) : []);
  if (after.schedule === 'off') return schedule;

  const outcome = ofOutcome(job, tolerance);
  // The load of a job that is new, or is switched on, counts towards the scenario's.
  const isNew = presence === 'added' || before.schedule === 'off';
  const neverRuns = after.runs === 0 && after.skippedRuns ? ofRuns(job, tolerance) : [];
  const figures = isNew ? neverRuns : [...ofRuns(job, tolerance), ...ofFigures(job, tolerance)];
  const isNews = ({ effect }: Difference): boolean => effect !== 'neutral' && effect !== outcome[0]?.effect;
  const parts = job.parts
    .filter((part) => part.presence !== 'removed')
    .flatMap((part) => about(part, [...ofOutcome(part, tolerance).filter(isNews), ...ofFastCopy(part)]));
  return [...schedule, ...about(job, [...outcome, ...figures]), ...parts];
}
