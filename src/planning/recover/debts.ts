/**
 * The debts that fit what is known of an incident.
 *
 * All smoothing has begun by now, so no timepoint is due more than the one before it: a `Debt` is a curve that only gets
 * flatter. Each gauge gives one point of that curve. Between two points it lies no lower than the straight line that joins
 * them, and no higher than the lines on either side.
 */

import { cross, max, min, pairs, range } from 'd3-array';
import { formatList, formatPercent } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { Ledger } from '../../engine/capacity/ledger.ts';
import { BACKGROUND_TIMEPOINTS, GAUGE_TIMEPOINTS, TIMEPOINT_MS, TIMEPOINT_SECONDS } from '../../fabric/smoothing.ts';
import { capacityOwing, type Debt, stateOf } from './course.ts';
import { GAUGE_FLAGS, type Incident } from './question.ts';

interface DebtPoint {
  timepoints: number;
  cuSeconds: number;
}

type DebtLine = (timepoints: number) => number;

const ORIGIN: DebtPoint = { timepoints: 0, cuSeconds: 0 };

/** How far a reading may be off for its rounding: a point of the gauge, or a hundredth of the reading if that is more. */
const roundingOf = (reading: number): number => Math.max(1, reading) / 100;

const slopeOf = (from: DebtPoint, to: DebtPoint): number =>
  (to.cuSeconds - from.cuSeconds) / (to.timepoints - from.timepoints);

const lineThrough =
  ({ timepoints, cuSeconds }: DebtPoint, slope: number): DebtLine =>
  (at) =>
    cuSeconds + slope * (at - timepoints);

const TIMEPOINTS = range(BACKGROUND_TIMEPOINTS + 1);

const debtUnder = (lines: DebtLine[]): Debt => TIMEPOINTS.map((at) => min(lines, (line) => line(at))!);

/** The least that a curve can be at a time, if it reaches all of these points. */
function leastAt(at: number, points: DebtPoint[]): number {
  const earlier = [ORIGIN, ...points].filter(({ timepoints }) => timepoints <= at);
  const later = points.filter(({ timepoints }) => timepoints > at);
  const between = cross(earlier, later, (from, to) => lineThrough(from, slopeOf(from, to))(at));
  return max([...earlier.map(({ cuSeconds }) => cuSeconds), ...between])!;
}

/** The points that the gauges give. One that rounding has left too low for the others is raised to fit them. */
function pointsOf({ gauges, load, sku }: Incident, seenOfLoad: number[]): DebtPoint[] {
  const read = gauges.flatMap((reading, gauge) => {
    if (reading === undefined) return [];
    const timepoints = GAUGE_TIMEPOINTS[gauge]!;
    const full = timepoints * TIMEPOINT_SECONDS * sku.cu;
    const [cuSeconds, rounding] = [reading * full - seenOfLoad[gauge]!, roundingOf(reading) * full];
    return { flag: GAUGE_FLAGS[gauge]!, reading, full, timepoints, cuSeconds, rounding };
  });
  const roundedDown = read.map((point) => ({ ...point, cuSeconds: point.cuSeconds - point.rounding }));
  return read.map(({ flag, reading, full, timepoints, cuSeconds, rounding }) => {
    const raised = leastAt(timepoints, read);
    if (leastAt(timepoints, roundedDown) > cuSeconds + rounding) {
      const others = [...read.map((each) => each.flag).filter((each) => each !== flag), ...(load ? ['--load'] : [])];
      const least = formatPercent(100 * (reading + (raised - cuSeconds) / full));
      refuse(
        `These readings cannot all be true: with that ${formatList(others)}, ${flag} would be at least ${least}, not ${formatPercent(100 * reading)}. Read the gauges at one timepoint${load ? ', and give only steady background work as --load' : ''}.`,
      );
    }
    return { timepoints, cuSeconds: raised };
  });
}

/** The curves through the gauges' points that make some time or cost as low or as high as it can be. */
function extremeDebts(incident: Incident): Debt[] {
  const { sku, load } = incident;
  const budget = sku.cu * TIMEPOINT_SECONDS;
  const { seen } = stateOf(capacityOwing(debtUnder([() => 0]), load, sku));
  const points = [ORIGIN, ...pointsOf(incident, seen)];
  const slopes = [...pairs(points, slopeOf), 0];
  const lines = points.map((point, at) => lineThrough(point, slopes[at]!));
  const highest = lines.map((_, at) => lines.toSpliced(at, 1));

  // A larger SKU has to stay while the debt falls due faster than the first SKU can bear. That lasts longest at a pace
  // that just keeps a gauge over its limit, and ends soonest at one that just fills the SKU.
  const overLimit = [0, 1].map((gauge) => budget * (1 + 1e-6) - seen[gauge]! / GAUGE_TIMEPOINTS[gauge]!);
  const paced = [...new Set([budget - load, ...overLimit])].flatMap((pace) => {
    const touched = slopes.findIndex((slope) => slope < pace);
    const replaced = [touched - 1, touched].filter((at) => at >= 0);
    return replaced.map((at) => lines.with(at, lineThrough(points[touched]!, pace)));
  });
  return [lines, ...highest, ...paced].map(debtUnder);
}

/** The debt that one job leaves, if it reported its usage as it ran. It had only the room that the load left. */
function debtOfJob({ cuSeconds, ms }: NonNullable<Incident['job']>, spare: number): Debt {
  const ledger = new Ledger();
  const timepoints = Math.max(1, Math.round(ms / TIMEPOINT_MS));
  for (let timepoint = 0; timepoint < timepoints; timepoint++) {
    ledger.book(cuSeconds / timepoints, BACKGROUND_TIMEPOINTS, false);
    ledger.turn(spare);
  }
  // With no budget, the carryforward adds up all that falls due.
  const due = [ledger.carry];
  while (due.length <= BACKGROUND_TIMEPOINTS) {
    ledger.turn(0);
    due.push(ledger.carry);
  }
  return due;
}

export function possibleDebts(incident: Incident): Debt[] {
  const { job, sku, load } = incident;
  return job ? [debtOfJob(job, sku.cu * TIMEPOINT_SECONDS - load)] : extremeDebts(incident);
}
