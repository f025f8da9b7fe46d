import type { Verdict } from '../base/outcomes.ts';
import type { SimulationFacts } from './facts.ts';
import type { Bounds, PriceBasis, Result } from './simulation.ts';
import type { Binding, Gap, Limit } from './sizing.ts';

export interface ForecastMonth {
  /** Month 0 is that of `start`. `date` is its year and month, such as 2027-03. */
  month: number;
  date: string;
  /** The scenario's own SKU in that month, with any resize that it plans, and the verdict on it. */
  ownSku: string;
  verdict: Verdict;
  /** The cheapest that carries the month with headroom, or null if none does. Several capacities read `F64 + F8`. */
  sku: string | null;
  /** Set where there are several. */
  capacities?: { name: string; sku: string | null }[];
  /** On `sku`, and billed as the scenario says. */
  monthlyCost: number | null;
  /** Set if viewers need licences that the cost leaves out. */
  unknownViewers?: true;
}

/** What a reservation comes to if the load grows at `pace` times the expected pace. Each figure is a mean over its term. */
export interface WrongGuess {
  pace: number;
  monthlyCapacityCost: number;
  monthlySaving: number;
  /** The reservation that would have been best, and how much more that would have saved. */
  bestCu: number;
  monthlyRegret: number;
}

export interface Reservation {
  cu: number;
  term: '1y' | '3y';
  discountPct: number;
  /** Against pay-as-you-go, on average over the term. */
  monthlySaving: number;
  guesses: WrongGuess[];
}

/** The monthly growth of a recording's background and interactive usage, where it is long enough to tell. */
export interface Trend {
  weeks: number;
  leastWeeks: number;
  dataPct?: Bounds;
  usersPct?: Bounds;
}

export interface LimitOdds {
  /** The share of trials that are past a limit in `month`. No trials are drawn if the ends of the ranges agree. */
  month: number;
  reachedPct: number;
  trials: number;
  /** The first limit with every range at its high end, and at its low end; null if it is past the last month. */
  earliestMonth: number | null;
  latestMonth: number | null;
}

export interface MonthLimit extends Binding {
  month: number;
  /** Where there are several, and the limit lies on one. */
  capacity?: string;
}

export interface Forecast extends PriceBasis, Pick<Result, 'notes' | 'placeholders' | 'notSimulated'> {
  schemaVersion: 1;
  name: string;
  /** The scenario's own. */
  sku: string;
  /** The scenario's rates in percent a month, and the jobs that have their own. */
  growth: { dataPct?: Bounds; usersPct?: Bounds; ownRates: string[] };
  headroomPct: number;
  /** Set if the load is only partly known, so that each `sku` is a lower bound. */
  atLeast?: true;
  reason: string;
  firstLimit: MonthLimit | null;
  /** Set if the scenario has ranges. */
  odds?: LimitOdds;
  /** The first limit that no SKU lifts. From then on, `sku` is what carries the rest. */
  beyondEverySku?: MonthLimit;
  months: ForecastMonth[];
  reservation: Reservation;
  /** Set if the scenario reserves some already. `reservation` is in place of that. */
  replacesReservation?: true;
  /** Set if F64 from the start, with `cu` reserved in all, saves more still, since its viewers are free. */
  freeViewers?: { capacity?: string; cu: number; monthlySaving: number };
  /** With `prices.threeYearDiscount`: the term that saves less, and what a year at a time saves over three. */
  otherTerm?: Reservation;
  renewedMonthlySaving?: number;
  /** Set if usage is replayed. */
  recordedGrowth?: Trend;
}

export interface MonthLimitFacts {
  month: number;
  limit: Limit;
}

export interface ForecastFacts
  extends Omit<Forecast, 'reason' | 'firstLimit' | 'beyondEverySku' | 'notes' | 'atLeast'>,
    Pick<SimulationFacts, 'notes'> {
  firstLimit: MonthLimitFacts | null;
  beyondEverySku?: MonthLimitFacts;
  gaps: Gap[];
}

/** The name of the one of several capacities that a limit lies on, if that is known. */
export function capacityOf(limit: Limit): string | undefined {
  if (limit.kind === 'verdict') return limit.judgement.findings[0]!.capacity;
  return limit.kind === 'expect' ? limit.expectation.capacity : undefined;
}
