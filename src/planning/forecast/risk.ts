/** Holds a month's SKUs to the scenario's confidence, as `size` does. Growth is taken as likely; the other ranges vary. */

import { greatest } from 'd3-array';
import { dequal } from 'dequal';
import type { Limit } from '../../result/sizing.ts';
import { compile } from '../../simulation/compile.ts';
import { isSettled } from '../../simulation/confidence.ts';
import { stopFor, Trials } from '../../simulation/trials.ts';
import type { Sampler } from '../../workloads/context.ts';
import { identityOfLimit, isPrice, limitsOf } from '../size/limits.ts';
import type { Future } from './future.ts';
import { isOfJob, largestFor } from './skus.ts';

/** Month 0 must agree with `size`, so it may take as many as that does. */
const MOST_TRIALS = { today: 400, later: 20 };

/** A trial's number, or every range at its high end. */
type TrialKey = number | 'high';

/** What is known of one trial on one set of SKUs, while the load only grows. */
interface Known {
  holdsIn: number;
  fails?: { month: number; limit: Limit };
}

export class Risk {
  private readonly trials: Trials;
  private readonly inputs: Set<string>;
  private readonly known = new Map<string, Known>();

  constructor(private readonly future: Future) {
    const today = compile(future.at(future.ownSkus, 0));
    this.trials = new Trials(today.scenario, MOST_TRIALS.today, '1', today);
    this.inputs = today.context.inputs;
  }

  private limitsIn(skus: string[], month: number, trial: TrialKey): Limit[] {
    const { future, trials, inputs } = this;
    const sampler: Sampler = (input) =>
      inputs.has(input) ? (trial === 'high' ? 1 : trials.draws(input, trial + 1)[trial]!) : 0;
    const compiled = compile(future.at(skus, month), { sampler });
    const score = future.scoreQuickly(compiled, stopFor(future.scenario, 'throttled'));
    return limitsOf(score).filter((limit) => !isPrice(limit));
  }

  /**
   * A limit that this trial meets on these SKUs. A job that misses on the largest too is no reason to buy more. The high
   * end stands for all trials, so there it must miss by just as much.
   */
  private limitIn(skus: string[], month: number, trial: TrialKey): Limit | undefined {
    const known = this.known.getOrInsert([skus, trial, this.future.shrinks && month].join(), { holdsIn: -1 });
    if (month <= known.holdsIn) return undefined;
    if (known.fails && month >= known.fails.month) return known.fails.limit;
    const limits = this.limitsIn(skus, month, trial);
    const anyway = limits.length > 0 && limits.every(isOfJob) ? this.limitsIn(largestFor(skus), month, trial) : [];
    const isSame = (a: Limit, b: Limit): boolean =>
      trial === 'high' ? dequal(a, b) : identityOfLimit(a) === identityOfLimit(b);
    const limit = limits.find((each) => !anyway.some((other) => isSame(each, other)));
    if (limit) known.fails = { month, limit };
    else if (limits.length === 0) known.holdsIn = month;
    return limit;
  }

  /** The limit that is met most often, if too few trials hold. */
  limitOn(skus: string[], month: number): Limit | undefined {
    if (this.inputs.size === 0 || !this.limitIn(skus, month, 'high')) return undefined;
    const { confidence } = this.future.scenario.expect;
    const most = month === 0 ? MOST_TRIALS.today : MOST_TRIALS.later;
    const met: Limit[] = [];
    let tries = 0;
    const isTooFew = (of: number): boolean => (of - met.length) / of < confidence - 1e-9;
    do {
      const limit = this.limitIn(skus, month, tries++);
      if (limit) met.push(limit);
    } while (tries < most && !isTooFew(most) && !isSettled(tries - met.length, tries, confidence));
    const alike = Map.groupBy(met, identityOfLimit).values();
    return isTooFew(tries) ? greatest(alike, ({ length }) => length)![0] : undefined;
  }
}
