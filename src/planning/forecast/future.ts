/** A scenario in the months ahead, simulated as seldom as will do. */

import { min, range, sum } from 'd3-array';
import { skuNamed } from '../../fabric/skus.ts';
import type { Score } from '../../result/facts.ts';
import { withSkus } from '../../scenario/edit.ts';
import { type Compiled, compile, contextFor, type Prepared, prepare } from '../../simulation/compile.ts';
import { type Hotspots, hotspotsOf, scoreHotspots, withWorstDay } from '../../simulation/hotspots.ts';
import type { RunOptions } from '../../simulation/long-run/runner.ts';
import { type Evaluation, evaluateUntil } from '../../simulation/score.ts';
import { type Timetable, timetableOf } from '../../simulation/timetable.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { guessesFor } from '../size/headroom.ts';
import { ratesOf } from './paces.ts';

/** What is simulated, in whichever month. */
export interface Case {
  /** One for each capacity. */
  skus: string[];
  /** So many times the month's load. */
  scale?: number;
  /** Every range at its low end (-1) or its high end (1). */
  end?: number;
  stopAt?: RunOptions['stopAt'];
}

/** A missing score means a debt that would take years to drain. */
type IsTrouble = (score: Score | undefined) => boolean;

const keyOf = ({ skus, scale = 1, end = 0, stopAt }: Case, month: number): string =>
  [skus, scale, end, stopAt, month].join();

/** The first month before `high` for which `isPast` holds, given that it then stays so; or else `high`. */
export function bisect(from: number, high: number, guesses: number[], isPast: (month: number) => boolean): number {
  let low = from;
  while (low < high) {
    const month = guesses.find((each) => each >= low && each < high) ?? Math.floor((low + high) / 2);
    if (isPast(month)) high = month;
    else low = month + 1;
  }
  return high;
}

/** Months in a row with the same jobs and capacities. */
export interface StableMonths {
  from: number;
  to: number;
  future: Future;
}

export const futureIn = (periods: StableMonths[], month: number): Future =>
  periods.find(({ to }) => to >= month)!.future;

export class Future {
  readonly ownSkus: string[];
  /** Whether anything may shrink. Trouble can then end again, so no month is skipped. */
  readonly shrinks: boolean;
  private readonly prepared = new Map<string, Prepared>();
  private readonly whole = new Map<string, Evaluation | undefined>();
  private readonly glances = new Map<string, Score | undefined>();
  private hotspots: Hotspots | undefined;
  /** The latest simulation without trouble, from which the next limit is guessed. */
  private calm: { compiled: Compiled; score: Score; of: Case; month: number } | undefined;

  constructor(
    readonly scenario: Scenario,
    private readonly timetable: Timetable = timetableOf(scenario),
  ) {
    this.ownSkus = scenario.capacities.map(({ sku }) => sku);
    this.shrinks = ratesOf(scenario).some(({ likely }) => likely < 1);
  }

  at(skus: string[], monthsAhead: number): Prepared {
    const prepared = this.prepared.getOrInsertComputed(skus.join(), () =>
      prepare(withSkus(this.scenario, skus), this.timetable),
    );
    return { ...prepared, scenario: { ...prepared.scenario, monthsAhead } };
  }

  private compiled({ skus, scale, end = 0 }: Case, month: number): Compiled {
    return compile(this.at(skus, month), { growth: scale, sampler: () => end });
  }

  /** All the days that are judged. */
  evaluate(of: Case, month: number, onProgress?: (share: number) => void): Evaluation | undefined {
    return this.whole.getOrInsertComputed(keyOf(of, month), () => {
      const compiled = this.compiled(of, month);
      const found = evaluateUntil(compiled, of.stopAt, onProgress);
      if (found && found.pass.coverage !== 'part') this.whole.set(keyOf({ ...of, stopAt: 'fail' }, month), found);
      if (found?.score.verdict === 'ok') {
        this.hotspots ??= hotspotsOf(compiled, found.pass);
        this.calm = { compiled, score: found.score, of, month };
      }
      return found;
    });
  }

  /** The hotspots alone, unless they are over 100% without throttling: then a debt may build up over weeks. */
  scoreQuickly(compiled: Compiled, stopAt: Case['stopAt'], inFull = () => evaluateUntil(compiled, stopAt)) {
    const score = this.hotspots && scoreHotspots(compiled, this.hotspots, stopAt);
    const isClear =
      score && (score.verdict === 'fail' || score.verdict === stopAt || score.capacity.peakUtilizationPct <= 100);
    return isClear ? score : inFull()?.score;
  }

  /** A quick score of one month. Any trouble in it is real, but it may miss some. */
  glance(of: Case, month: number): Score | undefined {
    const key = keyOf(of, month);
    if (this.whole.has(key)) return this.whole.get(key)?.score;
    return this.glances.getOrInsertComputed(key, () =>
      this.scoreQuickly(this.compiled(of, month), of.stopAt, () => this.evaluate(of, month)),
    );
  }

  /** Around the month of the first limit, if every figure grew in proportion to the usage. */
  private guesses(of: Case, from: number, to: number): number[] {
    if (!this.calm) return [from];
    const { compiled, score, of: then, month } = this.calm;
    const usage = ({ scale, end = 0 }: Case, monthsAhead: number): number => {
      const context = contextFor({ ...this.scenario, monthsAhead }, { growth: scale, sampler: () => end });
      const kindOf = (slot: number) => (compiled.parts[slot]!.node.interactive ? 'users' : 'data');
      return sum(score.jobs, ({ name, cuSeconds }, slot) => cuSeconds * context.growth({ job: name }, kindOf(slot)));
    };
    const limitPct = guessesFor(score)[0]! * score.capacity.peakUtilizationPct;
    const room = min(
      score.capacities,
      ({ cu, peakUtilizationPct }, id) => (limitPct * skuNamed(of.skus[id]!).cu) / (peakUtilizationPct * cu),
    );
    const most = (room ?? 1) * usage(then, month);
    const guess = bisect(from, to, [], (each) => usage(of, each) > most);
    return [0, -1, 1, -2, 2].map((offset) => guess + offset);
  }

  /** The first month from `from` to `to` with trouble, or `to + 1`. The month before it is simulated in full. */
  firstMonth(of: Case, from: number, to: number, isTrouble: IsTrouble, guesses = this.guesses(of, from, to)): number {
    const inFull = (month: number): boolean => isTrouble(this.evaluate(of, month)?.score);
    if (this.shrinks) return range(from, to + 1).find(inFull) ?? to + 1;
    const first = bisect(from, to + 1, guesses, (month) => isTrouble(this.glance(of, month)));
    if (first === from || !inFull(first - 1)) return first;
    // The hotspots missed it, so they get its day, for this search and the next.
    const missed = this.evaluate(of, first - 1);
    if (this.hotspots && missed) this.hotspots = withWorstDay(this.hotspots, missed.pass) ?? this.hotspots;
    this.glances.clear();
    const next = bisect(from, first - 1, [first - 2], (month) => isTrouble(this.glance(of, month)));
    return bisect(from, next, [next - 1], inFull);
  }
}
