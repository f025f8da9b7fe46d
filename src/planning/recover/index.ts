/** The ways out of throttling. Each is simulated for every extreme of the debt, which gives both ends of its time and cost. */

import { extent, greatestIndex, min, range } from 'd3-array';
import { round } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { DAY, SECOND } from '../../base/time.ts';
import { TOLERANCE } from '../../engine/capacity/ledger.ts';
import { OVERAGE_MULTIPLIER } from '../../fabric/prices.ts';
import { F_SKUS, isFSku, type Sku } from '../../fabric/skus.ts';
import { CLEAR, DELAY, GAUGE_TIMEPOINTS, STAGES, TIMEPOINT_SECONDS } from '../../fabric/smoothing.ts';
import type { RecoveryFacts, RecoveryOption } from '../../result/recovery.ts';
import { priceBasis } from '../../result/simulation.ts';
import { Course, capacityOwing } from './course.ts';
import { possibleDebts } from './debts.ts';
import { incidentOf, type RecoverQuestion } from './question.ts';

const MOST_RESIZES = 4;
const NEVER = Number.POSITIVE_INFINITY;

/** The lowest and the highest, each null if it has no end. */
const bothEnds = (values: number[]): [number | null, number | null] =>
  extent(values).map((value) => (Number.isFinite(value) ? value! : null)) as [number | null, number | null];

const secondsUntilEndOf = (stage: number, course: Course): number =>
  course.secondsUntilOver((state) => state.stage >= stage);

/** The times of `stage` and of each milder one, given what each could be. */
function timesOf(
  stage: number,
  secondsOf: (stage: number) => number[],
): Pick<RecoveryOption, 'seconds' | 'lowestSeconds' | 'ends' | 'lowestEnds'> {
  const times = range(stage, CLEAR, -1).map((each) => ({ name: STAGES[each], both: bothEnds(secondsOf(each)) }));
  const [lowestSeconds, seconds] = times[0]?.both ?? [0, 0];
  const byStage = (end: 0 | 1) => Object.fromEntries(times.map(({ name, both }) => [name, both[end]]));
  return { seconds, lowestSeconds, ends: byStage(1), lowestEnds: byStage(0) };
}

/** How long a larger SKU must stay, so that the stage does not come back on the first one. */
function secondsToStay(stage: number, resized: Course, waiting: Course): number {
  if (secondsUntilEndOf(stage, waiting) === 0) return 0;
  if (waiting.spare < 0) return NEVER;
  const limit = GAUGE_TIMEPOINTS[stage - 1]! * waiting.capacity.budget * (1 + TOLERANCE);
  // While the gauge would still be rising on the first SKU, there has to be room for the rest of that rise.
  const seen = waiting.firstDay.map((state) => state.seen[stage - 1]!);
  const peak = greatestIndex(seen)!;
  const riseAfter = (timepoint: number): number => (timepoint < peak ? seen[peak]! - seen[timepoint]! : 0);
  return resized.secondsUntilOver((state, timepoint) => state.seen[stage - 1]! + riseAfter(timepoint) > limit);
}

export function recover(question: RecoverQuestion): RecoveryFacts {
  const incident = incidentOf(question);
  const { sku, gauges, job, load, prices } = incident;
  const debts = possibleDebts(incident);
  const owed = debts.map((debt) => capacityOwing(debt, load, sku).ledger.settle());
  if ((min(owed)! / sku.cu) * SECOND > LIMITS.drainMs)
    refuse(
      `That is more than ${LIMITS.drainMs / DAY / 365} years of ${sku.name}, which is fabplan's limit. Check the figures.`,
    );

  const follow = (size: Sku, overageLimit?: number): Course[] =>
    debts.map((debt) => new Course(capacityOwing(debt, load, size, overageLimit), load));
  const waiting = follow(sku);
  const isOverloaded = waiting[0]!.spare < 0;
  const stage = job
    ? Math.max(...waiting[0]!.firstDay.slice(0, isOverloaded ? 1 : undefined).map((state) => state.stage))
    : gauges.findLastIndex((reading = 0) => reading > 1) + 1;

  const money = (cuSeconds: number): number => round((cuSeconds / 3600) * prices.cuHour, 2);
  const costOf = (cuSeconds: number[]): Pick<RecoveryOption, 'cost' | 'lowestCost'> => {
    const [lowestCost, cost] = bothEnds(cuSeconds.map(money));
    return { cost, lowestCost };
  };
  const timesOn = (courses: Course[]) =>
    timesOf(stage, (each) => courses.map((course) => secondsUntilEndOf(each, course)));
  const atOnce = timesOf(stage, () => [0]);

  function resize(larger: Sku): RecoveryOption {
    const courses = follow(larger);
    const costOfStay = (all: number[]) => costOf(all.map((seconds) => (larger.cu - sku.cu) * seconds));
    const staysFor = (each: number): number[] => courses.map((course, at) => secondsToStay(each, course, waiting[at]!));
    const [stays, untilClear] = [staysFor(stage), staysFor(DELAY)];
    const [lowestSeconds, seconds] = bothEnds(untilClear);
    const [lowestStaySeconds, staySeconds] = bothEnds(stays);
    return {
      action: 'resize',
      sku: larger.name,
      ...timesOn(courses),
      ...costOfStay(stays),
      staySeconds,
      lowestStaySeconds,
      clear: isOverloaded ? undefined : { seconds, lowestSeconds, ...costOfStay(untilClear) },
    };
  }

  function resizes(): RecoveryOption[] {
    const options: RecoveryOption[] = [];
    for (const larger of F_SKUS.filter(({ cu }) => cu > sku.cu).slice(0, MOST_RESIZES)) {
      if (options.at(-1)?.seconds !== 0) options.push(resize(larger));
    }
    return options;
  }

  function overage(): RecoveryOption {
    const bought = follow(sku, NEVER).map(({ capacity }) => capacity.overageCuSeconds);
    const cost = costOf(isOverloaded ? [NEVER] : bought.map((cuSeconds) => cuSeconds * OVERAGE_MULTIPLIER));
    return { action: 'overage', ...atOnce, ...cost, limitCuHours: Math.ceil(Math.max(...bought) / 3600) };
  }

  // No gauge reads higher than the shortest one does.
  const isShortestUnread = !job && gauges[0] === undefined;
  const mayBeThrottled =
    stage > CLEAR || (isShortestUnread && waiting.some(({ firstDay }) => firstDay[0]!.stage > CLEAR));
  const options: RecoveryOption[] = [{ action: 'wait', ...timesOn(waiting), ...costOf([0]) }];
  const pause: RecoveryOption = { action: 'pause', ...atOnce, ...costOf(owed) };
  if (isFSku(sku) && mayBeThrottled) options.push(...(stage > CLEAR ? [...resizes(), pause, overage()] : [pause]));
  return {
    schemaVersion: 1,
    sku: sku.name,
    stage: STAGES[stage]!,
    debtCuSeconds: round(Math.max(...owed)),
    lowestDebtCuSeconds: round(Math.min(...owed)),
    carryforwardCuSeconds: round(Math.max(...debts.map((debt) => debt[0]!))),
    lowestCarryforwardCuSeconds: round(Math.min(...debts.map((debt) => debt[0]!))),
    continuingPct: round((100 * load) / (sku.cu * TIMEPOINT_SECONDS), 3),
    ...priceBasis(prices),
    options,
    unread: job ? [] : range(gauges.length).filter((gauge) => gauges[gauge] === undefined),
    mayBeThrottled,
    isFromJob: job !== undefined,
    isFSku: isFSku(sku),
  };
}
