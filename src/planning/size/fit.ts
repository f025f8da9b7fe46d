/** Whether one capacity set-up carries a scenario, and what limits it. */

import { round } from '../../base/format.ts';
import { DAY } from '../../base/time.ts';
import type { Odds } from '../../result/odds.ts';
import type { FitFacts, Limit } from '../../result/sizing.ts';
import { type Compiled, compile, type Prepared, stepsBetween } from '../../simulation/compile.ts';
import { confidenceExpectation, oddsIfInDoubt, oddsOnHotspots, type StopRule } from '../../simulation/confidence.ts';
import { type Hotspots, hotspotsOf, joinHotspots } from '../../simulation/hotspots.ts';
import { hasExtras } from '../../simulation/long-run/extras.ts';
import { type Evaluation, evaluate, inView, scorePass, unlessEndless } from '../../simulation/score.ts';
import { stopFor } from '../../simulation/trials.ts';
import { GrowthTest, guessesFor, type Headroom, MOST_GROWTH, reachOf, strainOf } from './headroom.ts';
import { ENDLESS, identityOfLimit, isPrice, limitsOf, missed } from './limits.ts';

export interface Setup {
  compiled: Compiled;
  /** Nothing if its debt would take years to drain. */
  evaluation: Evaluation | undefined;
  fit: FitFacts;
  headroom?: Headroom;
  /** Whether that has been held against every day. */
  isConfirmed?: boolean;
  odds?: Odds;
}

/** What every set-up of one scenario is held to. */
export interface Standard {
  /** The growth factor that must be possible. */
  needed: number;
  /** The limits that even the largest SKU meets before that growth. No SKU is ruled out by them. */
  excused: Limit[];
  /** The days that are nearest to trouble at the high end of the ranges. */
  riskyDays(): Hotspots | undefined;
}

/** Whether a limit rules a set-up out, if it comes before the growth that is needed. */
export const rulesOut = (limit: Limit, { excused }: Standard): boolean =>
  !isPrice(limit) && !excused.some((each) => identityOfLimit(each) === identityOfLimit(limit));

/** Looks for the limits that rule a set-up out. */
export function strictTest(prepared: Prepared, standard: Standard, hotspots: Hotspots | undefined): GrowthTest {
  const mustGoOn = standard.excused.some(({ kind }) => kind === 'verdict');
  const stopAt = mustGoOn ? undefined : stopFor(prepared.scenario, 'throttled');
  return new GrowthTest(prepared, (limit) => rulesOut(limit, standard), hotspots, stopAt);
}

/** A set-up under the load as it is. Its headroom is not yet known. `same` is a simulation that is known to hold for it too. */
export function simulateSetup(prepared: Prepared, same?: Evaluation, onProgress?: (share: number) => void): Setup {
  const { scenario } = prepared;
  const compiled = compile(prepared);
  const stopAt = hasExtras(prepared) ? undefined : 'fail';
  const evaluation = same
    ? { ...same, score: scorePass(compiled, same.pass, same.outlook) }
    : unlessEndless(() => evaluate(compiled, { stopAt, attributes: true, onProgress }));
  const score = evaluation?.score;
  const limits = limitsOf(score);
  const own = score && inView(score, scenario);
  const fit: FitFacts = {
    sku: scenario.capacity.sku,
    verdict: score?.verdict ?? 'fail',
    meets: limits.length === 0,
    carries: limits.every(isPrice),
    peakUtilizationPct: own?.peakUtilizationPct ?? null,
    monthlyCost: own?.cost.monthly.total ?? null,
    reservedMonthlyCost: own?.cost.reserved ?? null,
    unknownViewers: own?.cost.unknownViewers,
    headroomPct: null,
    binding: limits.find((limit) => !isPrice(limit)) ?? limits[0] ?? ENDLESS,
  };
  return { compiled, evaluation, fit };
}

/** Up to this many steps in all the days that are simulated, every headroom is held against every day. */
const FEW_STEPS = 100_000;

/**
 * For a set-up that carries the load as it is. Unless it `isChosen`, a large load is only tried on its hotspots. `guess`
 * is where its headroom is thought to lie.
 */
export function addHeadroom(setup: Setup, standard: Standard, isChosen: boolean, guess?: number): void {
  const { compiled, fit } = setup;
  const { pass, score } = setup.evaluation!;
  const { needed } = standard;
  const hotspots = hotspotsOf(compiled, pass);
  const counts = (limit: Limit): boolean => fit.meets || !isPrice(limit);
  const test = new GrowthTest(compiled, counts, hotspots, stopFor(compiled.scenario, 'throttled'));
  const strain = strainOf(score, reachOf(compiled));
  setup.headroom ??= test.search(strain, guess ?? guessesFor(score, reachOf(compiled))[0]!, needed);
  if (!setup.isConfirmed && (isChosen || stepsBetween(compiled, 0, new Set(pass.standIns).size * DAY) <= FEW_STEPS)) {
    setup.headroom = test.confirm(setup.headroom, strain, needed);
    setup.isConfirmed = true;
  }
  const { growth, limit } = setup.headroom;
  const strict = strictTest(compiled, standard, hotspots);
  const isShort =
    growth < Math.min(needed, MOST_GROWTH) &&
    (rulesOut(limit!, standard) || Boolean(strict.probe(needed).limit ?? strict.missedAt(needed)));
  fit.headroomPct = round(100 * (growth - 1), 1);
  if (fit.meets || isShort)
    fit.binding = { kind: 'growth', code: limit?.code ?? 'cu', growthPct: fit.headroomPct, limit };
  if (isShort) fit.meets = fit.carries = false;
}

/** A set-up has risky days of its own only if it changes over time, or makes runs wait. */
export function daysForTrials({ compiled, evaluation }: Setup, { riskyDays }: Standard): Hotspots | undefined {
  const own = hotspotsOf(compiled, evaluation!.pass);
  const isPlain = compiled.states.every(({ length }) => length === 1) && evaluation!.score.calm.queuedRuns === 0;
  return own && joinHotspots(isPlain ? { ...own, days: [] } : own, riskyDays());
}

/** Whether it holds at the confidence too. Trials are dear, so this is only asked of a set-up that would be chosen. */
export function holdsAtConfidence(setup: Setup, standard?: Standard, isEnough?: StopRule): boolean {
  const { compiled, evaluation, fit } = setup;
  if (!fit.meets) return false;
  const hotspots = standard && daysForTrials(setup, standard);
  setup.odds = hotspots ? oddsOnHotspots(compiled, hotspots, isEnough) : oddsIfInDoubt(compiled, evaluation!);
  const expectation = setup.odds && confidenceExpectation(compiled.scenario, setup.odds);
  if (expectation && !expectation.met)
    Object.assign(fit, { meets: false, carries: false, binding: { ...missed(expectation), odds: setup.odds } });
  return fit.meets;
}
