/** What a load needs, hour by hour. */

import { DAY, HOUR, MINUTE } from '../../base/time.ts';
import type { Node } from '../../engine/nodes/node.ts';
import { isAdfMeter } from '../../fabric/adf-prices.ts';
import { indexInView } from '../../scenario/tenant.ts';
import { toWall } from '../../scenario/time.ts';
import type { Compiled } from '../../simulation/compile.ts';
import { dayStart } from '../../simulation/long-run/days.ts';
import { runJudged } from '../../simulation/long-run/run.ts';
import { sparkCores } from '../../workloads/spark/pools.ts';

export interface Hour {
  /** Whether anything runs, or is about to. */
  isBusy: boolean;
  smoothedCu: number;
  sparkCores: number;
  /** What runs and may need a SKU of some size. */
  nodes: Set<Node>;
}

/** A resume is not instant, so it must come at least this long before a run. */
export const RESUME_MS = 5 * MINUTE;

/** Hours of the local clock, each with the time at which it begins. An hour can come more than once, in parts. */
export function hoursOf(compiled: Compiled): [number, Hour][] {
  const { calendar } = compiled.timetable;
  const pastHourMs = toWall(calendar.startMs, calendar.zone) % HOUR;
  const startOf = (ms: number): number => Math.floor((ms + pastHourMs) / HOUR) * HOUR - pastHourMs;
  // What is learnt on a simulated day, also of the hours before it, holds for every day that it stands for.
  const byDay = new Map<number, Map<number, Hour>>();
  let today = { day: Number.NaN, fromMs: Number.NaN, toMs: Number.NaN };
  const at = (ms: number, now: number): Hour => {
    if (!(now >= today.fromMs && now < today.toMs)) {
      const nearest = Math.round(now / DAY);
      const day = dayStart(calendar, nearest) > now ? nearest - 1 : nearest;
      today = { day, fromMs: dayStart(calendar, day), toMs: dayStart(calendar, day + 1) };
    }
    const hours = byDay.getOrInsertComputed(today.day, () => new Map());
    return hours.getOrInsertComputed(startOf(ms) - today.fromMs, () => ({
      isBusy: false,
      smoothedCu: 0,
      sparkCores: 0,
      nodes: new Set(),
    }));
  };
  const id = indexInView(compiled.scenario);
  const cores = sparkCores(compiled.context, id);
  const { standIns } = runJudged(compiled, {
    takesShortcuts: true,
    onStart: () => byDay.clear(),
    onTimepoint({ capacities, resources, shortcuts, env: { clock } }) {
      const [capacity, spark, hour] = [capacities[id]!, resources.get(cores), at(clock.now, clock.now)];
      hour.smoothedCu = Math.max(hour.smoothedCu, capacity.readings.utilization * capacity.sku.cu);
      hour.sparkCores = Math.max(hour.sparkCores, (spark?.used ?? 0) + (shortcuts?.lanes.unitsHeld(cores) ?? 0));
      hour.isBusy ||= capacity.cu > 1e-6 || hour.sparkCores > 0;
    },
    onRunEnd({ state: { node }, submittedMs, now }) {
      if (node.capacity !== id || isAdfMeter(node.meter) || node.kind === 'replay') return;
      for (let ms = startOf(submittedMs - RESUME_MS); ms <= Math.max(submittedMs, now - 1); ms += HOUR) {
        at(ms, now).isBusy = true;
        if (node.cannotRun && ms + HOUR > submittedMs) at(ms, now).nodes.add(node);
      }
    },
  });
  return standIns.flatMap((standIn, day) => {
    const fromMs = dayStart(calendar, day);
    return [...(byDay.get(standIn) ?? [])].map(([ms, hour]): [number, Hour] => [fromMs + ms, hour]);
  });
}
