import type { Reason } from '../../base/reasons.ts';
import { ARRIVE, type Timer, timer } from './clock.ts';
import type { NodeState, Parent, Run } from './run.ts';

/** The times at which a job is due, in rising order. A load that is already there at the start was due before it. */
export interface Arrivals {
  count: number;
  at(index: number): number;
}

export interface TriggerSpec {
  arrivals: Arrivals[];
  /** Indexes of the jobs that must finish first. */
  after: number[];
  /** Runs submitted at once. */
  count: number;
}

const UPSTREAM: Reason = { code: 'upstream', outcome: 'skipped' };

/** The runs of a job that are submitted together. Jobs that come after it wait for all of them. */
class Batch implements Parent {
  /** Nothing while every run was a duplicate: those who come after then wait for the run that is still going. */
  private succeeded: boolean | undefined = undefined;

  constructor(
    private readonly trigger: Trigger,
    readonly originMs: number,
    private left: number,
  ) {}

  childEnded(run: Run): void {
    if (!run.isDuplicate) this.succeeded = run.succeeded && this.succeeded !== false;
    if (--this.left === 0 && this.succeeded !== undefined && this.trigger.dependents.length > 0)
      this.trigger.announce(this.succeeded, this.originMs);
  }
}

/** Fires a trigger at each time of one schedule. */
class Follower implements Timer {
  due = Number.NaN;
  private index = 0;
  private nextMs = Number.NaN;

  constructor(
    private readonly trigger: Trigger,
    private readonly arrivals: Arrivals,
  ) {
    trigger.state.env.pendingTriggers++;
  }

  waitForNext(): void {
    const { env, job } = this.trigger.state;
    if (this.index === this.arrivals.count) env.pendingTriggers--;
    else {
      this.nextMs = this.arrivals.at(this.index++);
      env.clock.set(this, Math.max(env.clock.now, this.nextMs), ARRIVE + job);
    }
  }

  wake(): void {
    this.trigger.fire(this.nextMs);
    this.waitForNext();
  }
}

/** Submits one job's runs: on its schedules, or each time that all the jobs before it have finished once more. */
export class Trigger {
  readonly dependents: Trigger[] = [];
  /** Whether the latest batch of each job before this one succeeded, since this one was last due. */
  private readonly finished = new Map<Trigger, boolean>();

  constructor(
    readonly spec: TriggerSpec,
    readonly state: NodeState,
  ) {
    for (const arrivals of spec.arrivals) new Follower(this, arrivals).waitForNext();
  }

  fire(originMs: number): void {
    const batch = new Batch(this, originMs, this.spec.count);
    for (let run = 0; run < this.spec.count; run++) this.state.createRun(batch, 1).submit();
  }

  announce(succeeded: boolean, originMs: number): void {
    for (const dependent of this.dependents) dependent.hear(this, succeeded, originMs);
  }

  private hear(from: Trigger, succeeded: boolean, originMs: number): void {
    const { spec, finished } = this;
    const { env, tally, job } = this.state;
    if (finished.set(from, succeeded).size < spec.after.length) return;
    const allSucceeded = [...finished.values()].every(Boolean);
    finished.clear();
    const follow = (): void => {
      env.pendingTriggers--;
      if (allSucceeded) this.fire(originMs);
      else {
        tally.count('skipped', UPSTREAM, env.clock.now, spec.count * env.weightOf(originMs));
        this.announce(false, originMs);
      }
    };
    env.pendingTriggers++;
    env.clock.set(timer(follow), env.clock.now, ARRIVE + job);
  }
}
