/** The jobs, each with its activities or queries beneath it, and those that use the most. */

import { sort, sum } from 'd3-array';
import { formatDuration, formatMoney, formatNumber, formatPercent, plural, round } from '../../../base/format.ts';
import { OUTCOMES } from '../../../base/outcomes.ts';
import type { Basis } from '../../../fabric/figure.ts';
import {
  allItems,
  childrenOf,
  failedRuns,
  type ItemResult,
  type JobResult,
  type Result,
} from '../../../result/simulation.ts';
import { type Blocks, column, group, leftOut, note, numbers, optional, prose, section, table } from '../../blocks.ts';
import type { Room, TableCell } from '../../document.ts';
import { sentences } from '../../text.ts';
import { MARKS, marked, rangeText, toneOf } from '../phrases.ts';

const MOST_CONSUMERS = 10;
const CU_SECONDS = 'CU-s is usage in the time shown, in CU-seconds: one capacity unit for one second.';

interface JobRow extends ItemResult {
  depth: number;
  isCritical: boolean;
  monthlyCost?: number;
  capacity?: string;
  workspace?: string;
}

const rowsOf = (item: ItemResult, depth: number, isCritical: boolean): JobRow[] => [
  { ...item, depth, isCritical },
  ...childrenOf(item).flatMap((child) => {
    // An only child is on the critical path if its parent is, and it ran.
    const onPath = item.criticalPath
      ? (depth === 0 || isCritical) && item.criticalPath.includes(child.name)
      : isCritical && child.startedRuns > 0;
    return rowsOf(child, depth + 1, onPath);
  }),
];

/** The rows that fail, then those that use the most. A parent ranks at least as high as its children. */
function mostImportant(rows: JobRow[], most: number): Set<JobRow> {
  const failing = new Set(rows.filter((row) => allItems([row]).some(failedRuns)));
  const ranked = rows.toSorted((a, b) => Number(failing.has(b)) - Number(failing.has(a)) || b.cuSeconds - a.cuSeconds);
  return new Set(ranked.slice(0, most));
}

/** Jobs have room of their own, so that no job gives way to the parts of another. */
function shownRows(jobs: JobResult[], { jobRows, partRows }: Room): JobRow[] {
  const trees = jobs.map((job) => rowsOf(job, 0, false));
  const tops = trees.map(([job]) => job!);
  const kept = mostImportant(tops, jobRows);
  const rows = trees.filter(([job]) => kept.has(job!)).flat();
  const parts = rows.filter((row) => !kept.has(row));
  const shown = kept.union(mostImportant(parts, partRows));
  return rows.filter((row) => shown.has(row));
}

function shortNumber(value: number): string {
  if (value >= 1e10) return `${formatNumber(value / 1e9)}B`;
  return value >= 1e7 ? `${formatNumber(value / 1e6)}M` : formatNumber(value);
}

const amount = (value: number, basis: Basis, detail?: string): TableCell | string =>
  value > 0 ? { ...marked(formatNumber(value), basis), short: marked(shortNumber(value), basis).text, detail } : '-';

function dayShare({ daySharePct, basis }: ItemResult): TableCell | string {
  const short = formatPercent(daySharePct);
  return daySharePct > 0 ? { ...marked(short, basis.cuSeconds), short } : '-';
}

function nameCell({ name, path, depth, isCritical }: JobRow): TableCell {
  const mark = isCritical ? ' <' : '';
  return { text: name + mark, tone: depth === 0 ? 'strong' : undefined, tree: { depth, path: path + mark } };
}

function runtimeCell({ startedRuns, runtimeSeconds, basis, range }: ItemResult): TableCell | string {
  const detail = rangeText(range?.runtimeSeconds, formatDuration);
  return startedRuns > 0 || runtimeSeconds.mean > 0
    ? { ...marked(formatDuration(runtimeSeconds.mean), basis.runtime), detail }
    : '-';
}

function verdictCell({ verdict, runs, retries, reasons }: ItemResult): TableCell {
  const counts = OUTCOMES.filter((outcome) => outcome !== 'ok' && runs[outcome] > 0 && runs.total > 1)
    .reverse()
    .map((outcome) => `${formatNumber(runs[outcome])} ${outcome}`);
  if (retries > 0) counts.push(`retries: ${formatNumber(retries)}`);
  return { text: verdict, tone: toneOf(verdict), detail: counts.join(', '), hint: reasons[0]?.message };
}

