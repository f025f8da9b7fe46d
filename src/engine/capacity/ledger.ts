import { BACKGROUND_TIMEPOINTS, MEDIUM, SHORT } from '../../fabric/smoothing.ts';

/** The rings hold more timepoints than the longest smoothing. */
const MASK = 4095;
const RESUM_EVERY = 8 * BACKGROUND_TIMEPOINTS;
/** Summing the rings afresh takes about as long as this many turns. */
const TURNS_PER_RESUM = 100;

/** Differences smaller than this share are rounding error, and must not decide anything. */
export const TOLERANCE = 1e-9;

/** Running sums of smoothed usage. `edge` is the usage in the first timepoint past a window. */
class Sums {
  smoothed = 0;
  interactive = 0;
  short = 0;
  shortEdge = 0;
  medium = 0;
  mediumEdge = 0;
  all = 0;

  clear(): void {
    this.smoothed = this.interactive = this.short = this.shortEdge = this.medium = this.mediumEdge = this.all = 0;
  }

  /** Adds `share` CU-seconds to each of the first `width` timepoints; `lastIndex` counts to the last of them from the one in which the windows start. */
  add(share: number, width: number, lastIndex: number): void {
    this.smoothed += share;
    this.short += share * Math.min(width, SHORT);
    this.medium += share * Math.min(width, MEDIUM);
    this.all += share * width;
    if (lastIndex >= SHORT) this.shortEdge += share;
    if (lastIndex >= MEDIUM) this.mediumEdge += share;
  }
}

/** Smoothing and carryforward, in CU-seconds. A booking and a turn each take constant time. */
export class Ledger {
  timepoint = -1;
  /** Debt coming into this timepoint. */
  carry = 0;
  /** Usage already spread over this timepoint and later ones. */
  readonly booked = new Sums();
  /** Usage reported during this timepoint, which counts from the next. */
  private readonly reported = new Sums();
  /** The share that stops at the start of each timepoint. */
  private readonly ends = new Float64Array(MASK + 1);
  private readonly interactiveEnds = new Float64Array(MASK + 1);
  private lastEnd = -1;
  /** If set, it gets the bookings, and the ledger stays empty. */
  divert: Ledger['book'] | undefined = undefined;

  /** Spreads usage evenly over `width` timepoints, from the next one on. */
  book(cuSeconds: number, width: number, interactive: boolean): void {
    if (this.divert) {
      this.divert(cuSeconds, width, interactive);
      return;
    }
    const share = cuSeconds / width;
    const end = this.timepoint + 1 + width;
    this.reported.add(share, width, width);
    this.ends[end & MASK]! += share;
    if (interactive) {
      this.reported.interactive += share;
      this.interactiveEnds[end & MASK]! += share;
    }
    if (end > this.lastEnd) this.lastEnd = end;
  }

  /** Closes this timepoint, which had `budget` CU-seconds, and opens the next. */
  turn(budget: number): void {
    const { booked, reported, ends } = this;
    const carry = this.carry + booked.smoothed - budget;
    this.carry = carry > budget * TOLERANCE ? carry : 0;

    const k = ++this.timepoint;
    if (k > this.lastEnd) return;
    booked.short += booked.shortEdge - booked.smoothed + reported.short;
    booked.medium += booked.mediumEdge - booked.smoothed + reported.medium;
    booked.all += reported.all - booked.smoothed;
    booked.shortEdge += reported.shortEdge - ends[(k + SHORT) & MASK]!;
    booked.mediumEdge += reported.mediumEdge - ends[(k + MEDIUM) & MASK]!;
    booked.smoothed += reported.smoothed - ends[k & MASK]!;
    booked.interactive += reported.interactive - this.interactiveEnds[k & MASK]!;
    ends[k & MASK] = this.interactiveEnds[k & MASK] = 0;
    reported.clear();
    if (k === this.lastEnd) booked.clear();
    else if (k % RESUM_EVERY === 0) this.resum();
  }

  /** Closes so many timepoints in which nothing is reported, and no debt arises. */
  pass(timepoints: number, budget: number): void {
    const last = this.timepoint + timepoints;
    if (timepoints < TURNS_PER_RESUM) while (this.timepoint < last) this.turn(budget);
    else if (!this.isEmpty) {
      for (let k = this.timepoint + 1; k <= Math.min(last, this.lastEnd); k++)
        this.ends[k & MASK] = this.interactiveEnds[k & MASK] = 0;
      this.timepoint = last;
      this.resum();
    }
    this.timepoint = last;
  }

  /** Sums the rings afresh, now and then, so that rounding error cannot build up over a long horizon. */
  private resum(): void {
    this.booked.clear();
    for (let width = 1; width <= BACKGROUND_TIMEPOINTS; width++) {
      const slot = (this.timepoint + width) & MASK;
      if (this.ends[slot] === 0) continue;
      this.booked.add(this.ends[slot]!, width, width - 1);
      this.booked.interactive += this.interactiveEnds[slot]!;
    }
  }

  /** Until all that is booked has been smoothed. */
  get timepointsLeft(): number {
    return this.lastEnd - this.timepoint;
  }

  get isEmpty(): boolean {
    return this.carry === 0 && this.timepoint >= this.lastEnd;
  }

  /** Empties the ledger, and returns all that it was owed. */
  settle(): number {
    const owed = this.carry + this.booked.all + this.reported.all;
    this.carry = 0;
    this.lastEnd = this.timepoint;
    this.booked.clear();
    this.reported.clear();
    this.ends.fill(0);
    this.interactiveEnds.fill(0);
    return owed;
  }
}
