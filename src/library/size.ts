import { type SizeOptions, size as sizeFacts } from '../planning/size/index.ts';
import { sizeTenant } from '../planning/size/tenant.ts';
import { wordSizing, wordTenantSizing } from '../report/wording/sizing.ts';
import type { Sizing, TenantSizing } from '../result/sizing.ts';
import type { Scenario } from '../workloads/scenario.ts';

export const size = (scenario: Scenario, options?: SizeOptions): Sizing | TenantSizing =>
  scenario.capacities.length > 1
    ? wordTenantSizing(sizeTenant(scenario, { withChances: true, ...options }))
    : wordSizing(sizeFacts(scenario, { withChances: true, ...options }));
