/** Holds proposals for another set-up to all that the recommended SKU is held to, and picks the cheapest. */

import { greatest, min, range, sort } from 'd3-array';
import { round } from '../../base/format.ts';
import { once, remembered } from '../../base/once.ts';
import { SECOND } from '../../base/time.ts';
import { skuNamed } from '../../fabric/skus.ts';
import type { AlternativeFacts, Limit } from '../../result/sizing.ts';
import { withSku } from '../../scenario/edit.ts';
import { capacity as capacitySchema } from '../../scenario/schema/capacity.ts';
import { indexInView, withCapacity } from '../../scenario/tenant.ts';
import { compile, type Prepared, prepare } from '../../simulation/compile.ts';
import { isSettled, LEAST_TRIALS, type StopRule, trialOn } from '../../simulation/confidence.ts';
import { type Hotspots, hotspotsOf, scoreHotspots } from '../../simulation/hotspots.ts';
import { billOf } from '../../simulation/long-run/bill.ts';
import { hasExtras, noExtras } from '../../simulation/long-run/extras.ts';
import { evaluate, inView, unlessEndless } from '../../simulation/score.ts';
import { changeSchedulesOf, MONTH_MS } from '../../simulation/timetable.ts';
import { stopFor, Trials } from '../../simulation/trials.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import {
  addHeadroom,
  daysForTrials,
  holdsAtConfidence,
  rulesOut,
  type Setup,
  type Standard,
  simulateSetup,
  strictTest,
} from './fit.ts';
import { limitsOf } from './limits.ts';
import { hasManyRanges } from './many-ranges.ts';

type Keys = Record<string, unknown> & { sku: string };
export type Found = AlternativeFacts extends infer Each ? (Each extends unknown ? Omit<Each, 'kind'> : never) : never;

export interface Proposal {
  keys: Keys;
  /** Its `amount` in the result. */
  amountIn(prepared: Prepared): number;
}

interface Candidate extends Proposal {
  setup: Setup;
  /** What to try if it turns out not to hold. */
  fallbacks: Proposal[];
}

type Failure = Found & { outcome: 'does-not-work' };

const failure = ({ keys }: Proposal, limit: Limit, isGrown: boolean): Failure => ({
  outcome: 'does-not-work',
  sku: keys.sku,
  isGrown,
  limit,
});

/** An alternative whose odds are this hard to tell from the confidence is judged on these trials. */
const MOST_TRIALS = 40;

/** It stops as soon as those trials can no longer reach the confidence. */
const enoughForAlternative: StopRule = (passes, tries, confidence) =>
  isSettled(passes, tries, confidence, 1) ||
  tries === MOST_TRIALS ||
  tries - passes > (1 - confidence) * MOST_TRIALS + 1e-9;

/** A median trial that is less above the likely figures than this may be so by chance. */
const LEAST_TYPICAL_GROWTH = 1.1;

export class Proposals {
  private readonly scenario: Scenario;
  private readonly hotspots: Hotspots | undefined;

  constructor(
    private readonly anchor: Setup,
    private readonly standard: Standard,
  ) {
    this.scenario = anchor.compiled.scenario;
    this.hotspots = hotspotsOf(anchor.compiled, anchor.evaluation!.pass);
  }

  /** The keys exactly as a user would paste them into the scenario. */
  private readonly preparedWith = remembered((keys: Keys): Prepared => {
    const own = Object.entries(capacitySchema.parse(keys)).filter(([key]) => key in keys);
    const base = withSku(this.scenario, keys.sku);
    const scenario = withCapacity(base, { ...base.capacity, ...Object.fromEntries(own) });
    const { timetable } = this.anchor.compiled;
    return prepare(scenario, { ...timetable, changeSchedules: changeSchedulesOf(scenario, timetable.calendar) });
  });

  /** No less than its SKU and its licences, and overage for the demand that the SKU cannot meet. */
  private leastCost(prepared: Prepared): number {
    const { pass, outlook } = this.anchor.evaluation!;
    const id = indexInView(this.scenario);
    const { sku, overage } = prepared.scenario.capacity;
    const unmetCu = overage ? Math.max(0, outlook.recurringCu[id]! - skuNamed(sku).cu) : 0;
    const extras = noExtras(prepared).with(id, { pauses: 0, overage: (unmetCu * MONTH_MS) / SECOND });
    const bill = billOf({ ...this.anchor.compiled, ...prepared }, pass, outlook.demands, extras);
    return bill.byCapacity[id]!.monthly.total;
  }

  /** Under the growth that is needed, on every day: its cost, and the limit that rules it out. */
  private grown({ compiled }: Setup, growth = this.standard.needed): { cost: number; limit: Limit | undefined } {
    const score = unlessEndless(() => evaluate(compile(compiled, { growth })))?.score;
    const limit = limitsOf(score).find((each) => rulesOut(each, this.standard));
    return { cost: score ? inView(score, this.scenario).cost.monthly.total : 0, limit };
  }

