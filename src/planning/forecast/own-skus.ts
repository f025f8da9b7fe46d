/** What happens to the scenario's own SKUs as the load grows. */

import { range } from 'd3-array';
import { round } from '../../base/format.ts';
import type { Verdict } from '../../base/outcomes.ts';
import type { Score } from '../../result/facts.ts';
import type { ForecastFacts } from '../../result/forecast.ts';
import { compile } from '../../simulation/compile.ts';
import { stopFor, Trials } from '../../simulation/trials.ts';
import { limitsOf } from '../size/limits.ts';
import { type Case, type Future, futureIn, type StableMonths } from './future.ts';

const TRIALS = 20;

const isPastLimit = (score: Score | undefined): boolean => limitsOf(score).length > 0;
const verdictOf = (score: Score | undefined): Verdict => score?.verdict ?? 'fail';

const ownCase = ({ ownSkus, scenario }: Future): Case => ({ skus: ownSkus, stopAt: stopFor(scenario, 'throttled') });

/** The first month from `first` to `last` that is past a limit with every range at `end`, or else `last + 1`. */
function firstPastLimit(
  periods: StableMonths[],
  first: number,
  last: number,
  end: number,
  onProgress?: (share: number) => void,
): number {
  for (const period of periods) {
    const { future } = period;
    const [from, to] = [Math.max(first, period.from), Math.min(last, period.to)];
    if (from > to) continue;
    const own = { ...ownCase(future), end };
    // The first whole simulation shows which days are worth a glance.
    if (end === 0 && isPastLimit(future.evaluate(own, from, onProgress)?.score)) return from;
    const month = future.firstMonth(own, from, to, isPastLimit);
    if (month <= to) return month;
  }
  return last + 1;
}

export function firstLimitOf(
  periods: StableMonths[],
  last: number,
  onProgress: (share: number) => void,
): ForecastFacts['firstLimit'] {
  const month = firstPastLimit(periods, 0, last, 0, onProgress);
  if (month > last) return null;
  const future = futureIn(periods, month);
  return { month, limit: limitsOf(future.glance(ownCase(future), month))[0]! };
}

/** A verdict for each month. `limitMonth` is that of the first limit, which is often where throttling begins. */
export function verdictsOf({ future, from, to }: StableMonths, limitMonth: number): Verdict[] {
  const untilThrottled: Case = { skus: future.ownSkus, stopAt: 'throttled' };
  const untilFail: Case = { skus: future.ownSkus, stopAt: 'fail' };
  const months = range(from, to + 1);
  if (future.shrinks) return months.map((month) => verdictOf(future.evaluate(untilFail, month)?.score));
  const isTrouble = (score: Score | undefined): boolean => verdictOf(score) !== 'ok';
  const isAtLimit = limitMonth > to || (limitMonth >= from && isTrouble(future.glance(untilThrottled, limitMonth)));
  const guesses = isAtLimit ? [Math.min(limitMonth, to), limitMonth - 1] : undefined;
  const throttled = future.firstMonth(untilThrottled, from, to, isTrouble, guesses);
  const isFailing = (score: Score | undefined): boolean => verdictOf(score) === 'fail';
  const failing = future.firstMonth(untilFail, throttled, to, isFailing, [throttled, throttled + 1, to]);
  return months.map((month) => (month < throttled ? 'ok' : month < failing ? 'throttled' : 'fail'));
}

/** How much the ranges can move the first limit. Nothing if there are none. */
export function oddsOfLimit(periods: StableMonths[], last: number, limitMonth: number): ForecastFacts['odds'] {
  if (periods.every(({ future }) => compile(future.at(future.ownSkus, 1)).context.inputs.size === 0)) return undefined;
  const month = Math.min(limitMonth, last);
  const earliest = firstPastLimit(periods, 0, limitMonth - 1, 1);
  const latest = firstPastLimit(periods, limitMonth, last, -1);
  const within = (each: number): number | null => (each > last ? null : each);
  const ends = { month, earliestMonth: within(earliest), latestMonth: within(latest) };
  if (latest <= month || earliest > month) return { ...ends, reachedPct: latest <= month ? 100 : 0, trials: 0 };

  // The load is at its highest at the end of each period, or at the start if it shrinks.
  const peaks = periods
    .filter(({ from, to }) => from <= month && to >= earliest)
    .flatMap(({ future, from, to }) =>
      [...new Set([Math.min(to, month), ...(future.shrinks ? [from] : [])])].map((each) => {
        const likely = compile(future.at(future.ownSkus, each));
        return { future, trials: new Trials(likely.scenario, TRIALS, '1', likely) };
      }),
    );
  const reached = range(TRIALS).filter((trial) =>
    peaks.some(({ future, trials }) =>
      isPastLimit(future.scoreQuickly(trials.compiled(trial), ownCase(future).stopAt)),
    ),
  );
  return { ...ends, reachedPct: round((100 * reached.length) / TRIALS), trials: TRIALS };
}
