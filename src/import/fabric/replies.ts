/** Reads the service's replies for names, times and counts. Inputs, outputs and people's names are dropped. */

import { DAY, HOUR, MINUTE, SECOND } from '../../base/time.ts';
import { valueAt } from '../../scenario/path.ts';
import { safeName } from '../definition/names.ts';
import { countOf, textAt, wordAt } from '../definition/read.ts';
import { type ActivityRun, inStartOrder, type JobRun, lengthOf, type Session, type TimeSpan } from './history.ts';

/** Times are in UTC, though some lack the Z. NaN if there is none; .NET writes that as the year 1. */
function timeAt(row: unknown, key: string): number {
  const text = textAt(row, key);
  return /^2\d{3}-/.test(text) ? Date.parse(/(Z|[+-]\d\d:\d\d)$/i.test(text) ? text : `${text}Z`) : Number.NaN;
}

/** A run that has not ended has no length. */
function spanOf(row: unknown, from: string, to: string): TimeSpan & { hasEnded: boolean } {
  const [startMs, endMs] = [timeAt(row, from), timeAt(row, to)];
  const hasEnded = endMs >= startMs;
  return { startMs, endMs: hasEnded ? endMs : startMs, hasEnded };
}

const startedInOrder = <T extends TimeSpan>(runs: T[]): T[] =>
  inStartOrder(runs.filter(({ startMs }) => !Number.isNaN(startMs)));

/** Runs that did no work, and those that publish a dataflow, are left out. */
export const jobRunsOf = (rows: unknown[]): JobRun[] =>
  startedInOrder(
    rows.flatMap((row) => {
      const [status, jobType] = [wordAt(row, 'status'), textAt(row, 'jobType')];
      if (/^(deduped|notstarted)$/.test(status) || /^(applychanges|publish)$/i.test(jobType)) return [];
      const { hasEnded, ...span } = spanOf(row, 'startTimeUtc', 'endTimeUtc');
      const isScheduled = wordAt(row, 'invokeType') === 'scheduled';
      return { ...span, id: wordAt(row, 'id'), jobType, isScheduled, succeeded: hasEnded && status === 'completed' };
    }),
  );

/** Direct Lake's framing reads no data, so it is no refresh. */
export const refreshesOf = (rows: unknown[]): JobRun[] =>
  startedInOrder(
    rows.flatMap((row) => {
      const [status, kind] = [wordAt(row, 'status'), wordAt(row, 'refreshType')];
      if (status === 'disabled' || kind === 'directlakeframing') return [];
      const { hasEnded, ...span } = spanOf(row, 'startTime', 'endTime');
      const succeeded = hasEnded && status === 'completed';
      return { ...span, id: wordAt(row, 'requestId'), jobType: '', isScheduled: kind === 'scheduled', succeeded };
    }),
  );

export function activityRunOf(row: unknown): ActivityRun[] {
  const { hasEnded, startMs, endMs } = spanOf(row, 'activityRunStart', 'activityRunEnd');
  const status = wordAt(row, 'status');
  if (!hasEnded || status === 'skipped') return [];
  const count = (key: string): number | undefined => countOf(valueAt(row, ['output', key]));
  const isInvocation = /^(invoke|execute)pipeline$/.test(wordAt(row, 'activityType'));
  return [
    {
      startMs,
      endMs,
      name: safeName(textAt(row, 'activityName')),
      succeeded: status === 'succeeded',
      iteration: textAt(row, 'iterationHash'),
      copied: {
        rows: count('rowsRead') ?? count('rowsCopied'),
        bytes: count('dataRead'),
        files: count('filesRead'),
        units: count('usedDataIntegrationUnits'),
        streams: count('usedParallelCopies'),
      },
      sessionId: wordAt(row, 'output', 'result', 'sessionId'),
      childRunId: isInvocation ? wordAt(row, 'output', 'pipelineRunId') : '',
    },
  ];
}

const TIME_UNITS = new Map(Object.entries({ seconds: SECOND, minutes: MINUTE, hours: HOUR, days: DAY }));

/** A session is queued for a moment even on an idle capacity. Only a longer time is a wait for room. */
const SHORTEST_WAIT_MS = MINUTE;

function durationAt(row: unknown, key: string): number | undefined {
  const [value, unit] = [valueAt(row, [key, 'value']), TIME_UNITS.get(wordAt(row, key, 'timeUnit'))];
  return unit && typeof value === 'number' && value >= 0 ? value * unit : undefined;
}

function coresOf(row: unknown): Session['cores'] {
  const count = (key: string): number | undefined => countOf(valueAt(row, [key]));
  const [driver, executor, executors] = [count('driverCores'), count('executorCores'), count('numExecutors')];
  if (!driver || !executor || executors === undefined) return undefined;
  const grows = wordAt(row, 'isDynamicAllocationEnabled') === 'true';
  const most = Math.max(executors, grows ? (count('dynamicAllocationMaxExecutors') ?? 0) : 0);
  return { node: Math.max(driver, executor), asked: driver + executor * executors, most: driver + executor * most };
}

/** Nothing for one that has not ended. */
export function sessionOf(row: unknown): Session[] {
  const { hasEnded, ...span } = spanOf(row, 'submittedDateTime', 'endDateTime');
  const readyMs = timeAt(row, 'startDateTime');
  const runningMs = durationAt(row, 'runningDuration') ?? span.endMs - readyMs;
  if (!hasEnded || !(runningMs > 0)) return [];
  const queuedMs = durationAt(row, 'queuedDuration') ?? 0;
  const waitMs = queuedMs > SHORTEST_WAIT_MS ? queuedMs : 0;
  return [
    {
      ...span,
      id: wordAt(row, 'livyId'),
      itemId: wordAt(row, 'item', 'itemId'),
      jobRunId: wordAt(row, 'jobInstanceId'),
      failed: wordAt(row, 'state') === 'failed',
      isShared: wordAt(row, 'isHighConcurrency') === 'true',
      readyMs: readyMs || span.endMs - runningMs,
      runningMs,
      waitMs,
      startupMs: Math.max(0, lengthOf(span) - runningMs - waitMs),
      cores: coresOf(row),
    },
  ];
}
