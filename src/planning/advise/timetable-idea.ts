/** One timetable for all the jobs that get in each other's way or end too late. */

import { sort } from 'd3-array';
import { formatShift, plural } from '../../base/format.ts';
import { SECOND } from '../../base/time.ts';
import { type Assessment, type Attempt, assess, hasTrouble, isOnlyLoad } from './assessment.ts';
import { compare, isSafe, mendsTrouble } from './gains.ts';
import type { Idea } from './idea.ts';
import { movableJobs } from './movable-job.ts';
import { JobPlacement, type Shifts } from './placement.ts';
import { IdeaProbe } from './probe.ts';
import type { Variants } from './variants.ts';

/** The engine's steps that a search may take: a few seconds' worth. */
const MOST_STEPS = 30e6;
const MOST_ROUNDS = 4;

const ORDER_CAUTION =
  'A job that starts earlier needs its data by then, and one that starts later delivers later. Only an order that `after` states is kept.';

/** The order in which jobs choose their times makes no room on a capacity that is full. */
const isOverloaded = (each: Assessment): boolean => isOnlyLoad(each) || each.figures.throttledSeconds > 0;

function ideaOf(shifts: Shifts): Idea | undefined {
  const moved = sort(
    [...shifts].filter(([, ms]) => ms !== 0),
    ([job]) => job.slot,
  ).map(([job, ms]) => ({ name: job.name, ms, schedules: job.shiftedBy(ms)! }));
  const [first, second] = moved;
  if (!first) return undefined;
  return {
    kind: 'stagger',
    target: second ? 'timetable' : first.name,
    title: second
      ? `Start ${plural(moved.length, 'job')} at other times`
      : `Start ${first.name} ${formatShift(first.ms / SECOND)}`,
    edits: moved.flatMap(({ schedules }) => schedules.map(({ edit }) => edit)),
    cautions: [ORDER_CAUTION],
    moves: moved.map(({ name, ms, schedules }) => ({
      job: name,
      seconds: ms / SECOND,
      from: schedules.map(({ from }) => from).join('; '),
      to: schedules.map(({ to }) => to).join('; '),
    })),
  };
}

/**
 * The best timetable on top of the ideas that gave `before`, if one eases its trouble. It is searched for on a few days,
 * and then simulated whole. Trouble that is left calls for more days, or lets the jobs that found no time choose first.
 */
export function timetableFor(variants: Variants, taken: Idea[], before: Assessment, lean: number): Attempt | undefined {
  if (!hasTrouble(before)) return undefined;
  let jobs = movableJobs(before, variants.source.data);
  if (jobs.length === 0) return undefined;
  let probe = new IdeaProbe(before);
  const budget = { steps: MOST_STEPS };
  const found: Attempt[] = [];
  let hasReordered = false;

  for (let round = 0; round < MOST_ROUNDS && budget.steps > 0; round++) {
    const { shifts, stuck } = new JobPlacement(before.compiled, jobs, probe, budget);
    const idea = ideaOf(shifts);
    const after = idea && assess(variants, [...taken, idea], lean);
    if (after) found.push({ idea, after });
    if (after && !hasTrouble(after) && isSafe(after, before)) break;
    if (after && !probe.shows(after)) probe = new IdeaProbe(before, found);
    else if (hasReordered || isOverloaded(after ?? before) || stuck.every((job, at) => job === jobs[at])) break;
    else [jobs, hasReordered] = [[...new Set([...stuck, ...jobs])], true];
  }
  const gains = found.filter(({ after }) => isSafe(after, before) && mendsTrouble(after, before));
  return gains.sort((a, b) => compare(a.after, b.after))[0];
}
