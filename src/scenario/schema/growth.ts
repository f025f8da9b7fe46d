/** How fast a load grows. A rate is kept as a factor for one month: 6% is 1.06. */

import * as z from 'zod/mini';
import { refuse } from '../../base/input-error.ts';
import type { Range } from '../../fabric/figure.ts';
import { quote } from '../suggest.ts';
import { parsePercent, type Typed } from '../units.ts';
import { convert, mapping, optional, ranged, type Schema, scalar } from './fields.ts';

const GROWTH_KINDS = ['data', 'users'] as const;
export type GrowthKind = (typeof GROWTH_KINDS)[number];
export type GrowthRates = Partial<Record<GrowthKind, Range>>;

function parseRate(typed: Typed): number {
  const [, sign, amount] = /^\s*([-+]?)(.*)$/s.exec(String(typed))!;
  const factor = 1 + (sign === '-' ? -1 : 1) * parsePercent(amount!);
  return factor >= 0.5 && factor <= 2
    ? factor
    : refuse(`${quote(typed)} a month is not a likely growth: use -50% to 100%. Doubling in a year is 6% a month.`);
}

const single = scalar('percentage', parseRate);

export const growth: Schema<GrowthRates> = z.union([
  mapping({
    data: optional(ranged(single), 'A month: of rows, sizes, models, and the runtime and CU of background work.'),
    users: optional(ranged(single), 'A month: of readers, their licences, and the CU of interactive work.'),
  }).check(
    // Left alone, zod settles on a mapping whose keys are merely unknown, and never tells what is wrong with a range.
    z.check((payload) => {
      payload.aborted = payload.issues.length > 0;
    }),
  ),
  convert(ranged(single), (rate) => ({ data: rate, users: rate })),
]);
