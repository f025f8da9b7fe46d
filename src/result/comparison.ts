import type { OutcomeName, Verdict } from '../base/outcomes.ts';
import type { Judgement } from './facts.ts';
import type { PriceBasis, Result } from './simulation.ts';
import type { SizingFacts, TenantSizingFacts } from './sizing.ts';

export interface JobFinish {
  name: string;
  verdict: OutcomeName;
  /** Of its slowest run that succeeded: the time from the schedule that set it off, and the local time of day at its end. */
  seconds: number | null;
  at: string | null;
}

export interface Design extends Pick<Result, 'placeholders' | 'notSimulated'> {
  name: string;
  /** The scenario's own SKU, and its verdict there. Several capacities read `F64 + F8`. */
  sku: string;
  verdict: Verdict;
  cause: string;
  /** What `size` says, and why. */
  recommended: string | null;
  atLeast?: true;
  reason: string;
  /** On `recommended`. */
  monthlyCost: number | null;
  unknownViewers?: true;
  /** These are on `recommended` too, or on its own SKU if there is none. `finishSeconds` is that of its slowest job. */
  monthlyCuSeconds: number | null;
  finishSeconds: number | null;
  finishes: JobFinish[];
  /** Against the first design. */
  difference?: Record<'monthlyCost' | 'monthlyCuSeconds' | 'finishSeconds', number | null>;
}

export interface DesignComparison extends PriceBasis {
  schemaVersion: 1;
  /** Set if the designs give different prices; those here are the first one's. */
  pricesDiffer?: true;
  /** Indexes `scenarios`: the first of those that cost least, or null if no SKU fits any. */
  cheapest: number | null;
  /** Set if its viewers are not known: with more than `viewers` of them, the design at the index `rival` costs less. */
  cheapestUpTo?: { viewers: number; rival: number };
  scenarios: Design[];
}

/** One design, simulated on its own SKUs and on those that it needs. */
export interface DesignFacts extends Omit<Design, 'cause' | 'recommended' | 'atLeast' | 'reason'> {
  /** Nothing if its debt would take years to drain. */
  judgement: Judgement | undefined;
  sizing: SizingFacts | TenantSizingFacts;
}

export interface DesignComparisonFacts extends Omit<DesignComparison, 'scenarios'> {
  scenarios: DesignFacts[];
}
