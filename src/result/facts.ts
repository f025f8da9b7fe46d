/** A simulation's result before it is put into words: the same figures, with codes in place of sentences. */

import type { Verdict } from '../base/outcomes.ts';
import type { Blocker, Note, Reason } from '../base/reasons.ts';
import type { Throttled } from '../fabric/smoothing.ts';
import type { Caveat, ItemResult, JobResult, PoolResult, Result, Stretch } from './simulation.ts';

export interface ReasonCount {
  reason: Reason;
  runs: number;
  firstSeconds: number;
}

export interface ItemFacts extends Omit<ItemResult, 'reasons' | 'activities' | 'queries'> {
  /** The gravest first. */
  reasons: ReasonCount[];
  activities?: ItemFacts[];
  queries?: ItemFacts[];
  /** For a query. */
  fastCopy?: boolean;
  readsSource?: boolean;
  blockers?: Blocker[];
}

/** Something that keeps the verdict from being `ok`. Here and below, `capacity` is set only where there are several. */
export type Finding = { capacity?: string } & (
  | {
      kind: 'failure';
      /** The item where it began, and its job. */
      path: string;
      job: string;
      reason: Reason;
      runs: number;
      totalRuns: number;
      areQueries: boolean;
      /** Whether its pipeline still reports success. */
      isHandled: boolean;
      /** Set if the counts are not those of the time that is shown: the local time of the first. */
      firstAt?: string;
    }
  | { kind: 'cannot-pause'; sku: string }
  | { kind: 'unsustainable'; demandCu: number; supplyCu: number }
  | { kind: 'backlog'; waiting: Reason; loadPct: number }
  /** If `isSampled`, the time and the count are not those of the time that is shown. */
  | {
      kind: 'throttling';
      stage: Throttled;
      seconds: number;
      stretches: number;
      first: Stretch;
      longest: Stretch;
      isSampled: boolean;
    }
);

export function codeOf(finding: Finding): string {
  if (finding.kind === 'failure') return finding.reason.code;
  if (finding.kind === 'throttling') return finding.stage;
  return finding.kind === 'backlog' ? 'unsustainable' : finding.kind;
}

/** The same for findings of one trouble in different simulations. */
export const identityOfFinding = (finding: Finding): string =>
  JSON.stringify([finding.kind, codeOf(finding), finding.capacity, finding.kind === 'failure' && finding.path]);

export interface Judgement {
  verdict: Verdict;
  /** The gravest first. */
  findings: Finding[];
  /** What there is to say when nothing is wrong. */
  calm: {
    capacity?: string;
    sku: string;
    peakPct: number;
    overageCuSeconds: number;
    queuedRuns: number;
    anyRan: boolean;
  };
}

/** One line of `expect`, with its limit beside what was observed. */
export type ExpectationFacts = { key: string; item?: string; capacity?: string; met: boolean; failedRuns?: number } & (
  | { kind: 'verdict'; limit: string; observed: string; reason?: Reason }
  | { kind: 'seconds' | 'number' | 'percent' | 'money'; limit: number; observed: number; neverStarted?: boolean }
  | { kind: 'finish'; finish: ItemResult['finish']; neverStarted?: boolean }
  | { kind: 'fast-copy'; limit: boolean; queries: ItemFacts[] }
  | { kind: 'safe-dop'; limit: boolean; over: PoolResult[] }
  | { kind: 'absent' | 'unsuited' | 'never-due' }
);

export interface JobFacts extends ItemFacts, Omit<JobResult, keyof ItemResult> {
  /** `meanRunsPerDay` is 0 for what happens once or stops at `until`. A job that is always on `isEndless`. */
  schedule: { enabled: boolean; meanRunsPerDay: number; runsInAll: number; ends: boolean; isEndless: boolean };
}

/** What planners compare. */
export interface Score extends Judgement, Pick<Result, 'capacity' | 'capacities' | 'spark' | 'pools' | 'cost'> {
  /** The time that the totals are of. */
  seconds: number;
  jobs: JobFacts[];
  expectations: ExpectationFacts[];
}

export interface CaveatFacts {
  code: Caveat['code'];
  judgement: Judgement;
}

export interface SimulationFacts
  extends Score,
    Omit<Result, keyof Score | 'summary' | 'remedy' | 'cause' | 'reasons' | 'notes' | 'caveats'> {
  notes: { job?: string; capacity?: string; note: Note }[];
  /** Of all the time that is judged, where the rest is of the time that is shown. */
  overall: Score;
  caveats: CaveatFacts[];
}
