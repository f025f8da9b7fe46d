/** Which workspaces on which capacities: the cheapest layout that holds to `size`'s standard. */

import { formatNumber, plural, round } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { isTrial, LARGEST_SKU } from '../../fabric/skus.ts';
import type { LayoutFacts, PlacementFacts } from '../../result/placement.ts';
import { priceBasis } from '../../result/simulation.ts';
import { quote, unknown } from '../../scenario/suggest.ts';
import { compile, prepare } from '../../simulation/compile.ts';
import { hasUncountedViewers } from '../../simulation/long-run/bill.ts';
import { hasExtras } from '../../simulation/long-run/extras.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { pricesOf } from '../../simulation/prices.ts';
import { evaluate, evaluateUntil, unlessEndless } from '../../simulation/score.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { gapsIn } from '../size/gaps.ts';
import { MOST_GROWTH } from '../size/headroom.ts';
import { failuresOfUnscheduled, type SizeOptions, toBeSized, withoutJobs } from '../size/index.ts';
import { limitsOf } from '../size/limits.ts';
import { holds } from '../size/outcome.ts';
import { droppedKeys, keysFor, type Sources } from './keys.ts';
import type { Layout } from './layout.ts';
import { movesTo, namesFor } from './moves.ts';
import { costOf, type FoundLayout, Planner } from './planner.ts';
import { eachAlone, record } from './record.ts';
import { LayoutStandard } from './standard.ts';
import { Tenant } from './tenant.ts';

export interface PlaceOptions extends SizeOptions {
  /** By default 3. An isolated workspace's counts. */
  maxCapacities?: number;
  /** Workspaces that each get a capacity to themselves. */
  isolate?: string[];
}

/** The isolated workspaces. Throws if the question has no answer whatever the load. */
function isolatedIn({ workspaces, jobs }: Scenario, maxCapacities: number, isolate: string[]): number[] {
  const names = [...workspaces.keys()];
  if (names.length === 0)
    throw new InputError('There is nothing to place. List the workspaces under workspaces, and give each job its own.');
  const loose = jobs.find(({ workspace }) => workspace === undefined);
  if (loose)
    throw new InputError(`Job ${quote(loose.name)} needs a workspace to be placed, one of those under workspaces.`);
  if (names.length > LIMITS.placedWorkspaces) {
    const count = `${formatNumber(names.length)} workspaces, and fabplan places at most ${LIMITS.placedWorkspaces}`;
    throw new InputError(`There are ${count}. Put small ones together under one name.`);
  }
  const missing = isolate.find((name) => !workspaces.has(name));
  if (missing !== undefined) throw new InputError(`--isolate: ${unknown('workspace', missing, names)}`);
  const isolated = [...new Set(isolate)].map((name) => names.indexOf(name));
  const needed = Math.min(isolated.length + 1, names.length);
  if (needed > maxCapacities)
    throw new InputError(`Isolating ${plural(isolated.length, 'workspace')} takes --max-capacities ${needed} or more.`);
  return isolated;
}

/** The bill is held to `maxMonthlyCost` once the cheapest is known. What fails only on a made-up schedule is left out. */
function toBePlaced(
  original: Scenario,
  confidence: number | undefined,
): Pick<PlacementFacts, 'setAside'> & { tenant: Tenant } {
  const sized = toBeSized(original, confidence);
  const whole = new Tenant({ ...sized, expect: { ...sized.expect, maxMonthlyCost: undefined } });
  const setAside = failuresOfUnscheduled(whole.scenarioOn(whole.allOn(LARGEST_SKU)));
  return { setAside, tenant: setAside.length > 0 ? new Tenant(withoutJobs(whole.scenario, setAside)) : whole };
}

function factsOf({ layout, outcome }: FoundLayout, capacityNames: string[], { names }: Tenant): LayoutFacts {
  const { score, limits, isGrown, odds } = outcome;
  return {
    monthlyCost: score?.cost.monthly.total ?? null,
    licences: score?.cost.monthly.licences ?? null,
    unknownViewers: score?.cost.unknownViewers,
    capacities: layout.map(({ sku, members }, id) => ({
      name: capacityNames[id]!,
      sku: sku.name,
      workspaces: members.map((member) => names[member]!),
      peakUtilizationPct: score?.capacities[id]?.peakUtilizationPct ?? null,
      monthlyCost: score?.capacities[id]?.cost.monthly.total ?? null,
    })),
    limit: limits[0],
    isGrown,
    odds,
  };
}

