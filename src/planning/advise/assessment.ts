/** Simulates a variant of the scenario, and keeps the figures by which it is judged. */

import { sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { unlessRefused } from '../../base/input-error.ts';
import type { Verdict } from '../../base/outcomes.ts';
import { SECOND, WEEK } from '../../base/time.ts';
import type { KeyFigures } from '../../result/advice.ts';
import type { ExpectationFacts, ItemFacts, Score } from '../../result/facts.ts';
import type { Odds } from '../../result/odds.ts';
import { type Compiled, compile, prepare } from '../../simulation/compile.ts';
import { isMissed } from '../../simulation/expectations.ts';
import { type EvaluateOptions, type Evaluation, evaluate } from '../../simulation/score.ts';
import { timetableOf } from '../../simulation/timetable.ts';
import { isOngoingType } from '../../workloads/index.ts';
import { editsOf, hasFailures, type Idea, type IdeaEffect } from './idea.ts';
import type { Variants } from './variants.ts';

export interface JobFigures {
  cuSeconds: number;
  runtimeSeconds: number;
  /** Those that were not skipped. */
  runs: number;
  skippedRuns: number;
  hasFailures: boolean;
}

/** What is compared, of a whole simulation or of a few days. */
export interface ComparedOutcome {
  figures: KeyFigures;
  /** Of each capacity. */
  verdicts: Verdict[];
  /** The expectations that are missed, but for the scenario's verdict. */
  missed: ExpectationFacts[];
  /** By how much they are missed, added up: hours late, and shares of a limit. */
  shortfall: number;
  jobs: Map<string, JobFigures>;
  /** The jobs that are meant to run fewer times than in the file. */
  thinned: string[];
}

export interface Assessment extends ComparedOutcome, Evaluation {
  compiled: Compiled;
  /** Set if trials were drawn. */
  odds?: Odds;
}

export interface Attempt<T = Assessment> {
  idea: Idea;
  after: T;
}

/** Totals are those of the horizon, or of an average week of the long run. */
export const periodSeconds = ({ timetable }: Compiled): number =>
  (timetable.isLongRun ? WEEK : timetable.spanMs) / SECOND;

const runtimeOf = ({ type, runtimeSeconds }: ItemFacts): number => (isOngoingType(type) ? 0 : runtimeSeconds.mean);

function shortfallOf(missed: ExpectationFacts): number {
  if (missed.kind === 'finish') return Math.max(0, -(missed.finish?.marginSeconds ?? 0) / 3600);
  return 'limit' in missed && typeof missed.limit === 'number'
    ? Math.max(0, (missed.observed as number) / (missed.limit || 1) - 1)
    : 0;
}

export function outcomeOf(compiled: Compiled, score: Score): ComparedOutcome {
  const { verdict, findings, capacities, jobs, cost } = score;
  const inPeriod = (total: number): number => round((total * periodSeconds(compiled)) / score.seconds, 3);
  const missed = score.expectations.filter(
    (each) => isMissed(each) && (each.key !== 'verdict' || each.item !== undefined),
  );
  const throttledSeconds = sum(findings, (each) => (each.kind === 'throttling' ? each.seconds : 0));
  const figuresOf = (job: ItemFacts): JobFigures => ({
    cuSeconds: inPeriod(job.cuSeconds),
    runtimeSeconds: runtimeOf(job),
    runs: inPeriod(job.runs.total - job.runs.skipped),
    skippedRuns: inPeriod(job.runs.skipped),
    hasFailures: hasFailures(job),
  });
  return {
    figures: {
      verdict,
      failures: inPeriod(sum(findings, (each) => (each.kind === 'failure' ? each.runs : 0))),
      throttledSeconds: inPeriod(throttledSeconds),
      unmetExpectations: missed.length,
      cuSeconds: inPeriod(sum(capacities, ({ totalCuSeconds }) => totalCuSeconds)),
      runtimeSeconds: round(sum(jobs, runtimeOf), 3),
      monthlyCost: cost.monthly.total,
    },
    verdicts: capacities.map((each) => each.verdict),
    thinned: [],
    missed,
    shortfall: sum(missed, shortfallOf),
    jobs: new Map(jobs.map((job) => [job.name, figuresOf(job)])),
  };
}

export const assessmentOf = (compiled: Compiled, evaluation: Evaluation): Assessment => ({
  ...outcomeOf(compiled, evaluation.score),
  ...evaluation,
  compiled,
});

/** Judges the file with these ideas, and every range at `lean`. Nothing if that is not valid, or past one of fabplan's limits. */
export function judgeIdeas<T extends ComparedOutcome>(
  variants: Variants,
  ideas: IdeaEffect[],
  lean: number,
  judge: (compiled: Compiled) => T | undefined,
): T | undefined {
  const scenario = variants.whole(editsOf(ideas));
  const outcome =
    scenario &&
    unlessRefused(() =>
      judge(compile(prepare(scenario, timetableOf(scenario, variants.schedules)), { sampler: () => lean })),
    );
  return outcome && { ...outcome, thinned: ideas.flatMap(({ thins }) => thins ?? []) };
}

/** `lean` goes from 0, the likely figures, to 1, the high end of every range. */
export const assess = (
  variants: Variants,
  ideas: IdeaEffect[],
  lean = 0,
  options?: EvaluateOptions,
): Assessment | undefined =>
  judgeIdeas(variants, ideas, lean, (compiled) => assessmentOf(compiled, evaluate(compiled, options)));

export const isAmong = ({ item, key }: ExpectationFacts, others: ExpectationFacts[]): boolean =>
  others.some((each) => each.item === item && each.key === key);

export const hasTrouble = ({ figures }: ComparedOutcome): boolean =>
  figures.verdict !== 'ok' || figures.unmetExpectations > 0;

/** Whether any trouble that it has is the capacity's as a whole, with no job that fails or misses a limit of its own. */
export const isOnlyLoad = ({ figures, missed }: ComparedOutcome): boolean =>
  figures.failures === 0 && missed.every(({ kind }) => kind === 'percent');
