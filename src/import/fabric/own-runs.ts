/** Finds the runs that nothing in the scenario started, and times each item by them. */

import { max } from 'd3-array';
import { MINUTE } from '../../base/time.ts';
import { entriesByPath } from '../definition/outline.ts';
import { unknownRun } from '../definition/placeholders.ts';
import { notesAt } from '../definition/read.ts';
import type { WorkspaceItem } from '../workspace/items.ts';
import type { Imported } from '../workspace/jobs.ts';
import { switchedOff } from '../workspace/jobs.ts';
import type { LiveCatalog } from './catalog.ts';
import { SCHEDULES } from './files.ts';
import { isFull, timeByRuns } from './frequency.ts';
import { type ActivityRun, inStartOrder, type JobRun, type Session, type TimeSpan, Unread } from './history.ts';
import type { Spark } from './spark.ts';

/** From when on a list has every run. */
const completeFrom = (runs: JobRun[]): number => (isFull(runs) ? runs[0]!.startMs : 0);

const startsIn = (spans: TimeSpan[], { startMs }: TimeSpan): boolean =>
  spans.some((span) => startMs >= span.startMs - MINUTE && startMs <= span.endMs);

/**
 * The runs that no item of the scenario started, given the runs of each that calls it. A session outside any run is
 * one too: someone worked in the notebook.
 */
function ownRuns(runs: JobRun[], sessions: Session[], callers: (JobRun[] | undefined)[]): JobRun[] {
  // A caller whose runs are not known could have started any.
  if (callers.some((each) => !each?.length)) return runs.filter(({ isScheduled }) => isScheduled);
  const ids = new Set(runs.map(({ id }) => id));
  const others = sessions
    .filter((each) => each.startMs >= completeFrom(runs) && !ids.has(each.jobRunId) && !startsIn(runs, each))
    .map(({ startMs, endMs, id, failed }) => ({ startMs, endMs, id, sessionId: id, succeeded: !failed }))
    .map((run) => ({ ...run, jobType: 'Session', isScheduled: false }));
  const isCalled = (run: JobRun): boolean =>
    callers.some((each) => run.startMs < completeFrom(each!) || startsIn(each!, run));
  const isScheduled = (run: JobRun): boolean => run.isScheduled && !/^pipelinerun/i.test(run.jobType);
  return inStartOrder([...runs, ...others]).filter((run) => isScheduled(run) || !isCalled(run));
}

const sessionIdsIn = (activities: ActivityRun[] = []): string[] =>
  activities.flatMap(({ sessionId, childActivities }) => [sessionId, ...sessionIdsIn(childActivities)]);

/** The items that run each item: by their definitions or, where an expression picks the notebook, by their sessions. */
export function callersOf({ jobs, origins }: Imported, { live }: LiveCatalog): Map<WorkspaceItem, Set<WorkspaceItem>> {
  const callers = new Map<WorkspaceItem, Set<WorkspaceItem>>();
  const add = (caller: WorkspaceItem, called: WorkspaceItem | undefined): void => {
    if (called && called !== caller) callers.getOrInsertComputed(called, () => new Set()).add(caller);
  };
  for (const job of jobs)
    for (const [path, { data }] of entriesByPath([job]))
      add(origins.get(job.name as string)!, origins.get(data.type === 'invoke' ? (data.job as string) : path));

  const byId = new Map(live.entries().map(([item, own]) => [own.item.id, item]));
  const sessions = [...new Set(live.values().map(({ workspace }) => workspace))].flatMap((each) => each.sessions);
  const owners = new Map(sessions.map(({ id, itemId }) => [id, byId.get(itemId)]));
  for (const [caller, { item }] of live) {
    // A pipeline whose definition is unknown has no activities to stand for those runs.
    if ([...item.files].some(([path, text]) => path !== SCHEDULES && text instanceof Unread)) continue;
    for (const { activities } of item.runs ?? [])
      for (const id of sessionIdsIn(activities)) if (id) add(caller, owners.get(id));
  }
  return callers;
}

/** What the workspace importer says of an item that no schedule runs. */
const UNTIMED = ['unscheduled', 'off', 'child', 'not-simulated'];

/** Gives the runs that each job's figures are to come from, by its name. */
export function timeByOwnRuns(imported: Imported, items: LiveCatalog, spark: Spark): Map<unknown, JobRun[]> {
  const { live } = items;
  const { calendar } = imported;
  const callers = callersOf(imported, items);
  const jobs = new Map(imported.jobs.map((job) => [job.name, job]));
  const notebooks = new Map(imported.childNotebooks.map((job) => [job.name, job]));
  const latestMs = max(live.values(), ({ item }) =>
    max([...(item.runs ?? []), ...spark.sessionsOf(item.id)], (run) => run.endMs),
  )!;
  const [runsByJob, timed, earlierNotes] = [new Map<unknown, JobRun[]>(), new Set<string>(), new Set(imported.notes)];
  for (const [item, { item: inService }] of live) {
    const [{ name, type }, { id, runs: all, files }] = [item, inService];
    const model = type === 'SemanticModel' && { name, ...unknownRun('semantic-model'), ...switchedOff() };
    const job = jobs.get(name) ?? notebooks.get(name) ?? model;
    if (!job || !all) continue;
    const theirRuns = [...(callers.get(item) ?? [])].map((caller) => live.get(caller)?.item.runs);
    const own = ownRuns(all, type === 'Notebook' ? spark.sessionsOf(id) : [], theirRuns);
    // Each activity that runs a notebook has figures of its own.
    runsByJob.set(name, type === 'Notebook' && own.length > 0 ? own : all);
    const isScheduleUnread = files.get(SCHEDULES) instanceof Unread;
    const recorded = { all, own, isCalled: callers.has(item), isScheduleUnread, latestMs, calendar };
    if (!timeByRuns(job, recorded, notesAt(imported, name))) continue;
    timed.add(name);
    if (jobs.has(name)) continue;
    imported.jobs.push(job);
    imported.origins.set(name, item);
  }
  imported.notes = imported.notes.filter(
    (note) => !(earlierNotes.has(note) && timed.has(note.path) && UNTIMED.includes(note.code)),
  );
  Object.assign(imported, { notSimulated: imported.notSimulated.filter(({ name }) => !timed.has(name)) });
  return runsByJob;
}
