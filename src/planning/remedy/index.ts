/** For a scenario that does not hold: the cheapest larger SKU on which it does, or why there is none. */

import { sort } from 'd3-array';
import { InputError } from '../../base/input-error.ts';
import { F_SKUS, isFSku, LARGEST_SKU, skuNamed } from '../../fabric/skus.ts';
import type { Score, SimulationFacts } from '../../result/facts.ts';
import type { RemedyFacts } from '../../result/remedy.ts';
import type { Limit } from '../../result/sizing.ts';
import { withSkus } from '../../scenario/edit.ts';
import { expect } from '../../scenario/schema/expect.ts';
import { type Compiled, compile, prepare } from '../../simulation/compile.ts';
import { confidenceExpectation } from '../../simulation/confidence.ts';
import { isMissed } from '../../simulation/expectations.ts';
import { billOf } from '../../simulation/long-run/bill.ts';
import { growingDebts } from '../../simulation/long-run/demand.ts';
import { hasExtras, noExtras } from '../../simulation/long-run/extras.ts';
import { oddsOf } from '../../simulation/odds.ts';
import { type Evaluation, evaluateUntil } from '../../simulation/score.ts';
import { type SimulateOptions, simulate } from '../../simulation/simulate.ts';
import { type Timetable, timetableOf } from '../../simulation/timetable.ts';
import { Trials } from '../../simulation/trials.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { holdsAtConfidence, simulateSetup } from '../size/fit.ts';
import { identityOfLimit, isPrice, limitsOf } from '../size/limits.ts';

type Fits = RemedyFacts & { code: 'fits' };
type Sampling = Pick<SimulateOptions, 'seed' | 'odds'>;

/** A few trials that the caller drew can tell another story than the default ones. Many would agree, and take long. */
const MOST_TRIALS_TO_REPEAT = 400;

/** A trial or a P SKU has limits that an F SKU of any size may lift. */
function choicesFor(name: string): string[] {
  const own = skuNamed(name);
  return [name, ...F_SKUS.filter(({ cu }) => !isFSku(own) || cu > own.cu).map((sku) => sku.name)];
}

/** No larger SKU mends a missed budget. */
const limitsButPrice = (score: Score | undefined): Limit[] => limitsOf(score).filter((limit) => !isPrice(limit));

const isRisky = ({ expectations }: Score): boolean => expectations.some(({ key, met }) => key === 'confidence' && !met);

class RemedySearch {
  private readonly timetable: Timetable;
  private readonly own: string[];
  private readonly evaluations = new Map<string, Evaluation | undefined>();
  private readonly answers = new Map<string, RemedyFacts>();

  constructor(
    private readonly scenario: Scenario,
    private readonly today: SimulationFacts,
    private readonly options: Sampling,
  ) {
    this.timetable = timetableOf(scenario);
    this.own = scenario.capacities.map(({ sku }) => sku);
  }

  private compileOn(skus: string[]): Compiled {
    return compile(prepare(withSkus(this.scenario, skus), this.timetable));
  }

  /** As far as it takes to tell whether the load holds. */
  private evaluateOn(skus: string[]): Evaluation | undefined {
    return this.evaluations.getOrInsertComputed(skus.join(), () => evaluateUntil(this.compileOn(skus), 'throttled'));
  }

  /** The next size up shows as much as the largest would, if the load meets no limit there. */
  private roomiest(ids: number[], top: string[]): Evaluation | undefined {
    const [id, ...others] = ids as [number, ...number[]];
    const leastCu = Math.max(skuNamed(this.own[id]!).cu, this.today.capacities[id]!.recurringCu);
    const next = others.length === 0 && F_SKUS.find(({ cu }) => cu > leastCu);
    const near = next ? this.evaluateOn(top.with(id, next.name)) : undefined;
    const isClear = near?.score.verdict === 'ok' && limitsButPrice(near.score).length === 0;
    return isClear ? near : evaluateUntil(this.compileOn(top), undefined);
  }

