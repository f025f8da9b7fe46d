/** Who pays for what: the month's bill by owner, workspace, capacity or job. */

import { groups, range, sort, sum } from 'd3-array';
import { round } from '../../base/format.ts';
import type { Chargeback, CostRow, Grouping } from '../../result/chargeback.ts';
import { priceBasis } from '../../result/simulation.ts';
import { capacityIndexOf } from '../../scenario/tenant.ts';
import { compile, prepare } from '../../simulation/compile.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { pricesOf } from '../../simulation/prices.ts';
import { evaluate } from '../../simulation/score.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type Charge, chargesOf, type Payer, sharesOf } from './charges.ts';

export interface CostOptions {
  /** By default the owner, or else the workspace, or else the job: the first that the scenario gives. */
  by?: Grouping;
  /** Whether unused capacity is a row of its own, or is shared among those who use that capacity. */
  idle?: 'row' | 'share';
  /** Called with 0 to 1. */
  onProgress?(share: number): void;
}

/** Amounts to the cent that add up to `total`. Where rounding leaves a gap, those that it moved most close it. */
function inCents(total: number, amounts: number[]): number[] {
  const cents = amounts.map((amount) => Math.round(100 * amount));
  const gap = Math.round(100 * total) - sum(cents);
  const step = Math.sign(gap);
  const open = range(amounts.length).filter((at) => (step > 0 ? amounts[at]! : cents[at]!) > 0);
  const order = sort(open, (at) => step * (cents[at]! - 100 * amounts[at]!));
  for (const turn of range(Math.abs(gap))) cents[order[turn % order.length] ?? 0]! += step;
  return cents.map((each) => each / 100);
}

const workspacesOf = (scenario: Scenario): Payer[] =>
  [...scenario.workspaces.keys()].map((workspace) => ({
    workspace,
    capacity: scenario.capacities[capacityIndexOf(scenario, { workspace })]!.name,
  }));

/** By use of that capacity. One that nobody uses falls to its workspaces, or else to everyone by their use. */
function withIdleShared(charges: Charge[], workspaces: Payer[], by: Grouping): Charge[] {
  return charges.flatMap((charge): Charge | Charge[] => {
    const { idle, capacity } = charge;
    if (!idle) return charge;
    const isOnIt = (each: Payer): boolean => each.capacity === capacity;
    const useOf = (each: Charge): number | undefined => each.cuSecondsOnCapacity;
    const shares = [
      sharesOf(idle, charges.filter(isOnIt), useOf),
      sharesOf(idle, by === 'job' ? [] : workspaces.filter(isOnIt), () => 1),
      sharesOf(idle, charges, useOf),
    ].find(({ length }) => length > 0);
    const payers = shares?.filter(([, share]) => share > 0);
    return payers?.map(([{ workspace, job }, share]) => ({ capacity, workspace, job, idle: share })) ?? charge;
  });
}

function rowOf(
  charge: Charge,
  { workspaces }: Scenario,
  { by, idle }: Required<Pick<CostOptions, 'by' | 'idle'>>,
): Pick<CostRow, 'name' | 'kind'> {
  const isNobodys = charge.job === undefined && charge.workspace === undefined;
  if (charge.idle !== undefined && isNobodys && (idle === 'row' || by !== 'capacity'))
    return { name: 'idle', kind: 'idle' };
  if (isNobodys && by !== 'capacity') return { name: 'licences', kind: 'licences' };
  const name = by === 'owner' ? workspaces.get(charge.workspace!)?.owner : charge[by];
  return name === undefined ? { name: `no ${by}`, kind: 'unassigned' } : { name, kind: by };
}

function usualGrouping({ workspaces }: Scenario): Grouping {
  if (workspaces.size === 0) return 'job';
  return [...workspaces.values()].some(({ owner }) => owner) ? 'owner' : 'workspace';
}

export function cost(
  scenario: Scenario,
  { by = usualGrouping(scenario), idle = 'row', onProgress }: CostOptions = {},
): Chargeback {
  const compiled = compile(prepare(scenario));
  const evaluation = evaluate(compiled, { onProgress });
  const { verdict, cost: bill } = evaluation.score;
  const workspaces = workspacesOf(scenario);
  const capacities = scenario.capacities.map(({ name }) => ({ capacity: name }));
  const own = chargesOf(compiled, evaluation);
  const charges: Charge[] = [
    ...(idle === 'share' ? withIdleShared(own, workspaces, by).filter((each) => each.idle !== 0) : own),
    // Those who owe nothing are listed too.
    ...{ job: [], capacity: capacities, workspace: workspaces, owner: workspaces }[by],
  ];

  const exact = groups(charges, (charge) => JSON.stringify(rowOf(charge, scenario, { by, idle }))).map(([, all]) => ({
    ...rowOf(all[0]!, scenario, { by, idle }),
    parts: (['work', 'licences', 'idle'] as const).map((key) => sum(all, (charge) => charge[key])),
    cuSeconds: sum(all, ({ cuSeconds }) => cuSeconds),
  }));
  const totals = exact.map(({ parts }) => sum(parts));
  const amounts = inCents(bill.monthly.total, totals);
  const rows = exact.map(({ name, kind, parts, cuSeconds }, at): CostRow => {
    const [work, licences, unused] = inCents(amounts[at]!, parts) as [number, number, number];
    return { name, kind, monthlyCost: amounts[at]!, work, licences, idle: unused, monthlyCuSeconds: round(cuSeconds) };
  });
  return {
    schemaVersion: 1,
    name: scenario.name,
    by,
    total: bill.monthly.total,
    rows: sort(
      rows,
      ({ kind }) => ['unassigned', 'licences', 'idle'].indexOf(kind),
      ({ monthlyCost }) => -monthlyCost,
    ),
    verdict,
    billing: bill.billing,
    unknownViewers: bill.unknownViewers,
    notSimulated: scenario.notSimulated,
    placeholders: placeholdersOf(compiled, evaluation.pass.world),
    ...priceBasis(pricesOf(scenario)),
  };
}
