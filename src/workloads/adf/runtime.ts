/** Integration runtimes, and how they bill the time of a copy or another activity. */

import { formatNumber } from '../../base/format.ts';
import { HOUR, SECOND } from '../../base/time.ts';
import type { Task } from '../../engine/nodes/node.ts';
import { ADF_PRICE_SOURCE, ADF_PRICES, type AdfMeter, MANAGED_VNET } from '../../fabric/adf-prices.ts';
import type { Working } from '../../fabric/figure.ts';
import { type IntegrationRuntime, integrationRuntime } from '../../scenario/schema/compute.ts';
import { optional, text } from '../../scenario/schema/fields.ts';
import type { Context, Key, Place } from '../context.ts';
import { atRate, inWholeMinutes, timeText, upSession } from '../figures.ts';

export const RUNTIME = {
  runtime: optional(text, "A key of `integrationRuntimes`. By default Azure's own: 8 cores, and no TTL."),
};

const DEFAULT_RUNTIME = integrationRuntime.parse({});

export const runtimeNamed = (name: string | undefined, { scenario }: Context): IntegrationRuntime =>
  name === undefined ? DEFAULT_RUNTIME : scenario.integrationRuntimes.get(name)!;

const priced = (label: string, text: string): Working => ({
  label,
  text,
  basis: 'documented',
  source: ADF_PRICE_SOURCE,
});

/** Adds the price of an activity run or of a trigger's firing to a node, and says so. */
export function chargeRun(node: { feeCuSeconds: number }, runtime: string | undefined, context: Context): Working {
  const { thousandRuns } = ADF_PRICES[runtimeNamed(runtime, context).type];
  node.feeCuSeconds += thousandRuns / 1000;
  return priced('ADF orchestration', `${formatNumber(thousandRuns, 2)} USD for 1,000 runs`);
}

export interface BilledTime {
  meter: AdfMeter;
  ms: number;
  fixedMs: number;
  usdPerHour: number;
  /** Set if the price is that of compute which activities share, and which may stay up after the last. */
  shared?: { key: Key; seats: number; ttlMs: number };
}

/** Work that is billed in whole minutes, with its wait for compute if it runs in a managed VNet. */
export function billedTask(
  { meter, ms, fixedMs, usdPerHour, shared }: BilledTime,
  { type }: IntegrationRuntime,
  context: Context,
  place: Place,
): { node: Task; workings: Working[] } {
  const queueMs = type === 'managed-vnet' ? MANAGED_VNET.queueMs : 0;
  const perSecond = (usdPerHour * SECOND) / HOUR;
  const billedMs = inWholeMinutes(queueMs + ms) + (shared?.ttlMs ?? 0);
  // A session pays while it works and idles, so its idle time stands for all the rest that is billed.
  const session =
    shared &&
    upSession(context.idOf('ADF compute', ...shared.key), perSecond, billedMs - ms, {
      seats: shared.seats,
      coldStartMs: queueMs,
    });
  const bill = shared ? atRate(0) : (at: number): number => atRate(perSecond)(inWholeMinutes(queueMs + at));
  const total = `${timeText(billedMs)} x ${formatNumber(usdPerHour, 5)} USD an hour = ${formatNumber(atRate(perSecond)(billedMs), 5)} USD`;
  return {
    node: context.task(place, { ms, fixedMs, startupMs: queueMs, bill, session }, { meter }),
    workings: [
      ...(queueMs
        ? [{ label: 'Queue', text: `${timeText(queueMs)}, which is billed`, basis: 'assumed' as const }]
        : []),
      priced('ADF time, in whole minutes', shared ? `${total} with any TTL, shared with others on the runtime` : total),
    ],
  };
}
