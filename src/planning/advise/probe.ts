/** Judges variants on the few days that show a scenario's trouble, which is much quicker than the long run. */

import { unlessRefused } from '../../base/input-error.ts';
import { DAY } from '../../base/time.ts';
import { type Compiled, stepsBetween } from '../../simulation/compile.ts';
import { type Hotspots, hotspotsOf, scoreHotspots } from '../../simulation/hotspots.ts';
import { worstSpan } from '../../simulation/long-run/worst-week.ts';
import { evaluate } from '../../simulation/score.ts';
import { type Assessment, type Attempt, assessmentOf, type ComparedOutcome, isAmong, outcomeOf } from './assessment.ts';

const MOST_DAYS = 8;
/** A day with nothing to run takes about as long as this many steps. */
const STEPS_OF_EMPTY_DAY = 1000;

/** A whole simulation of more steps than this is too slow to make for every idea. */
const MANY_STEPS = 200_000;

function stepsOfDay({ compiled }: Assessment): number {
  const { spanMs } = compiled.timetable;
  return STEPS_OF_EMPTY_DAY + stepsBetween(compiled, 0, spanMs) / Math.max(1, spanMs / DAY);
}

const stepsOfWhole = (whole: Assessment): number => stepsOfDay(whole) * new Set(whole.pass.standIns).size;

export const isLarge = (whole: Assessment): boolean => stepsOfWhole(whole) > MANY_STEPS;

/** Debt can build up for weeks, but that of a few days ranks ideas as well. */
const worstDaysOf = (all: Assessment[]): Hotspots => ({
  days: [...new Set(all.map(({ pass }) => worstSpan(pass.days, 1)))],
  leadInMs: 3 * DAY,
});

/** The usual hotspots, and a day for each other way in which runs fail or end late. */
function daysOf({ compiled, pass }: Assessment): number[] | undefined {
  const usual = hotspotsOf(compiled, pass)?.days;
  if (!usual && (!compiled.timetable.isLongRun || pass.leadInMs === Number.POSITIVE_INFINITY)) return undefined;
  const days = new Map<string, number>();
  for (const day of [...(usual ?? [worstSpan(pass.days, 1)]), ...pass.days.keys()]) {
    const { failures, lateRuns, worstStage, activeJobs } = pass.days[day]!;
    const kind = [failures > 0, lateRuns, worstStage, activeJobs.length].join();
    if (!days.has(kind) && (days.size === 0 || failures + lateRuns + worstStage > 0)) days.set(kind, day);
  }
  return [...(usual ?? []), ...[...days.values()].slice(0, MOST_DAYS)];
}

export class IdeaProbe {
  /** Nothing if a few days would not do, so that it simulates them all. */
  private hotspots: Hotspots | undefined;
  /** The scenario as this probe sees it. */
  readonly before: ComparedOutcome;

  /** It is made to show the trouble of `whole`, and that which is left after the `attempts`. */
  constructor(
    private readonly whole: Assessment,
    attempts: Attempt[] = [],
  ) {
    const all = [whole, ...attempts.map(({ after }) => after)];
    const days = all.map(daysOf);
    const leadInMs = Math.max(...all.map(({ pass }) => pass.leadInMs));
    const choices = [
      isLarge(whole) && whole.figures.throttledSeconds > 0 && worstDaysOf(all),
      !days.includes(undefined) && { days: [...new Set((days as number[][]).flat())], leadInMs },
    ];
    for (const choice of choices.filter((each) => each !== false)) {
      this.hotspots = choice;
      if (this.steps < stepsOfWhole(whole) && all.every((each) => this.shows(each))) break;
      this.hotspots = undefined;
    }
    this.before = this.hotspots ? this.outcomeOf(whole.compiled)! : whole;
  }

  get isWhole(): boolean {
    return !this.hotspots;
  }

  /** About how many steps of the engine one look takes. */
  get steps(): number {
    const { hotspots, whole } = this;
    return hotspots ? stepsOfDay(whole) * hotspots.days.length * (1 + hotspots.leadInMs / DAY) : stepsOfWhole(whole);
  }

  /** Nothing if it is past one of fabplan's limits. */
  outcomeOf(compiled: Compiled): ComparedOutcome | undefined {
    const simulate = (): ComparedOutcome =>
      this.hotspots
        ? outcomeOf(compiled, scoreHotspots(compiled, this.hotspots, undefined))
        : assessmentOf(compiled, evaluate(compiled));
    return unlessRefused(simulate);
  }

  /** Whether it sees all the trouble that the whole simulation found. */
  shows({ compiled, verdicts, missed }: Assessment): boolean {
    if (!this.hotspots) return true;
    const seen = this.outcomeOf(compiled);
    return (
      seen !== undefined &&
      String(seen.verdicts) === String(verdicts) &&
      missed.every((each) => isAmong(each, seen.missed))
    );
  }
}
