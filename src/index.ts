/** The library: each question, answered and put into words. Nothing here needs Node, so it runs in a browser too. */

import { advise as adviseFacts } from './planning/advise/index.ts';
import { type CompareOptions, compare as compareFacts } from './planning/compare/index.ts';
import { type DopQuestion, dop as dopFacts } from './planning/dop/index.ts';
import { type ForecastOptions, forecast as forecastFacts } from './planning/forecast/index.ts';
import { type PlaceOptions, place as placeFacts } from './planning/place/index.ts';
import { recover as recoverFacts } from './planning/recover/index.ts';
import type { RecoverQuestion } from './planning/recover/question.ts';
import type { SizeOptions } from './planning/size/index.ts';
import { wordAdvice } from './report/wording/advice.ts';
import { wordComparison } from './report/wording/comparison.ts';
import { wordDop } from './report/wording/dop.ts';
import { wordForecast } from './report/wording/forecast.ts';
import { wordPlacement } from './report/wording/placement.ts';
import { wordRecovery } from './report/wording/recover.ts';
import type { Advice } from './result/advice.ts';
import type { DesignComparison } from './result/comparison.ts';
import type { DopResult } from './result/dop.ts';
import type { Forecast } from './result/forecast.ts';
import type { Odds } from './result/odds.ts';
import type { Placement } from './result/placement.ts';
import type { Recovery } from './result/recovery.ts';
import { applyWhatIf, type WhatIf } from './scenario/edit.ts';
import { readSource } from './scenario/source.ts';
import { trialsOf } from './simulation/confidence.ts';
import { oddsOf } from './simulation/odds.ts';
import type { SimulateOptions } from './simulation/simulate.ts';
import { validate } from './workloads/parse.ts';
import type { Scenario } from './workloads/scenario.ts';

export { InputError, type Problem } from './base/input-error.ts';
export { simulate } from './library/simulate.ts';
export { size } from './library/size.ts';
export { type CostOptions, cost } from './planning/cost/index.ts';
export type { Advice } from './result/advice.ts';
export type { Chargeback } from './result/chargeback.ts';
export type { DopResult, ShapeDop } from './result/dop.ts';
export type { Recovery } from './result/recovery.ts';
export type * from './result/simulation.ts';
export type { Sizing, TenantSizing } from './result/sizing.ts';
export { parseScenario } from './workloads/parse.ts';
export type {
  CompareOptions,
  DesignComparison,
  DopQuestion,
  Forecast,
  ForecastOptions,
  Odds,
  Placement,
  PlaceOptions,
  RecoverQuestion,
  Scenario,
  SimulateOptions,
  SizeOptions,
};

/** The odds, from this many trials that each draw one value from every range. */
export function trials(scenario: Scenario, count = 1000, seed = '1'): Odds {
  const all = trialsOf(scenario, count, seed);
  return oddsOf(all, all.runRange(0, count));
}

/** Takes a scenario's text, since the keys that it gives to paste keep what was typed. */
export function place(text: string, options: WhatIf & PlaceOptions & { file?: string } = {}): Placement {
  const source = applyWhatIf(readSource(text, options.file ?? 'scenario'), options);
  return wordPlacement(placeFacts({ scenario: validate(source), source, written: source }, options));
}

export const forecast = (scenario: Scenario, options?: ForecastOptions): Forecast =>
  wordForecast(forecastFacts(scenario, options));

export const compare = (scenarios: Scenario[], options?: CompareOptions): DesignComparison =>
  wordComparison(compareFacts(scenarios, options));

/** Takes a scenario's text, since it also gives that text with the best edits made, if there are any. */
export function advise(text: string, options: WhatIf & { file?: string } = {}): Advice & { rewritten?: string } {
  const source = applyWhatIf(readSource(text, options.file ?? 'scenario'), options);
  const { advice, rewritten } = adviseFacts({ text, source, scenario: validate(source), resolve: validate });
  return { ...wordAdvice(advice), rewritten };
}

export const dop = (question: DopQuestion): DopResult => wordDop(dopFacts(question));

export const recover = (question: RecoverQuestion): Recovery => wordRecovery(recoverFacts(question));
