/** What one query of a report costs: as measured, or else as estimated for the model that it reads. */

import { estimateQuery } from '../fabric/estimates/compute-estimates.ts';
import type { Basis, Working } from '../fabric/figure.ts';
import { modelsIn } from '../scenario/outline.ts';
import type { Context, Place } from './context.ts';
import type { SemanticModelKeys } from './model-limits.ts';
import type { Measurable } from './part.ts';

export function queryCostOf(
  readers: Pick<Measurable, 'cuSeconds'> & { model?: string },
  context: Context,
  { label }: Place,
): { cuSeconds: number; basis: Basis; workings(): Working[] } {
  const input = `${label}: cuSeconds`;
  if (readers.cuSeconds)
    return { cuSeconds: context.pick(readers.cuSeconds, input), basis: 'measured', workings: () => [] };
  const all = context.once(['models'], () => modelsIn(context.scenario.jobs));
  const { job, data } = all.find(({ names }) => names.includes(readers.model!))!;
  const { mode, size = 0 } = data as SemanticModelKeys;
  const { cuSeconds, basis, workings } = estimateQuery(mode, size * context.growth({ job }));
  return { cuSeconds: context.pick(cuSeconds, input), basis, workings };
}
