/** The simulation on a time axis: a sketch for a terminal, and charts and runs for a page. */

import { range } from 'd3-array';
import { formatDuration, formatNumber, formatStage, round } from '../../../base/format.ts';
import { isFailure, OUTCOMES } from '../../../base/outcomes.ts';
import { STAGES, type Throttled } from '../../../fabric/smoothing.ts';
import type { Outline, Result, Series } from '../../../result/simulation.ts';
import type { Span, SpanRow, Spans } from '../../../result/spans.ts';
import { type Blocks, note, section } from '../../blocks.ts';
import { plain } from '../../text.ts';
import type { BarRow, PackedBar } from '../../timeline.ts';
import { STAGE_WORDS } from '../../wording/throttling.ts';
import { titleFor } from '../phrases.ts';
import { panelsOf } from './charts.ts';

export const sketchSections = ({ capacities, outline }: Result): Blocks =>
  capacities.length > 1
    ? capacities.map((each) => each.outline && sketchOf(each.outline, `Load on ${each.name}`))
    : outline && sketchOf(outline, 'Load');

const sketchOf = ({ stepSeconds, utilizationPct, stage }: Outline, title: string): Blocks =>
  section(
    title,
    { kind: 'sketch', stepSeconds, loadPct: utilizationPct, levels: stage, marks: [' ', 'd', 'r', 'R'] },
    stage.some(Boolean) && note('d reports are slowed, r reports are refused, R all new work is refused'),
  );

/** So many rows of runs fit on a printed page. */
const GANTT_ROWS = 15;

const RUN_KEYS = [
  { colour: 'wait', label: 'Waiting or delayed' },
  { colour: 'startup', label: 'Start-up' },
  { colour: 'work', label: 'Working' },
  { colour: 'failure', label: 'Rejected, failed or cancelled' },
  { colour: 'raw', label: 'Skipped' },
];

/** Tenths of a second only where they would be shown. */
const short = (seconds: number): number => round(seconds, seconds < 10 ? 1 : 0);

const barOf = ({ fromSeconds, toSeconds, waitSeconds, startupSeconds, outcome, runs }: Span): PackedBar => [
  round(fromSeconds),
  short(toSeconds - fromSeconds),
  short(waitSeconds),
  short(startupSeconds),
  OUTCOMES.indexOf(outcome),
  runs,
];

const barRowOf = ({ name, path, spans, ...rest }: SpanRow): BarRow => ({
  ...rest,
  name: plain(name),
  title: plain(path),
  hasFailure: spans.some(({ outcome }) => isFailure(outcome)),
  bars: spans.map(barOf),
});

function spanRows({ rows, others }: Spans): SpanRow[] {
  if (!others) return rows;
  const name = `${formatNumber(others.items)} more, together`;
  return [...rows, { name, path: name, depth: 0, stream: false, retried: false, spans: others.spans }];
}

export function timelineSection(result: Result, series: Series): Blocks {
  const { startUtc, timezone, horizonSeconds } = result;
  const rows = spanRows(result.spans ?? { rows: [] });
  const hasSharedBars = rows.some(({ spans }) => spans.some(({ runs }) => runs > 1));
  const all = result.capacities.map((each) => each.series ?? series);
  const panels = result.capacities.flatMap((each, capacity) =>
    panelsOf(each, all[capacity]!).map((panel) => ({
      ...panel,
      title: titleFor(panel.title, each, result),
      capacity,
    })),
  );
  const stages = STAGES.filter((_, stage) => stage > 0 && all.some((each) => each.stage.includes(stage)));
  return section(
    'Over time',
    note(
      `Times are in ${timezone}. Each point is the highest value in ${formatDuration(series.stepSeconds)}. Past the dotted line nothing new is scheduled, and what is left of the load runs out.`,
    ),
    {
      kind: 'timeline',
      startUtc,
      timezone,
      horizonSeconds,
      series: all,
      shading: stages.map((stage) => ({
        colour: stage,
        label: `${STAGE_WORDS[stage as Throttled].effect} (${formatStage(stage)})`,
      })),
      panels,
      runKeys: hasSharedBars ? [...RUN_KEYS, { colour: 'merged', label: 'Several runs' }] : RUN_KEYS,
      gantts: range(0, rows.length, GANTT_ROWS).map((from) => rows.slice(from, from + GANTT_ROWS).map(barRowOf)),
    },
    hasSharedBars &&
      note(
        'In the busiest rows, runs that are close in time and ended the same way share a bar. No failure is left out.',
      ),
  );
}
