/** What the gate found, as sentences for any format. */

import { capitalised, formatDuration, formatList, formatNumber, plural } from '../../base/format.ts';
import type { Problem } from '../../base/input-error.ts';
import type {
  CheckedScenario,
  Comparison,
  Difference,
  FileLine,
  GateResult,
  ScenarioCheck,
} from '../../result/gate.ts';
import type { Odds } from '../../result/odds.ts';
import { sentences } from '../text.ts';
import { notSimulatedText, placeholdersText } from '../views/phrases.ts';
import { describeExpectation } from '../wording/expectations.ts';
import { troublesText } from '../wording/odds.ts';
import { gapsText } from '../wording/sizing.ts';
import { changeText, MOST_NAMES } from './changes.ts';

export interface GateFinding {
  /** An `error` is bad input, and a `failure` fails the gate. */
  level: 'error' | 'failure' | 'warning' | 'note';
  label: string;
  text: string;
  /** How bad a failure is beside others: the higher, the worse. */
  weight?: number;
  place?: Partial<FileLine> & Pick<Problem, 'column'>;
}

const note = (label: string, text: string): GateFinding => ({ level: 'note', label, text });

const listed = (label: string, names: string[]): GateFinding[] =>
  names.length ? [note(label, `${formatList(names, 'and', MOST_NAMES)}.`)] : [];

function settingText({ setting, before, after }: Comparison['settings'][number]): string {
  if (setting !== 'horizonSeconds') return `${setting === 'sku' ? 'SKU' : setting} from ${before} to ${after}.`;
  return `the time that is judged, from ${formatDuration(Number(before))} to ${formatDuration(Number(after))}.`;
}

/** What an upgrade of fabplan means for the baseline, told once for all scenarios. */
function upgradeFindings({ scenarios, baseline }: GateResult): GateFinding[] {
  const comparisons = scenarios.flatMap((each) => (each.status !== 'error' && each.comparison) || []);
  const rules = comparisons.flatMap(({ settings }) => settings).find(({ setting }) => setting === 'rulesVersion');
  const texts = {
    'New rules':
      rules &&
      `fabplan's own rules changed since the baseline, from ${rules.before} to ${rules.after}, so differences may not come from this change.`,
    'Old baseline':
      comparisons.some(({ isFormat1 }) => isFormat1) &&
      'An earlier fabplan wrote it, without the bill, schedules or placeholders, and for the first days only, so less is compared.',
  };
  const advice = baseline?.updated ? undefined : 'Record it again with --update.';
  return Object.entries(texts).flatMap(([label, text]) =>
    text ? { level: 'warning', label, text: sentences(text, advice) } : [],
  );
}

function oddsText(odds: Odds): string {
  const ranges = formatList(odds.inputs.slice(0, 3).map(({ input }) => `"${input}"`));
  return sentences(
    `${capitalised(troublesText(odds))}, going by ${plural(odds.trials, 'trial')} of the uncertain figures.`,
    ranges && `Measure first: ${ranges}.`,
  );
}

const WEIGHTS = { verdict: 5, lostWork: 4, expectation: 3, lostFastCopy: 2 };

/** A figure weighs from 0 to 1, by how much of it is new. */
function weightOf({ measure, before, after }: Difference): number {
  if (['verdict', 'failedRuns', 'skippedRuns', 'pausedPct', 'schedule'].includes(measure)) return WEIGHTS.lostWork;
  if (measure === 'fastCopy') return WEIGHTS.lostFastCopy;
  return typeof before === 'number' && typeof after === 'number' && after > before ? 1 - before / after : 1;
}

function comparisonFindings({ comparison, status }: CheckedScenario, recorded: boolean): GateFinding[] {
  if (!comparison) return [];
  const { changes, added, removed, renamed, settings, movedFrom } = comparison;
  const renames = renamed.map(({ from, to }) => `${from} to ${to}`);
  const kinds = {
    regression: {
      level: recorded || status === 'passed' ? 'note' : 'failure',
      label: recorded ? 'Accepted' : 'Regression',
    },
    improvement: { level: 'note', label: 'Improved' },
    neutral: { level: 'note', label: 'Changed' },
  } as const;
  return [
    ...changes.map((change) => ({
      ...kinds[change.effect],
      text: changeText(change),
      weight: change.effect === 'regression' ? weightOf(change) : 0,
      place: change.place,
    })),
    ...settings.flatMap((each) => (each.setting === 'rulesVersion' ? [] : note('Changed', settingText(each)))),
    ...listed('Taken as renamed', renames),
    ...listed('Added', added),
    ...listed('Removed', removed),
    ...(movedFrom === undefined ? [] : [note('Moved', `compared with the baseline's ${movedFrom}.`)]),
  ];
}

