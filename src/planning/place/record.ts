/** Simulates each workspace once, alone on the largest SKU, and keeps what it asks of a capacity. */

import { greatest, group, max, min, range, sort } from 'd3-array';
import type { BookedState } from '../../engine/booked-state.ts';
import { claimOfNode } from '../../engine/nodes/node.ts';
import type { World } from '../../engine/world.ts';
import { F_SKUS, LARGEST_SKU } from '../../fabric/skus.ts';
import { INTERACTIVE_TIMEPOINTS, SHORT, TIMEPOINT_SECONDS } from '../../fabric/smoothing.ts';
import { NODE_CORES } from '../../fabric/spark.ts';
import type { Score } from '../../result/facts.ts';
import { type Compiled, compile, type Prepared } from '../../simulation/compile.ts';
import { evaluate, unlessEndless } from '../../simulation/score.ts';
import { sparkCores } from '../../workloads/spark/pools.ts';
import { addLoad, emptyLoad, type LoadProfile, neededCu, SERIES, STEP_MS, STEPS_A_DAY, sumOf } from './load.ts';
import type { Demand } from './screen.ts';
import type { Tenant } from './tenant.ts';

export interface RecordedDemands {
  compiled: Compiled;
  score: Score;
  /** By workspace: what it asked for, and the least that it can ask for on any SKU. */
  likely: Demand[];
  least: Demand[];
  /** Whether some job's figures are read by the SKU that the file names. */
  followsSku: boolean;
}

/** Loads are kept for this many days: those on which the whole, and then the largest workspaces, need most. */
const MOST_DAYS = 7;
/** Waiting in a queue moves a load in time, which can lower its peak a little. */
const ALLOWANCE = 0.9;
/** An interactive operation up to this size is smoothed alike on every SKU. */
const SMALL_CU_SECONDS = F_SKUS[0]!.cu * TIMEPOINT_SECONDS * INTERACTIVE_TIMEPOINTS.min;

/** Fills `days` with a load for each capacity. A day that is simulated again is recorded anew. */
function recorder({ context, states }: Compiled, days: Map<number, LoadProfile[]>): (world: World) => void {
  const coreIds = states.map((_, id) => sparkCores(context, id));
  let [lastStep, at, loads] = [Number.NaN, 0, [] as LoadProfile[]];
  const usage = new Float64Array(states.length);
  return (world) => {
    const { capacities, resources, env } = world;
    const step = Math.floor(env.clock.now / STEP_MS);
    for (let id = 0; id < usage.length; id++)
      usage[id] = (step === lastStep ? usage[id]! : 0) + capacities[id]!.ledger.booked.smoothed;
    if (step !== lastStep) {
      at = step % STEPS_A_DAY;
      loads = days.getOrInsertComputed(Math.floor(step / STEPS_A_DAY), () => states.map(() => emptyLoad(STEPS_A_DAY)));
      lastStep = step;
    }
    if ((env.clock.now + STEP_MS / SHORT) % STEP_MS !== 0) return;
    for (const [id, load] of loads.entries()) {
      const [{ booked }, cores] = [capacities[id]!.ledger, resources.get(coreIds[id]!)];
      load.cu[at] = usage[id]! / (SHORT * TIMEPOINT_SECONDS);
      load.bookedCu[at] = (booked.short - booked.smoothed + booked.shortEdge) / (SHORT * TIMEPOINT_SECONDS);
      load.sparkCores[at] = cores?.recentUsed ?? 0;
      cores?.resetRecent();
    }
  };
}

function joined(days: LoadProfile[]): LoadProfile {
  const load = emptyLoad(days.length * STEPS_A_DAY);
  for (const series of SERIES) for (const [at, day] of days.entries()) load[series].set(day[series], at * STEPS_A_DAY);
  return load;
}

