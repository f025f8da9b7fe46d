import { refuse } from '../../base/input-error.ts';
import { DATAFLOW_FATES } from '../../fabric/rules.ts';
import { INTERACTIVE_TIMEPOINTS, STAGES } from '../../fabric/smoothing.ts';
import {
  atLeastOne,
  between,
  choice,
  convert,
  defaulted,
  duration,
  type Fields,
  flag,
  mapping,
  number,
  optional,
  ranged,
} from './fields.ts';

const { min, max } = INTERACTIVE_TIMEPOINTS;
const share = convert(number, (value) => (value <= 1 ? value : refuse('The most is 1.')));

/** What fabplan assumes where Microsoft is silent. Results quote these descriptions. */
export const ASSUMPTIONS = {
  maxInteractiveTimepoints: defaulted(
    between(min, max),
    min,
    'Interactive usage is spread over 10 timepoints, or over as many as it would fill, up to this many.',
  ),
  readerPeak: defaulted(
    ranged(atLeastOne),
    { low: 1.2, likely: 1.6, high: 2.5 },
    'For readers without a `peak` or a `profile`: the rate of queries in their busy hour, over the mean.',
  ),
  reporting: defaulted(
    choice('setting', ['by-workload', 'while-running', 'at-end']),
    'by-workload',
    'When usage reaches the ledger. By workload: Spark, dataflows, warehouse and always-on items as they run, all else at its end.',
  ),
  dataflowOnRejection: optional(
    choice('setting', DATAFLOW_FATES),
    'What background rejection does to a running dataflow. By default its running queries finish and later ones are rejected; under `classic` it fails.',
  ),
  throttleActivities: defaulted(flag, true, 'Whether each activity of a running pipeline is admitted on its own.'),
  sparkRejectedAt: defaulted(
    choice('stage', STAGES.slice(1)),
    'background-rejection',
    'The stage from which new Spark jobs are rejected.',
  ),
  sparkScaling: defaulted(ranged(share), 0.7, "Spark's speed grows with its cores to this power."),
  sessionFillTime: defaulted(
    ranged(duration),
    { low: '5m', likely: '10m', high: '20m' },
    'Notebooks in one session share its cores. One that is shorter than this keeps only that part of them busy.',
  ),
  sharingSlowdown: optional(
    ranged(number),
    'How many times longer a notebook takes when it shares a session, if you have measured that. It replaces the slowdown from sharing cores.',
  ),
  refreshMemory: defaulted(
    ranged(number),
    { low: 2, likely: 2.25, high: 2.75 },
    'How many times its size a model needs in memory while it is refreshed.',
  ),
  billWholeMinutes: defaulted(flag, true, "Whether a copy's time is rounded up to whole minutes."),
  billContainers: defaulted(
    flag,
    true,
    'Whether ForEach, If, Switch and Until are billed as activity runs themselves.',
  ),
};
export const assumptions = mapping(ASSUMPTIONS);
export type Assumptions = Fields<typeof ASSUMPTIONS>;
