import type { Reason } from '../../base/reasons.ts';
import { type Clock, FINISH, LAST, SERVE, timer } from './clock.ts';

export interface QueueRules {
  /** How long a run may wait. */
  expiryMs: number;
  waiting: Reason;
  full: Reason;
  expired: Reason;
  /** Whether runs at work get spare room before those that wait or arrive. By default they get it last. */
  growthComesFirst?: boolean;
}

/** Full speed takes `wanted` units, granted `step` at a time. With a share s of them, speed is s ** exponent. */
export interface Growth {
  wanted: number;
  step: number;
  exponent: number;
}

/** What a run needs of a resource before it can start. */
export interface Claim {
  /** The resource's id. */
  resource: number;
  units: number;
  /** Set if the run cannot queue: why it is refused when there is no room. */
  refused?: Reason;
  /** Claims of one group are counted together in the results. */
  group?: string;
  growth?: Growth;
}

/** How busy the claims of one group were. */
export class Occupancy {
  running = 0;
  peakRunning = 0;
  waiting = 0;
  peakWaiting = 0;
}

/** A run, as a resource sees it. */
export interface Claimant {
  readonly claim: Claim | undefined;
  readonly state: { occupancy: Occupancy | undefined; cannotRun: Reason | undefined };
  heldUnits: number;
  /** Its number in the queue, or -1. */
  ticket: number;
  start(): void;
  queue(rules: QueueRules): void;
  end(reason: Reason): void;
  /** Called when there is room for a run that wanted more. */
  grow(): void;
}

/** Units that runs hold, such as Spark cores, with a first-in, first-out queue and growth into spare room. */
export class Resource {
  limit = Number.POSITIVE_INFINITY;
  used = 0;
  waiting = 0;
  peakUsed = 0;
  peakWaiting = 0;
  /** The least room that there was while any was in use. */
  leastFree = Number.POSITIVE_INFINITY;
  /** The longest time for which the queue was never empty, as of its last change. */
  longestQueueMs = 0;
  private queueSinceMs = Number.NaN;
  /** Peaks since `resetRecent`. */
  recentUsed = 0;
  recentWaiting = 0;
  private queueLimit = Number.POSITIVE_INFINITY;
  private limitPerRun: ((group: string | undefined) => number) | undefined = undefined;
  /** By ticket. All before `firstTicket` have left. */
  private readonly queue = new Map<number, Claimant>();
  private firstTicket = 0;
  private nextTicket = 0;
  private readonly wantsMore = new Set<Claimant>();
  private readonly queueTimer = timer(() => this.serveQueue());
  private readonly growthTimer = timer(() => this.offerGrowth());

  constructor(
    readonly id: number,
    readonly rules: QueueRules,
    private readonly clock: Clock,
  ) {}

  setLimits(units: number, places: number, perRun?: (group: string | undefined) => number): void {
    const byGroup = new Map<string | undefined, number>();
    this.limitPerRun = perRun && ((group) => byGroup.getOrInsertComputed(group, () => perRun(group)));
    this.leastFree = Math.min(this.leastFree, this.used > 0 ? units - this.used : Number.POSITIVE_INFINITY);
    this.limit = units;
    this.queueLimit = places;
    this.offerRoom();
  }

  resetPeaks(): void {
    this.resetRecent();
    [this.peakUsed, this.peakWaiting] = [this.used, this.waiting];
    this.leastFree = this.used > 0 ? this.limit - this.used : Number.POSITIVE_INFINITY;
  }

  resetRecent(): void {
    this.recentUsed = this.used;
    this.recentWaiting = this.waiting;
  }

  /** Whether so many units more could have been held since `resetRecent`, with nobody waiting. They count in the peaks. */
  hadRoomFor(units: number): boolean {
    const used = this.recentUsed + units;
    const hadRoom = units === 0 || (used <= this.limit && this.recentWaiting === 0);
    if (used > this.peakUsed) this.peakUsed = used;
    this.resetRecent();
    return hadRoom;
  }

