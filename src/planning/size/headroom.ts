/** How far a load can grow before its first limit. */

import { max } from 'd3-array';
import { DAY, SECOND } from '../../base/time.ts';
import type { CapacitySpec } from '../../engine/capacity/capacity.ts';
import type { Score } from '../../result/facts.ts';
import type { Limit } from '../../result/sizing.ts';
import { type Compiled, compile, type Prepared } from '../../simulation/compile.ts';
import { type Hotspots, scoreOn, withWorstDay } from '../../simulation/hotspots.ts';
import type { RunOptions } from '../../simulation/long-run/runner.ts';
import { evaluateUntil } from '../../simulation/score.ts';
import { limitsOf } from './limits.ts';

/** Growth past this factor is not worth finding. */
export const MOST_GROWTH = 10;
/** Growths within this factor count as the same. */
export const PRECISION = 1.01;
const JUST_BELOW = 1 - 1e-6;

/** The largest growth factor that holds, to within 1%, and the limit just past it. */
export interface Headroom {
  growth: number;
  limit: Limit | undefined;
}

/** How many times its own CU a capacity can use for good, with its overage. */
export function reachOf({ context }: Compiled): number {
  const [{ sku, overageLimitCuSeconds = 0 }, ...others] = context.capacities as [CapacitySpec, ...CapacitySpec[]];
  return others.length > 0 ? 1 : 1 + overageLimitCuSeconds / (sku.cu * (DAY / SECOND) || 1);
}

/** How near the nearest figure is to its limit: 1 is at it. */
export function strainOf({ capacity, expectations }: Score, reach = 1): number {
  const shares = expectations.flatMap((each) =>
    each.kind === 'seconds' || each.kind === 'number' || each.kind === 'percent' ? each.observed / each.limit : [],
  );
  // A capacity can be more than full for a while, until its debt fills the first gauge.
  const { peakUtilizationPct: peakPct, gauges } = capacity;
  const fullPct = reach === 1 && peakPct > 100 ? gauges.interactiveDelayPct : peakPct / reach;
  return max([fullPct / 100, ...shares])!;
}

/** At, just above and just below the growth at which the first figure reaches its limit, if all grow in proportion. */
export const guessesFor = (score: Score, reach = 1): number[] =>
  [JUST_BELOW, 1.005, 0.995].map((each) => each / strainOf(score, reach));

/** What a load does at one growth factor. */
interface Probe extends Headroom {
  strain: number;
}

/** The growth at which the line through two probes reaches a limit. */
const crossing = (a: Probe, b: Probe): number =>
  JUST_BELOW * (a.growth + ((b.growth - a.growth) * (1 - a.strain)) / (b.strain - a.strain));

/** One capacity set-up under a growing load. */
export class GrowthTest {
  constructor(
    private readonly prepared: Prepared,
    /** Which limits count. */
    private readonly counts: (limit: Limit) => boolean,
    private hotspots: Hotspots | undefined,
    private readonly stopAt: RunOptions['stopAt'],
  ) {}

  /** Looks only at the hotspots, if there are any, so it may miss a limit. */
  probe(growth: number): Probe {
    const compiled = compile(this.prepared, { growth });
    const score = scoreOn(this.hotspots, compiled, this.stopAt);
    return { growth, limit: limitsOf(score).find(this.counts), strain: score ? strainOf(score, reachOf(compiled)) : 0 };
  }

  /** A limit that the hotspots did not show. It adds that day to them, or else gives them up. */
  missedAt(growth: number): Limit | undefined {
    const { prepared, hotspots, stopAt } = this;
    if (!hotspots || growth === 1) return undefined;
    const found = evaluateUntil(compile(prepared, { growth }), stopAt);
    const limit = limitsOf(found?.score).find(this.counts);
    if (limit) this.hotspots = found && withWorstDay(hotspots, found.pass);
    return limit;
  }

  /**
   * Of a load that holds as it is. From a first guess it follows the strain, in ever longer steps, and halves the
   * interval where the limit is of another kind. The search's precision never decides whether `needed` holds.
   */
  search(strain: number, guess: number, needed: number, past?: Headroom): Headroom {
    let low: Probe = { growth: 1, limit: undefined, strain };
    let high: Headroom = past ?? { growth: MOST_GROWTH * PRECISION, limit: undefined };
    const isBetween = (growth: number): boolean => growth > low.growth && growth < high.growth;
    let [next, step] = [guess, PRECISION ** 0.9];
    while ((low.growth < MOST_GROWTH && high.growth > low.growth * PRECISION) || (high.limit && isBetween(needed))) {
      const middle = high.growth > low.growth * PRECISION ? Math.sqrt(low.growth * high.growth) : needed;
      const wanted = Math.min(next, MOST_GROWTH);
      const probe = this.probe(middle !== needed && isBetween(wanted) ? wanted : middle);
      if (probe.limit) next = probe.strain < 1 ? 0 : Math.min(probe.growth / step, crossing(low, probe));
      else
        next =
          probe.growth === guess && probe.strain < 0.9
            ? guess * step
            : Math.max(probe.growth * step, probe.strain > low.strain * 1.001 ? crossing(low, probe) : 0);
      if (probe.limit) high = probe;
      else low = probe;
      if (probe.growth !== guess) step *= step;
    }
    return { growth: low.growth, limit: high.limit };
  }

  /** Holds what a search found against every day, and searches on below it if need be. */
  confirm(found: Headroom, strain: number, needed: number): Headroom {
    const limit = this.missedAt(found.growth);
    return limit ? this.confirm(this.search(strain, needed, needed, { ...found, limit }), strain, needed) : found;
  }
}