function placeholderFinding(placeholders: NonNullable<CheckedScenario['placeholders']>): GateFinding {
  const { allowed, refused, items, place } = placeholders;
  const text = sentences(
    placeholdersText(placeholders),
    !allowed && refused.length < items.length && `Not allowed: ${formatList(refused, 'and', 3)}.`,
    !allowed && 'To pass with them, list them in expect.allowPlaceholders or use --allow-placeholders.',
  );
  return { level: allowed ? 'warning' : 'failure', label: 'Placeholders', text, place };
}

function expectationFinding(missed: CheckedScenario['expectations'][number], odds: Odds | undefined): GateFinding {
  const { key, detail, place } = missed;
  const text = sentences(`${describeExpectation(missed)}.`, key === 'confidence' ? odds && oddsText(odds) : detail);
  const weight = key === 'verdict' ? WEIGHTS.verdict : WEIGHTS.expectation;
  return { level: 'failure', label: 'Expectation', text, weight, place };
}

const errorFinding = ({ message, file, line, column }: Problem): GateFinding => ({
  level: 'error',
  label: 'Error',
  text: message,
  place: { file, line, column },
});

const LEVELS = ['error', 'failure', 'warning', 'note'];

export const worstFirst = <T extends GateFinding>(findings: T[]): T[] =>
  findings.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || (b.weight ?? 0) - (a.weight ?? 0));

export function findingsOf(check: ScenarioCheck, { baseline }: GateResult): GateFinding[] {
  if (check.status === 'error') return check.problems.map(errorFinding);
  const caveats = check.caveats.map(({ message }) => message);
  if (check.notSimulated.length > 0) caveats.push(notSimulatedText(check.notSimulated));
  const gaps = check.gaps.filter((gap) => gap !== 'not-simulated');
  if (gaps.length > 0) caveats.push(`The real load may be higher, since ${gapsText(gaps)}.`);
  return worstFirst<GateFinding>([
    ...check.expectations.filter(({ met }) => !met).map((each) => expectationFinding(each, check.odds)),
    ...(check.placeholders ? [placeholderFinding(check.placeholders)] : []),
    ...comparisonFindings(check, baseline?.updated === true),
    ...caveats.map((text): GateFinding => ({ level: 'warning', label: 'Caveat', text })),
  ]);
}

/** What concerns the run as a whole. */
export function generalFindings(gate: GateResult): GateFinding[] {
  const { problems, baseline, skipped } = gate;
  return [
    ...problems.map(errorFinding),
    ...upgradeFindings(gate),
    ...listed(
      baseline?.updated ? 'Added to the baseline' : 'Added, so not compared with the baseline',
      baseline?.added ?? [],
    ),
    ...listed('Removed since the baseline', baseline?.removed ?? []),
    ...listed('Skipped, since they are not scenarios', skipped),
  ];
}

export function summaryText({ counts, scenarios, problems, baseline }: GateResult): string {
  const tally = [
    `${formatNumber(counts.passed)} of ${plural(scenarios.length, 'scenario')} passed`,
    counts.failed > 0 && `${formatNumber(counts.failed)} failed`,
    counts.error > 0 && `${formatNumber(counts.error)} could not be checked`,
  ];
  const comparedCount = scenarios.filter((each) => each.status !== 'error' && each.comparison).length;
  const compared =
    baseline &&
    `${formatNumber(comparedCount)} compared with ${baseline.file}, at a tolerance of ${baseline.tolerancePct}%.`;
  return sentences(
    problems.length > 0 && `The check is incomplete: ${plural(problems.length, 'problem')} with its input.`,
    `${tally.filter(Boolean).join(', ')}.`,
    baseline?.updated ? `Recorded in ${baseline.file}.` : compared,
  );
}

/** A finding's text, then its line, and its file if that is not `file`. */
export function textWithLine({ text, place }: GateFinding, file?: string): string {
  const where = [place?.file === file ? undefined : place?.file, place?.line && `line ${place.line}`].filter(Boolean);
  return where.length ? `${text} (${where.join(', ')})` : text;
}
