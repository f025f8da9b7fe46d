import type { Meter } from '../../fabric/prices.ts';
import { isFSku, type Sku } from '../../fabric/skus.ts';
import {
  BACKGROUND_REJECTION,
  BACKGROUND_TIMEPOINTS,
  CLEAR,
  DELAY,
  INTERACTIVE_REJECTION,
  INTERACTIVE_TIMEPOINTS,
  LONG,
  MEDIUM,
  SHORT,
  TIMEPOINT_SECONDS,
} from '../../fabric/smoothing.ts';
import type { Environment } from '../kernel/environment.ts';
import { timepointEnd } from '../kernel/ticker.ts';
import { Flow } from './flow.ts';
import { Ledger, TOLERANCE } from './ledger.ts';
import { RollingLimit } from './rolling-limit.ts';
import { StateLog } from './state-log.ts';
import type { ThrottleAttribution } from './throttle-attribution.ts';

const FULL = 1 + TOLERANCE;

export interface CapacityChange {
  atMs: number;
  sku?: Sku;
  paused?: boolean;
}

export interface CapacitySpec {
  sku: Sku;
  /** In time order. */
  changes: CapacityChange[];
  /** Shares of the 24-hour gauge. */
  surge?: { reject: number; recover: number };
  overageLimitCuSeconds?: number;
  /** The meters that are billed beside the capacity, each with its category and that category's rolling 24-hour limit. */
  onDemand: Partial<Record<Meter, { category: string; limitCuSeconds?: number }>>;
  maxInteractiveTimepoints: number;
}

/** Readings at the start of a timepoint. All but `carry`, in CU-seconds, are shares: 1 is the limit. */
export class Readings {
  utilization = 0;
  delay = 0;
  interactiveRejection = 0;
  backgroundRejection = 0;
  carry = 0;

  raiseTo(other: Readings): void {
    if (other.utilization > this.utilization) this.utilization = other.utilization;
    if (other.delay > this.delay) this.delay = other.delay;
    if (other.interactiveRejection > this.interactiveRejection) this.interactiveRejection = other.interactiveRejection;
    if (other.backgroundRejection > this.backgroundRejection) this.backgroundRejection = other.backgroundRejection;
    if (other.carry > this.carry) this.carry = other.carry;
  }
}

/** The ledger with Fabric's policies on top: throttling stages, surge protection, overage and pausing. */
export class Capacity {
  readonly ledger = new Ledger();
  sku: Sku;
  paused = false;
  /** The SKU that it had when it was told to pause, and could not. */
  pauseRefusedOn: string | undefined = undefined;
  readonly stages: StateLog;
  /** Its state is 1 while surge protection is on. */
  readonly surges: StateLog;
  readonly readings = new Readings();
  peaks = new Readings();
  /** The SKU at the peak of utilization. */
  skuAtPeak: Sku;
  /** The highest utilization since an observer last set this. */
  recentUtilization = 0;
  /** The longest time for which the capacity was in debt, or protected itself from a surge. */
  longestStrainMs = 0;
  /** The unsmoothed draw: now, at its peak, and at its peak since an observer last set that. */
  cu = 0;
  peakCu = 0;
  recentCu = 0;
  pauseCuSeconds = 0;
  overageCuSeconds = 0;
  /** The most timepoints that any one piece of interactive usage would fill. */
  largestInteractive = 0;
  overage: RollingLimit | undefined = undefined;
  readonly onDemandLimits = new Map<string | undefined, RollingLimit>();

  private debtSinceMs = Number.NaN;
  private strainSinceMs = Number.NaN;
  private readonly backgroundFlow = new Flow();
  private readonly interactiveFlow = new Flow();

  constructor(
    readonly spec: CapacitySpec,
    readonly env: Environment,
    readonly attribution: ThrottleAttribution | undefined,
  ) {
    this.sku = this.skuAtPeak = spec.sku;
    this.debtSinceMs = this.strainSinceMs = env.clock.now;
    this.stages = new StateLog(env);
    this.surges = new StateLog(env);
    this.allowOverage(spec.overageLimitCuSeconds);
    const limits = new Map<string, RollingLimit>();
    for (const [meter, { category, limitCuSeconds }] of Object.entries(spec.onDemand)) {
      if (limitCuSeconds === undefined) continue;
      const limit = limits.getOrInsertComputed(category, () => new RollingLimit(limitCuSeconds, env.clock.now));
      this.onDemandLimits.set(meter, limit);
    }
  }

  allowOverage(limitCuSeconds: number | undefined): void {
    if (limitCuSeconds !== undefined) this.overage = new RollingLimit(limitCuSeconds, this.env.clock.now);
  }

  get stage(): number {
    return this.stages.state;
  }

  get budget(): number {
    return this.sku.cu * TIMEPOINT_SECONDS;
  }

