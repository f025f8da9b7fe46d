/** Estimates for notebooks, warehouses and semantic models. docs/accuracy.md says how far to trust them. */

import { formatDuration, formatNumber } from '../../base/format.ts';
import type { MODEL_MODES } from '../direct-lake.ts';
import type { Basis, Range, Working } from '../figure.ts';
import type { Load } from '../sources.ts';
import { type ComputeOptions, type Draw, python, spark, sparkCores, warehouse } from './compute.ts';
import { around, type Estimate, estimate, sizeWorking, withFigures, working } from './estimate.ts';
import parameters from './parameters.json' with { type: 'json' };
import { directQuery, framing, importRefresh, query, sourceOfModel } from './semantic-model.ts';
import { secondsOf, type Timing, type Use } from './terms.ts';

/** The median that OneLake transactions added to the compute of published runs. */
export const ONELAKE_SHARE = { spark: 0.06, python: 0.16, warehouse: 0.03 } as const;

/** Assumed: the factor either way for what one study, or none, has measured. */
const SPREAD = { sparkCores: 2, importRefresh: 4 };

export interface WorkEstimate extends Estimate {
  /** The part of its time that does not depend on the size. */
  fixedShare: number;
}

const withFixedShare = ([result, timing]: [Estimate, Timing]): WorkEstimate => ({
  ...result,
  fixedShare: timing.overhead / secondsOf(timing),
});

export const estimateSpark = (load: Load, o: ComputeOptions): WorkEstimate =>
  withFixedShare(estimate('spark', load, (use) => spark(use, load, o)));

export const estimatePython = (load: Load, o: ComputeOptions): WorkEstimate =>
  withFixedShare(estimate('python', load, (use) => python(use, load, o)));

/** The mean cores of a Spark job that autoscales, before its pool's limits. It reads the load `times` times. */
export const estimateSparkCores = (load: Load, times = 1): Range =>
  around(withFigures((use) => sparkCores(use, load, times))[0], SPREAD.sparkCores);

/** Work with no published rate: it draws `cu` for as long as it lasts. */
export interface DrawEstimate extends WorkEstimate {
  cu: number;
  basis: Basis;
}

export function estimateWarehouse(load: Load, o: Pick<ComputeOptions, 'tables'>): DrawEstimate {
  const [result, draw] = estimate('warehouse', load, (use) => warehouse(use, load, o));
  return { ...withFixedShare([result, draw]), cu: draw.units * (1 + ONELAKE_SHARE.warehouse), basis: 'fitted' };
}

function estimateDraw(run: (use: Use) => Draw, spread: number, basis: Basis, load?: Load): DrawEstimate {
  const [draw, used] = withFigures(run);
  const likely = secondsOf(draw);
  const workings = (): Working[] => [
    ...(load ? [sizeWorking(load, draw.megabytes)] : []),
    ...used,
    working('Runtime', likely < 60 ? `${formatNumber(likely)} s` : formatDuration(likely), basis),
    working('Range', `${spread} times either way`, 'assumed'),
  ];
  return { ...withFixedShare([{ seconds: around(likely, spread), workings }, draw]), cu: draw.units, basis };
}

type ModelMode = (typeof MODEL_MODES)[number];

/** `reads` is what an import refresh reads, by default the whole of a model of `bytes`. The other modes read no data. */
export function estimateRefresh(mode: ModelMode, bytes: number, reads?: Load): DrawEstimate {
  if (mode !== 'import')
    return estimateDraw(framing, parameters.spread.framing, mode === 'direct-lake' ? 'fitted' : 'assumed');
  const load = reads ?? withFigures((use) => sourceOfModel(use, bytes))[0];
  return estimateDraw((use) => importRefresh(use, load), SPREAD.importRefresh, 'assumed', load);
}

/** One query of a report. An import model is taken to answer as Direct Lake does, whose engine is the same. */
export function estimateQuery(mode: ModelMode, bytes: number): DrawEstimate & { cuSeconds: Range } {
  const result =
    mode === 'direct-query'
      ? estimateDraw(directQuery, parameters.spread.directQuery, 'fitted')
      : estimateDraw((use) => query(use, { bytes }), parameters.spread.query, mode === 'import' ? 'assumed' : 'fitted');
  const { seconds, cu } = result;
  return { ...result, cuSeconds: { low: cu * seconds.low, likely: cu * seconds.likely, high: cu * seconds.high } };
}
