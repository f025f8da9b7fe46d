/** Turns a row of rates into a type of job: one that is billed for each run, or one that is billed while it is up. */

import { sum } from 'd3-array';
import { formatNumber } from '../../base/format.ts';
import { SECOND } from '../../base/time.ts';
import type { Task } from '../../engine/nodes/node.ts';
import { type Basis, type Range, type Working, weakest } from '../../fabric/figure.ts';
import type { Meter } from '../../fabric/prices.ts';
import { TIMEPOINT_MS } from '../../fabric/smoothing.ts';
import type { Check } from '../../scenario/consistency.ts';
import type { Fields, Shape } from '../../scenario/schema/fields.ts';
import type { GrowthKind } from '../../scenario/schema/growth.ts';
import { activeFor, needsDuration } from '../always-on.ts';
import { type Context, NEVER_REJECTED, type Place } from '../context.ts';
import { measuredOf, measuredWorkings, spreadOver, timeText, upSession } from '../figures.ts';
import type { Draft, Line, Measurable } from '../part.ts';
import { type Workload, workload } from '../workload.ts';

/** One value from the range under a key. */
export type Picker = (range: Range, key: string) => number;

interface MeterRow<S extends Shape> {
  meter: Meter;
  isInteractive?: boolean;
  /** By default, data. */
  growsWith?: GrowthKind;
  keys: S;
  check?: Check;
}

interface RunRow<S extends Shape> extends MeterRow<S> {
  /** In CU-seconds. */
  lines(job: Fields<S>, run: { pick: Picker; seconds: number }): Line[];
}

export interface UptimeRow<S extends Shape> extends MeterRow<S> {
  /** In CU. */
  lines(job: Fields<S>, pick: Picker): Line[];
  /** How long it stays up after its last use. */
  idleMs?(job: Fields<S>): number;
}

const pickerOf =
  (context: Context, { label }: Place): Picker =>
  (range, key) =>
    context.pick(range, `${label}: ${key}`);

const amountOf = ([, units, rate]: Line): number => units * rate.value;
const basisOf = ([, , rate, basis = 'measured']: Line): Basis => weakest(rate.basis, basis);

/** The sum of some lines, how firm it is, and its arithmetic. A line of nothing is left out, unless all are. */
function addUp(all: Line[], unit: 'CU' | 'CU-s'): { total: number; basis: Basis; workings(): Working[] } {
  const lines = all.some(amountOf) ? all.filter(amountOf) : all.slice(0, 1);
  const working = (line: Line): Working => {
    const [label, units, { value, source }] = line;
    const text = `${formatNumber(units, 4)} x ${formatNumber(value, 5)} ${unit} = ${formatNumber(amountOf(line), 3)} ${unit}`;
    return { label, text, basis: basisOf(line), source };
  };
  return { total: sum(lines, amountOf), basis: weakest(...lines.map(basisOf)), workings: () => lines.map(working) };
}

export const billedByRun = <S extends Shape>(row: RunRow<S>): Workload<S> =>
  workload({
    role: 'work',
    keys: row.keys,
    check: row.check,
    compile(job, context, place) {
      const growth = context.growth(place, row.growsWith);
      const stated = measuredOf(job as Measurable, context, place, 1);
      const { ms: statedMs = TIMEPOINT_MS } = stated;
      const cost = addUp(row.lines(job, { pick: pickerOf(context, place), seconds: statedMs / SECOND }), 'CU-s');
      // More users send more requests, and more data makes a run longer.
      const ms = row.growsWith === 'users' ? statedMs : Math.round(statedMs * growth);
      const bill = spreadOver(growth * (stated.cuSeconds ?? cost.total), ms);
      if (row.isInteractive) context.assume('maxInteractiveTimepoints');
      return {
        node: context.task(place, { ms, bill }, { meter: row.meter, interactive: row.isInteractive }),
        runtime: stated.ms === undefined ? 'assumed' : 'measured',
        cost: stated.cuSeconds === undefined ? cost.basis : 'measured',
        workings: () => [
          ...(stated.ms === undefined ? [{ label: 'Runtime', text: timeText(ms), basis: 'assumed' as const }] : []),
          ...measuredWorkings(stated),
          ...(stated.cuSeconds === undefined ? cost.workings() : []),
        ],
      };
    },
  });

export interface Uptime {
  meter: Meter;
  cu: number;
  idleMs: number;
}

/** One use of an item that stays up for a while afterwards. Uses that overlap pay for it once. */
export function useOf({ meter, cu, idleMs }: Uptime, ms: number, context: Context, place: Place): Task {
  const session = upSession(context.idOf('uptime', ...place.path), cu, idleMs);
  const task = context.task(place, { ms, bill: () => 0, session }, { ...NEVER_REJECTED, meter });
  return Object.assign(task, { streams: true });
}

export const idleWorking = ({ cu, idleMs }: Uptime): Working => ({
  label: 'Idle time',
  text: `up to ${timeText(idleMs)} after its last use: ${formatNumber((cu * idleMs) / SECOND)} CU-s`,
  basis: 'documented',
});

export const billedWhileUp = <S extends Shape>(row: UptimeRow<S>): Workload<S & { duration: typeof activeFor }> =>
  workload({
    role: 'load',
    keys: { duration: activeFor, ...row.keys },
    check(entry, complain) {
      needsDuration(entry, complain);
      row.check?.(entry, complain);
    },
    compile(definition, context, place): Draft {
      const job = definition as unknown as Fields<S> & { duration?: number };
      const { meter, isInteractive: interactive } = row;
      const growth = context.growth(place, row.growsWith);
      const { total, basis, workings } = addUp(row.lines(job, pickerOf(context, place)), 'CU');
      const idleMs = row.idleMs?.(job);
      const figures = { runtime: 'measured', cost: basis } as const;
      if (job.duration === undefined || idleMs === undefined) {
        const base = { ...context.node(place, { meter, interactive }), streams: true };
        const draw = { cu: growth * total, ms: job.duration, untilMs: Number.POSITIVE_INFINITY };
        return { ...figures, node: { ...base, kind: 'steady', ...draw }, workings };
      }
      // The runs of a `count` are so many items, which share one bill here.
      const uptime = { meter, cu: total * place.concurrent, idleMs };
      const node = useOf(uptime, Math.round(job.duration * growth), context, place);
      return { ...figures, node, workings: () => [...workings(), idleWorking(uptime)] };
    },
  });
