/** What `recover` is told, as typed and as parsed. */

import { readOption, refuse } from '../../base/input-error.ts';
import { LIST_PRICES, type Prices } from '../../fabric/prices.ts';
import { SKU_NAMES, type Sku, skuNamed } from '../../fabric/skus.ts';
import { TIMEPOINT_SECONDS } from '../../fabric/smoothing.ts';
import { chosen } from '../../scenario/suggest.ts';
import { parseDuration, parseNumber } from '../../scenario/units.ts';
import { pricesOf } from '../../simulation/prices.ts';

export interface RecoverQuestion {
  sku: string;
  /** Any of the 10-minute, 60-minute and 24-hour gauges, in percent, read at one timepoint. */
  interactiveDelay?: number | string;
  interactiveRejection?: number | string;
  backgroundRejection?: number | string;
  /** In place of gauges: the CU-seconds of one job that has just ended, and how long it ran, such as `17h`. */
  used?: number | string;
  over?: string;
  /** The background load that was there before and goes on, in percent of the SKU. */
  load?: number | string;
  /** Of a CU-hour, pay-as-you-go. */
  price?: number | string;
  currency?: string;
}

export interface Incident {
  sku: Sku;
  /** In the order of `GAUGE_TIMEPOINTS`, where 1 is the limit. */
  gauges: (number | undefined)[];
  job?: { cuSeconds: number; ms: number };
  /** The steady load, in CU-seconds a timepoint. */
  load: number;
  prices: Prices;
}

export const GAUGE_FLAGS = ['--interactive-delay', '--interactive-rejection', '--background-rejection'];

const read = <T>(flag: string, typed: number | string | undefined, parse: (typed: string) => T): T | undefined =>
  readOption(flag, typed?.toString(), parse);

/** These options are always percentages, so the sign is optional. */
const parseShare = (typed: string): number => parseNumber(typed.replace(/\s*%$/, '')) / 100;

function pricesIn({ price, currency = LIST_PRICES.currency }: RecoverQuestion): Prices {
  if (price === undefined && currency.toUpperCase() !== LIST_PRICES.currency) refuse('--currency needs --price too.');
  const cuHour = read('--price', price, parseNumber) ?? LIST_PRICES.cuHour;
  return pricesOf({ prices: { currency, cuHour, reservationDiscount: LIST_PRICES.reservationDiscount } });
}

export function incidentOf(question: RecoverQuestion): Incident {
  const sku = skuNamed(chosen('SKU', question.sku ?? refuse('Give --sku, such as --sku F64.'), SKU_NAMES));
  if (sku.cu === 0) refuse(`${sku.name} is never throttled. If work is refused, raise its on-demand limit.`);
  const typed = [question.interactiveDelay, question.interactiveRejection, question.backgroundRejection];
  const gauges = GAUGE_FLAGS.map((flag, gauge) => read(flag, typed[gauge], parseShare));
  const cuSeconds = read('--used', question.used, parseNumber);
  const ms = read('--over', question.over, parseDuration);
  const hasGauge = gauges.some((reading) => reading !== undefined);
  if ([cuSeconds, ms].some((value) => (value !== undefined) === hasGauge))
    refuse(`Give the gauges that you have (${GAUGE_FLAGS.join(', ')}), or else --used with --over.`);
  return {
    sku,
    gauges,
    job: hasGauge ? undefined : { cuSeconds: cuSeconds!, ms: ms! },
    load: (read('--load', question.load, parseShare) ?? 0) * sku.cu * TIMEPOINT_SECONDS,
    prices: pricesIn(question),
  };
}