  private readonly anchorCostGrown = once(() => {
    const { compiled, evaluation, fit } = this.anchor;
    const { onDemand, adf } = inView(evaluation!.score, this.scenario).cost.monthly;
    return hasExtras(compiled) || onDemand + adf > 0 ? this.grown(this.anchor).cost : fit.monthlyCost!;
  });

  /** Likely figures can add up to less than most trials do, and overage is paid on the difference. */
  private typicalCost(setup: Setup): number | undefined {
    const { compiled, odds, fit } = setup;
    const growth = (odds?.peakUtilizationPct.p50 ?? 0) / fit.peakUtilizationPct!;
    return compiled.scenario.capacity.overage && growth > LEAST_TYPICAL_GROWTH
      ? this.grown(setup, growth).cost
      : undefined;
  }

  /**
   * Of the trials that the recommended SKU passed in a row, the one with the highest peak. With many ranges a proposal
   * must hold in it, which spares the many trials that a close call takes.
   */
  private readonly fullestTrial = once(() => {
    const { compiled, odds } = this.anchor;
    const hotspots = odds && hasManyRanges(compiled) && daysForTrials(this.anchor, this.standard);
    if (!hotspots) return undefined;
    const trials = new Trials(this.scenario, LEAST_TRIALS, odds.seed, compiled);
    const peakOf = (trial: number): number => trialOn(hotspots, trials, compiled, trial).peakUtilizationPct;
    return { trials, hotspots, number: greatest(range(LEAST_TRIALS), peakOf)! };
  });

  private limitInFullestTrial(prepared: Prepared, days?: Hotspots): Limit | undefined {
    const fullest = this.fullestTrial();
    if (!fullest) return undefined;
    const compiled = fullest.trials.compiled(fullest.number, prepared);
    const score = scoreHotspots(compiled, days ?? fullest.hotspots, stopFor(this.scenario, 'throttled'));
    return limitsOf(score).find((limit) => rulesOut(limit, this.standard));
  }

  /** The first of some proposals for one SKU that holds at the likely figures, and those after it. */
  private firstThatWorks(proposals: Proposal[]): Candidate | Failure {
    const [proposal, ...fallbacks] = proposals as [Proposal, ...Proposal[]];
    const prepared = this.preparedWith(proposal.keys);
    const { limit } = strictTest(prepared, this.standard, this.hotspots).probe(this.standard.needed);
    let risk = limit ? undefined : this.limitInFullestTrial(prepared);
    const setup = limit || risk ? undefined : simulateSetup(prepared);
    // Its own changes can make other days the risky ones.
    if (setup?.fit.carries && proposal.keys.changes)
      risk = this.limitInFullestTrial(prepared, daysForTrials(setup, this.standard));
    if (setup?.fit.carries && !risk) return { ...proposal, setup, fallbacks };
    if (fallbacks.length > 0) return this.firstThatWorks(fallbacks);
    if (risk) return { ...failure(proposal, risk, false), isInTrial: true };
    return failure(proposal, limit ?? (setup!.fit.binding as Limit), limit !== undefined);
  }

  /** Holds a candidate to all that the recommended SKU is held to. */
  private offer(candidate: Candidate): Found {
    const { keys, amountIn, setup, fallbacks } = candidate;
    const { fit, compiled, evaluation } = setup;
    holdsAtConfidence(setup, this.standard, enoughForAlternative);
    const grown = fit.carries ? this.grown(setup) : undefined;
    if (!grown || grown.limit) {
      const next = fallbacks.length > 0 ? this.firstThatWorks(fallbacks) : undefined;
      if (next) return 'setup' in next ? this.offer(next) : next;
      return failure(candidate, grown?.limit ?? (fit.binding as Limit), grown !== undefined);
    }
    addHeadroom(setup, this.standard, true);
    return {
      outcome: 'works',
      amount: amountIn(compiled),
      charges: inView(evaluation!.score, this.scenario).cost.monthly,
      fit,
      capacity: keys,
      monthlySaving: round(this.anchor.fit.monthlyCost! - fit.monthlyCost!, 2),
      atHeadroom: { monthlyCost: grown.cost, monthlySaving: round(this.anchorCostGrown() - grown.cost, 2) },
      typicalMonthlyCost: this.typicalCost(setup),
    };
  }

  /** The cheapest that works and saves money. Each round is for a smaller SKU, until one does not work. */
  cheapest(rounds: Proposal[][], none: Found): Found {
    const candidates: Candidate[] = [];
    const costOf = ({ setup }: Pick<Candidate, 'setup'>): number => setup.fit.monthlyCost!;
    let found = none;
    for (const round of rounds) {
      const { keys } = round[0]!;
      const monthlyCost = this.leastCost(this.preparedWith(keys));
      if (monthlyCost >= min([{ setup: this.anchor }, ...candidates], costOf)!) {
        if (found === none) found = { outcome: 'costs-more', sku: keys.sku, monthlyCost };
        continue;
      }
      const tried = this.firstThatWorks(round);
      if (!('setup' in tried)) {
        found = tried;
        break;
      }
      candidates.push(tried);
    }
    for (const candidate of sort(candidates, costOf)) {
      found = this.offer(candidate);
      if (found.outcome === 'works') break;
    }
    return found;
  }
}