/** The meanings of the marks that these items' figures carry. */
function marksIn(items: ItemResult[]): string[] {
  const bases = new Set<string>(
    items.flatMap(({ startedRuns, basis }) => (startedRuns > 0 ? Object.values(basis) : [])),
  );
  return Object.entries(MARKS).flatMap(([basis, { sign, meaning }]) => (bases.has(basis) ? `${sign} ${meaning}` : []));
}

const marksNote = (marks: string[]): Blocks => marks.length > 0 && note(`Marks: ${marks.join('; ')}.`);

export function jobsSection({ jobs, cost, capacities }: Result, room: Room): Blocks {
  if (jobs.length === 0) return false;
  const rows = shownRows(jobs, room);
  const jobsLeft = jobs.length - rows.filter(({ depth }) => depth === 0).length;
  const monthly = ({ monthlyCost }: JobRow): string =>
    monthlyCost === undefined ? '' : formatMoney(monthlyCost, cost.currency);
  const legend = marksIn(rows);
  if (rows.some(({ isCritical }) => isCritical)) legend.push('< decides how long its job takes');
  const finePrint = sentences(
    rows.some(({ range }) => range) &&
      'A low and a high figure come from simulating with every range at its low end, and at its high end.',
    marksIn(rows).length > 0 && 'Unmarked figures follow from the scenario and from documented rates.',
  );
  return section(
    'Jobs',
    table(rows, [
      prose('Job', nameCell),
      column('Workspace', ({ workspace = '' }) => workspace, { optional: true }),
      column('On', ({ capacity = '' }) => (capacities.length > 1 ? capacity : '')),
      column('Type', ({ type }) => type, { optional: true }),
      numbers('Runs', ({ runs }) => ({ text: formatNumber(runs.total), short: shortNumber(runs.total) })),
      numbers('Runtime', runtimeCell),
      numbers('Wait', ({ waitSeconds }) => (waitSeconds.max > 0 ? formatDuration(waitSeconds.max) : '-')),
      numbers('Peak CU', ({ peakCu, basis }) => amount(peakCu, basis.cuSeconds)),
      numbers('CU-s', (row) =>
        amount(row.cuSeconds, row.basis.cuSeconds, rangeText(row.range?.cuSeconds, formatNumber)),
      ),
      numbers('Of day', dayShare),
      numbers('A month', monthly, { optional: true }),
      column('Verdict', verdictCell),
    ]),
    leftOut(jobsLeft, 'smaller jobs'),
    leftOut(allItems(jobs).length - rows.length - jobsLeft, 'smaller parts of jobs'),
    note(
      `Runtime is the mean, and wait the longest. ${CU_SECONDS} "Of day" is how much of the capacity's whole day the job needs, on a day that it runs.`,
    ),
    marksNote(legend),
    finePrint !== '' && optional(group(note(finePrint))),
  );
}

export function topConsumersSection({ jobs, cost }: Result): Blocks {
  const money = (amount: number): string => formatMoney(amount, cost.currency);
  const total = sum(jobs, ({ monthlyCost }) => monthlyCost);
  const paying = sort(jobs, ({ monthlyCost }) => -monthlyCost).filter(({ monthlyCost }) => monthlyCost > 0);
  const top = paying.slice(0, MOST_CONSUMERS);
  const rows = table(top, [
    prose('Job', ({ name }) => name),
    numbers('A month', ({ monthlyCost, basis }) => marked(money(monthlyCost), basis.cuSeconds)),
    column("Share of all jobs' cost", ({ monthlyCost }) => ({
      text: formatPercent((100 * monthlyCost) / total),
      barPct: round((100 * monthlyCost) / top[0]!.monthlyCost, 1),
    })),
  ]);
  const rest = paying.slice(MOST_CONSUMERS);
  const restCost = money(sum(rest, ({ monthlyCost }) => monthlyCost));
  return (
    rows &&
    optional(
      section(
        'Top consumers',
        rows,
        rest.length > 0 && note(`That leaves ${restCost} a month for ${plural(rest.length, 'other job')}.`),
        note(
          "A capacity's price, idle time included, is split among its jobs by the usage that each asks for in a month. What is billed for a job apart from that is added; licences are not. So stopping a job saves its share only if a smaller SKU then fits.",
        ),
        marksNote(marksIn(top)),
      ),
    )
  );
}
