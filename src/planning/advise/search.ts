/** Tries each idea on its own, and then the best of them together. */

import { groups, sum } from 'd3-array';
import { formatList } from '../../base/format.ts';
import { once } from '../../base/once.ts';
import { type Assessment, type Attempt, assess, type ComparedOutcome, hasTrouble, judgeIdeas } from './assessment.ts';
import { areAlternatives, type Combination, combine, withRedesigns, withTimetable } from './combine.ts';
import { dataIdeas } from './data-ideas.ts';
import { compare, improves, isClearGain, isSpeedUp, LEAST_SAVING } from './gains.ts';
import { type Idea, jobOf, type Situation, situationOf } from './idea.ts';
import { withScaledMeasurements } from './measurements.ts';
import { IdeaProbe, isLarge } from './probe.ts';
import { smallCopyIdeas } from './small-copy-ideas.ts';
import { sparkIdeas } from './spark-ideas.ts';
import { timetableFor } from './timetable-idea.ts';
import type { Variants } from './variants.ts';

export interface IdeaSearch {
  situation: Situation;
  /** The ideas that were simulated, if only on their own job. */
  tried: Idea[];
  /** The best first. */
  gains: Attempt[];
  others: Attempt[];
  combination: Combination;
}

/** Of each family of ideas, only those for the targets that matter most are simulated. */
const MOST_TARGETS = 8;
/** How many ideas are simulated whole for a large load in trouble. */
const SHORTLIST = 16;
/** A CU-second on demand can cost this many times one on the capacity. */
const DEAREST_METER = 3;

function forFirstTargets(all: Idea[]): Idea[] {
  const ideas = all.filter(({ edits }) => edits.length > 0);
  const targets = new Set([...new Set(ideas.map(({ target }) => target))].slice(0, MOST_TARGETS));
  return ideas.filter(({ target }) => targets.has(target));
}

/** Where nothing is wrong and a job never waits, one run of it shows whether an edit can gain enough. */
function couldMatter(
  { changes, edits, thins }: Idea,
  { variants, usesOf, score }: Situation,
  before: Assessment,
): boolean {
  if (!changes || hasTrouble(before)) return true;
  const allCuSeconds = sum(score.capacities, ({ totalCuSeconds }) => totalCuSeconds);
  if (thins) return changes.item.cuSeconds * DEAREST_METER > LEAST_SAVING * allCuSeconds;
  const jobs = [...new Set(usesOf(changes).map(jobOf))];
  if (jobs.some(({ definition, item }) => definition.count > 1 || item.waitSeconds.max > 0)) return true;
  const runs = jobs.flatMap(({ item: { name, startedRuns } }) => {
    const [was, is] = [[], edits].map((each) => variants.alone(name, each)?.get(name)?.figures);
    return was && is && startedRuns > 0 ? { was, is, startedRuns } : [];
  });
  const saved = sum(runs, ({ was, is, startedRuns }) => (was.cuSeconds.likely - is.cuSeconds.likely) * startedRuns);
  return (
    saved * DEAREST_METER > LEAST_SAVING * allCuSeconds ||
    runs.some(({ was, is }) =>
      isSpeedUp(is.runtimeSeconds.likely, was.runtimeSeconds.likely, before.figures.runtimeSeconds),
    )
  );
}

/** Where nothing is wrong, the redesign of what uses the most shows what the others would gain too. */
function asExample([first, ...others]: Idea[]): Idea[] {
  if (!first || others.length === 0) return first ? [first] : [];
  const targets = others.map(({ target }) => target);
  return [
    {
      ...first,
      cautions: [...first.cautions!, `The same could be done for ${formatList(targets, 'and', MOST_TARGETS)}.`],
    },
  ];
}

function ideasFor(situation: Situation, before: ComparedOutcome): Idea[] {
  const redesigns = smallCopyIdeas(situation).map((ideas) => (hasTrouble(before) ? ideas : asExample(ideas)));
  return [...dataIdeas(situation), ...sparkIdeas(situation), ...redesigns]
    .flatMap(forFirstTargets)
    .map((idea) => withScaledMeasurements(idea, situation));
}

/** The best first. */
function attemptsAt<T extends ComparedOutcome>(ideas: Idea[], judge: (ideas: Idea[]) => T | undefined): Attempt<T>[] {
  const attempts = ideas.flatMap((idea) => {
    const after = judge([idea]);
    return after ? { idea, after } : [];
  });
  return attempts.sort(byOutcome);
}

