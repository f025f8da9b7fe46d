import { isSuccess, type OutcomeName, SEVERITY } from '../../base/outcomes.ts';
import type { Reason } from '../../base/reasons.ts';
import { SECOND } from '../../base/time.ts';
import { ARRIVE, type Clock, FINISH, LAST, READY, type Timer } from './clock.ts';
import type { Environment } from './environment.ts';
import type { Quota, QuotaSpec } from './quota.ts';
import type { Claim, Claimant, Occupancy, QueueRules, Resource } from './resource.ts';
import type { Tally } from './tally.ts';

/** The rules that hold for the runs of any node. */
export interface RunRules {
  id: number;
  timeout: { ms: number; reason: Reason } | undefined;
  claim: Claim | undefined;
  quota: QuotaSpec | undefined;
  /** `delayMs` is the pause before a retry, the first being number 1. */
  retry: { count: number; delayMs(retry: number): number } | undefined;
  /** A node that runs for as long as an attempt is at work. Its state is the last of `children`. */
  keepsUp: RunRules | undefined;
}

/** Whoever lets the runs of one node in, and is paid for them. */
export interface Account {
  refusal(): Reason | undefined;
  delay(): { ms: number; reason: Reason } | undefined;
  changeDraw(fromCu: number, toCu: number): void;
  /** Of `cuSeconds`, `drawn` has been drawn since `sinceMs`. */
  bill(cuSeconds: number, drawn: number, sinceMs: number, weight: number): void;
  /** Called for each attempt that started. */
  billAttempt(weight: number): void;
}

/** What the runs of one node share during a simulation. */
export interface NodeState<N extends RunRules = RunRules, A extends Account = Account> {
  readonly node: N;
  readonly env: Environment;
  /** The index of the job that the node is part of. */
  readonly job: number;
  readonly account: A;
  readonly tally: Tally;
  readonly children: NodeState[];
  readonly resource: Resource | undefined;
  readonly occupancy: Occupancy | undefined;
  readonly quota: Quota | undefined;
  /** Why no run can work at present. */
  cannotRun: Reason | undefined;
  /** How many of its runs have not ended. */
  runsUnderWay: number;
  /** For those who may have to stop runs: the runs that have not ended, and those that are at work. */
  readonly underWay: Set<Run> | undefined;
  readonly atWork: Set<Run> | undefined;
  readonly onEnd: ((run: Run) => void) | undefined;
  createRun(parent: Parent, size: number): Run;
}

export interface Parent {
  /** When the schedule fired that led to this, through any `after` links. */
  readonly originMs: number;
  childEnded(run: Run): void;
}

/** What is told of a run that has ended, `now`. */
export interface EndedRun<N extends RunRules = RunRules>
  extends Pick<Run, 'originMs' | 'submittedMs' | 'now' | 'outcome' | 'succeeded' | 'weight'> {
  state: Pick<NodeState<N>, 'node' | 'job'>;
}

/** A parent for a run that outlives the one that started it. */
export const detachedParent = ({ originMs }: Parent): Parent => ({ originMs, childEnded: () => {} });

const RETRIED: Reason = { code: 'retried', outcome: 'delayed' };
const STILL_RUNNING: Reason = { code: 'still-running', outcome: 'skipped' };

