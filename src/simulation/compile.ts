import { max, min, sum } from 'd3-array';
import { remembered } from '../base/once.ts';
import { DAY } from '../base/time.ts';
import type { TimeFrame } from '../engine/kernel/environment.ts';
import type { Arrivals } from '../engine/kernel/trigger.ts';
import { childNodes, type Node } from '../engine/nodes/node.ts';
import type { Plan, PlannedJob } from '../engine/plan.ts';
import { TIMEPOINT_MS } from '../fabric/smoothing.ts';
import type { Schedule } from '../scenario/schedule.ts';
import { Context, type Sampler } from '../workloads/context.ts';
import { compilePart } from '../workloads/index.ts';
import { type Part, partsOf } from '../workloads/part.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { type CapacityState, capacityStates, statesBetween } from './capacity-states.ts';
import { raiseCharges } from './grown-usage.ts';
import { inRunOrder, type Timetable, timetableOf } from './timetable.ts';

/** A scenario with its times worked out. What-ifs on ranges and growth share this. */
export interface Prepared {
  scenario: Scenario;
  timetable: Timetable;
  /** By capacity. */
  states: CapacityState[][];
}

export function prepare(scenario: Scenario, timetable = timetableOf(scenario)): Prepared {
  const { changeSchedules, spanMs } = timetable;
  const states = scenario.capacities.map((capacity, id) => capacityStates(capacity, changeSchedules[id]!, spanMs));
  return { scenario, timetable, states };
}

/** A scenario with one value picked from each range, ready for the engine. */
export interface Compiled extends Prepared {
  /** A part for each of the timetable's slots. */
  parts: Part[];
  context: Context;
}

export interface WhatIfFigures {
  sampler?: Sampler;
  /** How many times as much there is of all data, work and use. */
  growth?: number;
}

/** The steps that the engine takes for one run of a node. */
export function stepsOf(node: Node): number {
  if (node.kind === 'crowd') return sum(node.phases, ({ ms }) => ms) / TIMEPOINT_MS;
  if (node.kind === 'replay') return node.startMs.length;
  const inner = childNodes(node).reduce((sum, child) => sum + stepsOf(child), 0);
  return 1 + inner * (node.kind === 'loop' ? node.items : 1);
}

export function compileJob(index: number, context: Context): Part {
  const place = context.placeOfJob(index);
  return compilePart(context.scenario.jobs[index]!, context.on(place.capacity), place);
}

export const contextFor = (scenario: Scenario, { sampler = () => 0, growth = 1 }: WhatIfFigures = {}): Context =>
  new Context(scenario, sampler, compilePart, growth * (scenario.scale ?? 1));

/** A search tries many growths of one load. */
const knownUngrown = new WeakMap<Scenario, Part[]>();

function ungrownParts({ scenario, timetable }: Prepared, sampler: Sampler | undefined): Part[] {
  const make = (): Part[] => {
    const context = contextFor({ ...scenario, scale: 1 }, { sampler });
    return timetable.slots.map(({ index }) => compileJob(index, context));
  };
  return sampler ? make() : knownUngrown.getOrInsertComputed(scenario, make);
}

export function compile(prepared: Prepared, figures?: WhatIfFigures): Compiled {
  const { scenario, timetable, states } = prepared;
  const context = contextFor(scenario, figures);
  const parts = timetable.slots.map(({ index, schedules }) => {
    const part = compileJob(index, context);
    if ('untilMs' in part.node)
      part.node.untilMs = max(schedules, ({ untilMs }) => untilMs) ?? Number.POSITIVE_INFINITY;
    return part;
  });
  if (context.scale > 1) {
    for (const [slot, { node }] of ungrownParts(prepared, figures?.sampler).entries())
      raiseCharges(parts[slot]!.node, node, context.scale);
  }
  return { scenario, timetable, states, parts, context };
}

/** The jobs, activities and queries that run on a capacity. */
export const partsOn = ({ parts }: Compiled, capacity: number): Part[] =>
  parts.flatMap(partsOf).filter(({ node }) => node.capacity === capacity);

/** About how many steps the engine takes between two times. */
export function stepsBetween(
  { scenario, timetable: { slots }, parts }: Compiled,
  fromMs: number,
  toMs: number,
): number {
  const firings: number[] = [];
  const ofSchedule = ({ perDay, sinceMs, untilMs, between }: Schedule): number =>
    perDay > 0
      ? (perDay * Math.max(0, Math.min(toMs, untilMs) - Math.max(fromMs, sinceMs))) / DAY
      : between(fromMs, toMs).count;
  for (const slot of inRunOrder(slots)) {
    firings[slot] = min(slots[slot]!.after, (before) => firings[before]) ?? sum(slots[slot]!.schedules, ofSchedule);
  }
  return sum(slots, ({ index }, slot) => firings[slot]! * scenario.jobs[index]!.count * stepsOf(parts[slot]!.node));
}

/** The same frames are run on many SKUs, in many trials and with many edits. */
const arrivalsByFrame = remembered((_: Schedule) => new Map<string, Arrivals>());

export function jobsFor({ scenario, timetable, parts }: Compiled, arrivals?: Arrivals[][]): PlannedJob[] {
  return timetable.slots.map(({ index, after }, slot) => {
    const { count, whenPaused } = scenario.jobs[index]!;
    return { node: parts[slot]!.node, arrivals: arrivals?.[slot] ?? [], after, count, whenPaused };
  });
}

export function planFor(compiled: Compiled, frame: TimeFrame): Plan {
  const { timetable, states, context } = compiled;
  const { startMs, endMs } = frame;
  const key = `${startMs} ${endMs}`;
  const arrivalsOf = (schedule: Schedule): Arrivals =>
    arrivalsByFrame(schedule).getOrInsertComputed(key, () => schedule.between(startMs, endMs));
  const arrivals = timetable.slots.map(({ schedules }) => schedules.map(arrivalsOf));
  return {
    frame,
    capacities: states.map((own, id) => ({
      ...context.capacities[id]!,
      changes: own.length > 1 ? statesBetween(own, startMs, Number.POSITIVE_INFINITY) : [],
    })),
    resources: context.resources,
    jobs: jobsFor(compiled, arrivals),
  };
}
