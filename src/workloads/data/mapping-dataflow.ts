/** Fabric's own mapping data flow. */

import { SECOND } from '../../base/time.ts';
import { RATES } from '../../fabric/rates.ts';
import { STARTUP_SECONDS } from '../../fabric/spark.ts';
import { defaulted, positive, required, whole } from '../../scenario/schema/fields.ts';
import { durations, MEASURED } from '../../scenario/schema/shared.ts';
import { atRate, measuredOf, measuredWorkings, meterWorking, pickMs, spreadOver, timeText } from '../figures.ts';
import { workload } from '../workload.ts';

export const mappingDataflow = workload({
  role: 'work',
  keys: {
    ...MEASURED,
    duration: required(durations, 'Measured runtime of one run, without start-up.'),
    cores: defaulted(positive(whole), 8, 'Spark vCores, at 1 CU each.'),
  },
  compile(job, context, place) {
    const measured = measuredOf(job, context, place);
    const ms = measured.ms!;
    const rate = RATES.mappingDataflowPerCore;
    const startupMs = pickMs(STARTUP_SECONDS.starter, `${place.label}: start-up`, context);
    const bill = measured.cuSeconds === undefined ? atRate(job.cores * rate.value) : spreadOver(measured.cuSeconds, ms);
    return {
      node: context.task(place, { ms, startupMs, bill }, { meter: 'dataflow', streams: true }),
      runtime: 'assumed',
      cost: job.cuSeconds ? 'measured' : rate.basis,
      workings: () => [
        { label: 'Start-up', text: `${timeText(startupMs)}, as for a starter pool`, basis: 'assumed' },
        ...measuredWorkings(measured),
        ...(job.cuSeconds ? [] : [meterWorking('Mapping data flow', rate, ms / SECOND, [job.cores, 'vCores'])]),
      ],
    };
  },
});
