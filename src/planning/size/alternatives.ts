/** Ways to pay less than for the smallest SKU that carries the load on its own. Each is checked as that SKU is. */

import { LONG_RUN_MS } from '../../base/limits.ts';
import { remembered } from '../../base/once.ts';
import { F_SKUS, type Sku } from '../../fabric/skus.ts';
import { sparkLimits } from '../../fabric/spark.ts';
import type { AlternativeFacts } from '../../result/sizing.ts';
import { indexInView } from '../../scenario/tenant.ts';
import { type CapacityState, meanOver } from '../../simulation/capacity-states.ts';
import { compile, type Prepared, prepare } from '../../simulation/compile.ts';
import { inView, unlessEndless } from '../../simulation/score.ts';
import { forLongRun } from '../../simulation/timetable.ts';
import { largestModelBytes } from '../../workloads/reports.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { sparkTerms } from '../../workloads/spark/pools.ts';
import { changesFor, LEAST_GAP_HOURS } from './change-schedule.ts';
import type { Setup, Standard } from './fit.ts';
import { type Hour, hoursOf } from './hours.ts';
import { type Found, type Proposal, Proposals } from './proposals.ts';

/** Overage limits to try, as shares of the SKU's day. */
const OVERAGE_SHARES = [0.25, 1, 3];
const MOST_STEPS_DOWN = 3;

const percentOfTime = ({ scenario, states }: Prepared, holds: (state: CapacityState) => boolean): number =>
  100 * meanOver(states[indexInView(scenario)]!, 0, LONG_RUN_MS, (state) => Number(holds(state)));

class Alternatives {
  private readonly scenario: Scenario;
  private readonly sku: Sku;
  /** The next smaller SKUs in which every model can be read. */
  private readonly smaller: Sku[];
  private readonly proposals: Proposals;

  constructor(
    private readonly anchor: Setup,
    standard: Standard,
  ) {
    const { compiled } = anchor;
    this.scenario = compiled.scenario;
    this.sku = compiled.context.sku;
    this.proposals = new Proposals(anchor, standard);
    const modelGb = largestModelBytes(this.scenario) / 1e9;
    this.smaller = F_SKUS.filter(({ cu, modelMemoryGb }) => cu < this.sku.cu && modelMemoryGb >= modelGb)
      .slice(-MOST_STEPS_DOWN)
      .reverse();
  }

  overage(): Found {
    const propose = ({ name, cu }: Sku, share: number): Proposal => ({
      keys: { sku: name, overage: { limitCuHours: cu * 24 * share } },
      amountIn: () => cu * 24 * share,
    });
    return this.proposals.cheapest(
      this.smaller.map((sku) => OVERAGE_SHARES.map((share) => propose(sku, share))),
      { outcome: 'no-smaller-sku' },
    );
  }

  onDemandSpark(): Found {
    const { onDemand } = this.scenario.capacity;
    const { peakCores = 0, peakQueue = 0 } = inView(this.anchor.evaluation!.score, this.scenario).spark ?? {};
    if (onDemand.spark || peakCores === 0) return { outcome: onDemand.spark ? 'on-demand-already' : 'no-spark' };
    const propose = ({ name }: Sku, maxCu: number): Proposal => ({
      keys: { sku: name, onDemand: { ...onDemand, spark: { maxCu } } },
      amountIn: () => maxCu,
    });
    // Its queue is only as long as its CU, so a load that queues needs more than its peak.
    const atPeak = Math.ceil(peakCores / 2);
    const limits = [...new Set([atPeak, Math.max(atPeak, peakQueue)])];
    return this.proposals.cheapest(
      this.smaller.map((sku) => limits.map((limit) => propose(sku, limit))),
      { outcome: 'no-smaller-sku' },
    );
  }

