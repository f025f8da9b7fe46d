/** Whether `expect` holds often enough over the ranges, from as few trials as tell. */

import { round } from '../base/format.ts';
import { WEEK } from '../base/time.ts';
import { claimOfNode } from '../engine/nodes/node.ts';
import type { ExpectationFacts, Score } from '../result/facts.ts';
import type { Odds } from '../result/odds.ts';
import { partsOf } from '../workloads/part.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { type Compiled, compile, type Prepared, prepare, stepsBetween } from './compile.ts';
import { isMissed } from './expectations.ts';
import { type Hotspots, hotspotsOf, scoreHotspots, scoreOn, withWorstDay } from './hotspots.ts';
import type { Pass } from './long-run/runner.ts';
import { worstSpan } from './long-run/worst-week.ts';
import { oddsOf } from './odds.ts';
import { type Evaluation, evaluateUntil } from './score.ts';
import { stopFor, type Trial, Trials } from './trials.ts';

const MOST_TRIALS = 400;
/** Fewer would make the odds of a miss too rough to show. */
export const LEAST_TRIALS = 14;
/** The chance of a wrong answer that is accepted after an unbroken run of passes, and at each of the many other looks. */
const RISK = { unbroken: 0.05, other: 0.01 };

/** The chance of at most `count` hits in `tries`, each with this chance. */
function chanceOfAtMost(count: number, tries: number, chance: number): number {
  let [ways, total] = [1, 0];
  for (let hits = 0; hits <= count; hits++) {
    total += ways * chance ** hits * (1 - chance) ** (tries - hits);
    ways *= (tries - hits) / (hits + 1);
  }
  return total;
}

/** Whether these trials tell which side of the confidence the odds lie on. */
export function isSettled(passes: number, tries: number, confidence: number, leastTrials = LEAST_TRIALS): boolean {
  const isAbove =
    chanceOfAtMost(tries - passes, tries, 1 - confidence) <= (passes === tries ? RISK.unbroken : RISK.other);
  const isBelow = tries >= leastTrials && chanceOfAtMost(passes, tries, confidence) <= RISK.other;
  return isAbove || isBelow || tries === MOST_TRIALS;
}

/** Whether a run that comes a little earlier or later can meet a limit that it misses at both ends of its ranges. */
export function dependsOnTiming({ states, parts }: Compiled, { capacities }: Score): boolean {
  const canBeRefused = parts.flatMap(partsOf).some(({ node }) => claimOfNode(node)?.refused);
  return (
    states.flat().some(({ paused }) => paused) ||
    capacities.some(
      ({ spark }) => spark && (canBeRefused || spark.queueLimit === 0) && spark.peakCores > spark.cores / 2,
    )
  );
}

const missesOf = (score: Score | undefined): string[] =>
  score?.expectations.filter(isMissed).map(({ key, item }) => `${key} ${item}`) ?? ['endless'];

/** Hotspots that show all that goes wrong at the high end of the ranges, if there are any. */
function hotspotsFor(likely: Compiled, pass: Pass, high: Evaluation | undefined): Hotspots | undefined {
  const usual = hotspotsOf(likely, pass);
  if (!usual || !high) return undefined;
  const misses = missesOf(high.score);
  if (misses.length === 0) return usual;
  const hotspots = withWorstDay(usual, high.pass) ?? usual;
  const shown = missesOf(scoreHotspots(compileEnd(likely, 1), hotspots, undefined));
  return misses.every((miss) => shown.includes(miss)) ? hotspots : undefined;
}

/** Odds are asked of one set-up more than once, and the draws of a seed are always the same. */
const knownTrials = new WeakMap<Compiled, Map<string, Trial>>();

/** One trial of a set-up, on the hotspots alone if there are any. */
export function trialOn(hotspots: Hotspots | undefined, trials: Trials, likely: Compiled, trial: number): Trial {
  return knownTrials
    .getOrInsertComputed(likely, () => new Map())
    .getOrInsertComputed(`${trials.seed} ${trial} ${hotspots?.days}`, () =>
      trials.outcomeOf(scoreOn(hotspots, trials.compiled(trial, likely), stopFor(likely.scenario, 'fail'))),
    );
}

/** Whether so many passes in so many tries are enough to stop drawing. */
export type StopRule = (passes: number, tries: number, confidence: number) => boolean;

type TrialRun = (trials: Trials, trial: number) => Trial;

