/** What fabplan keeps of live workspaces: their items, runs and sessions. */
import { median, sort } from 'd3-array';
import { MINUTE, SECOND } from '../../base/time.ts';
import type { Data } from '../../scenario/path.ts';

export interface TimeSpan {
  startMs: number;
  endMs: number;
}

export const lengthOf = ({ startMs, endMs }: TimeSpan): number => endMs - startMs;

export const inStartOrder = <T extends TimeSpan>(spans: T[]): T[] => sort(spans, ({ startMs }) => startMs);

/** The time in which at least one of these was under way. */
export function coveredMs(spans: TimeSpan[]): number {
  let [covered, reached] = [0, Number.NEGATIVE_INFINITY];
  for (const { startMs, endMs } of inStartOrder(spans)) {
    covered += Math.max(0, endMs - Math.max(startMs, reached));
    reached = Math.max(reached, endMs);
  }
  return covered;
}

export const succeeded = <T extends { succeeded: boolean }>(runs: T[]): T[] => runs.filter((run) => run.succeeded);

/** Whether activities that waited for an item took as long as its `runs` do. They see it end up to a minute late. */
export function takeAsLong(calls: TimeSpan[], runs: TimeSpan[]): boolean {
  const [callMs, runMs] = [median(calls, lengthOf)!, median(runs, lengthOf) ?? Number.NaN];
  return callMs >= 0.95 * runMs - SECOND && callMs <= 1.05 * runMs + MINUTE;
}

export interface ActivityRun extends TimeSpan {
  name: string;
  succeeded: boolean;
  /** The same for all that ran for one item of a loop. */
  iteration: string;
  copied: { rows?: number; bytes?: number; files?: number; units?: number; streams?: number };
  sessionId: string;
  /** The run of the pipeline that it invoked, and that run's activities if the pipeline's own runs do not stand for it. */
  childRunId: string;
  childActivities?: ActivityRun[];
}

export interface JobRun extends TimeSpan {
  id: string;
  jobType: string;
  isScheduled: boolean;
  succeeded: boolean;
  /** Only for the runs of a pipeline that were looked into. */
  activities?: ActivityRun[];
}

/** A Spark session, from its submission on. */
export interface Session extends TimeSpan {
  id: string;
  itemId: string;
  jobRunId: string;
  failed: boolean;
  isShared: boolean;
  /** When it was ready for work. */
  readyMs: number;
  runningMs: number;
  /** Time in the capacity's queue, and the rest of the time before it ran. */
  waitMs: number;
  startupMs: number;
  /** The cores of its largest node, of all that it asked for, and of all that it could grow to. */
  cores?: { node: number; asked: number; most: number };
}

/** Why something could not be read, with the status of the reply if there was one. */
export class Unread {
  constructor(
    readonly why: string,
    readonly status = 0,
  ) {}
}

export interface LiveItem {
  id: string;
  /** The id by which Git knows it. */
  logicalId: string;
  type: string;
  name: string;
  /** The text of its definition's files and of `.schedules`, by their paths. */
  files: Map<string, string | Unread>;
  /** Nothing if they could not be read. */
  runs?: JobRun[];
  /** What else could not be read, as sentences. */
  problems: string[];
}

export interface LiveCapacity {
  id: string;
  name: string;
  /** Empty if the caller cannot see the capacity. */
  sku: string;
  /** The replies for its settings. Most users may not read them, and they are then empty. */
  sparkSettings: Data;
  surgeProtection: Data;
  overage: Data;
  /** The names of its other workspaces, as far as the caller can see them. */
  otherWorkspaces: string[];
}

export interface LiveWorkspace {
  name: string;
  capacity: LiveCapacity;
  items: LiveItem[];
  sessions: Session[];
  /** The replies for its Spark settings, which are empty if they could not be read, and for its pools. */
  sparkSettings: Data;
  sparkPools: unknown[];
  problems: string[];
}

/** Up to `most` runs, evenly from the shortest to the longest, so that their median is that of all. */
export function sampleOf<T extends TimeSpan>(runs: T[], most: number): T[] {
  const byLength = sort(runs, lengthOf);
  if (runs.length <= most) return byLength;
  return Array.from({ length: most }, (_, index) => byLength[Math.floor(((index + 0.5) * runs.length) / most)]!);
}
