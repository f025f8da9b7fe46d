import type { Range } from './figure.ts';
import { type Connector, DATABASES } from './sources.ts';

/** Raise this whenever a rule, rate or estimate changes, so that older baselines say why they differ. */
export const RULES_VERSION = '2027-01-08';

export const RULE_SET_NAMES = ['current', 'classic'] as const;
export type RuleSetName = (typeof RULE_SET_NAMES)[number];

export const DATAFLOW_FATES = ['finish-queries', 'fail', 'finish-refresh'] as const;

export interface RuleSet {
  name: RuleSetName;
  /** The share of Spark cores that is open to notebooks. */
  notebookShare: number;
  /** Whether Spark bursts without the scenario opting in, and for one job alone. */
  alwaysBursts: boolean;
  /** The end of a pool's node range that a job must find room for. */
  reserves: 'min' | 'max';
  queuesNotebooks: boolean;
  slowOneNodePools: boolean;
  /** Whether CI/CD dataflows exist, with their two-tier rate and the Modern Evaluator. */
  cicdDataflows: boolean;
  fastCopyConnectors: readonly Connector[];
  csvOptionsBlockFastCopy: boolean;
  /** What becomes of a running dataflow when background rejection starts. */
  dataflowOnRejection: (typeof DATAFLOW_FATES)[number];
  adfColdStartSeconds: Range;
}

export const RULE_SETS: Record<RuleSetName, RuleSet> = {
  current: {
    name: 'current',
    notebookShare: 1,
    alwaysBursts: true,
    reserves: 'min',
    queuesNotebooks: true,
    slowOneNodePools: false,
    cicdDataflows: true,
    fastCopyConnectors: ['adls', 'blob', 'lakehouse', ...DATABASES],
    csvOptionsBlockFastCopy: false,
    dataflowOnRejection: 'finish-queries',
    adfColdStartSeconds: { low: 180, likely: 240, high: 300 },
  },
  /** Fabric in early 2024. */
  classic: {
    name: 'classic',
    notebookShare: 0.85,
    alwaysBursts: false,
    reserves: 'max',
    queuesNotebooks: false,
    slowOneNodePools: true,
    cicdDataflows: false,
    fastCopyConnectors: ['adls', 'blob', 'lakehouse', 'azure-sql', 'postgresql'],
    csvOptionsBlockFastCopy: true,
    dataflowOnRejection: 'fail',
    adfColdStartSeconds: { low: 300, likely: 360, high: 420 },
  },
};
