import { SECOND } from '../../base/time.ts';
import { estimatePython, ONELAKE_SHARE } from '../../fabric/estimates/compute-estimates.ts';
import { RATES } from '../../fabric/rates.ts';
import { STARTUP_SECONDS } from '../../fabric/spark.ts';
import { hasSize } from '../../scenario/consistency.ts';
import { defaulted, oneOf } from '../../scenario/schema/fields.ts';
import { MEASURED } from '../../scenario/schema/shared.ts';
import { estimatedMs, measuredOf, measuredWorkings, outsideNotes, pickMs } from '../figures.ts';
import { FROM_SIZE, fixedMsOf, movementOf, sizedLoad } from '../from-size.ts';
import { workload } from '../workload.ts';
import { idleMsOf, SESSION_KEYS, sessionTask, sessionWork, sessionWorkings, startupWorking } from './session.ts';

/** It takes no cores from the Spark limit; Microsoft does not say whether it should. */
export const pythonNotebook = workload({
  role: 'work',
  keys: {
    ...MEASURED,
    ...FROM_SIZE,
    cores: defaulted(oneOf([2, 4, 8, 16, 32, 64]), 2, 'vCores of its one node.'),
    ...SESSION_KEYS,
  },
  check({ data }, complain) {
    if (!hasSize(data))
      complain('Missing "duration". Give that, or a source with its rows or size to estimate it from.');
  },
  compile(job, context, place) {
    const measured = measuredOf(job, context, place);
    const usual = STARTUP_SECONDS[job.cores === 2 ? 'starter' : 'custom'];
    const coldStartMs = pickMs(usual, `${place.label}: start-up`, context);
    const { cores } = job;
    const idleMs = idleMsOf(job);
    const estimate = job.duration ? undefined : estimatePython(sizedLoad(job, 'lakehouse', context, place)!, job);
    // A measured cost says how long the node was up, which is better than an estimate.
    const paidMs = Math.round(((measured.cuSeconds ?? 0) * SECOND) / RATES.sparkPerCore.value / cores) - idleMs;
    const ms = measured.ms ?? (paidMs > 0 ? paidMs : estimatedMs(estimate!, context, place));
    const used = paidMs > 0 ? undefined : estimate;
    const oneLakeShare = estimate && ONELAKE_SHARE.python;
    const node = { cores, idleCores: cores, oneLakeShare };
    const session = { id: undefined, claim: undefined, seats: 1, coldStartMs, idleMs, ...node };
    const work = { ...sessionWork(session, ms, measured.cuSeconds), fixedMs: fixedMsOf(estimate, ms) };
    const basis = used ? 'fitted' : 'documented';
    return {
      node: sessionTask(session, work, context, place),
      runtime: basis,
      cost: job.cuSeconds ? 'measured' : basis,
      notes: outsideNotes(used),
      moves: movementOf(job, 'lakehouse', context, place),
      workings: () => [
        startupWorking(coldStartMs, 'documented'),
        ...(used?.workings() ?? []),
        ...measuredWorkings(measured),
        ...(job.cuSeconds ? [] : sessionWorkings(session, ms)),
      ],
    };
  },
});
