/** Odds, as so many of ten likely cases. A case is one trial. */
import { formatList, formatNumber, formatPercent } from '../../base/format.ts';
import type { Odds } from '../../result/odds.ts';
import { subjectOf } from './expectations.ts';

/** Of ten, or of as many more as it takes not to round to none, to all, or to the same as `apartFrom`. */
export function casesText(percent: number, apartFrom = 0): string {
  if (percent === 0 || percent === 100) return percent === 0 ? 'none' : 'all';
  const count = (share: number, of: number): number => Math.round((share * of) / 100);
  const others = percent === apartFrom ? [0, 100] : [0, 100, apartFrom];
  const isClear = (of: number): boolean => others.every((other) => count(other, of) !== count(percent, of));
  const of = [10, 100, 1000].find(isClear) ?? 10_000;
  return `${formatNumber(count(percent, of))} of ${formatNumber(of)}`;
}

export const likelyCases = (percent: number, apartFrom?: number): string =>
  percent === 0 ? 'no likely case' : `${casesText(percent, apartFrom)} likely cases`;

export const missText = ({ key, item }: Omit<Odds['missed'][number], 'pct'>): string =>
  `${subjectOf({ key, item })} misses what you expect (${key})`;

function troubleText({ key, item }: Odds['missed'][number], { verdictPct, throttlingPct }: Odds): string {
  if (key !== 'verdict' || item !== undefined) return missText({ key, item });
  if (verdictPct.fail === 0) return 'it throttles';
  return throttlingPct === 0 ? 'a job fails' : 'it throttles or a job fails';
}

/** What goes wrong most often, such as `it throttles in 3 of 10 likely cases`. */
export function troublesText(odds: Odds, apartFrom?: number): string {
  const casesOf = (pct: number, at: number): string =>
    at === 0 ? likelyCases(pct, odds.missed.length === 1 ? apartFrom : 0) : casesText(pct);
  return formatList(
    odds.missed.slice(0, 3).map((each, at) => `${troubleText(each, odds)} in ${casesOf(each.pct, at)}`),
  );
}

/** Odds that are below the confidence, which is given as it is shown: `80%`. */
export function riskText(odds: Odds, required: string): string {
  const allowedPct = 100 - Number.parseFloat(required);
  const allowed = allowedPct % 10 === 0 ? casesText(allowedPct) : formatPercent(allowedPct);
  const inAll = odds.missed.length > 1 ? ` In all, ${casesText(100 - odds.meetsExpectPct, allowedPct)} go wrong.` : '';
  return `The figures are uncertain: ${troublesText(odds, allowedPct)}.${inAll} ${allowedPct > 0 ? `At most ${allowed}` : 'None'} may go wrong.`;
}
