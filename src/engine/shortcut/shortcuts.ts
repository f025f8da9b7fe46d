/** Adds up footprints in place of runs, and watches for anything that would have been in the way of those runs. */
import { BACKGROUND_REJECTION, CLEAR, TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import type { BookedState } from '../booked-state.ts';
import type { Capacity } from '../capacity/capacity.ts';
import { ARRIVE, timer } from '../kernel/clock.ts';
import type { Environment } from '../kernel/environment.ts';
import type { Resource } from '../kernel/resource.ts';
import type { EndedRun } from '../kernel/run.ts';
import type { Arrivals, Trigger } from '../kernel/trigger.ts';
import type { Node } from '../nodes/node.ts';
import type { Curve } from './curve.ts';
import { type Footprint, Hindrance } from './footprint.ts';
import { type Lane, Lanes } from './lanes.ts';

/** The simulation that the shortcuts are taken in. */
interface Surroundings {
  env: Environment;
  capacities: Capacity[];
  resources: Map<number, Resource>;
  onRunEnd: ((run: EndedRun<Node>) => void) | undefined;
}

/** A job with a footprint. Its trigger has no arrivals, and is fired from here when it must be run after all. */
export interface ShortcutJob {
  footprint: Footprint;
  trigger: Trigger;
  arrivals: Arrivals[];
  /** In the order of the footprint's totals. */
  states: BookedState[];
}

interface Shortcut extends ShortcutJob {
  lanes: Lane[];
  curves: Curve[];
  /** For each of its arrivals, how many have been dealt with. */
  done: number[];
  /** If it was run the last time, when that should end. */
  runEndMs: number | undefined;
  /** How often it has been taken, by weight. */
  times: number;
}

const isInTheWay = ({ node, account }: BookedState): boolean =>
  Boolean(
    account.refusal() ?? account.delay() ?? (account.capacity.stage === BACKGROUND_REJECTION && node.endsOnRejection),
  );

interface Pause {
  fromMs: number;
  toMs: number;
}

const overlaps = (pause: Pause, fromMs: number, toMs: number): boolean => pause.fromMs < toMs && pause.toMs > fromMs;

function pausesOf({ spec: { changes } }: Capacity): Pause[] {
  const switches = changes.filter(({ paused }) => paused !== undefined);
  return switches.flatMap(({ atMs, paused }, at) =>
    paused ? { fromMs: atMs, toMs: switches[at + 1]?.atMs ?? Number.POSITIVE_INFINITY } : [],
  );
}

export class Shortcuts {
  readonly lanes = new Lanes();
  private readonly allPauses: Pause[];
  private readonly byJob: (Shortcut | undefined)[];
  /** For each capacity, a bit for each of its conditions that is known to hinder no job. */
  private readonly harmless: number[];
  /** The stretch that the lanes are of. */
  private fromMs = Number.NaN;
  private toMs = Number.NaN;
  /** The times in it at which any capacity is paused. */
  private pauses: Pause[] = [];

  constructor(
    private readonly around: Surroundings,
    jobs: (ShortcutJob | undefined)[],
  ) {
    this.allPauses = around.capacities.flatMap(pausesOf);
    this.harmless = around.capacities.map(() => 1);
    this.byJob = jobs.map((job) => job && this.shortcutFor(job));
  }

  private shortcutFor({ footprint, trigger, arrivals, states }: ShortcutJob): Shortcut {
    const { capacities, resources } = this.around;
    const shared = footprint.holdings.filter(({ isShared }) => isShared);
    const lanes = [
      ...footprint.bookings.map(({ capacity, width, interactive }) =>
        this.lanes.forBookings(capacities[capacity]!.ledger, width, interactive),
      ),
      ...shared.map(({ resource }) => this.lanes.forHoldings(resources.get(resource)!)),
    ];
    const curves = [...footprint.bookings.map(({ cuSeconds }) => cuSeconds), ...shared.map(({ units }) => units)];
    return {
      footprint,
      trigger,
      arrivals,
      states,
      lanes,
      curves,
      done: arrivals.map(() => 0),
      runEndMs: undefined,
      times: 0,
    };
  }

  /** Deals with all that is due from now to `toMs`, which is at most a day off. */
  open(toMs: number): void {
    [this.fromMs, this.toMs] = [this.around.env.clock.now, toMs];
    this.pauses = this.allPauses.filter((pause) => overlaps(pause, this.fromMs, toMs));
    this.lanes.clear();
    for (const shortcut of this.byJob) {
      if (shortcut) for (let schedule = 0; schedule < shortcut.done.length; schedule++) this.follow(shortcut, schedule);
    }
  }

  /** A shortcut must end within the stretch, so that all of it has one weight, and a day's totals are whole. */
  private follow(shortcut: Shortcut, schedule: number): void {
    const { fromMs, toMs } = this;
    const { footprint, arrivals, done } = shortcut;
    const { count, at } = arrivals[schedule]!;
    const dueAt = (index: number): number => (index < count ? at(index) : Number.POSITIVE_INFINITY);
    for (let dueMs = dueAt(done[schedule]!); dueMs < toMs;) {
      const nextMs = dueAt(++done[schedule]!);
      const first = (dueMs - fromMs) / TIMEPOINT_MS;
      const endMs = dueMs + footprint.ms;
      const isInOwnWay = footprint.isExclusive && (endMs > nextMs || (shortcut.runEndMs ?? dueMs) > dueMs);
      const isWithin = first >= 0 && Number.isInteger(first) && endMs <= toMs;
      if (isWithin && !isInOwnWay && !this.meetsPause(dueMs, endMs)) this.take(shortcut, dueMs, first);
      else this.run(shortcut, dueMs);
      dueMs = nextMs;
    }
  }

  private meetsPause(fromMs: number, toMs: number): boolean {
    return this.pauses.length > 0 && this.pauses.some((pause) => overlaps(pause, fromMs, toMs));
  }

  private whenDue({ trigger }: Shortcut, dueMs: number, act: () => void): void {
    this.around.env.clock.set(timer(act), Math.max(dueMs, this.fromMs), ARRIVE + trigger.state.job);
  }

  private run(shortcut: Shortcut, dueMs: number): void {
    this.whenDue(shortcut, dueMs, () => shortcut.trigger.fire(dueMs));
    shortcut.runEndMs = dueMs + shortcut.footprint.ms;
  }

  private take(shortcut: Shortcut, dueMs: number, first: number): void {
    const { footprint, lanes, curves } = shortcut;
    const { env, onRunEnd } = this.around;
    for (let at = 0; at < lanes.length; at++) lanes[at]!.add(curves[at]!, first);
    if (shortcut.runEndMs !== undefined && footprint.isExclusive) this.checkThatItIsOver(shortcut, dueMs);
    shortcut.runEndMs = undefined;
    const weight = env.weightOf(dueMs);
    shortcut.times += weight;
    if (!onRunEnd || weight === 0) return;
    for (const { state, submittedMs, now, outcome, succeeded } of footprint.ends)
      onRunEnd({
        state,
        originMs: dueMs,
        submittedMs: dueMs + submittedMs,
        now: dueMs + now,
        outcome,
        succeeded,
        weight,
      });
  }

  /** A run that was held up can meet the next at a limit that it has not come to yet. */
  private checkThatItIsOver(shortcut: Shortcut, dueMs: number): void {
    const { trigger, states } = shortcut;
    this.whenDue(shortcut, dueMs, () => {
      if (states.some(({ runsUnderWay }) => runsUnderWay > 0)) throw new Hindrance([trigger.state.job]);
    });
  }

  private hinder(isHindered: (state: BookedState) => boolean): void {
    const jobs = this.byJob.flatMap((shortcut, job) => (shortcut?.states.some(isHindered) ? job : []));
    if (jobs.length > 0) throw new Hindrance(jobs);
  }

  /** Books the timepoint that has just ended, if one has. */
  closeTimepoint(): void {
    const endMs = this.fromMs + (this.lanes.timepoint + 1) * TIMEPOINT_MS;
    const full = endMs <= this.around.env.clock.now && endMs <= this.toMs && this.lanes.close();
    if (full) this.hinderClaimsOn(full);
  }

  private hinderClaimsOn(resource: Resource): void {
    this.hinder((state) => state.resource === resource);
  }

  /** Called once a capacity's stage is set. No shortcut is taken during a pause. */
  watch(id: number): void {
    const { stage, surges, paused } = this.around.capacities[id]!;
    if (paused) return;
    const condition = 1 << (stage + 4 * surges.state);
    if ((this.harmless[id]! & condition) === 0) this.hinderWorkOn(id);
    this.harmless[id]! |= condition;
  }

  /** The causes of throttling can only be told from runs. */
  private hinderWorkOn(id: number): void {
    const { stage, attribution } = this.around.capacities[id]!;
    const needsCauses = stage !== CLEAR && attribution !== undefined;
    this.hinder((state) => state.node.capacity === id && (needsCauses || isInTheWay(state)));
  }

  timesTaken(job: number): number {
    return this.byJob[job]?.times ?? 0;
  }

  /** Adds the shortcuts that were taken to the totals. */
  count(): void {
    const { capacities, resources } = this.around;
    for (const { footprint, states, times } of this.byJob.filter((each) => each !== undefined)) {
      if (times === 0) continue;
      for (const [at, { tally, usageCuSeconds, feeCuSeconds }] of footprint.totals.entries()) {
        const { account, tally: total } = states[at]!;
        total.add(tally, times);
        account.usage.cuSeconds += times * usageCuSeconds;
        account.fees.cuSeconds += times * feeCuSeconds;
      }
      for (const { resource: id, units } of footprint.holdings) {
        const resource = resources.get(id)!;
        resource.peakUsed = Math.max(resource.peakUsed, units.peak);
      }
      for (const [id, capacity] of capacities.entries())
        capacity.largestInteractive = Math.max(capacity.largestInteractive, footprint.largestInteractive[id]!);
    }
  }
}
