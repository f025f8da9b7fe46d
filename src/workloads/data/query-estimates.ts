/** How long a query takes on Power Query's own engines, under its dataflow's settings. */

import { formatDuration } from '../../base/format.ts';
import { APPLIES_TO, SCALE_SETTINGS, type ScaleSetting } from '../../fabric/dataflow-settings.ts';
import { SOURCE } from '../../fabric/estimates/estimate.ts';
import { type Estimate, estimateMashup, estimateStaged, estimateStaging } from '../../fabric/estimates/index.ts';
import { formatOf } from '../../fabric/estimates/size.ts';
import type { Working } from '../../fabric/figure.ts';
import type { Load } from '../../fabric/sources.ts';
import type { Lineage } from './query-lineage.ts';

/** A setting that is missing is one that the scenario does not tell. */
export type Scale = Partial<Record<ScaleSetting, boolean>>;

export interface QueryEngine {
  engine: 'gen1' | 'legacy' | 'modern';
  classic: boolean;
  scale: Scale;
  /** Queries of the dataflow that open workbooks at once. */
  workbookReaders: number;
}

export const opensWorkbook = ({ evaluated, sources, load }: Lineage): boolean =>
  evaluated && sources > 0 && load !== undefined && formatOf(load) === 'excel';

export const readsStaging = ({ sources, stagedInputs }: Lineage, { engine }: QueryEngine): boolean =>
  engine !== 'gen1' && sources === 0 && stagedInputs.length > 0;

/** The dataflow's settings as they hold for one query: off, where it cannot use them. */
export function scaleOf(lineage: Lineage, { scale }: QueryEngine, usesFastCopy: boolean): Scale {
  const canPartition = !usesFastCopy && lineage.sources === 1 && lineage.stagedInputs.length === 0;
  return {
    optimizedCopy: APPLIES_TO.optimizedCopy(lineage) && scale.optimizedCopy,
    partitionedCompute: canPartition && APPLIES_TO.partitionedCompute(lineage) && scale.partitionedCompute,
  };
}

/** The SQL engine reads a table in Fabric where it lies, so staging it takes no pass of its own. */
const isTableInFabric = (load: Load, { steps, sources }: Lineage): boolean =>
  sources === 1 &&
  !steps.includes('combine-files') &&
  (load.connector === 'warehouse' || (load.connector === 'lakehouse' && formatOf(load) === 'parquet'));

/** The query itself and then, if it takes one, the pass from staging to its destination. */
function passesOf(load: Load, lineage: Lineage, terms: QueryEngine, fastCopy: Estimate | undefined): Estimate[] {
  const { steps, staged, query } = lineage;
  const { optimizedCopy: isOptimized, partitionedCompute: isPartitioned } = terms.scale;
  const isCopiedOut = terms.engine !== 'gen1' && staged && query.destination !== undefined;
  if (isCopiedOut && !fastCopy && !terms.classic && isTableInFabric(load, lineage))
    return [estimateStaged(load, { steps, isOptimized })];
  const first =
    fastCopy ??
    (readsStaging(lineage, terms)
      ? estimateStaged(load, { steps })
      : estimateMashup(load, { ...terms, steps, isPartitioned }));
  const isWrittenByPartitions = isPartitioned && query.destination === 'warehouse';
  return isCopiedOut && !isWrittenByPartitions ? [first, estimateStaging(load, { isOptimized })] : [first];
}

export const unstatedIn = (scale: Scale): ScaleSetting[] => SCALE_SETTINGS.filter((key) => scale[key] === undefined);

/** A setting that is not stated is likely to be off, as in a new dataflow. The range reaches down to its being on. */
export function queryEstimates(load: Load, lineage: Lineage, terms: QueryEngine, fastCopy?: Estimate): Estimate[] {
  const passes = passesOf(load, lineage, terms, fastCopy);
  const unstated = unstatedIn(terms.scale);
  if (unstated.length === 0) return passes;
  const scale = { ...terms.scale, ...Object.fromEntries(unstated.map((key) => [key, true])) };
  const fastest = passesOf(load, lineage, { ...terms, scale }, fastCopy);
  return passes.map((pass, index) => {
    const low = fastest[index]?.seconds.low ?? 0;
    if (low >= pass.seconds.low) return pass;
    const workings = (): Working[] => {
      const text = `the range goes down to ${formatDuration(low)}, in case ${unstated.join(' or ')} is on`;
      return [...pass.workings(), { label: 'Not stated', text, basis: 'assumed', source: SOURCE }];
    };
    return { ...pass, seconds: { ...pass.seconds, low }, workings };
  });
}
