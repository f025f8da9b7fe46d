import { DAY } from '../../base/time.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';

/** A figure that changes over time, as the timepoints at which it does, and by how much. It starts and ends at 0. */
export class Curve {
  readonly timepoints: number[] = [];
  readonly changes: number[] = [];
  peak = 0;
  private level = 0;

  /** Timepoints are set in order, and each level holds until the next. */
  set(timepoint: number, level: number): void {
    if (level === this.level) return;
    this.timepoints.push(timepoint);
    this.changes.push(level - this.level);
    this.level = level;
    this.peak = Math.max(this.peak, level);
  }
}

/** Adding changes up leaves a trace of rounding error where the sum should be 0. */
const TRACE = 1e-9;

/** The sum of many curves over at most a day, read a timepoint at a time. */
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
