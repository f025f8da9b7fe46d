/** A verdict's cause, in words. */

import {
  capitalised,
  formatDuration,
  formatList,
  formatNumber,
  formatPercent,
  formatStage,
  formatWhen,
  plural,
} from '../../base/format.ts';
import { codeOf, type Finding, type Judgement } from '../../result/facts.ts';
import { reasonText } from './reasons.ts';
import { STAGE_WORDS } from './throttling.ts';

function throttlingText(throttling: Finding & { kind: 'throttling' }): string {
  const { stage, seconds, stretches, first, longest, isSampled } = throttling;
  const lasts = isSampled ? '' : ` for ${formatDuration(seconds)}${stretches > 1 ? ' in all,' : ''}`;
  const named = formatList(first.causes.slice(0, 2).map(({ job, sharePct }) => `${job} (${formatPercent(sharePct)})`));
  const causes = (first.causes[0]?.sharePct ?? 100) < 10 ? `many jobs together, led by ${named}` : named;
  const name = `${capitalised(STAGE_WORDS[stage].effect)} (${formatStage(stage)})`;
  const isNews = longest.setOffBy !== undefined && longest.setOffBy !== first.causes[0]?.job;
  const trigger = isNews ? ` ${stretches > 1 ? 'The longest stretch' : 'It'} is set off by ${longest.setOffBy}.` : '';
  return `${name}${lasts} from ${formatWhen(first.from)}${causes && `, caused by ${causes}`}.${trigger}`;
}

export const whyText = ({ job, reason, isHandled }: Finding & { kind: 'failure' }): string =>
  `${reasonText(reason)}${isHandled ? ` Pipeline ${job} still reports success.` : ''}`;

function failureText(failure: Finding & { kind: 'failure' }): string {
  const { path, reason, runs, totalRuns, areQueries, firstAt } = failure;
  const all = areQueries ? plural(totalRuns, 'query', 'queries') : plural(totalRuns, 'run');
  const count = totalRuns === 1 || firstAt ? '' : `: ${formatNumber(runs)} of ${all}`;
  const when = firstAt ? `, first on ${formatWhen(firstAt)}` : '';
  return `${path}${count} ${reason.outcome}${when}. ${whyText(failure)}`;
}

export const findingText = (finding: Finding): string => onCapacity(finding.capacity) + troubleText(finding);

export const onCapacity = (name: string | undefined): string => (name === undefined ? '' : `On ${name}: `);

function troubleText(finding: Finding): string {
  switch (finding.kind) {
    case 'failure':
      return failureText(finding);
    case 'throttling':
      return throttlingText(finding);
    case 'cannot-pause':
      return `The scenario pauses ${finding.sku}, and only F SKUs can be paused.`;
    case 'backlog':
      if (finding.waiting.code === 'refresh-parallelism')
        return `Model refreshes need ${formatPercent(finding.loadPct)} of the SKU's parallel refreshes, so they fall behind their schedules.`;
      return `A queue grows without end: ${formatPercent(finding.loadPct)} as much work arrives as can be done. ${reasonText(finding.waiting)}`;
    case 'unsustainable':
      return `Recurring jobs need ${formatNumber(finding.demandCu, 3)} CU (capacity units) on average, and the capacity gives ${formatNumber(finding.supplyCu)}, so it falls ever further behind.`;
  }
}

function calmText({ capacity, sku, peakPct, overageCuSeconds, queuedRuns, anyRan }: Judgement['calm']): string {
  if (!anyRan) return 'No job ran within the horizon.';
  const overage = overageCuSeconds > 0 ? `; overage pays for ${formatNumber(overageCuSeconds / 3600)} CU-hours` : '';
  const waits = queuedRuns > 0 ? `; ${plural(queuedRuns, 'run')} had to queue` : '';
  return `The load peaks at ${formatPercent(peakPct)} of ${capacity === undefined ? sku : `${capacity}'s ${sku}`}, and nothing is throttled${overage}${waits}.`;
}

/** The gravest finding, and the throttling behind it. */
export function causeText({ findings, calm }: Judgement): string {
  const [first] = findings;
  if (!first) return calmText(calm);
  const behind = findings
    .slice(1)
    .filter((each) => each.kind === 'throttling' && each.stage === codeOf(first) && each.capacity === first.capacity);
  return [findingText(first), ...behind.map(troubleText)].join(' ');
}
