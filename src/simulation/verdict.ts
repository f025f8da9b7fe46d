/** The verdict, and what is behind it. */

import { greatest, maxIndex, sum } from 'd3-array';
import { isFailure, type Verdict } from '../base/outcomes.ts';
import { identityOf, type Reason } from '../base/reasons.ts';
import { SECOND } from '../base/time.ts';
import { STAGES, type Throttled } from '../fabric/smoothing.ts';
import { codeOf, type Finding, type ItemFacts, type Judgement, type ReasonCount } from '../result/facts.ts';
import { allItems, type CapacityResult, childrenOf, failedRuns, type Stretch } from '../result/simulation.ts';
import { labelOf } from '../scenario/tenant.ts';
import { partsOf } from '../workloads/part.ts';
import type { Compiled } from './compile.ts';
import type { Pass } from './long-run/runner.ts';
import { localTime } from './timetable.ts';

/** The failures that began in an item, rather than in something inside it or around it. */
function ownFailures(item: ItemFacts, isJob: boolean): ReasonCount[] {
  if (item.reasons.length === 0) return [];
  const inner = new Set(childrenOf(item).flatMap((child) => child.reasons.map(({ reason }) => identityOf(reason))));
  return item.reasons.filter(({ reason }) => {
    // A Fail activity does what its author meant, so it only counts if it fails its job.
    if (reason.code === 'fail-activity') return isJob;
    return isFailure(reason.outcome) && reason.code !== 'parent-ended' && !inner.has(identityOf(reason));
  });
}

/** A failure that a pipeline handles still counts: the pipeline reports success, but the work was not done. */
function failures({ scenario, timetable, parts }: Compiled, pass: Pass, jobs: ItemFacts[]): Finding[] {
  const dateOf = (seconds: number): string | undefined =>
    pass.coverage === 'window' ? undefined : localTime(timetable.calendar, pass.fromMs + seconds * SECOND);
  const found = jobs.flatMap((job, slot) => {
    const items = allItems([job]);
    if (items.every(({ reasons }) => reasons.length === 0)) return [];
    const inner = partsOf(parts[slot]!);
    return items.flatMap((item, at) =>
      ownFailures(item, item === job).map((count) => ({ job, item, part: inner[at]!, ...count })),
    );
  });
  // A Fail activity is usually the consequence of another failure, so it comes last.
  const isConsequence = ({ code }: Reason): number => Number(code === 'fail-activity');
  return found
    .sort((a, b) => isConsequence(a.reason) - isConsequence(b.reason) || a.firstSeconds - b.firstSeconds)
    .map(({ job, item, part, reason, runs, firstSeconds }) => ({
      kind: 'failure',
      capacity: labelOf(scenario, part.node.capacity),
      path: item.path,
      job: job.name,
      reason,
      runs,
      totalRuns: item.runs.total,
      areQueries: item.type === 'reports',
      isHandled: failedRuns(job) === 0,
      firstAt: dateOf(firstSeconds),
    }));
}

function throttling({ stages }: CapacityResult, { world, coverage }: Pass, id: number, capacity?: string): Finding[] {
  const { spans } = world.capacities[id]!.stages;
  const lengthOf = ({ fromSeconds, toSeconds }: Stretch): number => toSeconds - fromSeconds;
  return STAGES.toReversed().flatMap((name): Finding[] => {
    const stretches = stages.filter(({ stage }) => stage === name);
    const [first, longest] = [stretches[0], greatest(stretches, lengthOf)];
    if (!first || !longest) return [];
    const seconds = sum(stages, (each, at) => (each.stage === name ? spans[at]!.weight * lengthOf(each) : 0));
    return [
      {
        kind: 'throttling',
        capacity,
        stage: first.stage,
        seconds,
        stretches: stretches.length,
        first,
        longest,
        isSampled: coverage !== 'window',
      },
    ];
  });
}

export const isFailing = ({ kind }: Finding): boolean => kind === 'failure' || kind === 'cannot-pause';

export const verdictOf = (findings: Finding[]): Verdict =>
  findings.some(isFailing) ? 'fail' : findings.length > 0 ? 'throttled' : 'ok';

/** The index of the capacity with the highest peak. */
export const fullestOf = (capacities: CapacityResult[]): number =>
  maxIndex(capacities, (each) => each.peakUtilizationPct);

export function judge(
  compiled: Compiled,
  pass: Pass,
  capacities: CapacityResult[],
  jobs: ItemFacts[],
  endless: Finding[],
): Judgement {
  const label = (id: number): string | undefined => labelOf(compiled.scenario, id);
  const stageOf = (finding: Finding): number => STAGES.indexOf(codeOf(finding) as Throttled);
  const findings: Finding[] = [
    ...capacities.flatMap(({ pauseRefusedOn: sku }, id) =>
      sku ? { kind: 'cannot-pause' as const, capacity: label(id), sku } : [],
    ),
    ...failures(compiled, pass, jobs),
    ...endless,
    ...capacities.flatMap((each, id) => throttling(each, pass, id, label(id))).sort((a, b) => stageOf(b) - stageOf(a)),
  ];
  const fullest = fullestOf(capacities);
  return {
    verdict: verdictOf(findings),
    findings,
    calm: {
      capacity: label(fullest),
      sku: pass.world.capacities[fullest]!.skuAtPeak.name,
      peakPct: capacities[fullest]!.peakUtilizationPct,
      overageCuSeconds: sum(capacities, ({ overageCuSeconds }) => overageCuSeconds),
      queuedRuns: sum(allItems(jobs), (item) => (childrenOf(item).length ? 0 : item.runs.queued)),
      anyRan: jobs.some(({ startedRuns }) => startedRuns > 0),
    },
  };
}

/** The verdict of one capacity alone. A scenario's only capacity has all its findings. */
export const verdictOn = (name: string, findings: Finding[]): Verdict =>
  verdictOf(findings.filter(({ capacity = name }) => capacity === name));
