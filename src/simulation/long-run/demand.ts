/** What the jobs ask for in the long run, and whether the capacity can keep that up. */

import { group, sort, sum } from 'd3-array';
import { LONG_RUN_MS } from '../../base/limits.ts';
import { DAY, SECOND, WEEK } from '../../base/time.ts';
import type { BookedState } from '../../engine/booked-state.ts';
import { claimOfNode, type Node, nodesIn, sharesSession } from '../../engine/nodes/node.ts';
import { runIsolated } from '../../engine/run-isolated.ts';
import type { World } from '../../engine/world.ts';
import { isFSku } from '../../fabric/skus.ts';
import type { Finding } from '../../result/facts.ts';
import { failedRuns } from '../../result/simulation.ts';
import { labelOf } from '../../scenario/tenant.ts';
import { capacitySpecOf } from '../../workloads/capacity-spec.ts';
import { type Part, partsOf } from '../../workloads/part.ts';
import { type CapacityState, meanOver, statesBetween } from '../capacity-states.ts';
import type { Compiled, Prepared } from '../compile.ts';
import { lasts, type Slot } from '../timetable.ts';
import { charged, times, type Usage, usageByCapacity } from '../usage.ts';
import type { Pass } from './runner.ts';

const totalRuns = (world: World, { node }: Part): number => sum(Object.values(world.nodes.get(node.id)!.tally.runs));

const isLoad = ({ kind }: Node): boolean => kind === 'crowd' || kind === 'steady' || kind === 'replay';

/** Without limits, jobs meet only in sessions. So this many others share a simulation, and each runs as if alone. */
const BATCH = 25;

/** Runs share the uptime of a gateway or a pool, so a run alone would pay too much for it. */
function withUptimeOf(simulated: World, runs: number, alone: World): World {
  for (const [id, { node, account }] of alone.nodes) {
    if (runs > 0 && node.kind === 'task' && node.session?.seats === Number.POSITIVE_INFINITY)
      account.usage.cuSeconds = simulated.nodes.get(id)!.account.usage.cuSeconds / runs;
  }
  return alone;
}

/** Each job's usage of each capacity each time that it is due, had nothing failed; for an endless load, in a day. */
export function demandsOf({ scenario, timetable, parts, context }: Compiled, { world, coverage }: Pass): Usage[][] {
  const isApart = parts.map(
    ({ node }, slot) => !timetable.slots[slot]!.isOff && !isLoad(node) && !nodesIn(node).some(sharesSession),
  );
  const batches = new Map<number, World>();
  const batchWith = (slot: number): World =>
    batches.getOrInsertComputed(slot - (slot % BATCH), (first) => {
      const batch = parts.slice(first, first + BATCH).filter((_, at) => isApart[first + at]);
      return runIsolated(
        batch.map(({ node }) => node),
        context,
      );
    });
  return parts.map((part, slot) => {
    const { index, isOff } = timetable.slots[slot]!;
    const { count } = scenario.jobs[index]!;
    const usage = (factor: number, of = world): Usage[] =>
      usageByCapacity([part], of).map((each) => times(each, factor));
    const { node } = part;
    if (isOff) return usage(1);
    if (node.kind === 'replay') return usage(DAY / timetable.spanMs);
    if (node.kind === 'crowd' || node.kind === 'steady') {
      const cuMs =
        node.kind === 'steady'
          ? node.cu * (node.ms ?? DAY)
          : node.cuSecondsEach * sum(node.phases, (each) => each.ms * each.perSecond);
      return usage(0).with(node.capacity, charged(world.nodes.get(node.id)!.account.usage, (count * cuMs) / SECOND));
    }
    const runs = totalRuns(world, part);
    const hasFailures = partsOf(part).some(
      ({ node }) => world.nodes.has(node.id) && failedRuns(world.nodes.get(node.id)!.tally) > 0,
    );
    if (runs > 0 && !hasFailures && coverage !== 'part') return usage(count / runs);
    return usage(count, isApart[slot] ? batchWith(slot) : withUptimeOf(world, runs, runIsolated([node], context)));
  });
}

/** The average CU that lasting jobs ask of each capacity. Recorded history does not recur. */
export const recurringCu = ({ timetable, parts, states }: Compiled, demands: Usage[][]): number[] =>
  states.map(
    (_, id) =>
      sum(demands, (eachTime, slot) =>
        parts[slot]!.node.kind === 'replay' ? 0 : eachTime[id]!.capacity * timetable.slots[slot]!.meanRunsPerDay,
      ) /
      (DAY / SECOND),
  );

/** A capacity's states once it has settled: the last year of the long run if changes repeat, and else the last state. */
function lastingStates(
  compiled: Prepared,
  id: number,
): {
  states: CapacityState[];
  mean(measure: (state: CapacityState) => number): number;
} {
  const states = compiled.states[id]!;
  if (!compiled.timetable.changeSchedules[id]!.some((each) => lasts(each)))
    return { states: states.slice(-1), mean: (measure) => measure(states.at(-1)!) };
  const fromMs = LONG_RUN_MS - 52 * WEEK;
  return {
    states: statesBetween(states, fromMs, LONG_RUN_MS),
    mean: (measure) => meanOver(states, fromMs, LONG_RUN_MS, measure),
  };
}

