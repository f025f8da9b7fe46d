import { bisector, range, sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import { refuse } from '../base/input-error.ts';
import { LIMITS, LONG_RUN_MS } from '../base/limits.ts';
import { DAY, WEEK } from '../base/time.ts';
import { type Sku, skuNamed } from '../fabric/skus.ts';
import type { Schedule } from '../scenario/schedule.ts';
import type { CapacitySettings } from '../scenario/schema/settings.ts';

export interface CapacityState {
  atMs: number;
  sku: Sku;
  paused: boolean;
}

/** Repeating changes are followed from this long before the start, and go on while the ledger drains. */
const LOOK_BACK_MS = 400 * DAY;
const DRAIN_MS = 31 * DAY;

type Effect = Partial<Omit<CapacityState, 'atMs'>>;

/** The states in time order, from long before the start. A change with `for` overrules the others while it lasts. */
export function capacityStates(
  capacity: CapacitySettings,
  changeSchedules: Schedule[],
  spanMs: number,
): CapacityState[] {
  const events = capacity.changes.flatMap(({ resize, pause, resume, for: lastsMs }, index) => {
    const { between, rhythm } = changeSchedules[index]!;
    const toMs = rhythm === 'once' ? LIMITS.horizonMs + LIMITS.drainMs : Math.max(spanMs, LONG_RUN_MS) + DRAIN_MS;
    const { count, at } = between(rhythm === 'other' ? -LOOK_BACK_MS : -7 * WEEK, toMs);
    if (count > LIMITS.changes)
      refuse(`More than ${formatNumber(LIMITS.changes)} capacity changes in two years, which is fabplan's limit.`);
    return range(count).flatMap((firing) => {
      const effect: Effect = {
        ...(resize && { sku: skuNamed(resize) }),
        ...((pause || resume) && { paused: Boolean(pause) }),
      };
      if (lastsMs === undefined) return [{ atMs: at(firing), effect, kind: 'stays' }];
      return [
        { atMs: at(firing), effect, kind: 'begins' },
        { atMs: at(firing) + lastsMs, effect, kind: 'ends' },
      ];
    });
  });
  const lasting = { sku: skuNamed(capacity.sku), paused: false };
  const states: CapacityState[] = [{ atMs: Number.NEGATIVE_INFINITY, ...lasting }];
  const temporary = new Set<Effect>();
  for (const { atMs, effect, kind } of events.sort((a, b) => a.atMs - b.atMs)) {
    if (kind === 'stays') Object.assign(lasting, effect);
    else if (kind === 'begins') temporary.add(effect);
    else temporary.delete(effect);
    // One that ends as the next begins leaves no gap. A pause and a resume at one instant both happen.
    if (kind !== 'stays' && states.at(-1)!.atMs === atMs) states.pop();
    states.push(Object.assign({ atMs }, lasting, ...temporary));
  }
  return states;
}

const byTime = bisector(({ atMs }: { atMs: number }) => atMs);

/** The states from `fromMs` to before `toMs`, the first being the one that it finds. */
export function statesBetween<T extends { atMs: number }>(states: T[], fromMs: number, toMs: number): T[] {
  const first = byTime.left(states, fromMs);
  return [{ ...states[first - 1]!, atMs: fromMs }, ...states.slice(first, byTime.left(states, toMs))];
}

/** The time average of `measure`. */
export function meanOver<T extends { atMs: number }>(
  states: T[],
  fromMs: number,
  toMs: number,
  measure: (state: T) => number,
): number {
  const within = statesBetween(states, fromMs, toMs);
  return sum(within, (state, at) => measure(state) * ((within[at + 1]?.atMs ?? toMs) - state.atMs)) / (toMs - fromMs);
}
