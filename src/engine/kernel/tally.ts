import { OUTCOMES, type OutcomeName } from '../../base/outcomes.ts';
import type { Reason } from '../../base/reasons.ts';

/** What became of all the runs of one node. */
export class Tally {
  readonly runs = { ok: 0, delayed: 0, queued: 0, rejected: 0, failed: 0, cancelled: 0, skipped: 0 };
  readonly reasons = new Map<Reason, { runs: number; firstMs: number }>();
  retries = 0;
  started = 0;
  runtimeMs = 0;
  maxRuntimeMs = 0;
  waitMs = 0;
  maxWaitMs = 0;
  /** The draw of the node and its children together: now, and at its peak. */
  cu = 0;
  peakCu = 0;
  /** For a graph: the ids of the children that decided how long its slowest run took. */
  criticalPath: number[] = [];

  constructor(private readonly parent?: Tally) {}

  count(outcome: OutcomeName, reason: Reason | undefined, atMs: number, runs: number): void {
    if (runs === 0) return;
    if (outcome === 'ok') this.runs.ok += runs;
    else this.runs[outcome] += runs;
    if (!reason) return;
    const seen = this.reasons.get(reason);
    if (seen) seen.runs += runs;
    else this.reasons.set(reason, { runs, firstMs: atMs });
  }

  time(runtimeMs: number, waitMs: number, runs: number): void {
    if (runs === 0) return;
    this.started += runs;
    this.runtimeMs += runtimeMs * runs;
    this.waitMs += waitMs * runs;
    if (runtimeMs > this.maxRuntimeMs) this.maxRuntimeMs = runtimeMs;
    if (waitMs > this.maxWaitMs) this.maxWaitMs = waitMs;
  }

  /** Adds the runs of the same node in another simulation, so many times. */
  add(other: Tally, times = 1): void {
    for (const outcome of OUTCOMES) if (other.runs[outcome] > 0) this.runs[outcome] += times * other.runs[outcome];
    for (const [reason, { runs, firstMs }] of other.reasons)
      this.reasons.getOrInsertComputed(reason, () => ({ runs: 0, firstMs })).runs += times * runs;
    if (other.maxRuntimeMs > this.maxRuntimeMs) this.criticalPath = other.criticalPath;
    this.retries += times * other.retries;
    this.started += times * other.started;
    this.runtimeMs += times * other.runtimeMs;
    this.waitMs += times * other.waitMs;
    this.maxRuntimeMs = Math.max(this.maxRuntimeMs, other.maxRuntimeMs);
    this.maxWaitMs = Math.max(this.maxWaitMs, other.maxWaitMs);
    this.peakCu = Math.max(this.peakCu, other.peakCu);
  }

  changeDraw(changeCu: number): void {
    for (let tally: Tally | undefined = this; tally; tally = tally.parent) {
      tally.cu += changeCu;
      if (tally.cu > tally.peakCu) tally.peakCu = tally.cu;
    }
  }
}