/** One run of a node: admission, waiting, timeout, retries and billing. Subclasses do the work between `begin` and `end`. */
export abstract class Run<N extends RunRules = RunRules, A extends Account = Account>
  implements Timer, Parent, Claimant
{
  due = Number.NaN;
  originMs = Number.NaN;
  submittedMs = Number.NaN;
  /** When the run was admitted, and when its start-up was over; NaN until then. */
  startedMs = Number.NaN;
  workingMs = Number.NaN;
  waitMs = 0;
  outcome: OutcomeName = 'ok';
  reason: Reason | undefined = undefined;
  /** The parent's own number for this child. */
  slot = 0;
  heldUnits = 0;
  ticket = -1;

  private phase: 'new' | 'delayed' | 'queued' | 'active' | 'before-retry' | 'ended' = 'new';
  private retries = 0;
  private countsInQuota = false;
  protected attemptMs = Number.NaN;
  private sleepUntilMs = Number.NaN;
  private cu = 0;
  private drawnUntilMs = Number.NaN;
  private drawn = 0;
  private readonly clock: Clock;
  private keptUp: Run | undefined = undefined;

  constructor(
    public state: NodeState<N, A>,
    private readonly parent: Parent,
    /** The size of the loop item that it works on, as a multiple of the node's own. */
    readonly size: number,
  ) {
    this.clock = state.env.clock;
    this.originMs = parent.originMs;
    this.submittedMs = this.now;
    state.env.addRun();
    state.runsUnderWay++;
    state.underWay?.add(this);
  }

  /** Starts the work of an attempt. */
  protected abstract begin(): void;
  /** Called when a `sleep` is over. */
  protected abstract step(): void;
  /** Stops the work of an attempt that has begun; `reason` is set if it was cut short. */
  protected stop(_reason: Reason | undefined): void {}
  childEnded(_run: Run): void {}
  grow(): void {}

  get now(): number {
    return this.clock.now;
  }

  get weight(): number {
    return this.state.env.weightOf(this.originMs);
  }

  get claim(): Claim | undefined {
    return this.state.node.claim;
  }

  get hasEnded(): boolean {
    return this.phase === 'ended';
  }

  protected get isActive(): boolean {
    return this.phase === 'active';
  }

  get succeeded(): boolean {
    return isSuccess(this.outcome);
  }

  /** Whether it was skipped because an earlier run was still doing the same work. */
  get isDuplicate(): boolean {
    return this.reason === STILL_RUNNING;
  }

  /** Counts the run as under way, retries included, or says why it is not needed. */
  private enterQuota(quota: Quota): Reason | undefined {
    const { atOnce } = this.state.node.quota!;
    if (atOnce === undefined || this.countsInQuota) return undefined;
    if (quota.underWay >= atOnce) return STILL_RUNNING;
    quota.underWay++;
    this.countsInQuota = true;
    return undefined;
  }

  submit(): void {
    const { node, account, cannotRun, env } = this.state;
    const quota = env.isUnlimited ? undefined : this.state.quota;
    this.attemptMs = this.now;
    this.phase = 'new';
    const refusal =
      (quota && this.enterQuota(quota)) ?? account.refusal() ?? cannotRun ?? quota?.take(node.quota!, this.now);
    const delay = refusal ? undefined : account.delay();
    if (refusal) {
      // Fabric accepts a run that then fails at once, so that one did start.
      if (refusal.outcome === 'failed') this.startedMs = this.attemptMs;
      this.end(refusal);
    } else if (delay) {
      this.recordWorst(delay.reason);
      this.phase = 'delayed';
      this.sleep(delay.ms, READY);
    } else this.admit();
  }

  protected admit(): void {
    const { claim } = this;
    if (claim) this.state.resource!.request(this, claim);
    else this.start();
  }

  /** Gives up whatever `admit` took. */
  protected leave(): void {
    if (this.heldUnits > 0 || this.ticket >= 0) this.state.resource!.release(this);
  }

  queue({ waiting, expiryMs }: Pick<QueueRules, 'waiting' | 'expiryMs'>): void {
    this.recordWorst(waiting);
    this.phase = 'queued';
    this.sleep(expiryMs, LAST);
  }

  start(): void {
    if (this.phase !== 'new') this.waitMs += this.now - this.attemptMs;
    if (Number.isNaN(this.startedMs)) this.startedMs = this.now;
    this.phase = 'active';
    this.state.atWork?.add(this);
    if (this.state.node.keepsUp) {
      this.keptUp = this.state.children.at(-1)!.createRun(detachedParent(this), 1);
      this.keptUp.submit();
    }
    this.begin();
  }

  recordWorst(reason: Reason, outcome = reason.outcome): void {
    if (SEVERITY[outcome] <= SEVERITY[this.outcome]) return;
    this.outcome = outcome;
    this.reason = reason;
  }

  protected get timeout(): RunRules['timeout'] {
    return this.state.env.isUnlimited ? undefined : this.state.node.timeout;
  }

  /** Calls `step` after `ms`, unless the timeout comes first. */
  protected sleep(ms: number, rank: number): void {
    const { timeout } = this;
    this.sleepUntilMs = this.now + ms;
    const wakeMs = timeout ? Math.min(this.sleepUntilMs, this.attemptMs + timeout.ms) : this.sleepUntilMs;
    this.clock.set(this, wakeMs, rank);
  }

  protected finishIn(ms: number): void {
    this.sleep(Math.round(ms), FINISH);
  }

  wake(): void {
    if (this.phase === 'before-retry') this.submit();
    else if (this.now < this.sleepUntilMs) this.end(this.timeout!.reason);
    else if (this.phase === 'active') this.step();
    else if (this.phase === 'delayed') this.admit();
    else this.end(this.state.resource!.rules.expired);
  }

  /** Sets the run's draw from now on. */
  protected draw(cu: number): void {
    if (cu === this.cu) return;
    if (this.cu > 0) this.drawn += (this.cu * (this.now - this.drawnUntilMs)) / SECOND;
    this.drawnUntilMs = this.now;
    this.state.account.changeDraw(this.cu, cu);
    this.cu = cu;
  }

  /** Stops drawing and bills what was drawn since `workingMs`, or `atLeast` CU-seconds if that is more. */
  protected settle(atLeast: number): void {
    this.draw(0);
    const total = Math.max(this.drawn, atLeast);
    if (total > 0) this.state.account.bill(total, this.drawn, this.workingMs, this.weight);
    this.drawn = 0;
  }

  /** Ends the attempt: well without a reason, else with the reason's outcome or the one given. */
  end(reason?: Reason, outcome = reason?.outcome ?? 'ok'): void {
    if (this.phase === 'ended') return;
    const { state } = this;
    const began = this.phase === 'active';
    if (this.phase === 'queued' || this.phase === 'delayed') this.waitMs += this.now - this.attemptMs;
    this.phase = 'ended';
    this.due = Number.NaN;
    if (began) this.stop(reason);
    this.keptUp?.end();
    this.leave();
    state.atWork?.delete(this);
    if (began) this.billAttempt();
    if ((outcome === 'rejected' || outcome === 'failed') && this.retryLater()) return;
    if (reason) this.recordWorst(reason, outcome);
    this.report();
    state.env.runsUnderWay--;
    state.runsUnderWay--;
    if (this.countsInQuota) state.quota!.underWay--;
    state.underWay?.delete(this);
    this.parent.childEnded(this);
  }

  protected billAttempt(): void {
    this.state.account.billAttempt(this.weight);
  }

  /** False if no retry is left. */
  protected retryLater(): boolean {
    const { node, tally, env, job } = this.state;
    if (!node.retry || this.retries >= node.retry.count) return false;
    tally.retries += this.weight;
    this.recordWorst(RETRIED);
    this.phase = 'before-retry';
    env.addAttempt();
    env.clock.set(this, this.now + node.retry.delayMs(++this.retries), ARRIVE + job);
    return true;
  }

  protected report(): void {
    const { weight, state } = this;
    if (weight === 0) return;
    state.tally.count(this.outcome, this.reason, this.submittedMs, weight);
    if (!Number.isNaN(this.startedMs)) state.tally.time(this.now - this.submittedMs, this.waitMs, weight);
    state.onEnd?.(this);
  }
}