const onDays =
  (likely: Compiled, hotspots: Hotspots | undefined): TrialRun =>
  (trials, trial) =>
    trialOn(hotspots, trials, likely, trial);

/** A warm-up of more steps than this is only worth it for a trial that does not fail without one. */
const LONG_WARM_UP_STEPS = 100_000;

/** For a load that does not hold: most trials fail on its worst day, even with no older debt. */
function worstDayFirst(likely: Compiled, { days }: Pass): TrialRun {
  const everyDay = onDays(likely, undefined);
  if (stepsBetween(likely, -likely.timetable.warmUpMs, 0) < LONG_WARM_UP_STEPS) return everyDay;
  const worstDay = onDays(likely, { days: [worstSpan(days, 1)], leadInMs: 0 });
  return (trials, trial) => {
    const outcome = worstDay(trials, trial);
    return outcome.verdict === 'fail' && !outcome.meetsExpect ? outcome : everyDay(trials, trial);
  };
}

function drawTrials(likely: Compiled, seed: string, isEnough: StopRule, run: TrialRun): Odds {
  const { scenario } = likely;
  const trials = new Trials(scenario, MOST_TRIALS, seed, likely);
  const outcomes: Trial[] = [];
  let passes = 0;
  do {
    outcomes.push(run(trials, outcomes.length));
    passes += Number(outcomes.at(-1)!.meetsExpect);
  } while (!isEnough(passes, outcomes.length, scenario.expect.confidence));
  return oddsOf(trials, outcomes);
}

/** As `oddsIfInDoubt`, for a load that holds, on days that are known to show its trouble at the high end too. */
export function oddsOnHotspots(likely: Compiled, hotspots: Hotspots, isEnough: StopRule = isSettled): Odds | undefined {
  if (likely.context.inputs.size === 0) return undefined;
  const high = scoreHotspots(compileEnd(likely, 1), hotspots, stopFor(likely.scenario, 'throttled'));
  const isSafe = missesOf(high).length === 0 && !dependsOnTiming(likely, high);
  return isSafe ? undefined : drawTrials(likely, '1', isEnough, onDays(likely, hotspots));
}

/** With every range at its low end (-1) or its high end (1). */
export const compileEnd = (prepared: Prepared, end: number): Compiled => compile(prepared, { sampler: () => end });

/**
 * Draws trials if the ranges could change the answer: if it is another with all of them at the far end. `atEnd` gives
 * the simulation of an end, for a caller who has it already.
 */
export function oddsIfInDoubt(
  likely: Compiled,
  { score, pass }: Evaluation,
  seed = '1',
  atEnd = (end: number) => evaluateUntil(compileEnd(likely, end), stopFor(likely.scenario, 'fail')),
  isEnough: StopRule = isSettled,
): Odds | undefined {
  if (likely.context.inputs.size === 0) return undefined;
  const holds = missesOf(score).length === 0;
  const farEnd = atEnd(holds ? 1 : -1);
  const holdsThere = missesOf(farEnd?.score).length === 0;
  if (holds === holdsThere && !(holds && dependsOnTiming(likely, farEnd!.score))) return undefined;
  if (holds) return drawTrials(likely, seed, isEnough, onDays(likely, hotspotsFor(likely, pass, farEnd)));
  return drawTrials(likely, seed, isEnough, worstDayFirst(likely, pass));
}

export function confidenceExpectation({ expect }: Scenario, { meetsExpectPct }: Odds): ExpectationFacts {
  const limit = round(100 * expect.confidence, 6);
  return { key: 'confidence', kind: 'percent', limit, observed: meetsExpectPct, met: meetsExpectPct >= limit };
}

/** Trials that would take more steps than this in all are run on the hotspots. */
const MOST_STEPS = 5e6;

/** This many trials, whatever the odds turn out to be. */
export function trialsOf(scenario: Scenario, count: number, seed: string): Trials {
  const likely = compile(prepare(scenario));
  const trials = new Trials(scenario, count, seed, likely);
  // A sample of the long run has some weeks of days.
  const { isLongRun, spanMs } = likely.timetable;
  if (trials.distinct * stepsBetween(likely, 0, isLongRun ? 5 * WEEK : spanMs) <= MOST_STEPS || trials.distinct === 1)
    return trials;
  const [usual, high] = [likely, compileEnd(likely, 1)].map((each) => evaluateUntil(each, stopFor(scenario, 'fail')));
  if (usual?.pass.coverage !== 'part') trials.hotspots = usual && hotspotsFor(likely, usual.pass, high);
  return trials;
}
