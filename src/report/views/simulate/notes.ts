/** What a reader of a simulation should know besides its figures. */

import { sum } from 'd3-array';
import { formatDuration, formatNumber, formatWhen } from '../../../base/format.ts';
import { allItems, type CapacityResult, type Result } from '../../../result/simulation.ts';
import { type Blocks, column, folded, list, note, optional, prose, section, table } from '../../blocks.ts';
import type { Room } from '../../document.ts';
import { jobNotes, reasonTexts, saidOnce } from '../phrases.ts';

/** The reasons that the verdict's cause does not already give, leaving throttling to its own table. */
export function otherReasons({ reasons, cause, capacities }: Result): string[] {
  const shownStages = new Set<string>(capacities.flatMap(({ stages }) => stages.map(({ stage }) => stage)));
  return reasonTexts(
    reasons.filter(
      ({ message, code, path }) => (path !== undefined || !shownStages.has(code)) && !cause.includes(message),
    ),
  );
}

/** What keeps queries that read a source from Fast Copy, each with its queries and its fix. */
export function fastCopySection({ jobs }: Result, { listEntries }: Room): Blocks {
  const findings = allItems(jobs)
    .filter(({ type }) => type === 'dataflow')
    .flatMap(({ queries = [] }) => queries)
    .filter(({ readsSource, fastCopy }) => readsSource && !fastCopy)
    .flatMap(({ path, blockers }) =>
      blockers.map(({ message, fix }) => ({ name: path, text: `${message}. Fix: ${fix}.` })),
    );
  return (
    findings.length > 0 &&
    section(
      'Without Fast Copy',
      note("Fast Copy is a dataflow's faster way to load a large source."),
      list(saidOnce(findings), listEntries),
    )
  );
}

function capacityNotes(capacity: CapacityResult): string[] {
  const [firstSurge] = capacity.surgeProtection;
  const surged = formatDuration(sum(capacity.surgeProtection, (each) => each.toSeconds - each.fromSeconds));
  const paid = {
    'still owed at a pause, and billed then': capacity.pauseCuSeconds,
    'past what the SKU gives, and paid for as overage': capacity.overageCuSeconds,
    'billed on demand, apart from the SKU': capacity.onDemandCuSeconds,
  };
  return [
    ...(firstSurge ? [`Surge protection refused jobs for ${surged}, first at ${formatWhen(firstSurge.from)}.`] : []),
    ...Object.entries(paid).flatMap(([how, used]) => (used > 0 ? `${formatNumber(used)} CU-s were ${how}.` : [])),
  ];
}

export function notes(result: Result): string[] {
  return [
    ...result.capacities.flatMap((each) =>
      capacityNotes(each).map((text) => (result.capacities.length > 1 ? `${each.name}: ${text}` : text)),
    ),
    ...result.jobs.flatMap(({ name, adfCoreHours }) =>
      adfCoreHours
        ? `${name}: ${formatNumber(adfCoreHours)} vCore-hours in Azure Data Factory, which cost money but use none of the capacity.`
        : [],
    ),
    ...result.jobs.flatMap(({ name, type, runs }) =>
      type === 'reports' && runs.delayed > 0
        ? `${name}: ${formatNumber(runs.delayed)} of ${formatNumber(runs.total)} queries were delayed 20 s.`
        : [],
    ),
    ...jobNotes(result),
  ];
}

export function assumptionsSection({ assumptions }: Result): Blocks {
  const rows = table(assumptions, [
    column('Assumption', ({ key }) => key),
    column('Value', ({ value }) => value),
    prose('Meaning', ({ description }) => description.replaceAll('`', '')),
  ]);
  const advice = note('Microsoft does not document these. Change them under "assumptions" in the scenario.');
  return rows && optional(folded(section('Assumptions', rows, advice)));
}
