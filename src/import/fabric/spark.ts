/** Spark as the service has it: the workspaces' default pools, and what sessions show of time and cores. */

import { bisector, group, least, max, median, min } from 'd3-array';
import { round } from '../../base/format.ts';
import { MINUTE, SECOND } from '../../base/time.ts';
import { MAX_NODES, NODE_CORES, NODE_SIZES, type NodeSize, STARTUP_SECONDS } from '../../fabric/spark.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { type Namer, namer } from '../definition/names.ts';
import { isPlaceholder, placeholder, withoutPlaceholder } from '../definition/placeholders.ts';
import { type AddNote, countOf, mappingAt, textAt, wordAt } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import type { LiveCatalog } from './catalog.ts';
import { isStarterPool } from './files.ts';
import { inStartOrder, type LiveWorkspace, lengthOf, type Session, type TimeSpan } from './history.ts';
import { durationOf } from './ranges.ts';

const USES_POOL = ['notebook', 'spark-job'];
export const USES_SESSION = [...USES_POOL, 'python-notebook'];

/** A run of an item or of an activity, with what it tells of its session. */
export type SparkRun = TimeSpan & { id?: string; sessionId?: string };

const nodesOf = (fewest: number, most: number): unknown => (fewest < most ? { min: fewest, max: most } : most);
const nodesAt = (data: unknown, ...path: string[]): number | undefined =>
  Math.min(countOf(valueAt(data, path)) ?? 0, MAX_NODES) || undefined;

const byStart = bisector(({ startMs }: TimeSpan) => startMs);

/** The clocks of two services can differ by this much. */
const CLOCK_SLACK_MS = MINUTE;

export class Spark {
  /** Whether any notebook was measured while it shared its session. */
  hasShared = false;
  private readonly pools: Data;
  private readonly poolName: Namer;
  private readonly defaults = new Map<LiveWorkspace, unknown>();
  private readonly shapes = new Map<string, string>();
  private readonly byId: Map<string, Session[]>;
  private readonly byJobRun: Map<string, Session[]>;
  private readonly byItem: Map<string, Session[]>;
  private readonly used = new Map<string, Set<Session>>();
  private readonly startups = new Map<string, number>();
  private readonly seen = new Map<TimeSpan, { pool: string; workMs: number; waitMs: number }>();

  constructor(imported: Imported, workspaces: LiveWorkspace[], { live }: LiveCatalog) {
    this.pools = imported.pools;
    this.poolName = namer('starter', ...Object.keys(this.pools));
    const sessions = inStartOrder(workspaces.flatMap((each) => each.sessions));
    this.byId = group(sessions, ({ id }) => id);
    this.byJobRun = group(sessions, ({ jobRunId }) => jobRunId);
    this.byItem = group(sessions, ({ itemId }) => itemId);
    const most = max(workspaces, ({ sparkSettings }) => nodesAt(sparkSettings, 'pool', 'starterPool', 'maxNodeCount'));
    if (most) this.pools.starter = { size: 'medium', nodes: nodesOf(1, most) };
    for (const workspace of workspaces) {
      const name = textAt(workspace.sparkSettings, 'environment', 'name');
      const environment = [...imported.environments.values()].find(
        (item) => item.displayName === name && live.get(item)?.workspace === workspace,
      );
      this.defaults.set(workspace, environment?.name ?? this.defaultPool(workspace));
    }
  }

  private defaultPool({ name, sparkSettings, sparkPools }: LiveWorkspace): unknown {
    const chosen = mappingAt(sparkSettings, 'pool', 'defaultPool');
    if (isStarterPool(chosen)) return undefined;
    const pool = sparkPools.find((each) => wordAt(each, 'name') === wordAt(chosen, 'name'));
    const size = NODE_SIZES.find((each) => each === wordAt(pool, 'nodeSize'));
    const [fewest, most] = ['minNodeCount', 'maxNodeCount'].map((key) => nodesAt(pool, 'autoScale', key));
    if (!size || !most) return placeholder('starter');
    const own = this.poolName(chosen.name, name);
    this.pools[own] = {
      size,
      nodes: nodesOf(wordAt(pool, 'autoScale', 'enabled') === 'true' ? (fewest ?? 1) : most, most),
    };
    return own;
  }

  /** Gives a job or an activity what its workspace's settings decide. */
  applySettings(data: Data, workspace: LiveWorkspace): void {
    if (!USES_POOL.includes(data.type as string)) return;
    data.pool ??= this.defaults.get(workspace);
    if (wordAt(workspace.sparkSettings, 'highConcurrency', 'notebookPipelineRunEnabled') === 'false')
      delete data.sessionTag;
  }

  sessionsOf(itemId: string): Session[] {
    return (itemId && this.byItem.get(itemId)) || [];
  }

  private sessionFor(run: SparkRun, itemId: string): Session | undefined {
    const named = (run.sessionId && this.byId.get(run.sessionId)) || (run.id && this.byJobRun.get(run.id));
    if (named) return named[0];
    const all = this.sessionsOf(itemId);
    const near = all.slice(...[-1, 1].map((side) => byStart.left(all, run.startMs + side * 2 * CLOCK_SLACK_MS)));
    const apartMs = ({ startMs, endMs }: TimeSpan): number =>
      Math.abs(startMs - run.startMs) + Math.abs(endMs - run.endMs);
    return least(
      near.filter((session) => apartMs(session) < 2 * CLOCK_SLACK_MS),
      apartMs,
    );
  }