function growingDebt(compiled: Prepared, id: number, demandCu: number): Finding[] {
  const { states, mean } = lastingStates(compiled, id);
  // A pause pays off any debt.
  if (states.length > 1 && states.some(({ paused }) => paused)) return [];
  const overageCu =
    (capacitySpecOf(compiled.scenario.capacities[id]!, compiled.scenario).overageLimitCuSeconds ?? 0) / (DAY / SECOND);
  const supplyCu = mean(({ sku }) => sku.cu + (isFSku(sku) ? overageCu : 0));
  const capacity = labelOf(compiled.scenario, id);
  return demandCu > supplyCu + 1e-9 ? [{ kind: 'unsustainable', capacity, demandCu, supplyCu }] : [];
}

export const growingDebts = (prepared: Prepared, demandsCu: number[]): Finding[] =>
  demandsCu.flatMap((cu, id) => growingDebt(prepared, id, cu));

/** The share of a job's runs that would not be skipped as duplicates, if each took this long and none had to wait. */
function shareNotSkipped({ schedules }: Slot, runtimeMs: number): number {
  const dueMs = schedules.flatMap(({ between, firstMs = 0 }) => {
    const { count, at } = between(firstMs, firstMs + WEEK);
    return Array.from({ length: count }, (_, index) => at(index));
  });
  let [started, freeMs] = [0, Number.NEGATIVE_INFINITY];
  for (const ms of sort(dueMs)) if (ms >= freeMs) [started, freeMs] = [started + 1, ms + runtimeMs];
  return started / (dueMs.length || 1);
}

/** Units times milliseconds that a node's runs asked of their resource, with the runs that waiting made Fabric skip. */
function unitMsAsked({ node, tally, resource }: BookedState, slot: Slot): number {
  const { units, growth } = claimOfNode(node)!;
  // Such a run needs the same in all, however few units it is given at a time.
  if (resource!.rules.growthComesFirst && node.kind === 'task') return growth!.wanted * node.ms * tally.started;
  const meanMs = (tally.runtimeMs - tally.waitMs) / tally.started;
  const duplicates = sum(tally.reasons, ([{ code }, { runs }]) => (code === 'still-running' ? runs : 0));
  const unhindered = duplicates > 0 ? shareNotSkipped(slot, meanMs) * (tally.started + duplicates) : 0;
  return units * meanMs * Math.max(tally.started, unhindered);
}

/** Queues that more work joins than can leave them. */
function growingBacklogs(compiled: Compiled, { world }: Pass): Finding[] {
  const { scenario, timetable, parts, context } = compiled;
  const claimants = [...world.nodes.values()].filter(
    ({ node, tally, resource }) =>
      // The time of a retried run, or of one that shares a session, is not all time for which it held units of its own.
      resource?.peakWaiting &&
      tally.started > 0 &&
      tally.retries === 0 &&
      !(node.kind === 'task' && (node.session?.seats ?? 1) > 1),
  );
  return [...group(claimants, ({ node }) => claimOfNode(node)!.resource)].flatMap(([id, nodes]): Finding[] => {
    const { capacity, limit, waiting } = context.resources[id]!;
    const demand = sum(nodes, (state) => {
      const slot = timetable.slots[state.job]!;
      const job = parts[state.job]!;
      // A run that was turned away would have asked as much as the others.
      const runs = totalRuns(world, job) - world.nodes.get(job.node.id)!.tally.runs.rejected;
      const eachRun = unitMsAsked(state, slot) / (runs || Number.POSITIVE_INFINITY);
      return (eachRun * scenario.jobs[slot.index]!.count * slot.meanRunsPerDay) / DAY;
    });
    // Units that are too few for any claim serve nobody.
    const step = nodes.map(({ node }) => claimOfNode(node)!.units).reduce(greatestDivisor);
    const supply = lastingStates(compiled, capacity).mean(({ sku }) => Math.floor(limit(sku) / step) * step);
    return demand > supply * 1.001
      ? [{ kind: 'backlog', capacity: labelOf(scenario, capacity), waiting, loadPct: (100 * demand) / supply }]
      : [];
  });
}

const greatestDivisor = (a: number, b: number): number => (b < 1e-9 ? a : greatestDivisor(b, a % b));

/** Debt and backlogs that grow without end, however short the time that was simulated. */
export const endlessGrowth = (compiled: Compiled, pass: Pass, demandsCu: number[]): Finding[] => [
  ...growingDebts(compiled, demandsCu),
  ...(pass.coverage === 'part' ? [] : growingBacklogs(compiled, pass)),
];
