/** What a month brings in overage and in bills at pauses, which only a simulation can tell. */

import { max, sum } from 'd3-array';
import { LONG_RUN_MS } from '../../base/limits.ts';
import { DAY, WEEK } from '../../base/time.ts';
import type { Schedule } from '../../scenario/schedule.ts';
import { withCapacity } from '../../scenario/tenant.ts';
import { type Compiled, type Prepared, prepare } from '../compile.ts';
import { forLongRun, lasts, MONTH_MS, monthsOf } from '../timetable.ts';
import { sampleDays } from './days.ts';
import { memoryDays } from './memory.ts';
import { runFromStart, runLong } from './run.ts';
import type { Pass } from './runner.ts';

/** In CU-seconds. */
export interface Extras {
  pauses: number;
  overage: number;
}

/** The debt of something that happens once is followed for at most this long. */
const AFTERMATH_DAYS = 35;
/** Under a short horizon, a load whose days never repeat is priced from this many days. */
const ROUGH_DAYS = 91;

/** By capacity. */
export const extrasOf = ({ world }: Pass, factor = 1): Extras[] =>
  world.capacities.map((each) => ({ pauses: factor * each.pauseCuSeconds, overage: factor * each.overageCuSeconds }));

export const noExtras = ({ states }: Prepared): Extras[] => states.map(() => ({ pauses: 0, overage: 0 }));

export const hasExtras = ({ scenario, states }: Prepared): boolean =>
  scenario.capacities.some(({ overage }) => overage) || states.some((own) => own.some(({ paused }) => paused));

const perMonth = (pass: Pass): Extras[] => extrasOf(pass, MONTH_MS / (pass.toMs - pass.fromMs));

/** The scenario without what happens once or stops, and when the last of that is over. */
function lastingPart(compiled: Compiled): { lasting: Compiled; lastEventMs: number | undefined; months: number } {
  const { scenario, timetable, states } = compiled;
  const ending: Schedule[] = [];
  const lastingSlots = timetable.slots.map((slot) => {
    const schedules = slot.schedules.filter((each) => lasts(each, slot.isEndless));
    ending.push(...slot.schedules.filter((each) => !schedules.includes(each)));
    return { ...slot, schedules };
  });
  // What is known of the same slots serves again.
  const slots = ending.length > 0 ? lastingSlots : timetable.slots;
  const months =
    max(timetable.slots, (slot) =>
      max(slot.schedules, (each) => (ending.includes(each) ? monthsOf(each, slot.isEndless) : 1)),
    ) ?? 1;
  const kept = scenario.capacities.map(({ changes }, id) =>
    changes.map(
      ({ resize }, at) => Boolean(resize) || states[id]!.at(-1)!.paused || lasts(timetable.changeSchedules[id]![at]!),
    ),
  );
  ending.push(...timetable.changeSchedules.flatMap((own, id) => own.filter((_, at) => !kept[id]![at])));
  const capacities = scenario.capacities.map((each, id) => ({
    ...each,
    changes: each.changes.filter((_, at) => kept[id]![at]),
  }));
  const changeSchedules = timetable.changeSchedules.map((own, id) => own.filter((_, at) => kept[id]![at]));
  const prepared = prepare(capacities.reduce(withCapacity, scenario), {
    ...forLongRun(timetable),
    slots,
    changeSchedules,
  });
  const lastEventMs = max(ending, ({ firstMs, untilMs }) =>
    firstMs === undefined || untilMs > LONG_RUN_MS ? firstMs : untilMs,
  );
  return { lasting: { ...compiled, ...prepared }, lastEventMs, months };
}

function runLasting(lasting: Compiled, judgedMs: number): Pass {
  const isRough = judgedMs < 52 * WEEK && sum(sampleDays(lasting, 2).ranges, ({ weights }) => weights.length) > 52 * 7;
  return isRough ? runFromStart(lasting, ROUGH_DAYS) : runLong(lasting);
}

/** What recurs is a long-run mean, whatever the horizon. What happens once is counted once, with all that it causes. */
export function monthlyExtras(compiled: Compiled, pass: Pass): Extras[] {
  const { timetable, parts } = compiled;
  if (!hasExtras(compiled) || !timetable.recurs) return extrasOf(pass);
  if (parts.some(({ node }) => node.kind === 'replay')) {
    // A recording is all that is known, so its window stands for every month.
    return perMonth(pass).map((each, id) =>
      timetable.changeSchedules[id]!.some((change) => lasts(change))
        ? each
        : { ...each, pauses: extrasOf(pass)[id]!.pauses },
    );
  }
  const { lasting, lastEventMs, months } = lastingPart(compiled);
  const recurs = hasExtras(lasting) && lasting.timetable.slots.some(({ schedules }) => schedules.length > 0);
  if (lastEventMs === undefined && pass.coverage === 'sample') return perMonth(pass);
  const mean = recurs ? perMonth(runLasting(lasting, timetable.spanMs)) : noExtras(compiled);
  if (lastEventMs === undefined) return mean;

  const lastDay = Math.ceil(lastEventMs / DAY);
  const whole = runFromStart(
    compiled,
    lastDay + AFTERMATH_DAYS,
    (days, world) => days >= lastDay + memoryDays(compiled, world),
  );
  const [all, without] = [
    extrasOf(whole),
    recurs ? extrasOf(runFromStart(lasting, whole.days.length)) : noExtras(compiled),
  ];
  return mean.map(({ pauses, overage }, id) => {
    const once = (key: keyof Extras): number => Math.max(0, all[id]![key] - without[id]![key]) / months;
    return { pauses: pauses + once('pauses'), overage: overage + once('overage') };
  });
}