const byOutcome = (a: Attempt<ComparedOutcome>, b: Attempt<ComparedOutcome>): number => compare(a.after, b.after);

const onProbe = (probe: IdeaProbe, variants: Variants, lean: number) => (ideas: Idea[]) =>
  judgeIdeas(variants, ideas, lean, (compiled) => probe.outcomeOf(compiled));

/** Ranks alternatives on a few days, and simulates them whole only until one is a clear gain, or the rest look no better. */
function bestAlternatives(ideas: Idea[], probe: IdeaProbe, variants: Variants, before: Assessment): Attempt[] {
  const attempts: Attempt[] = [];
  for (const { idea, after: rough } of attemptsAt(ideas, onProbe(probe, variants, 0))) {
    const isUnseen = compare(rough, probe.before) === 0;
    if (attempts.length > 0 && !isUnseen && !improves(rough, probe.before)) continue;
    const after = assess(variants, [idea]);
    if (after) attempts.push({ idea, after });
    if (after && !isUnseen && isClearGain(after, before)) break;
  }
  return attempts;
}

/** For a large load in trouble: the ideas that do best on a few days, and one of each set of alternatives. */
function shortlist(ideas: Idea[], variants: Variants, probe: () => IdeaProbe): Idea[] {
  if (ideas.length <= SHORTLIST || probe().isWhole) return ideas;
  const ranked = attemptsAt(ideas, onProbe(probe(), variants, 0)).map(({ idea }) => idea);
  return ranked.filter((idea) => ranked.find((other) => areAlternatives(other, idea)) === idea).slice(0, SHORTLIST);
}

const redesignsIn = (ideas: Idea[]): Idea[] => ideas.filter(({ isRedesign }) => isRedesign);

/** At the likely figures. */
export function search(variants: Variants, before: Assessment, onProgress: (share: number) => void): IdeaSearch {
  const situation = situationOf(variants, before.score);
  const ideas = ideasFor(situation, before);
  const whole = (each: Idea[]): Assessment | undefined => assess(variants, each);
  const possible = ideas.filter((idea) => couldMatter(idea, situation, before));
  const probe = once(() => new IdeaProbe(before));
  const worthwhile = isLarge(before) && hasTrouble(before) ? shortlist(possible, variants, probe) : possible;
  const attempts = groups(worthwhile, ({ kind, target }) => `${kind} ${target}`).flatMap(
    ([, alternatives], done, all) => {
      onProgress((0.5 * done) / all.length);
      if (alternatives.length === 1 || probe().isWhole) return attemptsAt(alternatives, whole);
      return bestAlternatives(alternatives, probe(), variants, before);
    },
  );
  const timetable = timetableFor(variants, [], before, 0);
  onProgress(0.65);
  if (timetable) attempts.push(timetable);
  attempts.sort(byOutcome);

  const plain = combine(attempts, before, whole);
  onProgress(0.85);
  const timed = plain.ideas.some(({ moves }) => !moves) ? withTimetable(plain, variants, 0) : plain;
  const gains = attempts.filter(({ after }) => improves(after, before));
  return {
    situation,
    tried: [...ideas, ...(timetable ? [timetable.idea] : [])],
    gains,
    others: attempts.filter((each) => !gains.includes(each)),
    combination: withRedesigns(timed, redesignsIn(ideas), variants, 0),
  };
}

/** Searches with every range at `lean`, as `leaning` has them. Its figures are never shown, so a few days mostly do. */
export function searchLeaning(variants: Variants, leaning: Assessment, lean: number): Combination & { tried: Idea[] } {
  const timed = withTimetable({ ideas: [], after: leaning }, variants, lean);
  if (!hasTrouble(timed.after)) return { ...timed, tried: timed.ideas };
  const tried = ideasFor(situationOf(variants, leaning.score), leaning);
  const probe = new IdeaProbe(leaning);
  const judge = onProbe(probe, variants, lean);
  const { ideas } = combine(attemptsAt(tried, judge), probe.before, judge);
  const after = ideas.length > 0 && assess(variants, ideas, lean);
  const edited = after ? withTimetable({ ideas, after }, variants, lean) : timed;
  return { ...withRedesigns(edited, redesignsIn(tried), variants, lean), tried };
}