/** Each workspace's load on the days that matter most. `days` has the workspaces' loads of each day. */
function onBusiestDays(days: LoadProfile[][], count: number): LoadProfile[] {
  const peakDay = (loadOf: (day: LoadProfile[]) => LoadProfile, series: keyof LoadProfile) => {
    const all = days.map((day) => ({ day, peak: max(loadOf(day)[series])! }));
    return greatest(all, ({ peak }) => peak)!;
  };
  const ofEach = range(count).map((workspace) => peakDay((day) => day[workspace]!, 'cu'));
  const peaks = [peakDay(sumOf, 'cu'), peakDay(sumOf, 'sparkCores'), ...sort(ofEach, ({ peak }) => -peak)];
  const kept = [...new Set(peaks.map(({ day }) => day))].slice(0, MOST_DAYS);
  return range(count).map((workspace) => joined(kept.map((day) => day[workspace]!)));
}

/** The CU of the smallest SKU on which a node can run at all. The starter pool shrinks to fit any. */
function leastCuOf({ node }: BookedState): number {
  if (!node.cannotRun || node.cannotRun(LARGEST_SKU) || claimOfNode(node)?.group === 'starter') return 0;
  return F_SKUS.find((sku) => !node.cannotRun!(sku))!.cu;
}

/** The least share of a node's load that is left on a small SKU, where Spark has fewer cores and smoothing is longer. */
function leastShareOf({ node, account, tally }: BookedState, { scenario }: Compiled): number {
  const claim = claimOfNode(node);
  if (claim && node.meter === 'spark') {
    const fewest = claim.group === 'starter' ? Math.min(claim.units, NODE_CORES.small) : claim.units;
    const exponent = claim.growth?.exponent ?? 0;
    return (fewest / (claim.growth?.wanted ?? claim.units)) ** Math.max(0, 1 - exponent);
  }
  const each = node.kind === 'replay' ? max(node.cuSeconds)! : account.usage.cuSeconds / tally.started;
  const isLarge = (node.interactive || node.kind === 'replay') && each > SMALL_CU_SECONDS;
  return isLarge ? INTERACTIVE_TIMEPOINTS.min / scenario.assumptions.maxInteractiveTimepoints : 1;
}

export const eachAlone = (tenant: Tenant): Prepared =>
  tenant.preparedOn([...tenant.names.keys()].map((workspace) => ({ sku: LARGEST_SKU, members: [workspace] })));

/** With the load grown by `growth`. Nothing if a debt would take years to drain even so. */
export function record(tenant: Tenant, growth: number, maxUtilization: number): RecordedDemands | undefined {
  const { names, scenario } = tenant;
  const compiled = compile(eachAlone(tenant), { growth });
  const days = new Map([[0, names.map(() => emptyLoad(STEPS_A_DAY))]]);
  const found = unlessEndless(() => evaluate(compiled, { onTimepoint: recorder(compiled, days), skipsExtras: true }));
  if (!found) return undefined;
  const ran = [...found.pass.world.nodes.values()].filter(({ tally }) => tally.started > 0);
  const byWorkspace = group(ran, ({ node }) => node.capacity);
  const demandOf = (load: LoadProfile, workspace: number): Demand => ({
    load,
    neededCu: neededCu(load, maxUtilization),
    leastCu: max(byWorkspace.get(workspace) ?? [], leastCuOf) ?? 0,
  });
  const likely = onBusiestDays([...days.values()], names.length).map(demandOf);
  const least = likely.map(({ load }, workspace) => {
    const share = min(byWorkspace.get(workspace) ?? [], (state) => leastShareOf(state, compiled)) ?? 1;
    const factor = scenario.expect.verdict === 'ok' ? ALLOWANCE * share : 0;
    return demandOf(addLoad(emptyLoad(load.cu.length), load, factor), workspace);
  });
  const followsSku = !scenario.pools.has('starter') && ran.some(({ node }) => claimOfNode(node)?.group === 'starter');
  return { compiled, score: found.score, likely, least, followsSku };
}
