/** The one versioned result of a simulation. Times are seconds from the result's `start`; `Pct` is 0 to 100 and up. */

import type { OutcomeName, Verdict } from '../base/outcomes.ts';
import type { Basis, Range } from '../fabric/figure.ts';
import type { Prices } from '../fabric/prices.ts';
import type { RuleSetName } from '../fabric/rules.ts';
import type { Throttled } from '../fabric/smoothing.ts';
import type { PoolShape } from '../fabric/spark.ts';
import type { Expectation } from './expectation.ts';
import type { Odds } from './odds.ts';
import type { Spans } from './spans.ts';

export interface Message {
  code: string;
  message: string;
}

export interface RunReason extends Message {
  outcome: OutcomeName;
  runs: number;
  /** When the first such run was submitted. */
  firstSeconds: number;
}

export interface Spread {
  mean: number;
  max: number;
}

export type Bounds = Range;

/** A job, an activity or a query, over all its runs. A parent's figures include its children's. */
export interface ItemResult {
  name: string;
  /** `job/activity/activity`, as `expect.jobs` takes it. */
  path: string;
  type: string;
  /** The worst outcome of its runs; `skipped` if none took place. */
  verdict: OutcomeName;
  reasons: RunReason[];
  runs: Record<'total' | OutcomeName, number>;
  startedRuns: number;
  retries: number;
  /** From submission to end, over the runs that started; 0 if none did. */
  runtimeSeconds: Spread;
  waitSeconds: Spread;
  peakCu: number;
  cuSeconds: number;
  cuSecondsPerRun: number;
  /** What it asks for on a day that it runs, rejected runs included, as a share of the SKU's day. */
  daySharePct: number;
  basis: { runtime: Basis; cuSeconds: Basis };
  /** The mean runtime and the total usage, with every range at its low and at its high end. */
  range?: { runtimeSeconds: Bounds; cuSeconds: Bounds };
  /** Set where `expect` has a `finishBy`. `marginSeconds` is that of the tightest run, and negative if it was late. */
  finish?: { by: string; lateRuns: number; marginSeconds: number; at: string };
  pool?: string;
  adfCoreHours?: number;
  activities?: ItemResult[];
  queries?: QueryResult[];
  /** The names of the children that decided how long its slowest run took, in order. */
  criticalPath?: string[];
}

export interface QueryResult extends ItemResult {
  fastCopy: boolean;
  /** False for a query that reads only other queries, where Fast Copy does not arise. */
  readsSource: boolean;
  blockers: (Message & { fix: string })[];
}

export interface JobResult extends ItemResult {
  capacity: string;
  workspace?: string;
  monthlyCost: number;
}

export interface Period {
  fromSeconds: number;
  toSeconds: number;
  /** Local date-times. */
  from: string;
  to: string;
}

export interface Stretch extends Period {
  stage: Throttled;
  /** The largest shares of the smoothed load while the debt built up and lasted. */
  causes: { job: string; sharePct: number }[];
  /** The job that added most to this stage's gauge around the time when it began. */
  setOffBy?: string;
}

export interface CapacityResult {
  sku: string;
  cu: number;
  peakCu: number;
  peakUtilizationPct: number;
  /** All usage, on demand too. */
  totalCuSeconds: number;
  /** What the recurring jobs draw on average, in the long run. */
  recurringCu: number;
  /** The peak of each gauge. */
  gauges: { interactiveDelayPct: number; interactiveRejectionPct: number; backgroundRejectionPct: number };
  peakCarryforwardCuSeconds: number;
  stages: Stretch[];
  surgeProtection: Period[];
  /** Set if the scenario gives it another SKU at times. */
  isResized?: true;
  /** The SKU that it had at its highest smoothed load, which that share is of. */
  skuAtPeak: string;
  /** The SKU that the scenario pauses, if Fabric cannot pause it. */
  pauseRefusedOn?: string;
  /** Usage that was paid for apart from the SKU. */
  pauseCuSeconds: number;
  overageCuSeconds: number;
  onDemandCuSeconds: number;
}

export interface NamedCapacity extends CapacityResult {
  /** `capacity` in a scenario that has that key. */
  name: string;
  verdict: Verdict;
  spark?: SparkResult;
  /** Its part of the bill. A shared reservation is split by what each would cost without it. */
  cost: Pick<CostResult, 'monthly' | 'reserved' | 'unknownViewers'>;
  /** Only where there are several capacities. */
  outline?: Outline;
  series?: Series;
}

export interface PoolResult extends PoolShape {
  name: string;
  /** Where there are several: the capacity that these figures are for. */
  capacity?: string;
  safeDop: number;
  /** How many sessions the capacity admits at once, if they are all of this pool. */
  admitted: number;
  peakConcurrency: number;
  /** How many more of its sessions fit at the busiest moment. */
  spareSessions: number;
  peakQueue: number;
}

export interface SparkResult {
  cores: number;
  peakCores: number;
  /** At the busiest moment: the cores left, and how many more sessions on the starter pool they would admit. */
  freeCores: number;
  spareSessions: number;
  queueLimit: number;
  peakQueue: number;
}

export interface Charges {
  capacity: number;
  pauses: number;
  overage: number;
  onDemand: number;
  adf: number;
}

/** The parts of Azure Data Factory's bill. */
export interface AdfCharges {
  activityRuns: number;
  dataMovement: number;
  activityHours: number;
  dataFlows: number;
}

/** The prices that an answer's amounts rest on. */
export interface PriceBasis {
  currency: string;
  cuHour: number;
  pricesDate: string;
}

export const priceBasis = ({ currency, cuHour, date }: Prices): PriceBasis => ({ currency, cuHour, pricesDate: date });