/** A trial ends, so it is no plan. */
const isAllowed = (layout: Layout, maxCapacities: number, isolated: number[]): boolean =>
  layout.length <= maxCapacities &&
  layout.every(
    ({ sku, members }) => !isTrial(sku) && (members.length === 1 || !members.some((each) => isolated.includes(each))),
  );

export function place(
  { scenario: original, ...sources }: Sources & { scenario: Scenario },
  options: PlaceOptions = {},
): PlacementFacts {
  const { headroom = 0.2, confidence, maxCapacities = 3, isolate = [], onProgress = () => {} } = options;
  const isolated = isolatedIn(original, maxCapacities, isolate);
  const { tenant, setAside } = toBePlaced(original, confidence);
  const { scenario } = tenant;
  const growth = Math.min(1 + headroom, MOST_GROWTH);
  const maxUtilization = scenario.expect.maxUtilization ?? Number.POSITIVE_INFINITY;
  const recording = record(tenant, growth, maxUtilization);
  const standard = new LayoutStandard(growth, recording?.score);

  const compiled = compile(prepare(scenario));
  const evaluation = unlessEndless(() => evaluate(compiled, { stopAt: hasExtras(compiled) ? undefined : 'fail' }));
  const outcome = standard.inFull(compiled, evaluation);
  const today = factsOf({ layout: tenant.today, outcome }, tenant.todaysNames, tenant);

  const isInDoubt = limitsOf(recording?.score).length > 0;
  const [obstacle] = isInDoubt
    ? limitsOf(recording && evaluateUntil(compile(eachAlone(tenant)), undefined)?.score)
    : [];
  const planner = obstacle ? undefined : new Planner(tenant, recording!, standard, maxUtilization);

  /** Today's layout stays unless another is cheaper. */
  function cheapest(apart: number[]): (Pick<PlacementFacts, 'keys' | 'moves'> & { facts: LayoutFacts }) | undefined {
    const found = planner?.cheapest(maxCapacities, apart);
    const canStay = holds(outcome) && isAllowed(tenant.today, maxCapacities, apart);
    if (canStay && (!found || costOf(outcome) <= costOf(found.outcome))) return { facts: today, moves: [] };
    if (!found) return undefined;
    const names = namesFor(found.layout, tenant, apart);
    const keys = keysFor(found.layout, names, tenant, sources);
    return { facts: factsOf(found, names, tenant), keys, moves: movesTo(found.layout, names, tenant) };
  }
  onProgress(0.4);
  const together = isolated.length > 0 ? cheapest([])?.facts : undefined;
  const best = cheapest(isolated);
  onProgress(0.9);
  const single = planner && factsOf(planner.single, namesFor(planner.single.layout, tenant, []), tenant);
  return {
    schemaVersion: 1,
    name: scenario.name,
    cheapest: best?.facts,
    keys: best?.keys,
    moves: best?.moves ?? [],
    droppedKeys: best?.keys ? droppedKeys(tenant, sources) : [],
    uncounted: tenant.todaysNames.filter((_, id) => hasUncountedViewers(scenario, id)),
    today,
    oneCapacity: single && !single.limit ? single : undefined,
    withoutIsolation: together,
    obstacle: obstacle ?? single?.limit,
    excused: obstacle ? [] : standard.excused,
    maxMonthlyCost: original.expect.maxMonthlyCost,
    isolated: isolated.map((workspace) => tenant.names[workspace]!),
    maxCapacities,
    exhaustive: (planner?.isExhaustive ?? true) || maxCapacities === 1,
    followsSku: recording?.followsSku ?? false,
    headroomPct: round(100 * headroom, 3),
    gaps: gapsIn(scenario),
    setAside,
    notSimulated: scenario.notSimulated,
    placeholders: evaluation && placeholdersOf(compiled, evaluation.pass.world),
    ...priceBasis(pricesOf(scenario)),
  };
}