  /** Starts, queues or refuses the run. One that cannot queue does not wait its turn either. */
  request(run: Claimant, claim: Claim): void {
    if (this.used + claim.units <= this.limit && (this.waiting === 0 || claim.refused)) this.grant(run, claim);
    else if (claim.refused || this.waiting >= this.queueLimit) run.end(claim.refused ?? this.rules.full);
    else {
      run.ticket = this.nextTicket++;
      this.queue.set(run.ticket, run);
      this.countWaiting(run, 1);
      run.queue(this.rules);
    }
  }

  /** Takes back what the run holds, or its place in the queue. */
  release(run: Claimant): void {
    if (run.ticket >= 0) this.dequeue(run);
    if (run.heldUnits > 0) run.state.occupancy!.running--;
    this.shrink(run, 0);
  }

  shrink(run: Claimant, units: number): void {
    this.hold(run, units);
    if (this.wantsMore.size > 0) this.wantsMore.delete(run);
    this.offerRoom();
  }

  /** Gives the run what it wants of the spare room. If `keepsAsking`, it gets the rest when that comes free. */
  grow(run: Claimant, { wanted, step }: Growth, keepsAsking: boolean): void {
    const most = this.limitPerRun?.(run.claim!.group) ?? Number.POSITIVE_INFINITY;
    const spare = this.canGrow ? Math.min(this.limit - this.used, most - run.heldUnits) : 0;
    const steps = Math.min(Math.floor(spare / step), Math.ceil((wanted - run.heldUnits) / step));
    if (steps > 0) this.hold(run, run.heldUnits + steps * step);
    if (run.heldUnits >= wanted) this.wantsMore.delete(run);
    else if (keepsAsking) this.wantsMore.add(run);
  }

  private get canGrow(): boolean {
    return this.used < this.limit && (this.waiting === 0 || this.rules.growthComesFirst === true);
  }

  private countWaiting(run: Claimant, change: number): void {
    const occupancy = run.state.occupancy!;
    if (this.waiting === 0) this.queueSinceMs = this.clock.now;
    this.longestQueueMs = Math.max(this.longestQueueMs, this.clock.now - this.queueSinceMs);
    this.waiting += change;
    this.recentWaiting = Math.max(this.recentWaiting, this.waiting);
    this.peakWaiting = Math.max(this.peakWaiting, this.waiting);
    occupancy.waiting += change;
    occupancy.peakWaiting = Math.max(occupancy.peakWaiting, occupancy.waiting);
  }

  private grant(run: Claimant, claim: Claim): void {
    const occupancy = run.state.occupancy!;
    if (++occupancy.running > occupancy.peakRunning) occupancy.peakRunning = occupancy.running;
    this.hold(run, claim.units);
    run.start();
  }

  private hold(run: Claimant, units: number): void {
    this.used += units - run.heldUnits;
    if (units > run.heldUnits && this.limit - this.used < this.leastFree) this.leastFree = this.limit - this.used;
    run.heldUnits = units;
    if (this.used > this.recentUsed) this.recentUsed = this.used;
    if (this.used > this.peakUsed) this.peakUsed = this.used;
  }

  private dequeue(run: Claimant): void {
    this.queue.delete(run.ticket);
    run.ticket = -1;
    this.countWaiting(run, -1);
  }

  private offerRoom(): void {
    if (this.waiting > 0) this.clock.set(this.queueTimer, this.clock.now, SERVE);
    if (this.wantsMore.size > 0)
      this.clock.set(this.growthTimer, this.clock.now, this.rules.growthComesFirst ? FINISH : LAST);
  }

  private serveQueue(): void {
    for (; this.firstTicket < this.nextTicket; this.firstTicket++) {
      const run = this.queue.get(this.firstTicket);
      if (!run) continue;
      // A resize can leave a run in the queue that will never fit.
      const { cannotRun } = run.state;
      if (!cannotRun && this.used + run.claim!.units > this.limit) return;
      this.dequeue(run);
      if (cannotRun) run.end(cannotRun);
      else this.grant(run, run.claim!);
    }
  }

  private offerGrowth(): void {
    for (const run of this.wantsMore) {
      if (!this.canGrow) return;
      run.grow();
    }
  }
}
