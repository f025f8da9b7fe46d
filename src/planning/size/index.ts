/** Which SKU: the cheapest that holds in the long run and at the confidence, with room to grow. */

import { round } from '../../base/format.ts';
import { LARGEST_SKU } from '../../fabric/skus.ts';
import type { Finding } from '../../result/facts.ts';
import { priceBasis } from '../../result/simulation.ts';
import type { SizingFacts } from '../../result/sizing.ts';
import { withSku } from '../../scenario/edit.ts';
import type { Path } from '../../scenario/path.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { pricesOf } from '../../simulation/prices.ts';
import { scoreOf } from '../../simulation/score.ts';
import { notesOf, smoothingCaveats } from '../../simulation/simulate.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { alternativesTo } from './alternatives.ts';
import { chancesAround } from './chances.ts';
import { addHeadroom, daysForTrials, holdsAtConfidence, type Setup, type Standard } from './fit.ts';
import { gapsIn } from './gaps.ts';
import { withoutCapacity } from './no-capacity.ts';
import { simulateSkus } from './skus.ts';

export interface SizeOptions {
  /** Shares: 0.2 is 20%. `confidence` replaces the scenario's own. */
  headroom?: number;
  confidence?: number;
  /** Whether to draw trials on the SKUs beside the answer too. The library's `size` does, unless this is false. */
  withChances?: boolean;
  /** Called with 0 to 1. */
  onProgress?(share: number): void;
}

/** Nobody buys a capacity for it to fail, so an expected failure counts as `ok` here. The SKU is no longer a guess. */
export function toBeSized(scenario: Scenario, confidence = scenario.expect.confidence): Scenario {
  const verdict = scenario.expect.verdict === 'fail' ? 'ok' : scenario.expect.verdict;
  const placeholders = scenario.placeholders.filter(
    (path) => !scenario.capacities.some((each) => path.join() === `${each.path},sku`),
  );
  return { ...scenario, placeholders, expect: { ...scenario.expect, verdict, confidence } };
}

/** The failures on the largest SKU of jobs that nobody is known to run. */
export function failuresOfUnscheduled(scenario: Scenario): (Finding & { kind: 'failure' })[] {
  const isSchedule = ([top, , key]: Path): boolean =>
    top === 'jobs' && ['cron', 'at', 'every', 'schedules'].includes(key as string);
  const guessed = new Set(
    scenario.placeholders.filter(isSchedule).map(([, index]) => scenario.jobs[index as number]!.name),
  );
  const findings = guessed.size > 0 ? (scoreOf(withSku(scenario, LARGEST_SKU.name))?.findings ?? []) : [];
  return findings.filter((each) => each.kind === 'failure').filter(({ job }) => guessed.has(job));
}

export const withoutJobs = (scenario: Scenario, setAside: SizingFacts['setAside']): Scenario => ({
  ...scenario,
  jobs: scenario.jobs.map((job) => (setAside.some((each) => each.job === job.name) ? { ...job, enabled: false } : job)),
});

/** A SKU that would be chosen must hold on every day, and at the confidence. */
function holdsUp(setup: Setup, standard: Standard): boolean {
  addHeadroom(setup, standard, true);
  return holdsAtConfidence(setup, standard);
}

/** If the odds are too low even on the largest SKU, no SKU in between is tried. */
function cheapestOf(setups: Setup[], standard: Standard): Setup | undefined {
  const [cheapest, ...others] = setups
    .filter(({ fit }) => fit.meets)
    .sort((a, b) => a.fit.monthlyCost! - b.fit.monthlyCost!);
  if (!cheapest || holdsUp(cheapest, standard)) return cheapest;
  const largest = setups.findLast((setup) => others.includes(setup));
  if (!largest || holdsAtConfidence(largest, standard)) return others.find((setup) => holdsUp(setup, standard));
  for (const { fit } of others) Object.assign(fit, { meets: false, carries: false, binding: largest.fit.binding });
  return undefined;
}

export function size(
  original: Scenario,
  { headroom = 0.2, confidence, withChances, onProgress = () => {} }: SizeOptions = {},
): SizingFacts {
  const whole = toBeSized(original, confidence);
  const setAside = failuresOfUnscheduled(whole);
  const scenario = withoutJobs(whole, setAside);
  const inAdf = withoutCapacity(scenario);
  const { setups, standard } = inAdf
    ? { setups: inAdf }
    : simulateSkus(scenario, 1 + headroom, (share) => onProgress(0.3 * share));
  const best = standard ? cheapestOf(setups, standard) : setups.find(({ fit }) => fit.meets);
  onProgress(0.4);

  const gaps = gapsIn(scenario);
  if (gaps.length > 0) for (const { fit } of setups) fit.headroomPct = null;
  const anchor = best ?? setups.find(({ fit }) => fit.carries);
  const { compiled, evaluation } = anchor ?? setups.at(-1)!;
  const below = best && setups[setups.indexOf(best) - 1];
  return {
    schemaVersion: 1,
    name: scenario.name,
    recommended: best?.fit.sku ?? null,
    gaps,
    setAside,
    headroomPct: round(100 * headroom, 3),
    skus: setups.map(({ fit }) => fit),
    odds: best?.odds,
    chances:
      withChances && standard && best && gaps.length === 0
        ? chancesAround(best, daysForTrials(best, standard))
        : undefined,
    alternatives:
      anchor && standard && gaps.length === 0
        ? alternativesTo(anchor, standard, (share) => onProgress(0.5 + share / 2))
        : [],
    caveats: below?.evaluation
      ? smoothingCaveats(below.compiled, below.evaluation).filter(({ judgement }) => judgement.verdict === 'ok')
      : [],
    notes: notesOf(compiled),
    notSimulated: scenario.notSimulated,
    placeholders: evaluation && placeholdersOf(compiled, evaluation.pass.world),
    ...priceBasis(pricesOf(scenario)),
  };
}
