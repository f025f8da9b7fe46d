/** What footprints add up to over a stretch of at most a day, and how that reaches the ledgers and the resources. */
import { DAY } from '../../base/time.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import type { Ledger } from '../capacity/ledger.ts';
import type { Resource } from '../kernel/resource.ts';
import type { Curve } from './curve.ts';

/** Adding changes up leaves a trace of rounding error where the sum should be 0. */
const TRACE = 1e-9;

/** The sum of many curves of one kind, read a timepoint at a time. */
export class Lane {
  private readonly changes = new Float64Array(DAY / TIMEPOINT_MS + 1);
  private sum = 0;

  clear(): void {
    this.changes.fill(0);
    this.sum = 0;
  }

  add({ timepoints, changes }: Curve, first: number): void {
    for (let at = 0; at < timepoints.length; at++) this.changes[first + timepoints[at]!]! += changes[at]!;
  }

  /** The level in a timepoint, once all before it have been passed. */
  levelAt(timepoint: number): number {
    const level = this.sum + this.changes[timepoint]!;
    return level > TRACE ? level : 0;
  }

  /** Whether it is at 0 and stays there, so that this timepoint need not be passed. */
  restsAt(timepoint: number): boolean {
    return this.sum === 0 && !this.changes[timepoint];
  }

  pass(timepoint: number): number {
    this.sum = this.levelAt(timepoint);
    return this.sum;
  }
}

export class Lanes {
  private readonly all: Lane[] = [];
  private readonly bookings: { lane: Lane; ledger: Ledger; width: number; interactive: boolean }[] = [];
  private readonly holdings: { lane: Lane; resource: Resource }[] = [];
  /** The first timepoint of the stretch that is still open. */
  timepoint = 0;

  private newLane(): Lane {
    this.all.push(new Lane());
    return this.all.at(-1)!;
  }

  forBookings(ledger: Ledger, width: number, interactive: boolean): Lane {
    const same = this.bookings.find(
      (each) => each.ledger === ledger && each.width === width && each.interactive === interactive,
    );
    const lane = same?.lane ?? this.newLane();
    if (!same) this.bookings.push({ lane, ledger, width, interactive });
    return lane;
  }

  forHoldings(resource: Resource): Lane {
    const same = this.holdings.find((each) => each.resource === resource);
    const lane = same?.lane ?? this.newLane();
    if (!same) this.holdings.push({ lane, resource });
    return lane;
  }

  clear(): void {
    for (const lane of this.all) lane.clear();
    this.timepoint = 0;
  }

  /** Books a timepoint, and returns a resource that may have been full in it. All that was held counts as held at once. */
  close(): Resource | undefined {
    const { bookings, holdings } = this;
    const timepoint = this.timepoint++;
    for (let at = 0; at < bookings.length; at++) {
      const { lane, ledger, width, interactive } = bookings[at]!;
      const cuSeconds = lane.pass(timepoint);
      if (cuSeconds > 0) ledger.book(cuSeconds, width, interactive);
    }
    for (let at = 0; at < holdings.length; at++) {
      const { lane, resource } = holdings[at]!;
      if (!resource.hadRoomFor(lane.pass(timepoint))) return resource;
    }
    return undefined;
  }

  /** Passes up to `most` timepoints to which no footprint adds anything, and returns how many. */
  skipEmpty(most: number): number {
    const { all, timepoint } = this;
    const isEmpty = (lane: Lane): boolean => lane.restsAt(this.timepoint);
    while (this.timepoint < timepoint + most && all.every(isEmpty)) this.timepoint++;
    return this.timepoint - timepoint;
  }

  /** The most units of a resource that footprints hold in the present timepoint. */
  unitsHeld(id: number): number {
    return this.holdings.find(({ resource }) => resource.id === id)?.lane.levelAt(this.timepoint) ?? 0;
  }
}
