/** Sessions, and the tasks that run in them. */
import { sum } from 'd3-array';
import type { Reason } from '../../base/reasons.ts';
import { FINISH, LAST } from '../kernel/clock.ts';
import type { Claim, QueueRules } from '../kernel/resource.ts';
import { detachedParent, type NodeState, type Parent, Run } from '../kernel/run.ts';
import type { SessionSpec, Sharing, Task } from './node.ts';
import { PacedRun, paceWith } from './task.ts';

/** The share of its cores that work of this length keeps busy. */
export const filled = (ms: number, { fillMs }: Pick<Sharing, 'fillMs'>): number => (ms < fillMs ? ms / fillMs : 1);

/** The speed of tasks that together would keep `load` times their session's cores busy. */
export const sharedSpeed = (load: number, { exponent }: Pick<Sharing, 'exponent'>): number =>
  Math.max(1, load) ** -exponent;

/**
 * A session is admitted, starts, serves its members, idles and stops. While it is busy its members share its bill, and
 * the last to leave pays for the idle time.
 */
export class SessionRun extends Run<Task> {
  private readonly members = new Set<MemberRun>();
  private status: 'new' | 'queued' | 'starting' | 'up' = 'new';
  private readonly spec: SessionSpec;

  constructor(
    founder: MemberRun,
    /** The sessions with the same id that have a free seat. */
    private readonly open: Set<SessionRun> | undefined,
    /** Where the capacity finds the sessions that a pause must end. */
    private readonly pausable: Set<Run> | undefined,
  ) {
    super(founder.state, detachedParent(founder), founder.size);
    this.spec = founder.spec;
    pausable?.add(this);
  }

  // Its members were let in by the capacity, and have their own timeouts, retries, fees and tallies.
  protected override get timeout(): undefined {
    return undefined;
  }
  protected override billAttempt(): void {}
  protected override report(): void {}
  protected override retryLater(): boolean {
    return false;
  }

  override get claim(): Claim | undefined {
    return this.spec.claim;
  }

  seat(member: MemberRun): void {
    this.members.add(member);
    if (this.members.size < this.spec.seats) this.open?.add(this);
    else this.open?.delete(this);
    if (this.status === 'new') this.admit();
    else if (this.status === 'queued') member.wait(this.state.resource!.rules);
    else member.start();
    if (this.status !== 'up') return;
    this.serve();
    member.go(member.spec.warmStartMs);
  }

  override queue(rules: QueueRules): void {
    this.status = 'queued';
    super.queue(rules);
    for (const member of this.members) member.wait(rules);
  }

  protected begin(): void {
    this.status = 'starting';
    this.sleep(this.spec.coldStartMs, LAST);
    for (const member of this.members) member.start();
  }

  protected step(): void {
    if (this.status === 'up') {
      this.end();
      return;
    }
    this.status = 'up';
    this.serve();
    for (const member of this.members) member.go(0);
  }

  /** Grows for the members that it has, and shares out its draw, which is that of the largest, among those who pay. */
  private serve(): void {
    this.settle(0);
    this.sleep(Number.POSITIVE_INFINITY, LAST);
    const members = [...this.members];
    for (const { spec } of members) if (spec.claim?.growth) this.state.resource!.grow(this, spec.claim.growth, false);
    const paces = members.map(({ spec }) => paceWith(this.heldUnits, spec.claim?.growth));
    const cu = Math.max(...members.map((member, at) => member.spec.busyCu * paces[at]!.share));
    const crowding = this.speedTogether(members);
    const payers = members.filter(({ spec }) => spec.busyCu > 0).length;
    for (const [at, member] of members.entries()) {
      member.setShare(member.spec.busyCu > 0 ? cu / payers : 0, paces[at]!.speed * crowding);
    }
  }

  /** How fast members work together, against each of them alone. */
  private speedTogether(members: MemberRun[]): number {
    const { sharing } = this.spec;
    if (!sharing || members.length < 2) return 1;
    const cores = Math.max(...members.map(({ spec }) => spec.sharing!.cores));
    return sharedSpeed(sum(members, (member) => member.busyCores) / cores, sharing);
  }

  unseat(member: MemberRun): void {
    this.members.delete(member);
    if (this.hasEnded) return;
    this.open?.add(this);
    if (this.members.size > 0) {
      if (this.status === 'up') this.serve();
    } else if (this.status === 'up') this.idleAfter(member);
    else this.end();
  }

  private idleAfter(member: MemberRun): void {
    this.state.runsUnderWay--;
    this.state = member.state;
    this.state.runsUnderWay++;
    this.originMs = member.originMs;
    this.workingMs = this.now;
    if (this.claim) this.state.resource!.shrink(this, this.claim.units);
    this.draw(member.spec.idleCu);
    // A shared session waits out the instant, in case its last member's successor wants it.
    this.sleep(member.spec.idleMs, this.open && this.spec.seats > 1 ? LAST : FINISH);
  }

  override end(reason?: Reason): void {
    this.open?.delete(this);
    this.pausable?.delete(this);
    super.end(reason);
    for (const member of this.members) member.end(reason);
  }

  protected override stop(): void {
    this.settle(0);
  }
}

/** A task that runs in a session, which it joins or opens. */
export class MemberRun extends PacedRun {
  readonly spec: SessionSpec;
  private session: SessionRun | undefined = undefined;
  private sessionCu = 0;
  private sessionSpeed = 1;

  constructor(
    state: NodeState<Task>,
    parent: Parent,
    size: number,
    private readonly open: Set<SessionRun> | undefined,
    private readonly pausable: Set<Run> | undefined,
  ) {
    super(state, parent, size);
    this.spec = state.node.session!;
  }

  /** The cores that it would keep busy if it were alone. */
  get busyCores(): number {
    const { sharing } = this.spec;
    return sharing ? Math.min(sharing.busyCores, sharing.cores * filled(this.state.node.ms * this.size, sharing)) : 0;
  }

  protected override admit(): void {
    this.session = this.open?.values().next().value ?? new SessionRun(this, this.open, this.pausable);
    this.session.seat(this);
  }

  wait({ waiting }: QueueRules): void {
    this.queue({ waiting, expiryMs: Number.POSITIVE_INFINITY });
  }

  protected override begin(): void {
    this.sleep(Number.POSITIVE_INFINITY, FINISH);
  }

  go(startupMs: number): void {
    this.startUp(startupMs);
  }

  setShare(cu: number, speed: number): void {
    this.sessionCu = cu;
    this.sessionSpeed = speed;
    this.pace();
  }

  protected pace(): void {
    this.draw(this.sessionCu + (this.isWorking ? this.fullCu * this.sessionSpeed : 0));
    if (this.isWorking) this.setSpeed(this.sessionSpeed);
  }

  protected override leave(): void {
    this.session?.unseat(this);
    this.session = undefined;
  }
}
