/** People reading reports: a stream of interactive queries through their hours. */

import { max, sort, sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import { unlessRefused } from '../base/input-error.ts';
import { remembered } from '../base/once.ts';
import type { Reason } from '../base/reasons.ts';
import { DAY, HOUR, SECOND } from '../base/time.ts';
import type { Sku } from '../fabric/skus.ts';
import { has } from '../scenario/consistency.ts';
import { modelsIn, textOf } from '../scenario/outline.ts';
import {
  atLeastOne,
  atMost,
  convert,
  defaulted,
  duration,
  listOf,
  number,
  optional,
  positive,
  ranged,
  required,
  scalar,
  text,
  whole,
} from '../scenario/schema/fields.ts';
import type { Settings } from '../scenario/schema/settings.ts';
import { amounts } from '../scenario/schema/shared.ts';
import { jobsInView } from '../scenario/tenant.ts';
import type { Context } from './context.ts';
import { type SemanticModelKeys, whyUnreadable } from './model-limits.ts';
import { queryCostOf } from './query-cost.ts';
import { type Hours, hoursInUse, parseDays, parseDaysOfMonth, parseHours } from './reader-times.ts';
import { workload } from './workload.ts';

const USUAL_HOURS = '08:00-18:00';
const BUSY_FROM_MS = 9 * HOUR;

/** Parts of the day, each with its relative rate of queries. */
type Rates = [ms: number, rate: number][];

function withBusyHour({ fromMs, ms }: Hours, peak: number): Rates {
  if (ms <= HOUR) return [[ms, 1]];
  const toNine = (BUSY_FROM_MS - fromMs + DAY) % DAY;
  const beforeMs = toNine + HOUR <= ms ? toNine : Math.min(HOUR, ms - HOUR);
  const rest = Math.max(0, (ms - peak * HOUR) / (ms - HOUR));
  return [
    [beforeMs, rest],
    [HOUR, peak],
    [ms - beforeMs - HOUR, rest],
  ];
}

const modelsOf = remembered((job: object) => modelsIn([job]));

const modelsInView = (scenario: Settings): ReturnType<typeof modelsIn> => jobsInView(scenario).flatMap(modelsOf);

/** Readers read the `model` that they name, and otherwise every model on their capacity. */
function whyNoReportOpens(name: string | undefined, context: Context): (sku: Sku) => Reason | undefined {
  return context.once(['models read', context.scenario.capacity.name, name], () => {
    const all = modelsInView(context.scenario);
    const read = all.filter(({ names, data }) => (name === undefined ? data.enabled !== false : names.includes(name)));
    const models = sort(read, ({ data }) => -(data.size ?? 0)).map(
      ({ job, data }) => [data as SemanticModelKeys, context.growth({ job })] as const,
    );
    return (sku: Sku) => models.map(([model, growth]) => whyUnreadable(model, growth, sku)).find(Boolean);
  });
}

export const largestModelBytes = (scenario: Settings): number =>
  max(modelsInView(scenario), ({ data }) =>
    data.enabled !== false && data.mode !== 'direct-query' ? (data.size as number) : 0,
  ) ?? 0;

export const reports = workload({
  role: 'load',
  keys: {
    users: required(positive(whole), 'How many people read reports during `hours`.'),
    model: optional(
      text,
      'The `semantic-model` job or activity that they read, whose limits then apply. By default, every one.',
    ),
    queriesPerHour: required(
      amounts,
      'Queries from each user in an hour. Every visual on a page that is opened or filtered sends one.',
    ),
    cuSeconds: optional(
      amounts,
      "Measured CU-seconds of one query, from the Capacity Metrics app's timepoint detail. A range will do. By default it is estimated from the size of `model`.",
    ),
    duration: defaulted(duration, '2s', 'How long one query takes.'),
    hours: defaulted(scalar('span of hours', parseHours), USUAL_HOURS, 'The local hours of use.'),
    days: optional(
      convert(listOf(text), parseDays),
      'The weekdays of use. By default mon-fri, or any with `daysOfMonth`.',
    ),
    daysOfMonth: optional(
      convert(listOf(text), parseDaysOfMonth),
      'Only on these days of the month, such as [1-3, last]. With `days`, a day must be in both.',
    ),
    peak: optional(
      ranged(atLeastOne),
      'The rate of queries in the busy hour, over the mean; 1 is flat. That hour is from 09:00, or else the second of `hours`. By default 1.2 to 2.5, most likely 1.6.',
    ),
    profile: optional(
      atMost(number, 24, 'hours'),
      'In place of `peak`: a weight for each of `hours`, or 24 weights from midnight.',
    ),
  },
  check({ data }, complain) {
    if (has(data, 'every', 'cron', 'after', 'schedules'))
      complain('Reports take hours and days in place of a schedule.');
    if (has(data, 'peak') && has(data, 'profile')) complain('Use either peak or profile, not both.', 'profile');
    const hours = unlessRefused(() => parseHours(textOf(data.hours) ?? USUAL_HOURS));
    if (!hours || !Array.isArray(data.profile)) return;
    const count = Math.ceil(hours.ms / HOUR);
    if (![count, 24].includes(data.profile.length))
      complain(`Give ${count} weights, one for each of the hours, or 24 from midnight.`, 'profile');
    else if (data.profile.every((weight) => Number(weight) === 0))
      complain('At least one weight must be above 0.', 'profile');
  },
  compile(job, context, place) {
    const { label } = place;
    const each = context.pick(job.queriesPerHour, `${label}: queriesPerHour`);
    const { cuSeconds: cuSecondsEach, ...query } = queryCostOf(job, context, place);
    const users = job.users * context.growth(place, 'users');
    const hours = hoursInUse(job);
    const isPeakAssumed = !job.peak && !job.profile && hours.ms > HOUR;
    const peak =
      job.profile || hours.ms <= HOUR ? 1 : context.pick(job.peak ?? context.assume('readerPeak'), `${label}: peak`);
    const rates: Rates =
      job.profile?.map((weight, hour) => [Math.min(HOUR, hours.ms - hour * HOUR), weight]) ?? withBusyHour(hours, peak);
    const queries = (users * each * job.hours.ms) / HOUR;
    const perWeight = (queries * SECOND) / sum(rates, ([ms, rate]) => ms * rate);
    const phases = rates.map(([ms, rate]) => ({ ms, perSecond: rate * perWeight }));
    const base = context.node(place, {
      interactive: true,
      meter: 'power-bi',
      cannotRun: whyNoReportOpens(job.model, context),
    });
    context.assume('maxInteractiveTimepoints');
    return {
      node: { ...base, kind: 'crowd', phases, untilMs: Number.POSITIVE_INFINITY, cuSecondsEach, msEach: job.duration },
      runtime: 'measured',
      cost: isPeakAssumed ? 'assumed' : query.basis,
      notes: isPeakAssumed ? [{ code: 'busy-hour', peak }] : [],
      workings() {
        const factors = `${formatNumber(users)} users x ${formatNumber(each)} queries an hour x ${formatNumber(cuSecondsEach)} CU-s`;
        const draw = `${factors} = ${formatNumber((users * each * cuSecondsEach) / 3600)} CU`;
        const busiest = max(phases, ({ perSecond }) => perSecond * cuSecondsEach)!;
        const spread = `over ${formatNumber(hours.ms / HOUR)} hours a day, with ${formatNumber(busiest)} CU in the busy hour`;
        return [
          ...query.workings(),
          { label: 'Queries', text: draw, basis: query.basis, source: 'the scenario' },
          { label: 'Spread', text: spread, basis: isPeakAssumed ? 'assumed' : 'measured' },
        ];
      },
    };
  },
});
