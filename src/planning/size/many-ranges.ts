/**
 * With many ranges, trials are dear and differ in little but how full they are. Where CU is the only limit that can be
 * met, what holds in one trial is then taken to hold in every emptier one.
 */

import type { Limit } from '../../result/sizing.ts';
import type { Compiled } from '../../simulation/compile.ts';

const MANY_RANGES = 100;

export const hasManyRanges = ({ context }: Compiled): boolean => context.inputs.size > MANY_RANGES;

export const isAboutCu = (limit: Limit): boolean =>
  limit.code === 'cu' || (limit.kind === 'expect' && limit.expectation.key === 'maxUtilization');
