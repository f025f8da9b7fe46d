/** Recorded usage, played again at the times when it happened. */

import { bisectLeft, sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import { refuse } from '../base/input-error.ts';
import type { Note } from '../base/reasons.ts';
import { CARRYFORWARD, INTERACTIVE, mapColumns, type Recording } from '../base/recording.ts';
import { DAY } from '../base/time.ts';
import type { Basis } from '../fabric/figure.ts';
import {
  choice,
  defaulted,
  duration,
  type Fields,
  optional,
  required,
  text,
  whole,
} from '../scenario/schema/fields.ts';
import type { AnyJob } from '../scenario/schema/job.ts';
import type { Settings } from '../scenario/schema/settings.ts';
import { amounts } from '../scenario/schema/shared.ts';
import { quote } from '../scenario/suggest.ts';
import { formatWall, instantOf, toWall } from '../scenario/time.ts';
import { NEVER_REJECTED } from './context.ts';
import { workload } from './workload.ts';

const REPLAY = {
  file: required(text, 'The usage rows that `fabplan import usage` wrote, relative to the scenario.'),
  group: optional(whole, 'Replays only the rows of this group. By default, all.'),
  data: defaulted(
    choice('kind of data', ['operations', 'smoothed', 'averages']),
    'operations',
    'What the rows were made from, which decides how firm the result is said to be.',
  ),
  covers: optional(
    duration,
    'How much time the export tells of. If that is less than the horizon, `size` gives only a lower bound.',
  ),
  scale: defaulted(amounts, 1, 'Multiplies its CU-seconds: 1.3 is growth of 30%.'),
};

/** A `replay` job once its file has been read. The rows are sorted by `startMs`, which are instants. */
export interface LoadedReplay {
  rows?: Recording;
}

const KINDS: Record<Fields<typeof REPLAY>['data'], { runtime: Basis; cost: Basis; rows: string; note?: Note }> = {
  operations: {
    runtime: 'measured',
    cost: 'measured',
    rows: 'recorded operations',
    note: { code: 'replay-operations' },
  },
  smoothed: { runtime: 'assumed', cost: 'measured', rows: 'layers that add up to the recorded utilization' },
  averages: {
    runtime: 'assumed',
    cost: 'assumed',
    rows: 'even shares of recorded totals',
    note: { code: 'replay-averages' },
  },
};

/** The scenario's first and last instant, which must take in some of what it replays. */
function spanOf({ jobs, start, timezone, horizon }: Settings): [number, number] {
  const times = jobs.flatMap((job) => (job as LoadedReplay).rows?.startMs ?? []).filter(({ length }) => length > 0);
  const fromMs = instantOf(start, timezone);
  const toMs = fromMs + (horizon ?? 0);
  if (times.some((each) => each.some((time) => time >= fromMs && time < toMs))) return [fromMs, toMs];
  const first = Math.min(...times.map((each) => each[0]!));
  const days = Math.floor((Math.max(...times.map((each) => each.at(-1)!)) - first) / DAY) + 2;
  const day = formatWall(toWall(first, timezone)).slice(0, 10);
  return refuse(`A replay needs a start and a horizon that take in its rows: start: ${day} and horizon: ${days}d.`);
}

export const replay = workload({
  role: 'load',
  keys: REPLAY,
  compile(job, context, place) {
    const { rows, at, every, cron, until, schedules, after } = job as typeof job & AnyJob & LoadedReplay;
    if (!rows?.startMs.length) {
      refuse(
        `Replay ${quote(job.name)} has no rows. The command line reads its file; the library needs them as \`rows\`.`,
      );
    }
    if ((at ?? every ?? cron ?? until ?? schedules ?? after[0]) !== undefined)
      refuse(`Replay ${quote(job.name)} cannot have a schedule or "after": its rows carry their own times.`);

    const [fromMs, toMs] = context.once(['replayed span'], () => spanOf(context.scenario));
    const within = [fromMs, toMs].map((limit) => bisectLeft(rows.startMs, limit));
    const played = mapColumns(rows, (column) => column.subarray(...within));
    const stated = context.pick(job.scale, `${place.label}: scale`);
    const [scale, ofUsers] = [stated * context.growth(place), stated * context.growth(place, 'users')];
    const scaled = (each: number, row: number): number =>
      each * (played.classes[row] === INTERACTIVE ? ofUsers : scale);
    const { runtime, cost, note, rows: what } = KINDS[job.data];
    const isFirst = context.once(['first replay', job.data], () => job) === job;
    const isWhole =
      job.data === 'operations' && context.scenario.jobs.some((each) => 'data' in each && each.data === 'smoothed');
    const notes = note && isFirst && !isWhole ? [note] : [];
    if (played.classes[0] === CARRYFORWARD) notes.push({ code: 'replay-debt' });
    const missed = rows.startMs.length - played.startMs.length;
    if (missed > 0) {
      notes.push({ code: 'replay-outside', rows: missed, cuSeconds: sum(rows.cuSeconds) - sum(played.cuSeconds) });
    }
    return {
      node: {
        ...context.node(place, NEVER_REJECTED),
        ...played,
        kind: 'replay',
        startMs: played.startMs.map((time) => time - fromMs),
        cuSeconds: scale === 1 && ofUsers === 1 ? played.cuSeconds : played.cuSeconds.map(scaled),
      },
      runtime,
      cost,
      notes,
      workings: () => [
        {
          label: 'Replayed',
          text: `${formatNumber(played.startMs.length)} ${what}, ${formatNumber(sum(played.cuSeconds))} CU-s${scale === 1 ? '' : ` x ${formatNumber(scale)}`}`,
          basis: cost,
          source: job.file,
        },
      ],
    };
  },
});
