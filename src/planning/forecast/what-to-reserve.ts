/** What to reserve for the SKUs that the months need. */

import { greatest, mean, range } from 'd3-array';
import { round } from '../../base/format.ts';
import { LONG_RUN_MS } from '../../base/limits.ts';
import type { Forecast, Reservation } from '../../result/forecast.ts';
import { labelOf } from '../../scenario/tenant.ts';
import { meanOver } from '../../simulation/capacity-states.ts';
import type { Prepared } from '../../simulation/compile.ts';
import { beyond, billingOf } from '../../simulation/long-run/capacity-price.ts';
import { pricesOf } from '../../simulation/prices.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { Cheapest } from './bills.ts';
import { type CuShares, type Paths, recommendReservation, reservationFor, TERM_MONTHS } from './reservation.ts';
import { withFreeViewers } from './skus.ts';

type ReservationAdvice = Pick<
  Forecast,
  'reservation' | 'otherTerm' | 'renewedMonthlySaving' | 'replacesReservation' | 'freeViewers'
>;

function cuSharesOf(states: Prepared['states']): CuShares {
  const billed = states.map((own) => own.map(({ atMs, sku, paused }) => ({ atMs, cu: paused ? 0 : sku.cu })));
  const totals = beyond(0, billed);
  const levels = new Set(totals.map(({ cu }) => cu));
  return [...levels].map((level) => [level, meanOver(totals, 0, LONG_RUN_MS, ({ cu }) => Number(cu === level))]);
}

const expectedCost = ({ guesses }: Reservation): number => guesses.find(({ pace }) => pace === 1)!.monthlyCapacityCost;

/** `bills` has each month's, by the pace of growth. What is reserved today has no say in the SKUs, since it is to be replaced. */
export function whatToReserve(scenario: Scenario, bills: Map<number, Cheapest[]>): ReservationAdvice {
  const prices = pricesOf(scenario);
  // A month that no SKU carries needs at least what the last one before it did.
  const billIn = (all: Cheapest[], month: number) => all.slice(0, month + 1).findLast(Boolean)?.payAsYouGo;
  const known = new Map<Prepared['states'], CuShares>();
  const sharesOf = ({ states }: Prepared): CuShares => known.getOrInsertComputed(states, cuSharesOf);
  const inUse = (change = (skus: string[]) => skus): Paths => {
    const sharesIn = (_: unknown, month: number, all: Cheapest[]): CuShares => {
      const bill = billIn(all, month);
      return bill ? sharesOf(bill.future.at(change(bill.skus), 0)) : [];
    };
    return new Map([...bills].map(([pace, all]) => [pace, all.map(sharesIn)]));
  };
  const advice = recommendReservation(inUse(), prices, scenario.prices.threeYearDiscount);

  // Licences get no discount, so F64 pays with fewer viewers once it is reserved.
  const { term, discountPct } = advice.reservation;
  const upgrades = scenario.capacities.flatMap(({ changes }, id) => {
    const licences = mean(range(TERM_MONTHS[term]), (month) => billIn(bills.get(1)!, month)?.licences[id] ?? 0)!;
    if (licences === 0 || changes.some(({ resize }) => resize)) return [];
    const onF64 = inUse((skus) => withFreeViewers(skus, id));
    const other = reservationFor(term, onF64, discountPct / 100, prices);
    const monthlySaving = round(licences + expectedCost(advice.reservation) - expectedCost(other), 2);
    return monthlySaving > 0 ? { capacity: labelOf(scenario, id), cu: other.cu, monthlySaving } : [];
  });
  return {
    ...advice,
    replacesReservation: billingOf(scenario) !== 'pay-as-you-go' || undefined,
    freeViewers: greatest(upgrades, ({ monthlySaving }) => monthlySaving),
  };
}
