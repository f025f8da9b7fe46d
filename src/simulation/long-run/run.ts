/** Runs the engine over the time that is judged: a window of it whole, or the long run by a sample of its days. */

import { max, sum } from 'd3-array';
import { LIMITS } from '../../base/limits.ts';
import { DAY, WEEK } from '../../base/time.ts';
import type { Footprints } from '../../engine/shortcut/footprint.ts';
import type { World } from '../../engine/world.ts';
import { type Compiled, stepsBetween } from '../compile.ts';
import { Deadlines } from '../deadlines.ts';
import { withShortcuts } from '../footprints.ts';
import { tooManyRuns } from '../timetable.ts';
import { dayStart, LONGEST_MEMORY_DAYS, sampleDays } from './days.ts';
import { memoryDays } from './memory.ts';
import { type DayReport, leadInStart, type Pass, Runner, type RunOptions } from './runner.ts';

/** The warm-up may take this many steps, or as many as the window itself. */
const WARM_UP_STEPS = 2e6;
/** Once the verdict can get no worse, this many days more show how bad it is. */
const DAYS_AFTER_WORST = 35;
/** A backlog this long shows all there is to see. */
const LONGEST_BACKLOG = LIMITS.runsAtOnce / 4;

function refuseIfTooLong(steps: number): void {
  if (steps > LIMITS.runs) throw tooManyRuns(steps);
}

/** Gives `simulate` a new runner, and another if a shortcut turns out not to hold. */
function withRunner<T>(compiled: Compiled, steps: number, options: RunOptions, simulate: (runner: Runner) => T): T {
  const run = (footprints?: Footprints): T => simulate(new Runner(compiled, { ...options, footprints }));
  const notesEnds = Boolean(options.onRunEnd) || !new Deadlines(compiled).isEmpty;
  return (options.takesShortcuts ?? !options.onTimepoint) ? withShortcuts(compiled, steps, notesEnds, run) : run();
}

/** Simulates a window whole, after a warm-up, and lets its work finish and its debt drain. */
export function runWindow(
  compiled: Compiled,
  fromMs: number,
  toMs: number,
  leadInMs: number,
  options: RunOptions = {},
): Pass {
  const steps = stepsBetween(compiled, fromMs, toMs);
  refuseIfTooLong(steps);
  const wantedMs = fromMs - leadInStart(compiled, fromMs, leadInMs);
  const affordable = Math.max(WARM_UP_STEPS, steps) / stepsBetween(compiled, fromMs - wantedMs, fromMs);
  const startMs = leadInStart(compiled, fromMs, affordable < 1 && fromMs === 0 ? wantedMs * affordable : leadInMs);

  return withRunner(compiled, steps, options, (runner) => {
    const world = runner.open({ startMs, countFromMs: fromMs, endMs: toMs });
    world.warmUp(fromMs);
    const firstDay = Math.round(fromMs / DAY);
    for (let day = firstDay; world.env.clock.now < toMs && !runner.isStopped; day++) {
      runner.runDay(world, day, Math.min(toMs, dayStart(compiled.timetable.calendar, day + 1)));
    }
    runner.isStopped ||= !world.drain(options.stopAt && 2 * WEEK);
    runner.close(world);
    return runner.pass(fromMs, toMs, 'window', Math.ceil(memoryDays(compiled, world)) * DAY);
  });
}

