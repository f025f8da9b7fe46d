/** What a baseline keeps of a simulation: the whole time that was judged, never the week that is shown. */

import { min, sort, sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { LONG_RUN_MS } from '../../base/limits.ts';
import { DAY } from '../../base/time.ts';
import type { ItemFacts, SimulationFacts } from '../../result/facts.ts';
import { allItems, failedRuns, skusText } from '../../result/simulation.ts';
import type { Calendar } from '../../scenario/schedule.ts';
import { capacityIndexOf } from '../../scenario/tenant.ts';
import { meanOver } from '../../simulation/capacity-states.ts';
import { type Prepared, prepare } from '../../simulation/compile.ts';
import { inRunOrder, lasts, localTime, type Slot } from '../../simulation/timetable.ts';
import type { Job } from '../../workloads/index.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { RecordedItem, RecordedScenario } from './baseline.ts';

function itemRecord(job: ItemFacts, item: ItemFacts): RecordedItem {
  // An activity is skipped by design, as on a branch that is not taken.
  const skipped = item === job ? item.runs.skipped : 0;
  const due = item.runs.total - item.runs.skipped + skipped;
  return {
    job: job.name,
    part: item === job ? undefined : item.path.slice(job.path.length + 1),
    type: item.type,
    verdict: item.verdict,
    runs: item.startedRuns,
    dueRuns: due === item.startedRuns ? undefined : due,
    failedRuns: failedRuns(item) || undefined,
    skippedRuns: skipped || undefined,
    runtimeSeconds: item.runtimeSeconds.mean,
    maxRuntimeSeconds: item.runtimeSeconds.max,
    cuSeconds: item.cuSeconds,
    fastCopy: item.readsSource ? item.fastCopy : undefined,
  };
}

interface Rhythm {
  /** How often it is due for as long as it repeats. */
  perDay: number;
  /** When the first of its schedules ends. */
  untilMs: number;
}

function rhythmsOf(slots: Slot[]): Rhythm[] {
  const rhythms: Rhythm[] = [];
  for (const index of inRunOrder(slots)) {
    const { schedules, after, meanRunsPerDay } = slots[index]!;
    const before = after.map((each) => rhythms[each]!);
    const ending = schedules.filter((each) => each.firstMs !== undefined && !lasts(each));
    const ofEnding = sum(ending, (each) => each.perDay);
    rhythms[index] = {
      perDay: min(before, (each) => each.perDay) ?? Math.max(meanRunsPerDay, ofEnding),
      untilMs: min([...schedules, ...before], (each) => each.untilMs) ?? Number.POSITIVE_INFINITY,
    };
  }
  return rhythms;
}

/** The days that a job's totals stand for: those of its own runs, so that it does not matter where the window ends. */
function daysOf(job: Job, item: ItemFacts, slot: Slot, perDay: number, spanMs: number): number {
  if (job.type === 'replay' || !slot.isDue) return 0;
  if (slot.isEndless) {
    const days = (spanMs - Math.max(0, slot.schedules[0]?.firstMs ?? 0)) / DAY;
    return slot.meanRunsPerDay > 0 ? days : Math.min(days, slot.runsThatEnd);
  }
  // The runs of readers are their queries.
  const times =
    job.type === 'reports' ? sum(slot.schedules, (each) => each.between(0, spanMs).count) : item.runs.total / job.count;
  return perDay && times / perDay;
}

function scheduleKind(
  { isOff, isEndless, meanRunsPerDay }: Slot,
  perDay: number,
  untilMs: number,
): RecordedItem['schedule'] {
  if (isOff) return 'off';
  if (meanRunsPerDay > 0) return untilMs < LONG_RUN_MS ? 'partly-ends' : 'repeats';
  return perDay > 0 || isEndless || Number.isFinite(untilMs) ? 'ends' : 'once';
}

const minuteOf = (calendar: Calendar, ms: number): string => localTime(calendar, ms).slice(0, 16);

function scheduleRecords({ scenario, timetable, states }: Prepared, items: ItemFacts[]): Partial<RecordedItem>[] {
  const { slots, calendar, spanMs } = timetable;
  const pausedShares = states.map((own) => meanOver(own, 0, LONG_RUN_MS, ({ paused }) => Number(paused)));
  return rhythmsOf(slots).map(({ perDay, untilMs }, index) => {
    const slot = slots[index]!;
    const pausedShare = pausedShares[capacityIndexOf(scenario, scenario.jobs[slot.index]!)]!;
    const sinceMs = min(slot.schedules, (each) => each.sinceMs) ?? 0;
    const schedule = scheduleKind(slot, perDay, untilMs);
    const { name } = scenario.jobs[slot.index]!;
    const until = Number.isFinite(untilMs) && !slot.isOff ? minuteOf(calendar, untilMs) : undefined;
    return {
      schedule,
      from: sinceMs > 0 && schedule !== 'once' ? minuteOf(calendar, sinceMs) : undefined,
      until,
      needsEnd: (until && scenario.followed?.has(name)) || undefined,
      isExpired: (slot.isOff && scenario.expired?.has(name)) || undefined,
      isAlwaysOn: slot.isEndless || undefined,
      pausedPct: (slot.isEndless && slot.meanRunsPerDay > 0 && round(100 * pausedShare, 4)) || undefined,
      days: round(daysOf(scenario.jobs[slot.index]!, items[index]!, slot, perDay, spanMs), 9) || undefined,
    };
  });
}

export function recordOf(file: string, scenario: Scenario, facts: SimulationFacts): RecordedScenario {
  const { name, rulesVersion, rules, verdict, placeholders } = facts;
  const { capacity, capacities, jobs, seconds } = facts.overall;
  const { currency, cuHour, monthly } = facts.cost;
  const { total, ...charges } = monthly;
  const prepared = prepare(scenario);
  const { timetable, states } = prepared;
  const lastSku = states
    .map((own, id) => (timetable.changeSchedules[id]!.some((each) => lasts(each)) ? own[0]! : own.at(-1)!).sku.name)
    .join(' + ');
  const schedules = scheduleRecords(prepared, jobs);
  const items = jobs.flatMap((job, index) =>
    allItems([job]).map((item) => ({ ...itemRecord(job, item), ...(item === job && schedules[index]) })),
  );
  const peaks = capacities.map(({ name, verdict, peakUtilizationPct: peak }) => ({
    name,
    verdict,
    utilizationPct: peak,
  }));
  const listed = (names: string[] = []): string[] | undefined => (names.length > 0 ? sort(names) : undefined);
  return {
    file,
    name,
    rulesVersion,
    rules,
    sku: skusText(facts),
    lastSku: lastSku === skusText(facts) ? undefined : lastSku,
    start: minuteOf(timetable.calendar, 0),
    horizonSeconds: seconds,
    verdict,
    utilizationPct: capacity.peakUtilizationPct,
    cuSeconds: sum(capacities, ({ totalCuSeconds }) => totalCuSeconds),
    capacities: capacities.length > 1 ? peaks : undefined,
    cost: { currency, cuHour, total, monthly: Object.fromEntries(Object.entries(charges).filter(([, each]) => each)) },
    placeholders: listed(placeholders?.items.map(({ path }) => path)),
    notSimulated: listed(scenario.notSimulated.map(({ name, type }) => `${name} (${type})`)),
    jobs: sort(items, ({ job, part = '' }) => `${job}\0${part}`),
  };
}
