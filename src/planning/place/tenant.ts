/** A scenario with its workspaces on other capacities, and what those cost. */

import { sum } from 'd3-array';
import { dequal } from 'dequal';
import { LARGEST_SKU, type Sku, skuNamed } from '../../fabric/skus.ts';
import { capacity as capacitySchema } from '../../scenario/schema/capacity.ts';
import type { CapacitySettings } from '../../scenario/schema/settings.ts';
import { capacityIndexOf } from '../../scenario/tenant.ts';
import { type Prepared, prepare } from '../../simulation/compile.ts';
import { capacityPrices, reservationsOf } from '../../simulation/long-run/capacity-price.ts';
import { pricesOf } from '../../simulation/prices.ts';
import { type Timetable, timetableOf } from '../../simulation/timetable.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { Layout } from './layout.ts';
import { Viewers } from './viewers.ts';

type CapacityKeys = Omit<CapacitySettings, 'name' | 'path' | 'statedSku'>;

/** These belong to one capacity's size, its timetable or its readers. */
const OWN_KEYS = ['sku', 'viewers', 'changes', 'overage'];

/** Capacities that are reserved one by one, among others that are not, leave a reservation that any capacity can use. */
function reservationOf({ capacities, reservation }: Scenario): Scenario['reservation'] {
  const own = capacities.filter(({ reserved }) => reserved);
  if (own.length === 0 || own.length === capacities.length || reservation?.term === '3y') return reservation;
  return { cu: (reservation?.cu ?? 0) + sum(own, ({ sku }) => skuNamed(sku).cu), term: '1y' };
}

export class Tenant {
  /** Of the workspaces. */
  readonly names: string[];
  readonly today: Layout;
  /** The names of today's capacities, and by workspace that of its own. */
  readonly todaysNames: string[];
  readonly homes: string[];
  readonly viewers: Viewers;
  /** The keys on which all of today's capacities agree. New capacities have these. */
  readonly sharedKeys: (keyof CapacityKeys)[];
  readonly reservation: Scenario['reservation'];
  readonly timetable: Timetable;
  private readonly keys: CapacityKeys;
  private readonly measuredOn: Map<string, string>;
  private readonly viewerMonth: number;
  private readonly prices = new Map<number, number>();

  constructor(readonly scenario: Scenario) {
    const { capacities, workspaces, jobs } = scenario;
    this.names = [...workspaces.keys()];
    const homes = this.names.map((workspace) => capacityIndexOf(scenario, { workspace }));
    this.today = capacities.map(({ sku }, id) => ({
      sku: skuNamed(sku),
      members: [...homes.keys()].filter((workspace) => homes[workspace] === id),
    }));
    this.todaysNames = capacities.map(({ name, path }) => (path[0] === 'capacity' ? 'main' : name));
    this.homes = homes.map((id) => this.todaysNames[id]!);
    this.viewers = new Viewers(scenario, this.names, this.today);
    this.sharedKeys = (Object.keys(capacitySchema.shape) as (keyof CapacityKeys)[]).filter(
      (key) => !OWN_KEYS.includes(key) && capacities.every((each) => dequal(each[key], capacities[0]![key])),
    );
    const shared = Object.fromEntries(this.sharedKeys.map((key) => [key, capacities[0]![key]]));
    this.keys = { ...capacitySchema.parse({ sku: LARGEST_SKU.name }), ...shared };
    this.viewerMonth = pricesOf(scenario).viewerMonth;
    this.reservation = reservationOf(scenario);
    this.measuredOn = new Map(jobs.map((job) => [job.name, capacities[capacityIndexOf(scenario, job)]!.statedSku]));
    const unchanging = timetableOf(this.scenarioOn(this.allOn(LARGEST_SKU)));
    this.timetable = { ...unchanging, changeSchedules: [...this.names, ''].map(() => []) };
  }

  allOn(sku: Sku): Layout {
    return [{ sku, members: [...this.names.keys()] }];
  }

  /** Each capacity is named by its place in the layout. Jobs keep the SKU that they were measured on. */
  scenarioOn(layout: Layout): Scenario {
    const { scenario, names, keys, reservation, measuredOn } = this;
    const viewers = this.viewers.stated(layout);
    const capacities = layout.map(({ sku }, id): CapacitySettings => {
      const name = String(id + 1);
      return { ...keys, name, path: ['capacities', name], sku: sku.name, statedSku: sku.name, viewers: viewers[id] };
    });
    const workspaces = new Map(scenario.workspaces);
    for (const [id, { members }] of layout.entries())
      for (const name of members.map((member) => names[member]!))
        workspaces.set(name, { ...workspaces.get(name), capacity: capacities[id]!.name });
    return { ...scenario, capacities, capacity: capacities[0]!, workspaces, reservation, measuredOn };
  }

  preparedOn(layout: Layout): Prepared {
    return prepare(this.scenarioOn(layout), this.timetable);
  }

  /** A month of these capacities, which follows from their CU in all. */
  price(skus: Sku[]): number {
    const totalCu = sum(skus, ({ cu }) => cu);
    return this.prices.getOrInsertComputed(totalCu, () => {
      const prepared = this.preparedOn(skus.map((sku) => ({ sku, members: [] })));
      return sum(capacityPrices(prepared, reservationsOf(prepared.scenario).stated));
    });
  }

  /** A month's licences, if just these workspaces are below F64. */
  licences(workspaces: number[]): number {
    return this.viewers.of(workspaces) * this.viewerMonth;
  }
}