/** Every day in turn, for a load whose debt or backlog lasts for weeks. */
function runEveryDay(compiled: Compiled, options: RunOptions): Pass {
  const { calendar, spanMs, slots } = compiled.timetable;
  const canFail = compiled.parts.some(({ node }) => node.kind !== 'steady');
  const lastFirstDay =
    (max(
      slots.flatMap(({ schedules }) => schedules),
      ({ firstMs }) => firstMs,
    ) ?? 0) / DAY;
  const affordableDays = (LIMITS.runs / stepsBetween(compiled, 0, spanMs)) * (spanMs / DAY);
  const weights = new Array<number>(Math.round(spanMs / DAY)).fill(1);
  return withRunner(compiled, stepsBetween(compiled, 0, spanMs), options, (runner) => {
    let worstSinceDay: number | undefined;
    const isEnough = ({ failures, worstStage }: DayReport, { env }: World): boolean => {
      const day = runner.reports.size;
      if (failures > 0 || (!canFail && worstStage > 0)) worstSinceDay ??= day;
      if (day > affordableDays && worstSinceDay === undefined) refuseIfTooLong(stepsBetween(compiled, 0, spanMs));
      const hasSeenAll =
        day >= Math.max((worstSinceDay ?? Number.POSITIVE_INFINITY) + DAYS_AFTER_WORST, lastFirstDay + 1);
      return hasSeenAll || day > affordableDays || env.runsUnderWay > LONGEST_BACKLOG;
    };
    runner.runRange({ firstDay: 0, weights }, Number.POSITIVE_INFINITY, isEnough);
    return runner.pass(0, dayStart(calendar, runner.reports.size), 'sample', Number.POSITIVE_INFINITY);
  });
}

/** It tries a short memory first, and a longer one whenever the simulation shows that effects last longer. */
export function runLong(compiled: Compiled, options: RunOptions = {}): Pass {
  const { calendar, spanMs } = compiled.timetable;
  for (let needed = memoryDays(compiled), days = 2; needed <= LONGEST_MEMORY_DAYS;) {
    while (days < needed) days *= 2;
    const { ranges, standIns } = sampleDays(compiled, days);
    const steps = sum(ranges, ({ firstDay, weights }) =>
      stepsBetween(compiled, dayStart(calendar, firstDay - days), dayStart(calendar, firstDay + weights.length)),
    );
    refuseIfTooLong(steps);
    const runner = withRunner(compiled, steps, options, (runner) => {
      for (const range of ranges) {
        runner.runRange(range, days * DAY);
        needed = runner.memoryMs / DAY;
        if (runner.isStopped || needed > days) break;
      }
      return runner;
    });
    if (runner.isStopped || needed <= days) return runner.pass(0, spanMs, 'sample', days * DAY, standIns);
  }
  return runEveryDay(compiled, options);
}

/** All of the time that the scenario asks about. */
export function runJudged(compiled: Compiled, options?: RunOptions): Pass {
  const { isLongRun, spanMs } = compiled.timetable;
  return isLongRun ? runLong(compiled, options) : runWindow(compiled, 0, spanMs, Number.POSITIVE_INFINITY, options);
}

/** Every day from the start, up to `mostDays` or until `isEnough`, without the drain. */
export function runFromStart(
  compiled: Compiled,
  mostDays: number,
  isEnough?: (days: number, world: World) => boolean,
): Pass {
  refuseIfTooLong(stepsBetween(compiled, 0, mostDays * DAY));
  const runner = new Runner(compiled, {});
  const weights = new Array<number>(mostDays).fill(1);
  runner.runRange(
    { firstDay: 0, weights },
    Number.POSITIVE_INFINITY,
    (_, world) => isEnough?.(runner.reports.size, world) ?? false,
  );
  return runner.pass(0, dayStart(compiled.timetable.calendar, runner.reports.size), 'sample', Number.POSITIVE_INFINITY);
}

/** A few days only: a quick way to look for trouble where it is most likely. */
export function runDays(compiled: Compiled, days: number[], leadInMs: number, options: RunOptions): Pass {
  const steps = sum(days, (day) => stepsBetween(compiled, day * DAY - leadInMs, (day + 1) * DAY));
  return withRunner(compiled, steps, options, (runner) => {
    for (const firstDay of days) if (!runner.isStopped) runner.runRange({ firstDay, weights: [1] }, leadInMs);
    return runner.pass(0, compiled.timetable.spanMs, 'part', leadInMs);
  });
}
