/** Which of the uncertain inputs move an outcome of the trials. */

import { greatest, mean, sum } from 'd3-array';
import type { Trials } from './trials.ts';

/** Scaled to a mean of 0 and a length of 1, so that the dot product of two is their correlation. */
export function standardised(values: number[]): number[] {
  const centre = mean(values)!;
  const length = Math.sqrt(sum(values, (value) => (value - centre) ** 2));
  return values.map((value) => (length > 1e-6 ? (value - centre) / length : 0));
}

export const dot = (a: number[], b: number[]): number => sum(a, (value, at) => value * b[at]!);

export const standardDraws = (trials: Trials, input: string, count: number): number[] =>
  standardised(trials.draws(input, count).slice(0, count));

/** Chance alone gives correlations of up to about this size. The more inputs, the luckier the luckiest. */
export const noiseOf = (trials: Trials, count: number): number =>
  Math.min(0.9, Math.max(3.5, 1 + Math.sqrt(2 * Math.log(trials.inputs.length))) / Math.sqrt(count));

/** An input that explains less of an outcome's variation is not worth naming. */
const LEAST_SHARE = 0.02;

/**
 * The inputs behind an outcome, which has a value for each trial, the strongest first. The effect of each is taken out
 * before the next is looked for, so that a strong input does not hide the weaker ones.
 */
export function* inputsBehind(trials: Trials, outcome: number[]): Generator<string> {
  const draws = new Map(trials.inputs.map((input) => [input, standardDraws(trials, input, outcome.length)]));
  let rest = standardised(outcome);
  while (draws.size > 0) {
    const [input, own] = greatest(draws, ([, each]) => Math.abs(dot(each, rest)))!;
    const effect = dot(own, rest);
    const correlation = dot(own, standardised(rest));
    if (effect ** 2 < LEAST_SHARE || Math.abs(correlation) <= noiseOf(trials, outcome.length)) return;
    yield input;
    draws.delete(input);
    rest = rest.map((value, at) => value - effect * own[at]!);
  }
}