  /** The pool of `data` if these sessions fit in it, or else one of their own shape. */
  private poolFor({ pool: given = 'starter' }: Data, cores: NonNullable<Session['cores']>[]): string {
    const name = String(withoutPlaceholder(given));
    const { size, nodes } = mappingAt(this.pools, name);
    const [fewest, most] = ['min', 'max'].map((end) => countOf(valueAt(nodes, [end]) ?? nodes));
    const [asked, node] = [median(cores, (each) => each.asked)!, median(cores, (each) => each.node)!];
    const used = asked / NODE_CORES[size as NodeSize];
    if (!isPlaceholder(given) && used >= fewest! && used <= most!) return name;
    const ownSize = NODE_SIZES.find((each) => NODE_CORES[each] >= node) ?? 'xxlarge';
    const inNodes = (count: number): number => Math.max(1, Math.min(count / NODE_CORES[ownSize], MAX_NODES));
    const top = Math.ceil(inNodes(max(cores, (each) => each.most)!));
    const bottom = cores.some((each) => each.most > each.asked)
      ? 1
      : Math.floor(inNodes(min(cores, (each) => each.asked)!));
    const shape = `${bottom < top ? `${bottom} to ` : ''}${top} ${ownSize}`;
    return this.shapes.getOrInsertComputed(shape, () => {
      const own = this.poolName(shape);
      this.pools[own] = { size: ownSize, nodes: nodesOf(bottom, top) };
      return own;
    });
  }

  private setCores(data: Data, sessions: Session[], note: AddNote): void {
    const cores = sessions.flatMap((session) => session.cores ?? []);
    if (cores.length === 0) {
      note('assumed', 'No Spark session shows its cores, so they are a range over its pool.');
      return;
    }
    const name = this.poolFor(data, cores);
    const { size, nodes } = mappingAt(this.pools, name);
    const inNodes = (count: number): number => Math.max(1, round(count / NODE_CORES[size as NodeSize], 2));
    const asked = cores.map((each) => inNodes(each.asked));
    const [low, likely] = [min(asked)!, round(median(asked)!, 2)];
    const limit = countOf(valueAt(nodes, ['max']) ?? nodes)!;
    const high = Math.max(likely, Math.min(inNodes(max(cores, ({ most }) => most)!), limit));
    data.pool = name === 'starter' ? undefined : name;
    data.nodesUsed = low === high ? likely : { low, likely, high };
    if (high > likely && cores.some((each) => each.most > each.asked))
      note(
        'assumed',
        `Its sessions asked for ${likely} nodes, and are taken not to have grown. They could, to ${high}.`,
      );
  }

  /** Sets the pool, nodes and session tag of `data` from these runs, after which `workMs` tells how long each was billed. */
  measure(data: Data, runs: SparkRun[], itemId: string, note: AddNote, pipeline?: string): void {
    const found = new Map(runs.map((run) => [run, this.sessionFor(run, itemId)]));
    const sessions = [...found.values()].filter((session) => session !== undefined);
    const hasPool = USES_POOL.includes(data.type as string);
    if (hasPool) this.setCores(data, sessions, note);
    const pool = hasPool ? String(withoutPlaceholder(data.pool ?? 'starter')) : '';
    const work = (run: TimeSpan, { isShared, readyMs, runningMs }: Session): number =>
      Math.max(0, Math.min(lengthOf(run), isShared ? run.endMs - readyMs : runningMs));
    const idleMs =
      median(found, ([run, session]) => session && lengthOf(run) - work(run, session) - session.waitMs) ??
      this.startupMs(pool);
    for (const [run, session] of found) {
      const workMs = session ? work(run, session) : Math.max(lengthOf(run) - idleMs, lengthOf(run) / 2);
      this.seen.set(run, { pool, workMs, waitMs: Math.min(session?.waitMs ?? 0, lengthOf(run) - workMs) });
      if (session) this.used.getOrInsertComputed(pool, () => new Set()).add(session);
    }
    const shared = sessions.filter(({ isShared }) => isShared).length;
    if (pipeline && data.type === 'notebook' && sessions.length > 0)
      data.sessionTag = 2 * shared > sessions.length ? (withoutPlaceholder(data.sessionTag) ?? pipeline) : undefined;
    this.hasShared ||= data.sessionTag !== undefined;
  }

  private startupMs(pool: string): number {
    const isStarter = pool === '' || pool === 'starter' || valueAt(this.pools, [pool, 'starter']) === true;
    const usual = STARTUP_SECONDS[isStarter ? 'starter' : 'custom'].likely * SECOND;
    return this.startups.get(pool) ?? usual;
  }

  /** Call it once all is measured. */
  setStartups(): void {
    for (const [name, sessions] of this.used) {
      const pool = valueAt(this.pools, [name]) as Data | undefined;
      if (!pool) continue;
      const times = [...sessions].map(({ startupMs }) => startupMs);
      pool.startup = durationOf(times);
      this.startups.set(name, median(times)!);
    }
  }

  /** How long a run worked. For a run without a Spark session, that is its whole length. */
  workMs(run: TimeSpan): number {
    return this.seen.get(run)?.workMs ?? lengthOf(run);
  }

  waitOf(run: TimeSpan): TimeSpan {
    return { startMs: run.startMs, endMs: run.startMs + (this.seen.get(run)?.waitMs ?? 0) };
  }

  /** How much longer it took than its work and a usual start-up. */
  slackMs(run: TimeSpan): number {
    const seen = this.seen.get(run);
    return seen ? lengthOf(run) - seen.workMs - this.startupMs(seen.pool) : 0;
  }
}
