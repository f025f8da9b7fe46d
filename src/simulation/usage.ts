/** Usage, by who pays for it. */

import type { Booking } from '../engine/capacity/account.ts';
import type { World } from '../engine/world.ts';
import type { AdfMeter } from '../fabric/adf-prices.ts';
import { type Meter, ON_DEMAND } from '../fabric/prices.ts';
import type { Part } from '../workloads/part.ts';

/** In CU-seconds. `onDemandPriced` is weighted by each meter's multiplier. ADF's meters have units of their own. */
export interface Usage extends Record<AdfMeter, number> {
  capacity: number;
  onDemand: number;
  onDemandPriced: number;
}

export const times = (usage: Usage, factor: number): Usage => ({
  capacity: usage.capacity * factor,
  onDemand: usage.onDemand * factor,
  onDemandPriced: usage.onDemandPriced * factor,
  adf: usage.adf * factor,
  adfRuns: usage.adfRuns * factor,
  adfCopies: usage.adfCopies * factor,
  adfActivities: usage.adfActivities * factor,
});

export function added(usages: Usage[]): Usage {
  const total = { capacity: 0, onDemand: 0, onDemandPriced: 0, adf: 0, adfRuns: 0, adfCopies: 0, adfActivities: 0 };
  for (const usage of usages) {
    total.capacity += usage.capacity;
    total.onDemand += usage.onDemand;
    total.onDemandPriced += usage.onDemandPriced;
    total.adf += usage.adf;
    total.adfRuns += usage.adfRuns;
    total.adfCopies += usage.adfCopies;
    total.adfActivities += usage.adfActivities;
  }
  return total;
}

function charge(usage: Usage, { payer, meter }: Booking, cuSeconds: number): Usage {
  if (payer === 'on-demand') {
    usage.onDemand += cuSeconds;
    usage.onDemandPriced += cuSeconds * ON_DEMAND[(meter ?? 'other') as Meter].multiplier;
  } else if (payer === 'capacity') usage.capacity += cuSeconds;
  else usage[meter as AdfMeter] += cuSeconds;
  return usage;
}

export const charged = (booking: Booking, cuSeconds: number): Usage => charge(added([]), booking, cuSeconds);

/** Calls `visit` for each booking of a part and of the gateway that it keeps up, without its children. */
function forEachBooking({ node }: Part, { nodes }: World, visit: (booking: Booking) => void): void {
  for (const each of node.keepsUp ? [node, node.keepsUp] : [node]) {
    const account = nodes.get(each.id)?.account;
    if (account?.usage.cuSeconds) visit(account.usage);
    if (account?.fees.cuSeconds) visit(account.fees);
  }
}

export function ownUsage(part: Part, world: World): Usage {
  const usage = added([]);
  forEachBooking(part, world, (booking) => charge(usage, booking, booking.cuSeconds));
  return usage;
}

/** The usage of parts with their children. A job can invoke others on other capacities. */
export function usageByCapacity(parts: Part[], world: World): Usage[] {
  const usages = world.capacities.map(() => added([]));
  const visit = (booking: Booking): Usage => charge(usages[booking.capacity]!, booking, booking.cuSeconds);
  const add = (part: Part): void => {
    forEachBooking(part, world, visit);
    part.children?.forEach(add);
  };
  parts.forEach(add);
  return usages;
}

export const usageOf = (part: Part, world: World): Usage => added(usageByCapacity([part], world));
