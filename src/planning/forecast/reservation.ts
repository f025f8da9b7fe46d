/** How many CU to reserve, with the rest pay-as-you-go. */

import { greatest, sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { HOURS_PER_MONTH, type Prices } from '../../fabric/prices.ts';
import type { Reservation, WrongGuess } from '../../result/forecast.ts';

/** The share of a month that is spent at each total of CU. */
export type CuShares = [cu: number, share: number][];

export const TERM_MONTHS = { '1y': 12, '3y': 36 } as const;
type ReservationTerm = keyof typeof TERM_MONTHS;

/** By the pace of growth, what is in use in each month. Pace 1 is the likely growth. */
export type Paths = Map<number, CuShares[]>;

/** In CU at the pay-as-you-go price, on average over these months. Only what is in use is worth having reserved. */
const savedCu = (months: CuShares[], cu: number, discount: number): number =>
  sum(months.flat(), ([inUse, share]) => share * Math.min(cu, inUse)) / months.length - cu * (1 - discount);

/** The saving changes its slope only at a total that is in use, so the best is one of those. A tie goes to fewer. */
function bestCu(months: CuShares[], discount: number): number {
  const totals = [...new Set([0, ...months.flat().map(([cu]) => cu)])].sort((a, b) => a - b);
  return greatest(totals, (cu) => round(savedCu(months, cu, discount), 9))!;
}

export function reservationFor(term: ReservationTerm, paths: Paths, discount: number, { cuHour }: Prices): Reservation {
  const money = (cu: number): number => round(cu * cuHour * HOURS_PER_MONTH, 2);
  const atPace = (pace: number): CuShares[] => paths.get(pace)!.slice(0, TERM_MONTHS[term]);
  const cu = bestCu(atPace(1), discount);
  const guesses = [...paths.keys()].map((pace): WrongGuess => {
    const path = atPace(pace);
    const best = bestCu(path, discount);
    const saved = savedCu(path, cu, discount);
    return {
      pace,
      monthlyCapacityCost: money(sum(path.flat(), ([inUse, share]) => inUse * share) / path.length - saved),
      monthlySaving: money(saved),
      bestCu: best,
      monthlyRegret: money(savedCu(path, best, discount) - saved),
    };
  });
  const monthlySaving = money(savedCu(atPace(1), cu, discount));
  return { cu, term, discountPct: round(100 * discount, 6), monthlySaving, guesses };
}

/** The better of a year and three years. Three are held against three of a year, each chosen afresh. */
export function recommendReservation(
  paths: Paths,
  prices: Prices,
  threeYearDiscount: number | undefined,
): { reservation: Reservation; otherTerm?: Reservation; renewedMonthlySaving?: number } {
  const { reservationDiscount } = prices;
  const oneYear = reservationFor('1y', paths, reservationDiscount, prices);
  if (threeYearDiscount === undefined) return { reservation: oneYear };
  const threeYears = reservationFor('3y', paths, threeYearDiscount, prices);
  const renewed = [0, 12, 24].map((first) =>
    reservationFor('1y', new Map([[1, paths.get(1)!.slice(first)]]), reservationDiscount, prices),
  );
  const renewedMonthlySaving = round(sum(renewed, ({ monthlySaving }) => monthlySaving) / renewed.length, 2);
  const [reservation, otherTerm] =
    threeYears.monthlySaving > renewedMonthlySaving ? [threeYears, oneYear] : [oneYear, threeYears];
  return { reservation, otherTerm, renewedMonthlySaving };
}