  /** It runs `simulate` itself, so that no SKU is named on which that would not say OK. */
  private judge(skus: string[]): RemedyFacts {
    const scenario = withSkus(this.scenario, skus);
    const { seed, odds: asked } = this.options;
    const facts = simulate(scenario, { seed, bounds: false }, true);
    if (facts.verdict !== 'ok') return { code: 'broken', findings: facts.findings };
    if (isRisky(facts)) return { code: 'risky', odds: facts.odds! };
    if (facts.odds && asked && asked.trials <= MOST_TRIALS_TO_REPEAT) {
      const trials = new Trials(scenario, asked.trials, asked.seed);
      const odds = oddsOf(trials, trials.runRange(0, asked.trials));
      if (!confidenceExpectation(scenario, odds).met) return { code: 'risky', odds };
    }
    const missed = facts.expectations.filter(isMissed);
    if (missed.length > 0 || scenario.expect.verdict !== 'ok') {
      // Then its trials do not tell how often the verdict is ok.
      const onlyVerdict = { ...expect.parse({}), confidence: scenario.expect.confidence };
      const setup = simulateSetup(prepare({ ...scenario, expect: onlyVerdict }, this.timetable));
      if (!holdsAtConfidence(setup) && setup.odds) return { code: 'risky', odds: setup.odds };
    }
    return { code: 'fits', skus, cost: facts.cost, missed };
  }

  private answerOn(skus: string[]): RemedyFacts {
    return this.answers.getOrInsertComputed(skus.join(), () => this.judge(skus));
  }

  /** One capacity's SKUs that the mean demand does not rule out, by the least that the bill could be. */
  private candidates(
    skus: string[],
    id: number,
    { pass, outlook }: Evaluation,
  ): { tried: string[]; leastCost: number }[] {
    const demandCu = outlook.recurringCu.map((cu, at) => Math.min(cu, this.today.capacities[at]!.recurringCu));
    const all = choicesFor(this.own[id]!).flatMap((sku) => {
      const tried = skus.with(id, sku);
      if (tried.join() === this.own.join()) return [];
      const compiled = this.compileOn(tried);
      if (growingDebts(compiled, demandCu).length > 0) return [];
      return { tried, leastCost: billOf(compiled, pass, outlook.demands, noExtras(compiled)).cost.monthly.total };
    });
    return sort(all, ({ leastCost }) => leastCost);
  }

  /** Puts these capacities on the largest SKU, and then takes each in turn back to the cheapest that holds. */
  enlarge(ids: number[]): RemedyFacts | undefined {
    const top = this.own.map((sku, id) => (ids.includes(id) ? LARGEST_SKU.name : sku));
    const largest = this.roomiest(ids, top);
    if (!largest) return undefined;
    if (largest.score.verdict !== 'ok') return { code: 'broken', findings: largest.score.findings };

    const excused = new Set(limitsButPrice(largest.score).map(identityOfLimit));
    const holds = (score: Score | undefined): boolean =>
      score?.verdict === 'ok' && limitsButPrice(score).every((limit) => excused.has(identityOfLimit(limit)));
    const { verdict, overall } = this.today;
    const expectations = overall.expectations.filter(({ key }) => key !== 'confidence');
    const isRiskExcused = !isRisky(overall) || expectations.some(isMissed);
    if (isRiskExcused && holds({ ...overall, verdict, expectations })) return { code: 'no-help' };

    let best: Fits | undefined;
    for (const id of ids) {
      for (const { tried, leastCost } of this.candidates(best?.skus ?? top, id, largest)) {
        if (best && leastCost >= best.cost.monthly.total) break;
        const compiled = this.compileOn(tried);
        const score = this.evaluateOn(tried)?.score;
        if (!score || !holds(score)) continue;
        // Without ranges, overage or pauses, that simulation has told all.
        const answer: RemedyFacts =
          compiled.context.inputs.size > 0 || hasExtras(compiled)
            ? this.answerOn(tried)
            : { code: 'fits', skus: tried, cost: score.cost, missed: score.expectations.filter(isMissed) };
        // Trials are dear: if the odds are too low even on the largest SKU, none in between is tried.
        if (answer.code !== 'fits' && !best && this.answerOn(top).code !== 'fits') return this.answerOn(top);
        if (answer.code === 'fits' && (!best || answer.cost.monthly.total < best.cost.monthly.total)) best = answer;
      }
    }
    return best;
  }
}

/** `today` is the scenario's simulation. Nothing if that holds, or if another SKU is too much to simulate. */
export function remedyFor(scenario: Scenario, today: SimulationFacts, options: Sampling = {}): RemedyFacts | undefined {
  if (today.verdict === 'ok' && limitsButPrice(today).length === 0) return undefined;
  const { capacities } = today;
  const calmestFirst = sort(capacities.keys(), (id) => capacities[id]!.peakUtilizationPct);
  const troubled = calmestFirst.filter((id) => capacities[id]!.verdict !== 'ok');
  const search = new RemedySearch(scenario, today, options);
  try {
    // One capacity's trouble can come from another, so all are enlarged if the troubled ones are not enough.
    const first = troubled.length > 0 && troubled.length < capacities.length ? search.enlarge(troubled) : undefined;
    return first?.code === 'fits' ? first : search.enlarge(calmestFirst);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
