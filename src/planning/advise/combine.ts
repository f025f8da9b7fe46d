/** Puts ideas together. */

import { APPEND, type Edit } from '../../scenario/edit.ts';
import { startsWith } from '../../scenario/path.ts';
import { type Assessment, type Attempt, assess, type ComparedOutcome, hasTrouble, isOnlyLoad } from './assessment.ts';
import { compare, improves, isClearGain } from './gains.ts';
import type { Idea } from './idea.ts';
import { isLarge } from './probe.ts';
import { timetableFor } from './timetable-idea.ts';
import type { Variants } from './variants.ts';

export interface Combination<T = Assessment> {
  ideas: Idea[];
  after: T;
}

const MOST_SECOND_CHANCES = 12;

export const areAlternatives = (a: Idea, b: Idea): boolean =>
  a.kind === b.kind && (a.target === b.target || a.moves !== undefined);

const overlap = (a: Edit, b: Edit): boolean =>
  a.value !== b.value && !a.path.includes(APPEND) && (startsWith(a.path, b.path) || startsWith(b.path, a.path));

/** Two ideas that touch the same value cannot both be made. */
export const clashes = (a: Idea, b: Idea): boolean =>
  areAlternatives(a, b) || a.edits.some((mine) => b.edits.some((theirs) => overlap(mine, theirs)));

/** Takes each idea in turn that is a clear gain on top of those before it. `attempts` has the best first. */
export function combine<T extends ComparedOutcome>(
  attempts: Attempt<T>[],
  before: T,
  judge: (ideas: Idea[]) => T | undefined,
): Combination<T> {
  const plain = attempts.filter(({ idea }) => !idea.isRedesign);
  const gains = plain.filter(({ after }) => improves(after, before));
  const others = plain.filter((each) => !gains.includes(each)).slice(0, MOST_SECOND_CHANCES);
  let combination: Combination<T> = { ideas: [], after: before };
  for (const attempt of [...gains, ...others]) {
    const { ideas: taken, after: soFar } = combination;
    // While trouble remains, an edit that gains nothing alone may still gain on top of the others.
    const isWorthTrying = (hasTrouble(soFar) && taken.length > 0) || gains.includes(attempt);
    // A timetable holds for the jobs as they were when it was made.
    if (!isWorthTrying || taken.some((other) => attempt.idea.moves || clashes(attempt.idea, other))) continue;
    const together = [...taken, attempt.idea];
    const after = taken.length === 0 ? attempt.after : judge(together);
    if (after && isClearGain(after, soFar)) combination = { ideas: together, after };
  }
  return combination;
}

/** With a timetable that is made for the other ideas, if that is better. */
export function withTimetable(combination: Combination, variants: Variants, lean: number): Combination {
  if (!hasTrouble(combination.after)) return combination;
  const ideas = combination.ideas.filter(({ moves }) => !moves);
  const untimed = ideas.length < combination.ideas.length ? assess(variants, ideas, lean) : combination.after;
  if (!untimed) return combination;
  const timetable = timetableFor(variants, ideas, untimed, lean);
  const retimed = timetable ? { ideas: [...ideas, timetable.idea], after: timetable.after } : { ideas, after: untimed };
  return compare(retimed.after, combination.after) < 0 ? retimed : combination;
}

const withIdea = (ideas: Idea[], idea: Idea): Idea[] => [...ideas.filter((other) => !clashes(idea, other)), idea];

/** Redesigns are a lot to ask, so they are only added if they end the trouble, and no more of them than that takes. */
export function withRedesigns(
  combination: Combination,
  redesigns: Idea[],
  variants: Variants,
  lean: number,
): Combination {
  if (!hasTrouble(combination.after)) return combination;
  for (const kind of new Set(redesigns.map((idea) => idea.kind))) {
    const alike = redesigns.filter((each) => each.kind === kind);
    // One simulation of them all tells whether it is worth adding them one by one.
    const withAll = isLarge(combination.after) && assess(variants, alike.reduce(withIdea, combination.ideas), lean);
    if (withAll && withAll.figures.throttledSeconds > 0 && hasTrouble(withAll)) continue;
    let soFar = combination;
    for (const idea of alike) {
      const ideas = withIdea(soFar.ideas, idea);
      const after = assess(variants, ideas, lean);
      if (after && improves(after, soFar.after)) soFar = { ideas, after };
      if (!hasTrouble(soFar.after)) return soFar;
    }
    const couldBeTimed = soFar.after.figures.throttledSeconds === 0 && !isOnlyLoad(soFar.after);
    const retimed = soFar !== combination && couldBeTimed ? withTimetable(soFar, variants, lean) : soFar;
    if (!hasTrouble(retimed.after)) return retimed;
  }
  return combination;
}