  scaleForPeak(hours: [number, Hour][]): Found {
    const { maxUtilization = 1 } = this.scenario.expect;
    const rounds = this.smaller.flatMap((small): Proposal[][] => {
      const { cores } = sparkLimits(small, sparkTerms(this.scenario));
      const isTooMuch = remembered(
        ({ smoothedCu, sparkCores, nodes }: Hour): boolean =>
          smoothedCu > small.cu * Math.min(1, maxUtilization) ||
          sparkCores > cores ||
          [...nodes].some((node) => node.cannotRun!(small) && !node.cannotRun!(this.sku)),
      );
      const needed = hours.flatMap(([ms, hour]) => (isTooMuch(hour) ? ms : []));
      const changes = changesFor(this.anchor.compiled, needed, { resize: this.sku.name }, { resize: small.name });
      return changes
        ? [
            [
              {
                keys: { sku: small.name, changes },
                amountIn: (prepared) => percentOfTime(prepared, ({ sku }) => sku === this.sku),
              },
            ],
          ]
        : [];
    });
    return this.proposals.cheapest(rounds, { outcome: this.smaller.length > 0 ? 'no-quiet-hours' : 'no-smaller-sku' });
  }

  pauseWhenIdle(hours: [number, Hour][]): Found {
    const { compiled } = this.anchor;
    const alwaysOn = compiled.parts.filter(
      (_, slot) => compiled.timetable.slots[slot]!.isEndless && compiled.timetable.slots[slot]!.isDue,
    );
    // A pause cancels what is running, so it must wait for runs that are at the high end of every range.
    const isWorthIt =
      compiled.context.inputs.size > 0 && alwaysOn.length === 0 && hours.some(([, { isBusy }]) => !isBusy);
    const slow = isWorthIt ? (unlessEndless(() => hoursOf(compile(compiled, { sampler: () => 1 }))) ?? []) : [];
    const busy = [...hours, ...slow].flatMap(([ms, { isBusy }]) => (isBusy ? ms : []));
    const changes = alwaysOn.length > 0 ? undefined : changesFor(compiled, busy, { resume: true }, { pause: true });
    const proposal = {
      keys: { sku: this.sku.name, changes },
      amountIn: (prepared: Prepared) => percentOfTime(prepared, ({ paused }) => paused),
    };
    return this.proposals.cheapest(changes ? [[proposal]] : [], {
      outcome: 'never-idle',
      alwaysOn: alwaysOn.map(({ name }) => name),
      leastHours: LEAST_GAP_HOURS,
    });
  }
}

export function alternativesTo(
  anchor: Setup,
  standard: Standard,
  onProgress: (share: number) => void,
): AlternativeFacts[] {
  const { scenario, timetable } = anchor.compiled;
  const search = new Alternatives(anchor, standard);
  const recurs = timetable.slots.some(({ meanRunsPerDay }) => meanRunsPerDay > 0);
  const obstacle: Found | undefined =
    scenario.capacity.changes.length > 0
      ? { outcome: 'own-changes' }
      : recurs
        ? undefined
        : { outcome: 'nothing-recurs' };
  // Changes repeat for good, so they are drawn from the long run, whatever the horizon; a recording has only its own days.
  const isRecorded = scenario.jobs.some(({ type }) => type === 'replay');
  const prepared = timetable.isLongRun || isRecorded ? anchor.compiled : prepare(scenario, forLongRun(timetable));
  const hours = obstacle ? [] : (unlessEndless(() => hoursOf(compile(prepared, { growth: standard.needed }))) ?? []);
  const searches: [AlternativeFacts['kind'], () => Found][] = [
    ['overage', () => search.overage()],
    ['on-demand-spark', () => search.onDemandSpark()],
    ['scale-for-peak', () => obstacle ?? search.scaleForPeak(hours)],
    ['pause-when-idle', () => obstacle ?? search.pauseWhenIdle(hours)],
  ];
  return searches.map(([kind, find], done) => {
    onProgress(done / searches.length);
    return { kind, ...find() };
  });
}
