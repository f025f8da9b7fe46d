import type { StageName, Throttled } from '../fabric/smoothing.ts';
import type { PriceBasis } from './simulation.ts';

/** Where the readings leave a figure open, it is the cautious end, and its `lowest` twin is the other. Null is without end. */
export interface TimeAndCost {
  seconds: number | null;
  lowestSeconds: number | null;
  /** On top of the SKU's own price. */
  cost: number | null;
  lowestCost: number | null;
}

/** Its time is until the named stage ends. */
export interface RecoveryOption extends TimeAndCost {
  action: 'wait' | 'resize' | 'pause' | 'overage';
  sku?: string;
  /** Until that stage and each milder one ends, if the action is kept up. */
  ends: Partial<Record<Throttled, number | null>>;
  lowestEnds: Partial<Record<Throttled, number | null>>;
  /** For a resize: how long it must stay before scaling back does not bring the named stage back. `cost` is for that. */
  staySeconds?: number | null;
  lowestStaySeconds?: number | null;
  /** The same for scaling back without any throttling at all. */
  clear?: TimeAndCost;
  /** For overage: the rolling limit that it takes. */
  limitCuHours?: number;
}

export interface Recovery extends PriceBasis {
  schemaVersion: 1;
  sku: string;
  /** The worst stage whose gauge was given and is over 100%, or the worst that the job brings about. */
  stage: StageName;
  /** All that is owed, with what the continuing load has booked. */
  debtCuSeconds: number;
  lowestDebtCuSeconds: number;
  /** The part of it that is overdue. The rest is booked into the next 24 hours. */
  carryforwardCuSeconds: number;
  lowestCarryforwardCuSeconds: number;
  continuingPct: number;
  options: RecoveryOption[];
  notes: string[];
}

export interface RecoveryFacts extends Omit<Recovery, 'notes'> {
  /** The gauges that were left out, by their place in `GAUGE_TIMEPOINTS`. */
  unread: number[];
  /** Also true if only a gauge that was left out could be over 100%. */
  mayBeThrottled: boolean;
  isFromJob: boolean;
  isFSku: boolean;
}
