/** Every SKU under one load. The largest shows what the load asks for, and most others follow from that. */

import { sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { once } from '../../base/once.ts';
import { F_SKUS, LARGEST_SKU, type Sku } from '../../fabric/skus.ts';
import { withSku } from '../../scenario/edit.ts';
import { indexInView } from '../../scenario/tenant.ts';
import { compile, type Prepared, prepare } from '../../simulation/compile.ts';
import { compileEnd } from '../../simulation/confidence.ts';
import { hotspotsOf } from '../../simulation/hotspots.ts';
import { growingDebts } from '../../simulation/long-run/demand.ts';
import { hasExtras } from '../../simulation/long-run/extras.ts';
import { type Evaluation, evaluate, evaluateUntil, inView, unlessEndless } from '../../simulation/score.ts';
import { timetableOf } from '../../simulation/timetable.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { addHeadroom, type Setup, type Standard, simulateSetup } from './fit.ts';
import { PRECISION } from './headroom.ts';
import { limitsOf } from './limits.ts';

/** It goes on past a job that fails on any SKU, to show all that the load asks for. */
function simulateLargest(prepared: Prepared, onProgress: (share: number) => void): Setup {
  const setup = simulateSetup(prepared, undefined, onProgress);
  if (setup.evaluation?.pass.coverage !== 'part') return setup;
  return simulateSetup(
    prepared,
    unlessEndless(() => evaluate(setup.compiled, { attributes: true })),
  );
}

/** Limits that no SKU lifts rule out no SKU. */
function standardFor(largest: Setup, needed: number): Standard {
  const { compiled, fit } = largest;
  const riskyDays = once(() => {
    const high = compiled.context.inputs.size > 0 ? evaluateUntil(compileEnd(compiled, 1), undefined) : undefined;
    return high && hotspotsOf(compiled, high.pass);
  });
  const standard: Standard = { needed, excused: [], riskyDays };
  if (!fit.carries) return standard;
  const unexcused = { ...largest, fit: { ...fit } };
  addHeadroom(unexcused, standard, false);
  if (unexcused.headroom!.growth < needed) {
    const limits = limitsOf(evaluateUntil(compile(compiled, { growth: needed }), undefined)?.score);
    standard.excused = limits.filter(({ code }) => code !== 'cu');
  }
  addHeadroom(Object.assign(largest, { ...unexcused, fit }), standard, false);
  return standard;
}

/** Whether a set-up runs the load just as the largest does, so that those between need no simulation. */
function runsAsLargest({ compiled, evaluation, fit }: Setup, largest: Setup): boolean {
  const totalsOf = ({ score }: Evaluation): string =>
    `${inView(score, compiled.scenario).totalCuSeconds} ${sum(score.jobs, (job) => job.runtimeSeconds.mean)}`;
  return fit.verdict === 'ok' && !hasExtras(compiled) && totalsOf(evaluation!) === totalsOf(largest.evaluation!);
}

/** Whether no larger SKU gives more headroom. */
const hasMostHeadroom = ({ headroom }: Setup, { headroom: most }: Setup): boolean =>
  headroom!.limit?.code === most?.limit?.code && headroom!.growth * PRECISION >= most!.growth;

/** For a SKU below one that fails: nothing, unless the load's demand rules it out too. */
function ruledOut(prepared: Prepared, { evaluation }: Setup): Setup | undefined {
  if (!evaluation || hasExtras(prepared)) return undefined;
  const { pass, outlook } = evaluation;
  const endless = growingDebts(prepared, outlook.recurringCu);
  if (endless.length === 0 || pass.coverage === 'part') return undefined;
  const setup = simulateSetup(prepared, { ...evaluation, outlook: { ...outlook, endless } });
  return setup.fit.carries ? undefined : { ...setup, evaluation: undefined, fit: { ...setup.fit, verdict: 'fail' } };
}

/** Where work is turned away, or another SKU's simulation stands in, the peak is scaled from that one's. */
function setPeakAsked({ fit, compiled, evaluation }: Setup, largest: Setup): void {
  const { pass } =
    (fit.verdict !== 'ok' && largest.evaluation?.pass.coverage !== 'part' ? largest.evaluation : evaluation) ?? {};
  const capacity = pass?.world.capacities[indexInView(compiled.scenario)];
  const { sku } = compiled.context;
  if (capacity && capacity.spec.sku !== sku)
    fit.peakUtilizationPct = round((100 * capacity.peaks.utilization * capacity.skuAtPeak.cu) / sku.cu, 4);
}

/** Smallest first. */
export function simulateSkus(
  scenario: Scenario,
  needed: number,
  onProgress: (share: number) => void,
): { setups: Setup[]; standard: Standard } {
  const timetable = timetableOf(scenario);
  const on = ({ name }: Sku): Prepared => prepare(withSku(scenario, name), timetable);
  const largest = simulateLargest(on(LARGEST_SKU), (share) => onProgress(share / F_SKUS.length));
  const standard = standardFor(largest, needed);
  const demandCu = largest.evaluation?.outlook.recurringCu[indexInView(scenario)] ?? 0;

  const tooSmall = F_SKUS.slice(0, -1).filter(({ cu }) => cu < demandCu);
  const larger = F_SKUS.slice(tooSmall.length, -1);
  const setups: Setup[] = [];
  let same: Evaluation | undefined;
  for (const sku of larger) {
    const [setup, below] = [simulateSetup(on(sku), same), setups.at(-1)];
    const known = below?.headroom && largest.headroom ? below.headroom : undefined;
    if (known && same && hasMostHeadroom(below!, largest))
      Object.assign(setup, { headroom: known, isConfirmed: below!.isConfirmed });
    const guess = known && same && Math.min(2 * known.growth, largest.headroom!.growth);
    if (setup.fit.carries) addHeadroom(setup, standard, false, guess);
    if (setup.headroom && largest.evaluation && runsAsLargest(setup, largest)) same ??= setup.evaluation;
    onProgress((1 + setups.push(setup)) / F_SKUS.length);
  }
  for (const sku of tooSmall.toReversed()) {
    const prepared = on(sku);
    const setup = (setups[0]?.fit.verdict === 'fail' && ruledOut(prepared, largest)) || simulateSetup(prepared);
    if (setup.fit.carries) addHeadroom(setup, standard, false);
    onProgress((1 + setups.unshift(setup)) / F_SKUS.length);
  }
  for (const setup of setups) setPeakAsked(setup, largest);
  return { setups: [...setups, largest], standard };
}
