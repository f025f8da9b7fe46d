/** Finds footprints, by running each job once while no other runs. */
import { sum } from 'd3-array';
import { LIMITS } from '../../base/limits.ts';
import { DAY } from '../../base/time.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import { ARRIVE, timer } from '../kernel/clock.ts';
import type { Resource } from '../kernel/resource.ts';
import type { EndedRun } from '../kernel/run.ts';
import type { Node } from '../nodes/node.ts';
import type { Plan } from '../plan.ts';
import { World } from '../world.ts';
import { Curve } from './curve.ts';
import type { Bookings, Footprint, Footprints, Holdings } from './footprint.ts';

/** Usage as it reaches the ledger, by timepoint. */
type Booked = Omit<Bookings, 'cuSeconds'> & { amounts: number[] };

function curveOf(levels: number[]): Curve {
  const curve = new Curve();
  for (let at = 0; at <= levels.length; at++) curve.set(at, levels[at] ?? 0);
  return curve;
}

class Rehearsal {
  readonly world: World;
  /** The resources that more than one job claims. */
  private readonly shared = new Set<Resource>();
  /** Of the job whose turn it is. */
  private dueMs = 0;
  private booked: Booked[] = [];
  private ends: EndedRun<Node>[] = [];

  constructor(plan: Omit<Plan, 'frame'>, notesEnds: boolean) {
    const frame = { startMs: 0, countFromMs: 0, endMs: LIMITS.horizonMs };
    this.world = new World(
      { ...plan, frame, jobs: plan.jobs.map((job) => ({ ...job, after: [] })) },
      { onRunEnd: notesEnds ? (run) => this.noteEnd(run) : undefined },
    );
    this.world.warmUp(0);
    for (const [id, { ledger }] of this.world.capacities.entries())
      ledger.divert = (cuSeconds, width, interactive) =>
        this.noteBooking(id, width, interactive, cuSeconds, ledger.timepoint - this.dueMs / TIMEPOINT_MS);
    const firstJobs = new Map<Resource, number>();
    for (const { resource, job } of this.world.nodes.values())
      if (resource && firstJobs.getOrInsert(resource, job) !== job) this.shared.add(resource);
  }

  private noteEnd({ state: { node, job }, submittedMs, now, outcome, succeeded }: EndedRun<Node>): void {
    const { dueMs } = this;
    this.ends.push({
      state: { node, job },
      originMs: 0,
      submittedMs: submittedMs - dueMs,
      now: now - dueMs,
      outcome,
      succeeded,
      weight: 1,
    });
  }

  private noteBooking(capacity: number, width: number, interactive: boolean, cuSeconds: number, at: number): void {
    let same = this.booked.find(
      (each) => each.capacity === capacity && each.width === width && each.interactive === interactive,
    );
    if (!same) {
      same = { capacity, width, interactive, amounts: [] };
      this.booked.push(same);
    }
    while (same.amounts.length <= at) same.amounts.push(0);
    same.amounts[at]! += cuSeconds;
  }

  /** Runs the job until it has ended, or for a day. Returns the timepoints that it took. */
  private perform(job: number, holdings: Holdings[]): number {
    const { world, dueMs } = this;
    const { clock } = world.env;
    const resources = holdings.map(({ resource }) => world.resources.get(resource)!);
    const fire = (): void => world.triggers[job]!.fire(dueMs);
    clock.set(timer(fire), dueMs, ARRIVE + job);
    let timepoints = 0;
    do {
      for (const resource of resources) resource.resetRecent();
      world.advanceTo(clock.now + TIMEPOINT_MS);
      for (let at = 0; at < resources.length; at++) holdings[at]!.units.set(timepoints, resources[at]!.recentUsed);
    } while (++timepoints < DAY / TIMEPOINT_MS && !world.isIdle);
    for (const { units } of holdings) units.set(timepoints, 0);
    // The next turn books what was drawn in the last timepoint.
    world.advanceTo(clock.now + TIMEPOINT_MS);
    return timepoints;
  }

  /** Nothing if a run does not go well even so. */
  footprintOf(job: number): Footprint | undefined {
    const { world } = this;
    const states = world.statesOf(job);
    const holdings: Holdings[] = [];
    for (const { resource } of states) {
      if (resource && !holdings.some((each) => each.resource === resource.id))
        holdings.push({ resource: resource.id, units: new Curve(), isShared: this.shared.has(resource) });
    }
    for (const capacity of world.capacities) capacity.largestInteractive = 0;
    [this.dueMs, this.booked, this.ends] = [world.env.clock.now, [], []];
    const timepoints = this.perform(job, holdings);
    // Readers who leave as a timepoint begins do nothing in it.
    const { node } = states[0]!;
    const ms =
      TIMEPOINT_MS *
      (node.kind === 'crowd' ? Math.ceil(sum(node.phases, (each) => each.ms) / TIMEPOINT_MS) : timepoints);
    if (ms >= DAY || states.some(({ tally }) => tally.reasons.size > 0)) return undefined;
    return {
      ms,
      isExclusive: states.some(({ quota }) => quota) || holdings.some(({ isShared }) => !isShared),
      bookings: this.booked.map(({ capacity, width, interactive, amounts }) => ({
        capacity,
        width,
        interactive,
        cuSeconds: curveOf(amounts),
      })),
      holdings,
      totals: states.map(({ tally, account }) => ({
        tally,
        usageCuSeconds: account.usage.cuSeconds,
        feeCuSeconds: account.fees.cuSeconds,
      })),
      largestInteractive: world.capacities.map((each) => each.largestInteractive),
      ends: this.ends,
    };
  }
}

/** The footprints of the jobs that are `wanted`, in a plan without arrivals or changes. */
export function rehearse(plan: Omit<Plan, 'frame'>, wanted: boolean[], notesEnds: boolean): Footprints {
  const rehearsal = new Rehearsal(plan, notesEnds);
  const { world } = rehearsal;
  const hasRoom = (): boolean => world.isIdle && world.env.clock.now + DAY < LIMITS.horizonMs;
  return wanted.map((isWanted, job) => (isWanted && hasRoom() ? rehearsal.footprintOf(job) : undefined));
}
