/** Runtimes of data loads that nobody has measured yet. docs/accuracy.md says how far to trust them. */

import { formatNumber, plural } from '../../base/format.ts';
import type { Working } from '../figure.ts';
import type { Load } from '../sources.ts';
import { type CopyOptions, type CopyTiming, copy, fastCopy, hasSourceLimit, leastSeconds } from './copy.ts';
import { type MashupOptions, mashup, partitionsAtOnce, type StagingOptions, staged, staging } from './dataflow.ts';
import { type Estimate, estimate, withFigures, working } from './estimate.ts';

export { bytesOf, rowsOf } from './size.ts';
export type { Estimate };

/** One Power Query evaluation on the standard engine. */
export const estimateMashup = (load: Load, o: MashupOptions): Estimate =>
  estimate('mashup', load, (use) => mashup(use, load, o))[0];

/** How many of a query's files partitioned compute reads at once. */
export const estimatePartitions = (load: Load): number => withFigures((use) => partitionsAtOnce(use, load))[0];

/** A Gen2 query that reads staged output or a table in Fabric, its steps running on the SQL engine. */
export const estimateStaged = (load: Load, o: Pick<MashupOptions, 'steps'> & StagingOptions): Estimate =>
  estimate('staged', load, (use) => staged(use, load, o))[0];

/** The time that staging adds to a query that also has a destination. */
export const estimateStaging = (load: Load, o?: StagingOptions): Estimate =>
  estimate('staged', load, (use) => staging(use, load, o))[0];

function parallelism({ streams, speedUp, units }: CopyTiming, o?: CopyOptions): Working[] {
  const shared =
    o && o.concurrentCopies > 1 ? `, one of ${plural(o.concurrentCopies, 'copy', 'copies')} on the source` : '';
  const limited = o && hasSourceLimit(o) ? ", linear up to the source's stated limit" : '';
  const text = `${plural(streams, 'stream')} on ${Math.round(units)} units${shared}${limited}: x ${formatNumber(speedUp)}`;
  return [working('Parallelism', text, limited ? 'assumed' : 'fitted')];
}

/** `cores` is the mean over the whole runtime: the Fast Copy meter is cores x seconds x its rate. */
export function estimateFastCopy(load: Load): Estimate & { cores: number } {
  const [result, { units }] = estimate('fastCopy', load, (use) => fastCopy(use, load), parallelism);
  return Object.assign(result, { cores: Math.round(units) });
}

/** One copy activity or Copy job, while `concurrentCopies` copies read the same source. */
export function estimateCopy(load: Load, o: CopyOptions): Estimate & { units: number } {
  const details = (timing: CopyTiming): Working[] => parallelism(timing, o);
  const [result, { units }] = estimate('copy', load, (use) => copy(use, load, o), details);
  // However lucky the run, it cannot beat the source's stated throughput.
  const { seconds } = result;
  seconds.low = Math.min(seconds.likely, Math.max(seconds.low, leastSeconds(load, o)));
  return Object.assign(result, { units: Math.round(units) });
}
