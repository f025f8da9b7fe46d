/** Adds up footprints in place of runs, and watches for anything that would have been in the way of those runs. */
import { BACKGROUND_REJECTION, CLEAR, TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import type { BookedState } from '../booked-state.ts';
import type { Capacity } from '../capacity/capacity.ts';
import type { Environment } from '../kernel/environment.ts';
import type { Quota } from '../kernel/quota.ts';
import type { Resource } from '../kernel/resource.ts';
import type { EndedRun } from '../kernel/run.ts';
import type { Node } from '../nodes/node.ts';
import { type Bookings, type Footprint, Hindrance } from './footprint.ts';
import { Lane } from './lane.ts';

/** The simulation that the shortcuts are taken in. */
interface Surroundings {
  env: Environment;
  capacities: Capacity[];
  resources: Map<number, Resource>;
  onRunEnd: ((run: EndedRun<Node>) => void) | undefined;
}

interface Shortcut {
  job: number;
  footprint: Footprint;
  /** In the order of the footprint's totals. */
  states: BookedState[];
  quotas: Quota[];
  additions: { lane: Lane; amounts: number[] }[];
  /** How often it has been taken, by weight. */
  times: number;
}

const isInTheWay = ({ node, account }: BookedState): boolean =>
  Boolean(
    account.refusal() ?? account.delay() ?? (account.capacity.stage === BACKGROUND_REJECTION && node.endsOnRejection),
  );

export class Shortcuts {
  /** A shortcut must be over by then, so that all of it has one weight, and a day's totals are whole. */
  untilMs = Number.NaN;
  private readonly byJob = new Map<number, Shortcut>();
  private readonly lanes = new Map<string, Lane>();
  private readonly openLanes: Lane[] = [];
  /** For each capacity, a bit for each of its conditions that is known to hinder no job. */
  private readonly harmless: number[];

  constructor(private readonly around: Surroundings) {
    this.harmless = around.capacities.map(() => 1);
  }

  /** Returns what the job's trigger asks before it fires. */
  add(job: number, footprint: Footprint, states: BookedState[]): (dueMs: number, nextDueMs: number) => boolean {
    const additions = [
      ...footprint.bookings.map((each) => ({ lane: this.bookingLane(each), amounts: each.cuSeconds })),
      ...footprint.holdings.map(({ resource, units }) => ({ lane: this.holdingLane(resource), amounts: units })),
    ];
    for (const { lane, amounts } of additions) lane.makeRoom(amounts.length);
    const quotas = states.flatMap(({ quota }) => quota ?? []);
    const shortcut = { job, footprint, states, quotas, additions, times: 0 };
    this.byJob.set(job, shortcut);
    return (dueMs, nextDueMs) => this.take(shortcut, dueMs, nextDueMs);
  }

  private bookingLane({ capacity, width, interactive }: Bookings): Lane {
    return this.lanes.getOrInsertComputed(`${capacity} ${width} ${interactive}`, () => {
      const { ledger } = this.around.capacities[capacity]!;
      return new Lane((cuSeconds) => cuSeconds > 0 && ledger.book(cuSeconds, width, interactive));
    });
  }

  /** It counts all that is held at any time in a timepoint as held at once, so it errs on the safe side. */
  private holdingLane(id: number): Lane {
    return this.lanes.getOrInsertComputed(String(id), () => {
      const resource = this.around.resources.get(id)!;
      const use = (units: number): void => {
        if (!resource.hadRoomFor(units)) this.hinder((state) => state.resource === resource);
      };
      return new Lane(use, () => resource.resetRecent());
    });
  }

  private hinder(isHindered: (state: BookedState) => boolean): void {
    const jobs = [...this.byJob.values()].flatMap(({ job, states }) => (states.some(isHindered) ? job : []));
    if (jobs.length > 0) throw new Hindrance(jobs);
  }

  /** False if the job must be run this time. */
  private take(shortcut: Shortcut, dueMs: number, nextDueMs: number): boolean {
    const { footprint, quotas, additions } = shortcut;
    const { env, onRunEnd } = this.around;
    const endMs = dueMs + footprint.ms;
    if (dueMs !== env.clock.now || dueMs % TIMEPOINT_MS !== 0 || endMs > this.untilMs) return false;
    if (quotas.length > 0 && (endMs > nextDueMs || quotas.some(({ underWay }) => underWay > 0))) return false;
    for (const { lane, amounts } of additions) {
      if (lane.left === 0) {
        this.openLanes.push(lane);
        lane.onOpen?.();
      }
      lane.add(amounts);
    }
    const weight = env.weightOf(dueMs);
    shortcut.times += weight;
    if (onRunEnd && weight > 0) {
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
    return true;
  }

  /** Called as a timepoint closes. */
  turn(): void {
    const { openLanes } = this;
    for (let at = openLanes.length - 1; at >= 0; at--) {
      const lane = openLanes[at]!;
      lane.turn();
      if (lane.left > 0) continue;
      openLanes[at] = openLanes.at(-1)!;
      openLanes.pop();
    }
  }

  /** Called once a capacity's stage is set. The causes of throttling can only be told from runs. */
  watch(id: number): void {
    const { stage, surges, paused, attribution } = this.around.capacities[id]!;
    const condition = 1 << (stage + 4 * surges.state + 8 * Number(paused));
    if (this.harmless[id]! & condition) return;
    this.hinder(
      (state) => state.node.capacity === id && ((stage !== CLEAR && Boolean(attribution)) || isInTheWay(state)),
    );
    this.harmless[id]! |= condition;
  }

  timesTaken(job: number): number {
    return this.byJob.get(job)?.times ?? 0;
  }

  /** The units of a resource that footprints hold in the present timepoint, so far. */
  unitsHeld(resource: number): number {
    return this.lanes.get(String(resource))?.present ?? 0;
  }

  /** Adds the shortcuts that were taken to the totals. */
  count(): void {
    for (const shortcut of this.byJob.values()) {
      const { footprint, states, times } = shortcut;
      if (times === 0) continue;
      for (const [at, { tally, usageCuSeconds, feeCuSeconds }] of footprint.totals.entries()) {
        const { account, tally: total } = states[at]!;
        total.add(tally, times);
        account.usage.cuSeconds += times * usageCuSeconds;
        account.fees.cuSeconds += times * feeCuSeconds;
      }
      for (const [id, capacity] of this.around.capacities.entries())
        capacity.largestInteractive = Math.max(capacity.largestInteractive, footprint.largestInteractive[id]!);
      shortcut.times = 0;
    }
  }
}
