/** What notebooks, warehouses and semantic models share when their figures are estimated from a size. */

import { formatNumber } from '../base/format.ts';
import { SECOND } from '../base/time.ts';
import type { Task } from '../engine/nodes/node.ts';
import type { DrawEstimate, WorkEstimate } from '../fabric/estimates/compute-estimates.ts';
import { SOURCE } from '../fabric/estimates/estimate.ts';
import type { Working } from '../fabric/figure.ts';
import { FABRIC_LIMITS } from '../fabric/limits.ts';
import type { Destination, Load } from '../fabric/sources.ts';
import { type Complain, has } from '../scenario/consistency.ts';
import type { Entry } from '../scenario/outline.ts';
import { between, defaulted, type Fields, mapping, optional } from '../scenario/schema/fields.ts';
import { MEASURED, source } from '../scenario/schema/shared.ts';
import type { Context, Place, Traits } from './context.ts';
import {
  estimatedMs,
  isSized,
  loadOf,
  type Measured,
  measuredDraft,
  measuredOf,
  measuredWorkings,
  outsideNotes,
} from './figures.ts';
import type { Draft, Measurable, Movement } from './part.ts';

const { connector, format, rows, size, files } = source.shape;

export const sizedSource = mapping({ connector, format, rows, size, files });

export const FROM_SIZE = {
  source: optional(
    sizedSource,
    'What one run reads, over all its tables. Whatever is not measured is estimated from its rows or size.',
  ),
  tables: defaulted(
    between(1, FABRIC_LIMITS.forEachItems, "fabplan's limit"),
    1,
    'For the estimate: how many tables it writes, one after another.',
  ),
};
type FromSize = Fields<typeof FROM_SIZE>;

/** For work with no size to estimate it from. `otherwise` says what would do in place of a measurement. */
export function requireMeasured({ data }: Entry, complain: Complain, otherwise: string): void {
  for (const key of Object.keys(MEASURED).filter((each) => !has(data, each)))
    complain(`Missing "${key}". Give that, or ${otherwise} to estimate it from.`);
}

/** What one run reads, if its size is known. */
export function sizedLoad(
  job: Pick<FromSize, 'source'>,
  destination: Destination | undefined,
  context: Context,
  place: Place,
): Load | undefined {
  const load = job.source && loadOf(job.source, destination, context, place);
  return isSized(load) ? load : undefined;
}

/** The load to compare on other engines. */
export function movementOf(job: FromSize, to: Destination, context: Context, place: Place): Movement | undefined {
  const load = sizedLoad(job, to, context, { ...place, share: 1 });
  return load && { load, tables: job.tables, steps: [], folds: false };
}

/** Only the part of an estimate that works on data grows with a ForEach item's size. */
export const fixedMsOf = (estimate: WorkEstimate | undefined, ms: number): number => ms * (estimate?.fixedShare ?? 0);

export const oneLakeWorking = (share: number): Working => ({
  label: 'OneLake transactions',
  text: `${formatNumber(100 * share)}% on top, the median of published runs`,
  basis: 'fitted',
  source: SOURCE,
});

export interface Figures extends Required<Measured> {
  measured: Measured;
  /** Set if either figure rests on it. */
  estimate?: DrawEstimate;
}

/** The measured figures, with an estimate for each that is missing. `estimateOf` is only asked then. */
export function figuresOf(job: Measurable, estimateOf: () => DrawEstimate, context: Context, place: Place): Figures {
  const measured = measuredOf(job, context, place);
  if (measured.ms !== undefined && measured.cuSeconds !== undefined)
    return { ms: measured.ms, cuSeconds: measured.cuSeconds, measured };
  const estimate = estimateOf();
  const drawnMs = estimatedMs(estimate, context, place);
  const ms = measured.ms ?? drawnMs;
  // With a measured time, it is the draw that is uncertain.
  const error = measured.ms === undefined ? 1 : drawnMs / SECOND / estimate.seconds.likely;
  return { ms, cuSeconds: measured.cuSeconds ?? (error * estimate.cu * ms) / SECOND, measured, estimate };
}

export function draftOf(figures: Figures, traits: Traits, context: Context, place: Place): Draft & { node: Task } {
  const { ms, cuSeconds, measured, estimate } = figures;
  const draft = measuredDraft(figures, traits, context, place);
  if (!estimate) return { ...draft, workings: () => measuredWorkings(measured) };
  const [isTimed, isPriced] = [measured.ms !== undefined, measured.cuSeconds !== undefined];
  if (!isTimed) draft.node.fixedMs = fixedMsOf(estimate, ms);
  const usage = (): Working => ({
    label: 'Usage',
    text: `${formatNumber(estimate.cu)} CU while it runs: ${formatNumber(cuSeconds)} CU-s`,
    basis: estimate.basis,
    source: SOURCE,
  });
  return {
    ...draft,
    runtime: isTimed ? 'measured' : estimate.basis,
    cost: isPriced ? 'measured' : estimate.basis,
    notes: outsideNotes(estimate),
    workings: () => [
      ...(isTimed ? [] : estimate.workings()),
      ...measuredWorkings(measured),
      ...(isPriced ? [] : [usage()]),
    ],
  };
}
