/** What the service refused, and the load that it shows but the scenario lacks. Neither may pass for zero. */

import { max, median, sum } from 'd3-array';
import { formatNumber, plural } from '../../base/format.ts';
import { DAY, HOUR } from '../../base/time.ts';
import { safeName } from '../definition/names.ts';
import { callsIn } from '../definition/outline.ts';
import { notesAt } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import type { LiveCatalog } from './catalog.ts';
import { type JobRun, type LiveWorkspace, lengthOf, succeeded } from './history.ts';
import { callersOf } from './own-runs.ts';

const RECENT_DAYS = 30;

function listAsNotSimulated(imported: Imported, name: string, type: string, why: string): void {
  imported.notSimulated.push({ name: safeName(name), type: safeName(type) });
  notesAt(imported, safeName(name))('not-simulated', why);
}

export function noteRefusals(imported: Imported, { live }: LiveCatalog, workspaces: LiveWorkspace[]): void {
  for (const { name, problems } of workspaces)
    for (const problem of problems) notesAt(imported, name)('unreadable', problem);
  for (const [{ name, displayName }, { item }] of live)
    for (const problem of item.problems) notesAt(imported, name || safeName(displayName))('unreadable', problem);
}

/** The sessions of items that do not run in the scenario, such as notebooks that were opened once or twice. */
function listOtherSessions(imported: Imported, items: LiveCatalog, workspaces: LiveWorkspace[]): void {
  const running = imported.jobs
    .filter(({ enabled }) => enabled !== false)
    .map(({ name }) => imported.origins.get(name as string));
  const ids = new Set([...running, ...callersOf(imported, items).keys()].map((item) => items.live.get(item!)?.item.id));
  for (const { name, sessions } of workspaces) {
    const sinceMs = max(sessions, ({ endMs }) => endMs)! - RECENT_DAYS * DAY;
    const others = sessions.filter(({ itemId, startMs }) => startMs >= sinceMs && !ids.has(itemId));
    if (others.length === 0) continue;
    const hours = formatNumber(sum(others, ({ runningMs }) => runningMs) / HOUR, 1);
    const why = `${plural(others.length, 'session')} of items that do not run here took ${hours} hours in ${RECENT_DAYS} days.`;
    listAsNotSimulated(imported, `Other Spark sessions of ${name}`, 'SparkSession', why);
  }
}

/** A job's runs matter if they took this many times as long as its median run would, and this much longer in all. */
const UNUSUAL = { times: 1.5, ms: HOUR };

/** Every simulated run is the median of those that ended well, which leaves out rare long ones and slow failures. */
export function listUnusualRuns(imported: Imported, runsByJob: Map<unknown, JobRun[]>): void {
  // Each caller's share of a job has figures of its own.
  const invoked = new Set(imported.jobs.flatMap(callsIn).map(({ job }) => job));
  for (const { name } of imported.jobs.filter((job) => job.enabled !== false && !invoked.has(job.name))) {
    const runs = (runsByJob.get(name) ?? []).filter(lengthOf);
    const [recordedMs, usualMs] = [sum(runs, lengthOf), runs.length * median(succeeded(runs), lengthOf)!];
    if (!(recordedMs > UNUSUAL.times * usualMs && recordedMs > usualMs + UNUSUAL.ms)) continue;
    const hours = (ms: number): string => formatNumber(ms / HOUR, 1);
    const why = `Its ${plural(runs.length, 'run')}, failed ones included, took ${hours(recordedMs)} hours, and as simulated they take ${hours(usualMs)}. Add a job for the long ones.`;
    listAsNotSimulated(imported, `Long runs of ${name}`, 'JobRun', why);
  }
}

export function listOtherLoad(imported: Imported, items: LiveCatalog, workspaces: LiveWorkspace[]): void {
  const joined = new Set(items.live.values().map(({ item }) => item));
  for (const item of workspaces.flatMap((each) => each.items))
    if (!joined.has(item) && item.runs?.length)
      listAsNotSimulated(imported, item.name, item.type, 'It has run in the workspace, but is not in the folder.');
  listOtherSessions(imported, items, workspaces);
  for (const { otherWorkspaces } of new Set(workspaces.map(({ capacity }) => capacity)))
    for (const name of new Set(otherWorkspaces))
      listAsNotSimulated(
        imported,
        `${name} (workspace)`,
        'Workspace',
        'It is on the same capacity. Import it too, to count its load.',
      );
}
