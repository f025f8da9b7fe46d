/** The copy activity and the Copy job. */

import { SECOND } from '../../base/time.ts';
import { estimateCopy } from '../../fabric/estimates/index.ts';
import { type Basis, type Working, weakest } from '../../fabric/figure.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { RATES } from '../../fabric/rates.ts';
import { isDatabase } from '../../fabric/sources.ts';
import { type Check, hasSize } from '../../scenario/consistency.ts';
import { between, defaulted, flag, optional } from '../../scenario/schema/fields.ts';
import { destination, GATEWAY, MEASURED, source } from '../../scenario/schema/shared.ts';
import type { Context, Place } from '../context.ts';
import {
  estimatedMs,
  inWholeMinutes,
  isSized,
  loadOf,
  measuredOf,
  measuredWorkings,
  meterWorking,
  outsideNotes,
  spreadOver,
} from '../figures.ts';
import { runsAtOnce } from '../overlap.ts';
import type { Draft, Measurable } from '../part.ts';
import { type Written, workload } from '../workload.ts';

const throughputUnits = between(FABRIC_LIMITS.minCopyUnits, FABRIC_LIMITS.maxCopyUnits);

export const COPY = {
  ...MEASURED,
  ...GATEWAY,
  source: optional(source, 'What it reads.'),
  destination: defaulted(destination, 'lakehouse', 'Where it writes.'),
  parallelCopies: optional(
    between(1, FABRIC_LIMITS.parallelCopies),
    "Streams that read at once. By default 1 for a database, and the service's choice for files.",
  ),
  units: optional(throughputUnits, 'Throughput units that a run used, from its run details. Replaces the estimate.'),
  maxUnits: defaulted(
    throughputUnits,
    FABRIC_LIMITS.maxCopyUnits,
    'The intelligent throughput optimization setting: a ceiling on the units.',
  ),
};

const COPY_JOB = {
  ...COPY,
  incremental: defaulted(
    flag,
    false,
    'Whether it copies only changes, at twice the rate. `source` is then the size of the changes.',
  ),
  skipIfRunning: defaulted(
    flag,
    false,
    'Skips a run that is due while the last still runs, as Fabric may. Otherwise they overlap.',
  ),
};

const { minCopyUnits, workspaceCopyUnits } = FABRIC_LIMITS;

const check: Check = ({ data }, complain) => {
  if (!hasSize(data)) complain('Give the source its rows or size, or the copy a measured duration.');
};

type CopyKeys = Pick<Written<typeof COPY>, 'source' | 'destination' | 'parallelCopies' | 'units' | 'maxUnits'>;

/** How long a copy takes and on how many units, whoever bills it. */
export function copyWork(job: CopyKeys & Measurable, context: Context, place: Place) {
  const { source, parallelCopies, maxUnits } = job;
  const measured = measuredOf(job, context, place);
  const load = source && loadOf(source, job.destination, context, place);
  const whole = source && loadOf(source, job.destination, context, { ...place, share: 1 });
  const options = {
    parallelCopies,
    concurrentCopies: place.concurrent,
    maxUnits: job.units ?? maxUnits,
    maxConnections: source?.maxConnections,
    maxRowsPerSecond: source?.maxRowsPerSecond,
    maxBytesPerSecond: source?.maxSizePerSecond,
  };
  const estimate = isSized(load) ? estimateCopy(load, options) : undefined;
  const ms = measured.ms ?? estimatedMs(estimate!, context, place);
  const units = job.units ?? estimate?.units ?? Math.min(maxUnits, minCopyUnits * (parallelCopies ?? 1));
  const serial = source && isDatabase(source.connector) && (parallelCopies ?? 1) === 1;
  const unitsBasis: Basis = job.units ? 'measured' : serial ? 'documented' : estimate ? 'fitted' : 'assumed';
  // Only the part of an estimate that moves data grows with a ForEach item's size.
  const emptyMs =
    estimate && measured.ms === undefined
      ? estimateCopy({ ...load!, rows: 0, bytes: 0 }, options).seconds.likely * SECOND
      : 0;

  const draft: Omit<Draft, 'node' | 'cost'> = {
    runtime: measured.ms === undefined ? 'fitted' : 'measured',
    notes: measured.ms === undefined ? outsideNotes(estimate) : [],
    moves: isSized(whole) ? { load: whole, steps: [], folds: false, limits: source } : undefined,
    workings: () => [...(measured.ms === undefined ? estimate!.workings() : []), ...measuredWorkings(measured)],
  };
  const unitsWorking: Working = { label: 'Throughput units', text: String(units), basis: unitsBasis };
  return { measured, ms, fixedMs: Math.min(ms, emptyMs), units, unitsWorking, draft };
}

function compile(job: Written<typeof COPY> & Partial<Written<typeof COPY_JOB>>, context: Context, place: Place): Draft {
  const { measured, ms, fixedMs, units, unitsWorking, draft } = copyWork(job, context, place);
  const rate = job.incremental ? RATES.incrementalCopyPerUnit : RATES.copyPerUnit;
  const wholeMinutes = context.assume('billWholeMinutes');
  const billedSeconds = (at: number): number => (wholeMinutes ? inWholeMinutes(at) : at) / SECOND;
  const bill =
    measured.cuSeconds === undefined
      ? (at: number): number => units * rate.value * billedSeconds(at)
      : spreadOver(measured.cuSeconds, ms);
  const wait = { code: 'throughput-units', units: workspaceCopyUnits } as const;
  const claim = { resource: context.slots(wait, [place.workspace], place, () => workspaceCopyUnits), units };
  const quota = job.skipIfRunning ? { id: place.item, atOnce: runsAtOnce(place) } : undefined;
  const label = wholeMinutes ? 'Data movement, in whole minutes' : 'Data movement';
  const meter = (): Working[] => [unitsWorking, meterWorking(label, rate, billedSeconds(ms), [units, 'units'])];
  return {
    ...draft,
    node: context.task(place, { ms, fixedMs, bill }, { meter: 'copy', claim, quota }),
    cost: measured.cuSeconds === undefined ? weakest(draft.runtime, unitsWorking.basis, rate.basis) : 'measured',
    workings: () => [...draft.workings(), ...(measured.cuSeconds === undefined ? meter() : [])],
  };
}

export const copyActivity = workload({ role: 'work', keys: COPY, check, compile });
export const copyJob = workload({ role: 'work', keys: COPY_JOB, check, compile });