  /** Timepoints over which one operation of this size is smoothed. */
  widthOf(cuSeconds: number, interactive: boolean): number {
    if (!interactive) return BACKGROUND_TIMEPOINTS;
    const wanted = Math.ceil(cuSeconds / this.budget - TOLERANCE);
    if (wanted > this.largestInteractive) this.largestInteractive = wanted;
    return Math.max(INTERACTIVE_TIMEPOINTS.min, Math.min(wanted, this.spec.maxInteractiveTimepoints));
  }

  changeDraw(changeCu: number): void {
    this.cu += changeCu;
    if (this.cu > this.recentCu) this.recentCu = this.cu;
    if (this.cu > this.peakCu) this.peakCu = this.cu;
  }

  /** Changes one run's draw, for usage that is reported as it happens. */
  changeFlow(fromCu: number, toCu: number, interactive: boolean): void {
    (interactive ? this.interactiveFlow : this.backgroundFlow).change(fromCu, toCu, this.env.clock.now);
  }

  private bookFlows(): void {
    const { ledger, backgroundFlow, interactiveFlow } = this;
    const { now } = this.env.clock;
    if (backgroundFlow.isActive) ledger.book(backgroundFlow.take(now), BACKGROUND_TIMEPOINTS, false);
    if (!interactiveFlow.isActive) return;
    const cuSeconds = interactiveFlow.take(now);
    ledger.book(cuSeconds, this.widthOf(cuSeconds, true), true);
  }

  /** Just after a turn: whether every reading can only fall until something is reported, so that none needs taking. */
  get isResting(): boolean {
    const { ledger, backgroundFlow, interactiveFlow } = this;
    const isDrawnOn = backgroundFlow.isActive || interactiveFlow.isActive;
    return !isDrawnOn && ledger.carry === 0 && ledger.booked.smoothed <= this.budget && this.surges.state === 0;
  }

  /** Closes a timepoint. */
  turn(): void {
    this.bookFlows();
    this.ledger.turn(this.budget);
  }

  /** Bills all that is owed, at a pause. Running work must have been stopped. */
  settle(): void {
    this.bookFlows();
    this.pauseCuSeconds += this.env.weight * this.ledger.settle();
  }

  private read(): void {
    const { readings, budget } = this;
    // Nothing is ever booked to an F0.
    if (budget === 0) return;
    const { carry, booked } = this.ledger;
    readings.carry = carry;
    readings.utilization = booked.smoothed / budget;
    readings.delay = (carry + booked.short) / (SHORT * budget);
    readings.interactiveRejection = (carry + booked.medium) / (MEDIUM * budget);
    readings.backgroundRejection = (carry + booked.all) / (LONG * budget);
  }

  /** Whether it pays off all carryforward. Between two checks of the limit, payment keeps up with new debt and no more. */
  private payOverage(limit: RollingLimit): boolean {
    const { ledger, env } = this;
    if (!isFSku(this.sku) || limit.isReached(env.clock.now)) return false;
    const paid = Math.min(ledger.carry, Math.max(limit.left, ledger.booked.smoothed - this.budget, 0) * FULL);
    limit.spend(paid, env.clock.now);
    this.overageCuSeconds += env.weight * paid;
    ledger.carry -= paid;
    this.read();
    return ledger.carry === 0;
  }

  /** Reads the gauges and sets the stage: at the start of each timepoint, and after a change. */
  assess(): void {
    const { readings, spec } = this;
    const { now } = this.env.clock;
    this.read();
    const isPaidFor = readings.delay > FULL && this.overage !== undefined && this.payOverage(this.overage);
    let stage: number = CLEAR;
    if (readings.delay > FULL && !isPaidFor) {
      stage = readings.interactiveRejection > FULL ? INTERACTIVE_REJECTION : DELAY;
      if (readings.backgroundRejection > FULL) stage = BACKGROUND_REJECTION;
    }
    this.stages.set(stage);
    if (spec.surge) {
      const threshold = this.surges.state ? spec.surge.recover : spec.surge.reject;
      this.surges.set(Number(readings.backgroundRejection >= threshold * (1 - TOLERANCE)));
    }
    if (readings.carry === 0) this.debtSinceMs = now;
    if (stage !== CLEAR) this.attribution?.throttled(stage, this.debtSinceMs, now, timepointEnd(now));
    if (readings.carry === 0 && this.surges.state === 0) this.strainSinceMs = now;
    else this.longestStrainMs = Math.max(this.longestStrainMs, now - this.strainSinceMs);
    if (readings.utilization > this.recentUtilization) this.recentUtilization = readings.utilization;
    if (readings.utilization > this.peaks.utilization) this.skuAtPeak = this.sku;
    this.peaks.raiseTo(readings);
  }
}
