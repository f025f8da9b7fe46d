import type { Verdict } from '../base/outcomes.ts';
import type { ExpectationFacts, Finding, Judgement, SimulationFacts } from './facts.ts';
import type { Odds } from './odds.ts';
import type { Charges, CostResult, Message, PriceBasis, Result } from './simulation.ts';

export interface Binding extends Message {
  code: 'cu' | 'spark-cores' | 'spark-queue' | 'model-memory' | 'direct-lake' | 'expect' | 'job';
  /** For `expect`: the key that is not met. */
  key?: string;
}

/** One capacity set-up, simulated. */
export interface Fit {
  sku: string;
  verdict: Verdict;
  /** Whether every line of `expect` holds, and the headroom is there too. */
  meets: boolean;
  /** The smoothed load that is asked for, whether or not it is let in. */
  peakUtilizationPct: number | null;
  monthlyCost: number | null;
  reservedMonthlyCost: number | null;
  /** Set if viewers need licences that the costs leave out. */
  unknownViewers?: CostResult['unknownViewers'];
  /** How far the load can grow before its first limit, up to 900; null if it is past one already, or only partly known. */
  headroomPct: number | null;
  /** What rules it out, or else the limit that it meets first as it grows. */
  binding: Binding;
}

export interface Alternative {
  kind: 'overage' | 'on-demand-spark' | 'scale-for-peak' | 'pause-when-idle';
  /** What it is, or why it does not apply. */
  description: string;
  fit?: Fit;
  /** The keys of `capacity` that set it up, as a scenario takes them. */
  capacity?: Record<string, unknown>;
  /** Against the recommended SKU, pay-as-you-go or reserved as the scenario says; negative if it costs more. */
  monthlySaving?: number;
  /** Its cost and that saving once the load has grown by the required headroom. */
  atHeadroom?: { monthlyCost: number; monthlySaving: number };
  /** For overage: its cost under the load of the median trial, where that is clearly more than the likely load. */
  typicalMonthlyCost?: number;
}

/** A range that is worth measuring, and what it moves: which SKUs hold, or a figure that may pass its limit. */
export interface Measurement {
  input: string;
  moves: 'sku' | 'peak' | 'runtime';
}

/** How sure the recommendation is, for the load as it is. */
export interface Chances {
  /** 0 if the ends of the ranges settle every SKU. */
  trials: number;
  /** The recommended SKU and those beside it. `isCertain` is whether both ends of the ranges agree on it. */
  skus: { sku: string; holdsPct: number; isCertain: boolean }[];
  /** Up to three, the most telling first. */
  measurements: Measurement[];
}

export interface Sizing
  extends PriceBasis,
    Pick<Result, 'caveats' | 'notes' | 'placeholders' | 'notSimulated' | 'odds'> {
  schemaVersion: 1;
  name: string;
  recommended: string | null;
  /** Set if the load is only partly known, so that `recommended` is a lower bound. */
  atLeast?: true;
  reason: string;
  headroomPct: number;
  skus: Fit[];
  /** Set if a SKU is recommended, and the scenario has ranges or estimates. */
  chances?: Chances;
  alternatives: Alternative[];
}

/** For a scenario with several capacities. */
export interface TenantSizing {
  schemaVersion: 1;
  name: string;
  /** Such as `F64 + F8`, in the order of `capacities`; null unless they hold together. */
  recommended: string | null;
  atLeast?: true;
  reason: string;
  /** The whole bill on those SKUs, with the shared reservation. */
  monthlyCost: number | null;
  /** Each has its capacity's `name`, and prices without what they share: a reservation, and readers of a model elsewhere. */
  capacities: Sizing[];
}

export interface TenantSizingFacts {
  name: string;
  capacities: SizingFacts[];
  /** Whether the bill has parts that the capacities' own prices leave out. */
  sharesCosts: boolean;
  /** Of all on their recommended SKUs, if each has one. */
  together?: { cost: CostResult | undefined; limit: Limit | undefined };
}

/** A limit that a load is past. */
export type Limit = Pick<Binding, 'code'> &
  (
    | { kind: 'verdict'; judgement: Judgement }
    | { kind: 'expect'; expectation: ExpectationFacts; odds?: Odds }
    | { kind: 'endless' }
  );

/** `limit` is the one that the load is past once it has grown that far; nothing if it can grow tenfold. */
export type BindingFacts =
  Limit | { kind: 'growth'; code: Binding['code']; growthPct: number; limit: Limit | undefined };

export interface FitFacts extends Omit<Fit, 'binding'> {
  binding: BindingFacts;
  /** Whether nothing but its price keeps it from meeting `expect`. */
  carries: boolean;
}

export type AlternativeFacts = Omit<Alternative, 'description' | 'fit'> & { fit?: FitFacts } & (
    | {
        outcome:
          | 'no-smaller-sku'
          | 'no-spark'
          | 'on-demand-already'
          | 'own-changes'
          | 'nothing-recurs'
          | 'no-quiet-hours';
      }
    | { outcome: 'never-idle'; alwaysOn: string[]; leastHours: number }
    /** It is not simulated, since `monthlyCost` is the least that it could cost. */
    | { outcome: 'costs-more'; sku: string; monthlyCost: number }
    | { outcome: 'does-not-work'; sku: string; isGrown: boolean; isInTrial?: true; limit: Limit }
    /** `amount` is the overage limit, Spark's `maxCu`, or the percentage of time that is scaled up or paused. */
    | { outcome: 'works'; amount: number; charges: Charges }
  );

/** Why a load is only partly known. */
export type Gap = 'averages' | 'operations' | 'short-recording' | 'uncovered' | 'short-horizon' | 'not-simulated';

export interface SizingFacts
  extends Omit<Sizing, 'reason' | 'skus' | 'alternatives' | 'caveats' | 'notes' | 'atLeast'>,
    Pick<SimulationFacts, 'caveats' | 'notes'> {
  skus: FitFacts[];
  alternatives: AlternativeFacts[];
  gaps: Gap[];
  /** Failures on every SKU of jobs whose schedule is a placeholder. Those jobs are left out. */
  setAside: (Finding & { kind: 'failure' })[];
}
