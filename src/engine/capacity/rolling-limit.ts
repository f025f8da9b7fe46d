import { DAY } from '../../base/time.ts';
import { LIMIT_CHECK_MS } from '../../fabric/smoothing.ts';
import { TOLERANCE } from './ledger.ts';

const CHECKS = DAY / LIMIT_CHECK_MS;

/** A limit on the last 24 hours' spending that, like Fabric's, is only looked at every five minutes. */
export class RollingLimit {
  private readonly slots = new Float64Array(CHECKS);
  private check: number;
  private slot = 0;
  private spent = 0;
  private reached: boolean;

  constructor(
    private readonly limit: number,
    startMs: number,
  ) {
    this.check = Math.floor(startMs / LIMIT_CHECK_MS);
    this.reached = limit <= 0;
  }

  private advance(now: number): void {
    while ((this.check + 1) * LIMIT_CHECK_MS <= now) {
      this.check++;
      this.slot = (this.slot + 1) % CHECKS;
      this.spent -= this.slots[this.slot]!;
      this.slots[this.slot] = 0;
      this.reached = this.spent >= this.limit * (1 - TOLERANCE);
    }
  }

  isReached(now: number): boolean {
    this.advance(now);
    return this.reached;
  }

  get left(): number {
    return this.limit - this.spent;
  }

  spend(amount: number, now: number): void {
    this.advance(now);
    this.slots[this.slot]! += amount;
    this.spent += amount;
  }
}
