/** Finds footprints, by running each job once while no other runs. */
import { LIMITS } from '../../base/limits.ts';
import { DAY } from '../../base/time.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import { ARRIVE, timer } from '../kernel/clock.ts';
import type { EndedRun } from '../kernel/run.ts';
import type { Node } from '../nodes/node.ts';
import type { Plan } from '../plan.ts';
import { World } from '../world.ts';
import type { Bookings, Footprint, Footprints } from './footprint.ts';

class Rehearsal {
  readonly world: World;
  /** Of the job whose turn it is. */
  private dueMs = 0;
  private bookings: Bookings[] = [];
  private ends: EndedRun<Node>[] = [];

  constructor(plan: Omit<Plan, 'frame'>) {
    const frame = { startMs: 0, countFromMs: 0, endMs: LIMITS.horizonMs };
    this.world = new World({ ...plan, frame }, { onRunEnd: (run) => this.noteEnd(run) });
    this.world.warmUp(0);
    for (const [id, { ledger }] of this.world.capacities.entries())
      ledger.divert = (cuSeconds, width, interactive) =>
        this.noteBooking(id, width, interactive, cuSeconds, ledger.timepoint - this.dueMs / TIMEPOINT_MS);
  }

  private noteEnd({ state: { node, job }, submittedMs, now, outcome, succeeded }: EndedRun<Node>): void {
    const times = { originMs: 0, submittedMs: submittedMs - this.dueMs, now: now - this.dueMs };
    this.ends.push({ state: { node, job }, ...times, outcome, succeeded, weight: 1 });
  }

  private noteBooking(capacity: number, width: number, interactive: boolean, cuSeconds: number, at: number): void {
    let same = this.bookings.find(
      (each) => each.capacity === capacity && each.width === width && each.interactive === interactive,
    );
    if (!same) {
      same = { capacity, width, interactive, cuSeconds: [] };
      this.bookings.push(same);
    }
    while (same.cuSeconds.length <= at) same.cuSeconds.push(0);
    same.cuSeconds[at]! += cuSeconds;
  }

  /** Nothing if a run does not go well even so. */
  footprintOf(job: number): Footprint | undefined {
    const { world } = this;
    const { clock } = world.env;
    const dueMs = clock.now;
    const states = world.statesOf(job);
    const resources = [...new Set(states.flatMap(({ resource }) => resource ?? []))];
    const held = resources.map((): number[] => []);
    [this.dueMs, this.bookings, this.ends] = [dueMs, [], []];
    for (const capacity of world.capacities) capacity.largestInteractive = 0;
    const fire = (): void => world.triggers[job]!.fire(dueMs);
    clock.set(timer(fire), dueMs, ARRIVE + job);
    do {
      for (const resource of resources) resource.resetRecent();
      world.advanceTo(clock.now + TIMEPOINT_MS);
      for (let at = 0; at < resources.length; at++) held[at]!.push(resources[at]!.recentUsed);
    } while (!world.isIdle && clock.now < dueMs + DAY);
    const ms = clock.now - dueMs;
    // The next turn books what was drawn in the last timepoint.
    world.advanceTo(clock.now + TIMEPOINT_MS);
    if (ms >= DAY || states.some(({ tally }) => tally.reasons.size > 0)) return undefined;
    return {
      ms,
      bookings: this.bookings,
      holdings: resources.map(({ id }, at) => ({ resource: id, units: held[at]! })),
      totals: states.map(({ node, tally, account }) => ({
        id: node.id,
        tally,
        usageCuSeconds: account.usage.cuSeconds,
        feeCuSeconds: account.fees.cuSeconds,
      })),
      largestInteractive: world.capacities.map((each) => each.largestInteractive),
      ends: this.ends,
    };
  }
}

/** The footprints of the jobs that are `wanted`, in a plan without arrivals or changes. No job may come after them. */
export function rehearse(plan: Omit<Plan, 'frame'>, wanted: boolean[]): Footprints {
  const rehearsal = new Rehearsal(plan);
  const { world } = rehearsal;
  const hasRoom = (): boolean => world.isIdle && world.env.clock.now + DAY < LIMITS.horizonMs;
  return wanted.map((isWanted, job) => (isWanted && hasRoom() ? rehearsal.footprintOf(job) : undefined));
}
