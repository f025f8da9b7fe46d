import type { CostResult, PriceBasis, Result } from './simulation.ts';

export const GROUPINGS = ['owner', 'workspace', 'capacity', 'job'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface CostRow {
  name: string;
  /** The last three are nobody's: unused capacity, licences of viewers who have no job, and work without an owner or a workspace. */
  kind: Grouping | 'idle' | 'licences' | 'unassigned';
  monthlyCost: number;
  /** Its three parts. `work` is its share of the capacity, and all that is billed by use. */
  work: number;
  licences: number;
  idle: number;
  monthlyCuSeconds: number;
}

export interface Chargeback
  extends Pick<CostResult, keyof PriceBasis | 'billing' | 'unknownViewers'>,
    Pick<Result, 'verdict' | 'placeholders' | 'notSimulated'> {
  schemaVersion: 1;
  name: string;
  by: Grouping;
  /** The month's bill, as `simulate` gives it. The rows add up to it. */
  total: number;
  /** The dearest first, and then what is nobody's. */
  rows: CostRow[];
}
