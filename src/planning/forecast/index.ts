/** The months ahead: when the capacity is outgrown, what each month needs and costs, and what to reserve. */

import { extent, groups, range } from 'd3-array';
import { round } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Range } from '../../fabric/figure.ts';
import type { ForecastFacts, ForecastMonth } from '../../result/forecast.ts';
import { type Bounds, priceBasis, skusText } from '../../result/simulation.ts';
import { compile } from '../../simulation/compile.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { pricesOf } from '../../simulation/prices.ts';
import { notesOf } from '../../simulation/simulate.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { gapsIn } from '../size/gaps.ts';
import { toBeSized } from '../size/index.ts';
import { billsOf, type Cheapest } from './bills.ts';
import { monthStart, periodsOf } from './calendar.ts';
import { type Future, futureIn } from './future.ts';
import { type Need, needsOf } from './needs.ts';
import { firstLimitOf, oddsOfLimit, verdictsOf } from './own-skus.ts';
import { monthAtPace, pacesOf } from './paces.ts';
import { TERM_MONTHS } from './reservation.ts';
import { trendOf } from './trend.ts';
import { whatToReserve } from './what-to-reserve.ts';

export interface ForecastOptions {
  /** The last month; month 0 is `start`. */
  months?: number;
  /** A share, as for `size`: 0.2 is 20%. */
  headroom?: number;
  /** Is told the share of the work that is done. */
  onProgress?(share: number): void;
}

function inPercent(factor: Range | undefined): Bounds | undefined {
  const percent = (each: number): number => round(100 * (each - 1), 3);
  return factor && { low: percent(factor.low), likely: percent(factor.likely), high: percent(factor.high) };
}

interface SkuPlan {
  needs: Need[];
  billIn(month: number): Cheapest;
}

/** A future, with as much growth as is likely by `month`. */
interface GrownFuture {
  future: Future;
  month: number;
}

/** What each future needs and costs, from the least of its loads to the most. */
function plansOf(loads: GrownFuture[], headroom: number, onProgress: (share: number) => void): Map<Future, SkuPlan> {
  const byFuture = groups(loads, ({ future }) => future);
  const plans = byFuture.map(([future, own], done): [Future, SkuPlan] => {
    const [first, last] = extent(own, ({ month }) => month) as [number, number];
    const [needs, bills]: [Need[], Cheapest[]] = [[], []];
    for (const need of needsOf(future, first, last, headroom)) {
      needs.push(need);
      bills.push(...billsOf(future, need));
      onProgress((done + bills.length / (last + 1 - first)) / byFuture.length);
    }
    return [future, { needs, billIn: (month) => bills[month - first] }];
  });
  return new Map(plans);
}

export function forecast(
  original: Scenario,
  { months: last = 18, headroom = 0.2, onProgress = () => {} }: ForecastOptions = {},
): ForecastFacts {
  if (!Number.isInteger(last) || last < 1 || last > LIMITS.months)
    throw new InputError(`Use 1 to ${LIMITS.months} months, which is fabplan's limit.`);
  const scenario = toBeSized(original);
  const { capacities } = scenario;
  const termMonths = TERM_MONTHS[scenario.prices.threeYearDiscount === undefined ? '1y' : '3y'];
  const periods = periodsOf(scenario, Math.max(last, termMonths - 1));
  const shown = periods.filter(({ from }) => from <= last).map((each) => ({ ...each, to: Math.min(each.to, last) }));
  const firstLimit = firstLimitOf(shown, last, (share) => onProgress(0.05 * share));
  onProgress(0.15);
  const limitMonth = firstLimit?.month ?? last + 1;
  const verdicts = shown.flatMap((period) => verdictsOf(period, limitMonth));
  onProgress(0.3);
  const odds = oddsOfLimit(shown, last, limitMonth);
  onProgress(0.45);

  const paths = pacesOf(scenario).map((pace) => {
    const months = range(pace === 1 ? periods.at(-1)!.to + 1 : termMonths);
    return {
      pace,
      loads: months.map((month) => ({ future: futureIn(periods, month), month: monthAtPace(month, pace) })),
    };
  });
  const asked = paths.flatMap(({ loads }) => loads);
  const plans = plansOf(asked, headroom, (share) => onProgress(0.45 + 0.55 * share));
  const bills = new Map(
    paths.map(({ pace, loads }) => [pace, loads.map(({ future, month }) => plans.get(future)!.billIn(month))]),
  );
  const months = verdicts.map((verdict, month): ForecastMonth => {
    const bill = bills.get(1)![month]?.monthlyCost;
    return {
      month,
      date: new Date(monthStart(scenario, month)).toISOString().slice(0, 7),
      ownSku: futureIn(periods, month).ownSkus.join(' + '),
      verdict,
      sku: bill?.skus.join(' + ') ?? null,
      capacities:
        capacities.length > 1 ? capacities.map(({ name }, id) => ({ name, sku: bill?.skus[id] ?? null })) : undefined,
      monthlyCost: bill?.monthlyCost ?? null,
      unknownViewers: bill?.unknownViewers,
    };
  });
  const [beyondEverySku] = months.flatMap(({ month }) => {
    const { unmet } = plans.get(futureIn(periods, month))!.needs.find(({ to }) => to >= month)!;
    return unmet ? { month, limit: unmet } : [];
  });
  const { future } = periods[0]!;
  const today = compile(future.at(future.ownSkus, 0));
  const world = plans.get(future)!.needs[0]!.proof?.pass.world;
  return {
    schemaVersion: 1,
    name: scenario.name,
    sku: skusText({ capacities }),
    growth: {
      dataPct: inPercent(scenario.growth.data),
      usersPct: inPercent(scenario.growth.users),
      ownRates: scenario.jobs.filter(({ growth }) => growth?.data ?? growth?.users).map(({ name }) => name),
    },
    headroomPct: round(100 * headroom, 3),
    firstLimit,
    odds,
    beyondEverySku,
    months,
    ...whatToReserve(scenario, bills),
    recordedGrowth: trendOf(scenario),
    gaps: gapsIn(scenario),
    notes: notesOf(today),
    notSimulated: scenario.notSimulated,
    placeholders: world && placeholdersOf(today, world),
    ...priceBasis(pricesOf(scenario)),
  };
}
