/** Runs over time, in bounded room: close runs are merged, but only with runs that ended the same way. */

import { OUTCOMES } from '../base/outcomes.ts';
import { SECOND } from '../base/time.ts';
import type { BookedState } from '../engine/booked-state.ts';
import type { NodeState, Run } from '../engine/kernel/run.ts';
import type { Tally } from '../engine/kernel/tally.ts';
import type { Node } from '../engine/nodes/node.ts';
import { failedRuns } from '../result/simulation.ts';
import type { Span, SpanRow, Spans } from '../result/spans.ts';
import type { Part } from '../workloads/part.ts';
import type { Compiled } from './compile.ts';

const MOST_SPANS = 30_000;
const MOST_ROWS = 120;
/** Spans held while recording, when it is not yet known which rows will be kept. */
const WORKING_SPANS = 4 * MOST_SPANS;

/** The spans of one row. */
class Track {
  /** Once thinned, runs that were submitted in the same slice of this length share a span. */
  private sliceSeconds = 1;

  constructor(public spans: Span[] = []) {}

  thin(most: number): void {
    if (this.spans.length > most) this.merge();
    while (this.spans.length > most) {
      this.sliceSeconds *= 2;
      this.merge();
    }
  }

  private merge(): void {
    const merged = new Map<number, Span>();
    for (const span of this.spans) {
      const key = Math.floor(span.fromSeconds / this.sliceSeconds) * OUTCOMES.length + OUTCOMES.indexOf(span.outcome);
      const into = merged.get(key);
      if (!into) {
        merged.set(key, span);
        continue;
      }
      into.fromSeconds = Math.min(into.fromSeconds, span.fromSeconds);
      into.toSeconds = Math.max(into.toSeconds, span.toSeconds);
      into.waitSeconds = Math.max(into.waitSeconds, span.waitSeconds);
      into.startupSeconds = Math.max(into.startupSeconds, span.startupSeconds);
      into.runs += span.runs;
    }
    this.spans = [...merged.values()];
  }

  inOrder(): Span[] {
    return this.spans.sort((a, b) => a.fromSeconds - b.fromSeconds);
  }
}

/** Shares out room evenly, so that only the busiest tracks are thinned. Returns the number of spans that remain. */
function fit(tracks: Track[], room: number): number {
  let held = 0;
  for (const [index, track] of tracks.toSorted((a, b) => a.spans.length - b.spans.length).entries()) {
    track.thin(Math.max(OUTCOMES.length, (room - held) / (tracks.length - index)));
    held += track.spans.length;
  }
  return held;
}

function spanOf({ state, submittedMs, startedMs, workingMs, outcome, now: endMs }: Run<Node>): Span {
  const { countFromMs } = state.env.frame;
  const admittedMs = Number.isNaN(startedMs) ? endMs : startedMs;
  const readyMs = state.node.kind !== 'task' ? admittedMs : Number.isNaN(workingMs) ? endMs : workingMs;
  return {
    fromSeconds: Math.max(0, submittedMs - countFromMs) / SECOND,
    toSeconds: (endMs - countFromMs) / SECOND,
    waitSeconds: (admittedMs - submittedMs) / SECOND,
    startupSeconds: (readyMs - admittedMs) / SECOND,
    outcome: outcome,
    runs: 1,
  };
}

/** A part that ran. Its `trouble` (2 for a failure, 1 for a wait) and its usage include its children's. */
interface RankedRow {
  row: Omit<SpanRow, 'spans'>;
  track: Track;
  trouble: number;
  cuSeconds: number;
}

const troubleOf = ({ runs }: Tally): number =>
  failedRuns({ runs }) > 0 ? 2 : Number(runs.delayed + runs.queued + runs.skipped > 0);

export class SpanRecorder {
  /** By node id. */
  private readonly seen = new Map<number, { track: Track; state: NodeState<Node> }>();
  private held = 0;
  private room = WORKING_SPANS;

  constructor(private readonly compiled: Compiled) {}

  record(run: Run<Node>): void {
    const { seen } = this;
    const { id } = run.state.node;
    const { track } = seen.get(id) ?? seen.set(id, { track: new Track(), state: run.state }).get(id)!;
    track.spans.push(spanOf(run));
    if (++this.held <= this.room) return;
    const tracks = Array.from(seen.values(), (each) => each.track);
    this.held = fit(tracks, WORKING_SPANS / 2);
    this.room = Math.max(WORKING_SPANS, 2 * this.held);
  }

  private rankedRows({ name, node, children = [] }: Part, path: string, depth: number): RankedRow[] {
    const seen = this.seen.get(node.id);
    if (!seen) return [];
    const { track, state } = seen;
    const { tally, account } = state as BookedState;
    const inner = children.flatMap((child) => this.rankedRows(child, `${path}/${child.name}`, depth + 1));
    const row = {
      name,
      path,
      depth,
      capacity: node.capacity,
      stream: node.kind === 'crowd',
      retried: tally.retries > 0,
    };
    const own = { row, track, trouble: troubleOf(tally), cuSeconds: account.usage.cuSeconds };
    for (const child of inner.filter((each) => each.row.depth === depth + 1)) {
      own.trouble = Math.max(own.trouble, child.trouble);
      own.cuSeconds += child.cuSeconds;
    }
    return [own, ...inner];
  }

  finish(): Spans {
    const all = this.compiled.parts.flatMap((part) => this.rankedRows(part, part.name, 0));
    // The sort is stable, so a parent ranks before its children and none is orphaned.
    const left = new Set(all.toSorted((a, b) => b.trouble - a.trouble || b.cuSeconds - a.cuSeconds).slice(MOST_ROWS));
    const kept = all.filter((each) => !left.has(each));
    const others = new Track([...left].flatMap(({ track }) => track.spans));
    fit([...kept.map(({ track }) => track), others], MOST_SPANS);
    return {
      rows: kept.map(({ row, track }) => ({ ...row, spans: track.inOrder() })),
      others: left.size > 0 ? { items: left.size, spans: others.inOrder() } : undefined,
    };
  }
}
