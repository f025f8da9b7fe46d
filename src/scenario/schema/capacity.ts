import { min } from 'd3-array';
import * as z from 'zod/mini';
import { refuse } from '../../base/input-error.ts';
import { LIST_PRICES, MIN_WAREHOUSE_CU } from '../../fabric/prices.ts';
import { SKU_NAMES } from '../../fabric/skus.ts';
import {
  choice,
  convert,
  cron,
  defaulted,
  duration,
  flag,
  mapping,
  moment,
  number,
  optional,
  percent,
  positive,
  required,
  type Schema,
  text,
  whole,
  zone,
} from './fields.ts';

const sku = choice('SKU', SKU_NAMES);

const change = mapping({
  at: optional(moment, 'When it happens. With `cron`, not before then.'),
  cron: optional(cron, 'Repeats by the local clock.'),
  timezone: optional(zone, "The zone of `at` and `cron`, if not the scenario's."),
  for: optional(positive(duration), 'How long the change lasts each time. By default, until another undoes it.'),
  resize: optional(sku, 'The new SKU. Booked usage and carryforward stay.'),
  pause: optional(flag, 'Cancels running work, and bills all that is still owed at pay-as-you-go. F SKUs only.'),
  resume: optional(flag, 'Starts again with an empty ledger.'),
});

const surgeProtection = convert(
  mapping({
    reject: required(percent, 'New background runs are rejected from when the 24-hour gauge reaches this.'),
    recover: required(percent, 'They are let in again when it falls below this.'),
  }),
  (surge) =>
    surge.recover > 0 && surge.recover <= surge.reject ? surge : refuse('recover must be above 0% and at most reject.'),
);

const limitCuHours = optional(number, 'New runs are refused once this much was used in the last 24 hours.');
const category = (what: string): z.ZodMiniOptional<Schema<{ limitCuHours?: number }>> =>
  optional(mapping({ limitCuHours }), `Bills ${what} on demand. \`{}\` sets no limit.`);
const dataFactoryAlias = optional(
  mapping({ limitCuHours }),
  'Another name for `data-factory`. Of several limits, the smallest holds.',
);

const onDemandKeys = mapping({
  spark: optional(
    mapping({
      maxCu: required(positive(whole), 'Spark gets twice this many vCores, and a queue this long.'),
      limitCuHours,
    }),
    'Bills Spark on demand, without bursting.',
  ),
  'data-factory': category('copies, activity runs, dataflows of both generations, Airflow and dbt'),
  warehouse: optional(
    mapping({
      maxCu: optional(
        convert(whole, (cu) => (cu >= MIN_WAREHOUSE_CU ? cu : refuse(`Fabric's least is ${MIN_WAREHOUSE_CU}.`))),
        "The workspace's ceiling, at which queries queue. By default Microsoft's for the SKU, about 9.7 times its CU.",
      ),
      limitCuHours,
    }),
    'Bills warehouses on demand, without bursting. `{}` sets no limit.',
  ),
  'power-bi': category('model refreshes and report queries'),
  eventhouse: category('eventhouses'),
  eventstream: category('eventstreams, Activator and Fabric events'),
  'sql-database': category('SQL databases'),
  copilot: category('Copilot and AI functions'),
  'data-agent': category('data agents'),
  onelake: category('the transactions of `onelake` jobs'),
  mirroring: category("mirroring's change feed and views"),
  'vnet-gateway': optional(mapping({}), "Bills VNet gateways' uptime on demand. No limit stops it, so write `{}`."),
  'app-development': category('GraphQL and user data functions'),
  copy: dataFactoryAlias,
  orchestration: dataFactoryAlias,
  dataflow: dataFactoryAlias,
});

const onDemand = convert(onDemandKeys, ({ copy, orchestration, dataflow, ...categories }) => {
  const given = [categories['data-factory'], copy, orchestration, dataflow].filter((terms) => terms !== undefined);
  if (given.length > 0) categories['data-factory'] = { limitCuHours: min(given, (terms) => terms.limitCuHours) };
  return categories;
});

export const capacity = mapping({
  sku: required(sku, 'The SKU: F2 to F8192, F0 (all on demand), P1 to P5, Trial (or FTL64), or FTL4.'),
  sparkBurst: defaulted(flag, false, 'Under `classic`, opts into the 3 x burst. Under `current`, see `jobBurst`.'),
  jobBurst: defaulted(flag, true, "Fabric's job-level bursting. Without it, one Spark job is held to the base vCores."),
  reserveMaxCores: defaulted(
    flag,
    false,
    `Fabric's "Reserve maximum cores": each Spark job must find room for its pool's most nodes, and holds them.`,
  ),
  reserved: defaulted(flag, false, 'Whether the SKU is paid by a one-year reservation, paused or not.'),
  viewers: optional(
    whole,
    'People who need a licence below F64. By default the users of all its `reports` jobs together. Count someone who reads from several capacities once, on the smallest.',
  ),
  surgeProtection: optional(surgeProtection, 'Rejects background work early, to protect reports.'),
  overage: optional(
    mapping({ limitCuHours: required(number, 'The most CU-hours to buy in any 24 hours.') }),
    'Pays off carryforward at 3 x pay-as-you-go in place of throttling. F SKUs only.',
  ),
  onDemand: defaulted(onDemand, {}, 'Workloads that leave the capacity and are billed unsmoothed.'),
  changes: defaulted(z.array(change), [], 'Resizes, pauses and resumes.'),
});

const price = (value: number, description: string): Schema<number> => defaulted(number, value, description);

const discount = convert(percent, (share) => (share <= 1 ? share : refuse('The most is 100%.')));

export const prices = mapping({
  currency: defaulted(text, LIST_PRICES.currency, 'The currency of these prices. Another one needs `cuHour` too.'),
  date: optional(text, 'When and where these prices hold, as shown beside them.'),
  cuHour: price(LIST_PRICES.cuHour, 'Pay-as-you-go price of a CU-hour.'),
  reservationDiscount: defaulted(
    discount,
    `${LIST_PRICES.reservationDiscount * 100}%`,
    'What a one-year reservation saves.',
  ),
  threeYearDiscount: optional(
    discount,
    'What a three-year reservation saves. There is no default: use your own quote.',
  ),
  viewerMonth: optional(
    number,
    `A Power BI Pro licence for a month. By default ${LIST_PRICES.viewerMonth} USD; in another currency, converted as \`cuHour\` is.`,
  ),
  adfCoreHour: optional(
    number,
    `An ADF data flow vCore-hour. By default ${LIST_PRICES.adfCoreHour} USD, converted likewise.`,
  ),
});
