/** Azure Data Factory's data flow, which costs money and no CU. */

import { formatNumber } from '../../base/format.ts';
import { HOUR } from '../../base/time.ts';
import { ADF } from '../../fabric/limits.ts';
import { defaulted, flag, oneOf, optional, required } from '../../scenario/schema/fields.ts';
import { durations } from '../../scenario/schema/shared.ts';
import { atRate, measuredOf, measuredWorkings, pickMs, timeText, upSession } from '../figures.ts';
import { workload } from '../workload.ts';
import { RUNTIME, runtimeNamed } from './runtime.ts';

export const adfDataflow = workload({
  role: 'work',
  keys: {
    duration: required(durations, 'Measured runtime of one run, without start-up.'),
    ...RUNTIME,
    cores: optional(oneOf(ADF.cores), "Cores of its cluster, if not the runtime's."),
    debug: defaulted(flag, false, 'Runs on a debug cluster of its own, which stays for an hour.'),
  },
  compile(job, context, place) {
    const runtime = runtimeNamed(job.runtime, context);
    const cores = job.cores ?? runtime.cores;
    const ttlMs = job.debug ? ADF.debug.ttlMs : runtime.ttl;
    const coldMs = pickMs(context.rules.adfColdStartSeconds, 'ADF cold start', context);
    const warmMs = job.debug || ttlMs === 0 ? 0 : pickMs(ADF.warmStartSeconds, 'ADF warm start', context);
    const measured = measuredOf(job, context, place);
    const ms = measured.ms!;

    const wait = { code: 'adf-concurrency', runtime: job.runtime, flows: ADF.concurrentFlows } as const;
    const claim = { resource: context.slots(wait, [job.runtime], place, () => ADF.concurrentFlows), units: 1 };
    const id = ttlMs > 0 ? context.idOf('ADF cluster', job.runtime, cores, job.debug && place.job) : undefined;
    const session = upSession(id, cores, ttlMs, { seats: 1, claim, coldStartMs: coldMs, warmStartMs: warmMs });
    const hours = (billedMs: number): string =>
      `${cores} vCores x ${timeText(billedMs)} = ${formatNumber((cores * billedMs) / HOUR)} vCore-hours`;
    const { source } = ADF;
    return {
      node: context.task(place, { ms, bill: atRate(0), session }, { meter: 'adf' }),
      runtime: warmMs ? 'assumed' : 'documented',
      cost: 'documented',
      workings: () => [
        { label: 'Cold start', text: `${timeText(coldMs)}, taken as not billed`, basis: 'assumed', source },
        ...(warmMs
          ? [{ label: 'Warm start', text: `${timeText(warmMs)}, within the TTL`, basis: 'assumed' as const }]
          : []),
        ...measuredWorkings(measured),
        { label: 'ADF compute', text: `${hours(ms)}; no Fabric CU`, basis: 'documented', source },
        ...(ttlMs ? [{ label: 'Idle TTL', text: `up to ${hours(ttlMs)}`, basis: 'documented' as const, source }] : []),
      ],
    };
  },
});
