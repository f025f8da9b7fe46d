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
