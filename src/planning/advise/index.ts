/** What to change: ideas for edits, each one simulated, and the best of them together. */

import { dequal } from 'dequal';
import { createTwoFilesPatch } from 'diff';
import type { AdviceFacts, EditOutcome, KeyFigures } from '../../result/advice.ts';
import { skusText } from '../../result/simulation.ts';
import { formatPath } from '../../scenario/path.ts';
import { Rewriter } from '../../scenario/rewrite.ts';
import { compile, prepare } from '../../simulation/compile.ts';
import { confidenceExpectation } from '../../simulation/confidence.ts';
import { placeholdersOf } from '../../simulation/placeholders.ts';
import { evaluate } from '../../simulation/score.ts';
import { type Assessment, type Attempt, assess, assessmentOf, periodSeconds } from './assessment.ts';
import { rangeCautions } from './cautions.ts';
import { areAlternatives, type Combination } from './combine.ts';
import { isClearGain, isSafe } from './gains.ts';
import { editsOf, type Idea } from './idea.ts';
import { largerSku } from './larger-sku.ts';
import { atConfidence, holds, withOdds } from './risk.ts';
import { type IdeaSearch, search } from './search.ts';
import { type ScenarioFile, Variants } from './variants.ts';

const MOST_SUGGESTIONS = 10;
const MOST_UNHELPFUL = 5;

const diffOf = (text: string, rewritten: string): string =>
  createTwoFilesPatch('', '', text, rewritten, undefined, undefined, { context: 1 }).replace(/^[\s\S]*?^@@/m, '@@');

/**
 * The best of each set of alternatives, with any edit that only the odds called for in the lead. A timetable that was made
 * for the other edits of the combination is shown there, and is the only one.
 */
function suggestionsOf(
  { gains }: IdeaSearch,
  { ideas, after }: Combination,
  before: Assessment,
  variants: Variants,
): Attempt[] {
  const unlisted = ideas.filter((idea) => !gains.some((each) => dequal(each.idea.edits, idea.edits)));
  const leading = unlisted.flatMap((idea) => {
    const alone = ideas.length === 1 ? after : !idea.moves && assess(variants, [idea]);
    return alone && isSafe(alone, before) ? { idea, after: alone } : [];
  });
  const isOutdated = ({ idea }: Attempt): boolean => idea.moves !== undefined && unlisted.some(({ moves }) => moves);
  const all = [...leading, ...gains.filter((each) => !isOutdated(each))];
  return all
    .filter(({ idea }, index) => all.findIndex((other) => areAlternatives(other.idea, idea)) === index)
    .slice(0, MOST_SUGGESTIONS);
}

/** Gives the advice, and the file's text with the best combination made, if that can be done. */
export function advise(
  file: ScenarioFile,
  onProgress: (share: number) => void = () => {},
): { advice: AdviceFacts; rewritten: string | undefined } {
  const { text, source, scenario } = file;
  const compiled = compile(prepare(scenario));
  const before = withOdds(
    assessmentOf(compiled, evaluate(compiled, { attributes: true, onProgress: (share) => onProgress(0.1 * share) })),
  );

  const variants = new Variants(file);
  const found = search(variants, before, (share) => onProgress(0.1 + 0.7 * share));
  const combination = atConfidence(found, before, variants);
  onProgress(0.85);
  const isSolved = holds(combination.after);
  const unhelpful = isSolved
    ? []
    : found.others
        .filter(({ idea }) => !combination.ideas.some((taken) => areAlternatives(idea, taken)))
        .slice(0, MOST_UNHELPFUL);

  const rewriter = new Rewriter(text);
  function outcomeOf(ideas: Idea[], after: KeyFigures, rewritten: string | undefined): EditOutcome {
    const cautions = ideas.flatMap((idea) => [...(idea.cautions ?? []), ...rangeCautions(idea, found.situation)]);
    return {
      timetable: ideas.find(({ moves }) => moves)?.moves,
      edits: editsOf(ideas).map(({ path, value }) => ({ path: formatPath(source.data, path, source.followed), value })),
      diff: rewritten === undefined ? null : diffOf(text, rewritten),
      after,
      cautions: [...new Set(cautions)],
    };
  }

  /** Trials are slow, so only an edit that seems to end the trouble, or that costs something, gets its own. */
  function figuresOf({ idea, after }: Attempt): KeyFigures {
    if (combination.ideas.length === 1 && combination.ideas[0] === idea) return combination.after.figures;
    if (before.figures.risky) return { ...after.figures, risky: true };
    const isSure =
      holds(before) && (isClearGain(after, before) || (idea.isRedesign && scenario.expect.jobs.size === 0));
    return (isSure ? after : withOdds(after)).figures;
  }

  const { ideas, after } = combination;
  const rewritten = ideas.length > 0 ? rewriter.rewrite(editsOf(ideas)) : undefined;
  const advice: AdviceFacts = {
    schemaVersion: 1,
    name: scenario.name,
    sku: skusText(scenario),
    currency: before.score.cost.currency,
    periodSeconds: periodSeconds(compiled),
    longRun: compiled.timetable.isLongRun,
    judgement: before.score,
    expectations: [
      ...before.score.expectations,
      ...(before.odds ? [confidenceExpectation(scenario, before.odds)] : []),
    ],
    odds: before.odds,
    placeholders: placeholdersOf(compiled, before.pass.world),
    notSimulated: scenario.notSimulated,
    before: before.figures,
    tried: new Set(combination.tried.map(({ title }) => title)).size,
    suggestions: suggestionsOf(found, combination, before, variants).map((attempt) => {
      const { kind, target, title, edits } = attempt.idea;
      return { kind, target, title, ...outcomeOf([attempt.idea], figuresOf(attempt), rewriter.preview(edits)) };
    }),
    futile: unhelpful.map(({ idea, after }) => ({
      title: idea.title,
      after: { ...after.figures, risky: before.figures.risky },
    })),
    combination:
      ideas.length > 0
        ? { titles: ideas.map(({ title }) => title), ...outcomeOf(ideas, after.figures, rewritten) }
        : undefined,
    largerSku: isSolved ? undefined : largerSku(combination, unhelpful, variants),
    written: false,
  };
  return { advice, rewritten };
}
