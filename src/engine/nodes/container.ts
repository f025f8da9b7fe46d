import type { Reason } from '../../base/reasons.ts';
import { ARRIVE, LAST } from '../kernel/clock.ts';
import { detachedParent, type NodeState, Run } from '../kernel/run.ts';
import type { Graph, Launch, Loop } from './node.ts';

const PARENT_ENDED: Reason = { code: 'parent-ended', outcome: 'cancelled' };

/** A run made of other runs. It starts them in turn with the job's arrivals, after all that ends at that instant. */
export abstract class ContainerRun<N extends Graph | Loop> extends Run<N> {
  /** Children under way, by slot. */
  private children: (Run | undefined)[] = [];
  /** Slots whose next child can start. */
  private ready: number[] = [];
  private isStopped = false;
  private isEmpty = false;
  private ownWaitMs = 0;

  /** Sets up an attempt, and returns the slots that can start at once. */
  protected abstract open(): number[];
  protected abstract startChild(slot: number): void;
  protected abstract onChildEnded(child: Run): void;

  protected begin(): void {
    this.workingMs = this.now;
    this.ownWaitMs = this.waitMs;
    this.isStopped = false;
    this.children = [];
    this.ready = this.open();
    this.isEmpty = this.ready.length === 0;
    const { overheadMs } = this.state.node;
    if (overheadMs > 0) this.sleep(overheadMs, ARRIVE + this.state.job);
    else this.step();
  }

  protected step(): void {
    if (this.isEmpty) {
      this.end();
      return;
    }
    const { ready } = this;
    this.ready = [];
    this.sleep(Number.POSITIVE_INFINITY, LAST);
    if (ready.some((slot, at) => at > 0 && slot < ready[at - 1]!)) ready.sort((a, b) => a - b);
    for (const slot of ready) this.startChild(slot);
  }

  protected spawn(state: NodeState, slot: number, size: number): void {
    const child = state.createRun(this, size);
    child.slot = slot;
    this.children[slot] = child;
    child.submit();
  }

  protected enqueue(slot: number): void {
    this.ready.push(slot);
    this.sleep(0, ARRIVE + this.state.job);
  }

  override childEnded(child: Run): void {
    if (this.isStopped) return;
    this.children[child.slot] = undefined;
    this.waitMs = Math.max(this.waitMs, this.ownWaitMs + child.waitMs);
    if (child.reason && child.succeeded) this.recordWorst(child.reason, child.outcome);
    this.onChildEnded(child);
  }

  /** Ends the attempt, as failed if a child's failure is given. */
  protected conclude(failure: Reason | undefined): void {
    this.end(failure, failure && 'failed');
  }

  protected override stop(reason: Reason | undefined): void {
    this.isStopped = true;
    const why = reason?.code === 'paused' && reason.outcome === 'cancelled' ? reason : PARENT_ENDED;
    for (const child of this.children) child?.end(why);
  }
}

export class LaunchRun extends Run<Launch> {
  protected begin(): void {
    this.state.children[0]!.createRun(detachedParent(this), this.size).submit();
    this.finishIn(0);
  }

  protected step(): void {
    this.end();
  }
}
