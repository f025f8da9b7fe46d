/** Finds a larger SKU, for trouble that no edit ends. */

import { max, range, sort } from 'd3-array';
import { F_SKUS, skuNamed } from '../../fabric/skus.ts';
import type { LargerSku } from '../../result/advice.ts';
import { skuEdits } from '../../scenario/edit.ts';
import { capacityEntries } from '../../scenario/tenant.ts';
import { type Assessment, type Attempt, assess, isAmong } from './assessment.ts';
import { type Combination, clashes } from './combine.ts';
import type { Idea } from './idea.ts';
import { holds, withOdds } from './risk.ts';
import type { Variants } from './variants.ts';

/** `steps` says for each capacity how many sizes larger it is. */
interface Enlarged {
  steps: number[];
  ideas: Idea[];
  how: Pick<LargerSku, 'also' | 'withoutEdits'>;
  after: Assessment;
}

const largerThan = (sku: string): string[] => F_SKUS.filter(({ cu }) => cu > skuNamed(sku).cu).map(({ name }) => name);

const resizesOf = ({ scenario }: Variants, steps: number[]): { capacity: string; sku: string }[] =>
  scenario.capacities.flatMap(({ name, sku }, id) => {
    const larger = largerThan(sku).slice(0, steps[id]).at(-1);
    return larger ? { capacity: name, sku: larger } : [];
  });

/** Simulates the ideas on the enlarged capacities. Nothing unless the verdict is then `ok`. */
function simulateOn(variants: Variants, steps: number[], ideas: Idea[]): Assessment | undefined {
  const { data } = variants.source;
  const entries = capacityEntries(data);
  const edits = resizesOf(variants, steps).flatMap(({ capacity, sku }) =>
    skuEdits(data, sku, (entries.find(({ name }) => name === capacity) ?? entries[0]!).path),
  );
  const likely = assess(variants, [...ideas, { edits }], 0, { stopAt: 'throttled' });
  return likely?.figures.verdict === 'ok' ? withOdds(likely) : undefined;
}

/** Enlarges every capacity, a size at a time, until all trouble ends. Failing that, until a bad verdict is mended. */
function enlargeAll(
  { ideas, after: today }: Combination,
  unhelpful: Attempt[],
  variants: Variants,
): Enlarged | undefined {
  // Some edits only help once the capacity is large enough, and others then only cost time.
  const extra = unhelpful.find(({ idea }) => !ideas.some((other) => clashes(idea, other)))?.idea;
  const ways: Pick<Enlarged, 'ideas' | 'how'>[] = [{ ideas, how: {} }];
  if (ideas.length > 0) ways.push({ ideas: [], how: { withoutEdits: true } });
  if (extra) ways.push({ ideas: [...ideas, extra], how: { also: extra.title } });

  const { capacities } = variants.scenario;
  let partly: Enlarged | undefined;
  for (const step of range(1, max(capacities, ({ sku }) => largerThan(sku).length)! + 1)) {
    const steps = capacities.map(() => step);
    for (const way of ways) {
      const after = simulateOn(variants, steps, way.ideas);
      if (after && holds(after)) return { ...way, steps, after };
      if (after && today.figures.verdict !== 'ok' && !way.how.also) partly ??= { ...way, steps, after };
    }
  }
  return partly;
}

/** Takes each capacity back as far as it can go. One job's trouble can come from another capacity, so it takes a try to tell. */
function shrunk(enlarged: Enlarged, order: number[], variants: Variants): Enlarged {
  const isAsGood = (after: Assessment): boolean =>
    holds(enlarged.after) ? holds(after) : after.missed.every((each) => isAmong(each, enlarged.after.missed));
  let best = enlarged;
  for (const id of order) {
    for (const step of range(best.steps[id]!)) {
      const steps = best.steps.with(id, step);
      const after = steps.some(Boolean) && simulateOn(variants, steps, best.ideas);
      if (!after || !isAsGood(after)) continue;
      best = { ...best, steps, after };
      break;
    }
  }
  return best;
}

/** The smallest larger SKU for each capacity that needs one. */
export function largerSku(combination: Combination, unhelpful: Attempt[], variants: Variants): LargerSku | null {
  const enlarged = enlargeAll(combination, unhelpful, variants);
  if (!enlarged) return null;
  const { capacities } = combination.after.score;
  const isSeveral = capacities.length > 1;
  const calmestFirst = sort(
    capacities.keys(),
    (id) => Number(capacities[id]!.verdict !== 'ok'),
    (id) => capacities[id]!.peakUtilizationPct,
  );
  const { steps, how, after } = isSeveral ? shrunk(enlarged, calmestFirst, variants) : enlarged;
  const resizes = resizesOf(variants, steps);
  return { sku: resizes[0]!.sku, ...(isSeveral && { capacities: resizes }), after: after.figures, ...how };
}
