/** Which recorded runs each job's figures come from. */

import { MINUTE } from '../../base/time.ts';
import type { Data } from '../../scenario/path.ts';
import { namer } from '../definition/names.ts';
import { callsIn, entriesByPath } from '../definition/outline.ts';
import { notesAt } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import { type ActivityRun, type JobRun, succeeded, type TimeSpan, takeAsLong } from './history.ts';
import { byName, type PipelineRun, runsOf } from './loops.ts';

export interface JobHistory {
  /** Those that ended well. */
  runs: TimeSpan[];
  /** The activities of those that were looked into. */
  samples: PipelineRun[];
}

const samplesOf = (activities: ActivityRun[] = []): PipelineRun[] =>
  activities.length > 0 ? [byName(activities)] : [];

/** A job's work under another name, which runs only where it is invoked. */
export function workOf(job: Data, name: string): Data {
  const { schedules, cron, every, at, count, enabled, ...work } = structuredClone(job);
  return { ...work, name };
}

function addCopy(imported: Imported, job: Data, name: string): Data {
  const copy = workOf(job, name);
  imported.jobs.push(copy);
  for (const path of entriesByPath([job]).keys()) {
    const item = imported.origins.get(path);
    if (item) imported.origins.set(name + path.slice((job.name as string).length), item);
  }
  return copy;
}

const fromRuns = (runs: JobRun[]): JobHistory => ({ runs, samples: runs.flatMap((run) => samplesOf(run.activities)) });

const fromCalls = (runs: ActivityRun[]): JobHistory => ({
  runs,
  samples: runs.flatMap((call) => samplesOf(call.childActivities)),
});

const isWithin = (calls: TimeSpan[], { startMs, endMs }: TimeSpan): boolean =>
  calls.some((call) => startMs >= call.startMs - MINUTE && endMs <= call.endMs + MINUTE);

const hasTiming = ({ schedules, cron, every }: Data): boolean => Boolean(schedules ?? cron ?? every);

/**
 * A job that lists no runs is timed by the activities that waited for it. One that does other work for one caller
 * than it usually does gets a copy for that caller, if `mayCopy`.
 */
export function historiesOf(
  imported: Imported,
  listed: Map<unknown, JobRun[]>,
  mayCopy: boolean,
): Map<Data, JobHistory> {
  const jobs = new Map(imported.jobs.map((job) => [job.name, job]));
  const uniqueName = namer(...(jobs.keys() as Iterable<string>));
  const goodRuns = (job: Data): JobRun[] => succeeded(listed.get(job.name) ?? []);
  const histories = new Map(
    imported.jobs.filter((job) => goodRuns(job).length > 0).map((job) => [job, fromRuns(goodRuns(job))]),
  );
  const callsTo = Map.groupBy(imported.jobs.flatMap(callsIn), ({ job }) => job);
  // Copies are made of the jobs as they were defined, before any of their own calls is turned to a copy.
  const defined = structuredClone(jobs);

  function copyFor(call: Data, caller: Data, history: JobHistory): void {
    const name = uniqueName(call.job, caller.name as string);
    histories.set(addCopy(imported, defined.get(call.job)!, name), history);
    notesAt(imported, name)(
      'uneven',
      `It is ${call.job} as ${caller.name} runs it, which is shorter or longer than its other runs.`,
    );
    // A job that nothing invokes or schedules would run once.
    const original = jobs.get(call.job)!;
    if (!hasTiming(original)) original.schedules = [];
    call.job = name;
  }

  for (const [job, { samples }] of histories)
    for (const call of callsIn(job).filter(({ wait }) => wait !== false)) {
      const waits = samples.flatMap((sample) => succeeded(runsOf(sample, [call])));
      if (waits.length === 0) continue;
      const child = jobs.get(call.job)!;
      const [usual, seen] = [histories.get(child), fromCalls(waits)];
      if (!usual) histories.set(child, seen);
      const isShared = hasTiming(child) || callsTo.get(child.name)!.some((other) => other !== call);
      if (!usual || !mayCopy || !isShared) continue;
      const own = seen.samples.length > 0 ? seen : fromRuns(goodRuns(child).filter((run) => isWithin(waits, run)));
      const isKnown = own.runs.length > 0 && (own.samples.length > 0 || usual.samples.length === 0);
      if (isKnown && !takeAsLong(own.runs, usual.runs)) copyFor(call, job, own);
    }
  return histories;
}
