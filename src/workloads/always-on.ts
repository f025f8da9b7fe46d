/** Items that draw for as long as they are up. */

import { sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import { SECOND } from '../base/time.ts';
import type { Figure, Working } from '../fabric/figure.ts';
import { EVENTSTREAM_PROCESSOR_CU, RATES, SQL_DATABASE } from '../fabric/rates.ts';
import { type Check, has } from '../scenario/consistency.ts';
import { choice, defaulted, duration, number, optional, required, size } from '../scenario/schema/fields.ts';
import { amounts, operationClass } from '../scenario/schema/shared.ts';
import type { Context, Place, Traits } from './context.ts';
import type { Draft, Line } from './part.ts';
import { workload } from './workload.ts';

export const activeFor = optional(duration, 'How long it is active each time that it is due. By default, always.');

export const needsDuration: Check = ({ data }, complain) => {
  if (has(data, 'every', 'cron', 'schedules', 'after') && !has(data, 'duration')) {
    complain('Missing "duration": how long it is active each time. Without a schedule it is always on.');
  }
};

function steady(lines: Line[], ms: number | undefined, traits: Traits, context: Context, place: Place): Draft {
  const cu =
    context.growth(place, traits.interactive ? 'users' : 'data') * sum(lines, ([, units, rate]) => units * rate.value);
  const working = ([label, units, { value, basis, source }]: Line): Working => ({
    label,
    text: `${formatNumber(units)} x ${value} CU = ${formatNumber(units * value, 3)} CU`,
    basis,
    source,
  });
  return {
    // Without an end of its own it has to report as it runs, whatever the scenario assumes.
    node: { ...context.node(place, traits), streams: true, kind: 'steady', cu, ms, untilMs: Number.POSITIVE_INFINITY },
    runtime: 'measured',
    cost: lines[0]![2].basis,
    workings: () => lines.filter(([, units, rate]) => units * rate.value > 0).map(working),
  };
}

const MEASURED_CU: Figure = { value: 1, basis: 'measured', source: 'the scenario' };

export const alwaysOn = workload({
  role: 'load',
  keys: {
    cu: required(amounts, 'Its measured draw in CU: CU-seconds over a day, divided by 86,400.'),
    class: defaulted(operationClass, 'background', 'How its usage is smoothed.'),
    duration: activeFor,
  },
  check: needsDuration,
  compile(job, context, place) {
    const draw: Line = ['Draw', context.pick(job.cu, `${place.label}: cu`), MEASURED_CU];
    return steady([draw], job.duration, { interactive: job.class === 'interactive' }, context, place);
  },
});

export const eventhouse = workload({
  role: 'load',
  keys: {
    cores: required(amounts, 'Active vCores, at 1 CU each: the UpTime CU-seconds of a day, divided by 86,400.'),
    class: defaulted(operationClass, 'background', 'How its usage is smoothed.'),
    duration: activeFor,
  },
  check: needsDuration,
  compile(job, context, place) {
    const cores: Line = ['Active vCores', context.pick(job.cores, `${place.label}: cores`), RATES.eventhousePerCore];
    const interactive = job.class === 'interactive';
    return steady([cores], job.duration, { interactive, meter: 'eventhouse' }, context, place);
  },
});

export const eventstream = workload({
  role: 'load',
  keys: {
    sizePerDay: defaulted(size, '0GB', 'Data in and out each day.'),
    processor: defaulted(
      choice('throughput level', ['none', 'low', 'medium', 'high']),
      'none',
      'The throughput level, if it processes events.',
    ),
    connectorCores: defaulted(number, 0, 'vCores of its source connectors.'),
    duration: activeFor,
  },
  check: needsDuration,
  compile(job, context, place) {
    const lines: Line[] = [
      ['Flat charge', 1, RATES.eventstreamFlat],
      ['GB an hour', job.sizePerDay / 1e9 / 24, RATES.eventstreamCuHoursPerGb],
      ['Processor', 1, { ...RATES.eventstreamFlat, value: EVENTSTREAM_PROCESSOR_CU[job.processor] }],
      ['Connector vCores', job.connectorCores, RATES.eventstreamPerConnectorCore],
    ];
    return steady(lines, job.duration, { interactive: false, meter: 'eventstream' }, context, place);
  },
});

export const sqlDatabase = workload({
  role: 'load',
  keys: {
    cores: required(amounts, 'vCores in use while it is active.'),
    memory: defaulted(size, '2GB', 'Memory in use. It bills the larger of its vCores and a third of its GB.'),
    duration: optional(
      duration,
      'How long it is active each time that it is due; it then stays online for 15 minutes. By default, always.',
    ),
  },
  check: needsDuration,
  compile(job, context, place) {
    const { gbPerCore, minGb, onlineSeconds } = SQL_DATABASE;
    const idleCores = Math.max(job.memory / 1e9, minGb) / gbPerCore;
    const busyCores = Math.max(context.pick(job.cores, `${place.label}: cores`), idleCores);
    const ms = job.duration === undefined ? undefined : job.duration + onlineSeconds * SECOND;
    const busy = ms === undefined ? 1 : job.duration! / ms;
    const lines: Line[] = [
      ['vCores while active, averaged', busyCores * busy, RATES.sqlDatabasePerCore],
      ['Memory while it stays online, averaged', idleCores * (1 - busy), RATES.sqlDatabasePerCore],
    ];
    return steady(lines, ms, { interactive: true, meter: 'sql-database' }, context, place);
  },
});
