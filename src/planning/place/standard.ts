/** What `size` holds a capacity to: `expect` as the load is, once it has grown by the headroom, and at the confidence. */

import type { Score } from '../../result/facts.ts';
import type { Limit } from '../../result/sizing.ts';
import { type Compiled, compile, type Prepared } from '../../simulation/compile.ts';
import { type Evaluation, evaluateUntil } from '../../simulation/score.ts';
import { stopFor } from '../../simulation/trials.ts';
import { identityOfLimit, limitsOf } from '../size/limits.ts';
import { atConfidence, holds, type Outcome } from '../size/outcome.ts';

/** A key for a limit that leaves out which capacity met it. */
function identityOf(limit: Limit): string {
  if (limit.kind !== 'verdict') return identityOfLimit(limit);
  const findings = [{ ...limit.judgement.findings[0]!, capacity: undefined }];
  return identityOfLimit({ ...limit, judgement: { ...limit.judgement, findings } });
}

export class LayoutStandard {
  /** Limits that growth meets even on the largest SKU, and that therefore rule nothing out. */
  readonly excused: Limit[];

  constructor(
    private readonly growth: number,
    onLargest: Score | undefined,
  ) {
    this.excused = limitsOf(onLargest).filter(({ code }) => code !== 'cu');
  }

  grown(prepared: Prepared): Outcome {
    const { excused, growth } = this;
    const identities = new Set(excused.map(identityOf));
    const stopAt = excused.some(({ kind }) => kind === 'verdict') ? undefined : stopFor(prepared.scenario, 'throttled');
    const score = evaluateUntil(compile(prepared, { growth }), stopAt)?.score;
    return { limits: limitsOf(score).filter((limit) => !identities.has(identityOf(limit))), isGrown: true };
  }

  asItIs(prepared: Prepared, mustBeClear: boolean): Outcome {
    const compiled = compile(prepared);
    return atConfidence(compiled, evaluateUntil(compiled, stopFor(prepared.scenario, 'throttled')), mustBeClear);
  }

  /** Both tests, for a load whose simulation as it is has been made. The figures are those of that. */
  inFull(compiled: Compiled, evaluation: Evaluation | undefined): Outcome {
    const score = evaluation?.score;
    const grown = limitsOf(score).length === 0 ? this.grown(compiled) : undefined;
    return grown && !holds(grown) ? { ...grown, score } : atConfidence(compiled, evaluation);
  }
}
