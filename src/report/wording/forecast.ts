import { formatList, formatMoney, formatNumber, formatPercent } from '../../base/format.ts';
import {
  capacityOf,
  type Forecast,
  type ForecastFacts,
  type ForecastMonth,
  type LimitOdds,
  type MonthLimit,
  type MonthLimitFacts,
} from '../../result/forecast.ts';
import type { Limit } from '../../result/sizing.ts';
import { sentences } from '../text.ts';
import { likelyCases } from './odds.ts';
import { reasonText } from './reasons.ts';
import { wordNotes } from './simulation.ts';
import { gapsText, keyOf, limitText } from './sizing.ts';
import { STAGE_WORDS } from './throttling.ts';
import { findingText, onCapacity } from './verdict.ts';

/** `2027-03` as `Mar 2027`. */
export const monthName = (date: string): string => new Date(date).toUTCString().slice(8, 16);

/** Without dates: every month is simulated on the calendar of the start. */
function undatedText(limit: Limit, currency: string): string {
  const on = onCapacity(capacityOf(limit));
  if (limit.kind === 'expect' && limit.expectation.kind === 'finish' && limit.expectation.finish) {
    const { item, finish } = limit.expectation;
    if (finish.marginSeconds < 0) return `${item} must finish by ${finish.by}, and ends at ${finish.at.slice(11, 16)}.`;
  }
  // The first month past a limit is often only just past it.
  if (limit.kind === 'expect' && limit.expectation.kind === 'percent') {
    const { key, limit: most, observed } = limit.expectation;
    return `${on}${key} is ${formatPercent(most)}, and the load reaches ${formatNumber(observed, 2)}%.`;
  }
  if (limit.kind !== 'verdict') return limitText(limit, currency);
  const finding = limit.judgement.findings[0]!;
  if (finding.kind === 'failure') {
    const { path, reason, areQueries } = finding;
    const what = reason.outcome === 'failed' ? 'fail' : `are ${reason.outcome}`;
    return `${on}${areQueries ? 'Queries' : 'Runs'} of ${path} ${what}. ${reasonText(reason)}`;
  }
  return finding.kind === 'throttling'
    ? `${on}Compute runs short, so ${STAGE_WORDS[finding.stage].effect} (throttling).`
    : findingText(finding);
}

const wordLimit = ({ month, limit }: MonthLimitFacts, currency: string): MonthLimit => ({
  month,
  code: limit.code,
  key: keyOf(limit),
  capacity: capacityOf(limit),
  message: undatedText(limit, currency),
});

function oddsText({ month, reachedPct, trials, earliestMonth, latestMonth }: LimitOdds, last: number): string {
  if (earliestMonth === null) return 'That holds even with every uncertain figure at its highest.';
  if (earliestMonth === latestMonth) return 'The uncertain figures do not change that.';
  const latest = latestMonth === null ? `after month ${last}` : `in month ${latestMonth}`;
  const odds =
    reachedPct > 0
      ? `A limit comes by month ${month} in ${likelyCases(reachedPct)}. `
      : `None of ${trials} trials meets a limit by month ${month}. `;
  return `${trials > 0 ? odds : ''}With every uncertain figure at its highest it comes in month ${earliestMonth}, and at its lowest ${latest}.`;
}

export const hasGrowth = ({ dataPct, usersPct, ownRates }: Forecast['growth']): boolean =>
  Boolean(dataPct ?? usersPct ?? ownRates[0]);

/** The capacity that a limit lies on, or else all of them. */
function subjectOf({ ownSku, capacities = [] }: ForecastMonth, { capacity }: MonthLimit): string {
  const id = capacities.findIndex(({ name }) => name === capacity);
  return id < 0 ? ownSku : `The ${ownSku.split(' + ')[id]} of ${capacity}`;
}

function reasonOf({ sku, months, odds, gaps, growth }: ForecastFacts, limit: MonthLimit | null): string {
  const last = months.at(-1)!;
  const when = (month: number): string => `month ${month} (${monthName(months[month]!.date)})`;
  const holds = hasGrowth(growth)
    ? `${formatList([...new Set(months.map(({ ownSku }) => ownSku))], 'and then')} meets no limit up to ${when(last.month)}.`
    : `${sku} holds today, and the scenario gives no growth, so when it is outgrown is not known.`;
  const meets =
    limit?.month === 0 ? 'is past a limit already' : limit && `meets its first limit in ${when(limit.month)}`;
  return sentences(
    limit
      ? `${subjectOf(months[limit.month]!, limit)} ${meets}. ${limit.message.replace(onCapacity(limit.capacity), '')}`
      : holds,
    odds && oddsText(odds, last.month),
    gaps.length > 0 && `A limit may come sooner, and take a larger SKU, since ${gapsText(gaps)}.`,
  );
}

export function reservationText(forecast: Forecast): string {
  const { reservation, otherTerm, renewedMonthlySaving, replacesReservation, currency } = forecast;
  const inPlace = replacesReservation ? ' That is in place of what the scenario reserves now, not on top of it.' : '';
  const money = (amount: number): string => formatMoney(amount, currency);
  const { cu, term, discountPct, monthlySaving } = reservation;
  const advice =
    cu > 0
      ? `Reserve ${formatNumber(cu)} CU for ${term === '1y' ? 'a year' : 'three years'}, at ${formatNumber(discountPct, 2)}% off, and pay for the rest by the hour. That saves ${money(monthlySaving)} a month against reserving nothing.${inPlace}`
      : 'Reserve nothing: the capacity is not on for enough of the year for the discount to pay.';
  if (!otherTerm) return `${advice} To weigh three years too, give prices.threeYearDiscount.`;
  const threeYears = term === '3y' ? reservation : otherTerm;
  return `${advice} Over three years, a year at a time saves ${money(renewedMonthlySaving!)} a month, and one reservation of ${formatNumber(threeYears.cu)} CU saves ${money(threeYears.monthlySaving)}.`;
}

export function wordForecast(facts: ForecastFacts): Forecast {
  const { gaps, ...figures } = facts;
  const firstLimit = facts.firstLimit && wordLimit(facts.firstLimit, facts.currency);
  return {
    ...figures,
    firstLimit,
    beyondEverySku: facts.beyondEverySku && wordLimit(facts.beyondEverySku, facts.currency),
    atLeast: gaps.length > 0 || undefined,
    reason: reasonOf(facts, firstLimit),
    notes: wordNotes(facts.notes),
  };
}