export interface CostResult extends PriceBasis {
  billing: 'pay-as-you-go' | 'reserved' | 'partly reserved';
  /** A month of 730 hours; what happens only once is counted once. `storage` is there if the scenario tells of any. */
  monthly: Charges & { licences: number; storage?: number; total: number };
  /** What `monthly.adf` is made of, if there is any. */
  monthlyAdf?: AdfCharges;
  /** The month's total either way. */
  payAsYouGo: number;
  reserved: number;
  /** Set if viewers need licences and the scenario does not tell how many there are: no figure here includes them. */
  unknownViewers?: { f64IsCheaperFrom: number };
  /** What the time that is shown costs. */
  simulated: Charges;
}

/** The verdict that another assumption would give. */
export interface Caveat extends Message {
  code: 'long-smoothing';
  verdict: Verdict;
}

export interface Placeholders {
  /** The share of all usage that rests on at least one. */
  sharePct: number;
  /** The most important first. `path` is as `--set` takes it. */
  items: { path: string; sharePct: number }[];
}

/** Each array has an entry for each `stepSeconds`: the highest value in that time. */
export interface Series {
  stepSeconds: number;
  /** In CU: the SKU's size (0 while paused), the smoothed load, its two classes, and the unsmoothed draw. */
  limitCu: number[];
  smoothedCu: number[];
  backgroundCu: number[];
  interactiveCu: number[];
  rawCu: number[];
  utilizationPct: number[];
  interactiveDelayPct: number[];
  interactiveRejectionPct: number[];
  backgroundRejectionPct: number[];
  carryforwardCuSeconds: number[];
  /** Indexes `STAGES`. */
  stage: number[];
  sparkCores: number[];
  sparkQueue: number[];
}

export type Outline = Pick<Series, 'stepSeconds' | 'utilizationPct' | 'stage'>;

export interface VerdictReason extends Message {
  capacity?: string;
  path?: string;
  runs?: number;
  /** For a failure: how its runs ended, and the part of `message` that says why. */
  outcome?: OutcomeName;
  why?: string;
}

/** What another SKU would do for a scenario that does not hold. */
export interface Remedy {
  code: 'fits' | 'broken' | 'risky' | 'no-help';
  /** If it fits: a SKU for each capacity, and the whole bill on those. */
  skus?: string[];
  monthlyCost?: number;
  /** If it is broken: what goes wrong even on the largest SKU. */
  reasons?: VerdictReason[];
}

export interface Result {
  schemaVersion: 1;
  name: string;
  rules: RuleSetName;
  rulesVersion: string;
  /** The start of the time that is shown, as a local date-time and as an instant. Seconds count from there. */
  start: string;
  startUtc: string;
  timezone: string;
  horizonSeconds: number;
  /** Set without `horizon`: the time that the verdict is for. The result shows its worst week. */
  longRun?: { start: string; seconds: number };
  verdict: Verdict;
  /** The answer in everyday words. With the option `remedy`, it also says what another SKU would do. */
  summary: string;
  remedy?: Remedy;
  /** The verdict's cause, in a sentence or two. */
  cause: string;
  /** Everything that keeps the verdict from being `ok`; a failure has the `path` of the item where it began. */
  reasons: VerdictReason[];
  /** Each line of `expect`, held against all the time that is judged. */
  expectations: Expectation[];
  /** Items that use the capacity and are left out. */
  notSimulated: { name: string; type: string }[];
  caveats: Caveat[];
  notes: (Message & { job?: string; capacity?: string })[];
  /** Of several capacities, this and `spark`, `outline` and `series` are those of the one with the highest peak. */
  capacity: CapacityResult;
  capacities: NamedCapacity[];
  spark?: SparkResult;
  pools: PoolResult[];
  jobs: JobResult[];
  cost: CostResult;
  placeholders?: Placeholders;
  assumptions: { key: string; value: string; description: string }[];
  odds?: Odds;
  outline?: Outline;
  series?: Series;
  spans?: Spans;
}

/** An item of a result, or of its facts. */
type Nested = { activities?: Nested[]; queries?: Nested[] };
type ItemOf<T extends Nested> = NonNullable<T['activities']>[number];

export const childrenOf = <T extends Nested>(item: T): ItemOf<T>[] => item.activities ?? item.queries ?? [];

/** Jobs, activities and queries, each before its children. */
export function allItems<T extends Nested>(items: readonly T[], all: ItemOf<T>[] = []): ItemOf<T>[] {
  for (const item of items) {
    all.push(item);
    allItems<Nested>(childrenOf(item), all);
  }
  return all;
}

export const failedRuns = ({ runs }: { runs: Record<OutcomeName, number> }): number =>
  runs.rejected + runs.failed + runs.cancelled;

/** Whether Azure Data Factory's bill is all there is, so that no capacity has a load. */
export const isFactoryAlone = ({ cost: { monthly } }: Pick<Result, 'cost'>): boolean =>
  monthly.total > 0 && monthly.adf === monthly.total;

export const skusText = ({ capacities }: { capacities: { sku: string }[] }): string =>
  capacities.map(({ sku }) => sku).join(' + ');

/** One row of `--timeline`. */
export interface Timepoint {
  seconds: number;
  time: string;
  /** Where there are several. */
  capacity?: string;
  sku: string;
  utilizationPct: number;
  backgroundPct: number;
  interactivePct: number;
  carryforwardCuSeconds: number;
  interactiveDelayPct: number;
  interactiveRejectionPct: number;
  backgroundRejectionPct: number;
  stage: Throttled | 'none';
  paused: boolean;
}
