/** One design: its verdict as it stands, and its figures on the SKUs that it needs. */

import { max, sum } from 'd3-array';
import { round } from '../../base/format.ts';
import { SECOND } from '../../base/time.ts';
import type { DesignFacts, JobFinish } from '../../result/comparison.ts';
import type { SizingFacts, TenantSizingFacts } from '../../result/sizing.ts';
import { withSkus } from '../../scenario/edit.ts';
import { type Compiled, compile, prepare } from '../../simulation/compile.ts';
import { billOf } from '../../simulation/long-run/bill.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { type Evaluation, evaluate, scoreOf, unlessEndless } from '../../simulation/score.ts';
import { localTime } from '../../simulation/timetable.ts';
import { isOngoingType } from '../../workloads/index.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type SizeOptions, size, toBeSized } from '../size/index.ts';
import { sizeTenant } from '../size/tenant.ts';

function skusIn(sizing: SizingFacts | TenantSizingFacts): string[] | undefined {
  if (!('capacities' in sizing)) return sizing.recommended ? [sizing.recommended] : undefined;
  const holds = sizing.together?.cost && !sizing.together.limit;
  return holds ? sizing.capacities.map(({ recommended }) => recommended!) : undefined;
}

/** A job that comes after others is timed from the schedule of the first. */
function withFinishes(compiled: Compiled): Evaluation & { finishes: JobFinish[] } {
  const { parts, timetable } = compiled;
  const slowest = new Map<number, { ms: number; endMs: number }>();
  const evaluation = evaluate(compiled, {
    attributes: true,
    onStart: () => slowest.clear(),
    onRunEnd({ state, now, originMs, succeeded, weight }) {
      if (state.node !== parts[state.job]!.node || !succeeded || weight === 0) return;
      const [ms, known] = [now - originMs, slowest.get(state.job)];
      if (!known || ms > known.ms || (ms === known.ms && now < known.endMs)) slowest.set(state.job, { ms, endMs: now });
    },
  });
  const finishes = evaluation.score.jobs.flatMap(({ name, type, verdict, schedule }, slot): JobFinish | [] => {
    if (isOngoingType(type) || !schedule.enabled) return [];
    const run = slowest.get(slot);
    if (!run) return { name, verdict, seconds: null, at: null };
    const at = localTime(timetable.calendar, run.endMs).slice(11, 16);
    return { name, verdict, seconds: round(run.ms / SECOND, 3), at };
  });
  return { ...evaluation, finishes };
}

function monthlyCuSeconds(compiled: Compiled, { pass, outlook }: Evaluation): number {
  const { monthlyByJob } = billOf(compiled, pass, outlook.demands, outlook.extras);
  return round(sum(monthlyByJob.flat(), ({ capacity, onDemand }) => capacity + onDemand));
}

export function designOf(scenario: Scenario, options: SizeOptions = {}): DesignFacts {
  const sizing = scenario.capacities.length > 1 ? sizeTenant(scenario, options) : size(scenario, options);
  const own = scenario.capacities.map(({ sku }) => sku);
  const needed = skusIn(sizing);
  const { placeholders } = needed ? toBeSized(scenario) : scenario;
  const compiled = compile(prepare(withSkus({ ...scenario, placeholders }, needed ?? own)));
  const found = unlessEndless(() => withFinishes(compiled));
  const judgement = (needed ?? own).join() === own.join() ? found?.score : scoreOf(scenario);
  const cost = needed && found?.score.cost;
  const finishes = found?.finishes ?? [];
  // A design that leaves work undone has no time at which it is done.
  const isDone = found?.score.verdict !== 'fail';
  return {
    name: scenario.name,
    sku: own.join(' + '),
    verdict: judgement?.verdict ?? 'fail',
    judgement,
    sizing,
    monthlyCost: cost?.monthly.total ?? null,
    unknownViewers: cost?.unknownViewers && true,
    monthlyCuSeconds: found ? monthlyCuSeconds(compiled, found) : null,
    finishSeconds: isDone ? (max(finishes, ({ seconds }) => seconds) ?? null) : null,
    finishes,
    notSimulated: scenario.notSimulated,
    placeholders: found && placeholdersOf(compiled, found.pass.world),
  };
}
