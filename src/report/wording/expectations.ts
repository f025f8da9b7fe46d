import {
  capitalised,
  formatDuration,
  formatMoney,
  formatNumber,
  formatPercent,
  formatWhen,
  plural,
} from '../../base/format.ts';
import type { Expectation } from '../../result/expectation.ts';
import type { ExpectationFacts, ItemFacts } from '../../result/facts.ts';
import { reasonText, wordBlocker } from './reasons.ts';

/** In place of a limit that could not be held against anything. */
const AS_STATED = 'as stated';

/** What was observed of an item's runs. A figure alone would hide that they failed. */
function ofRuns(runs: { failedRuns?: number; neverStarted?: boolean }, figure?: string): string {
  const { failedRuns, neverStarted } = runs;
  const parts = [neverStarted ? 'it never started' : figure, failedRuns && `${plural(failedRuns, 'run')} failed`];
  return parts.filter(Boolean).join(', and ');
}

function fastCopyText(queries: ItemFacts[]): string {
  const why = queries
    .filter(({ fastCopy }) => !fastCopy)
    .map(({ name, blockers }) => `${name}: ${blockers!.map((each) => wordBlocker(each).message).join(', ')}`);
  return queries.length === 0 ? 'no query reads a source' : why.length ? `false (${why.join('; ')})` : 'true';
}

function limitAndObserved(facts: ExpectationFacts, currency: string): [string, string] {
  switch (facts.kind) {
    case 'verdict':
      return [facts.limit, facts.observed];
    case 'absent':
      return [AS_STATED, 'it does not run on its own; name the activity that invokes it'];
    case 'unsuited':
      return [AS_STATED, 'it matches nothing that runs and can have this limit'];
    case 'never-due':
      return ['true', 'it never comes due, so nothing was checked'];
    case 'fast-copy':
      return [String(facts.limit), fastCopyText(facts.queries)];
    case 'safe-dop': {
      const why = facts.over.map(
        (pool) =>
          `pool ${pool.name} runs ${pool.peakConcurrency} at once and queues ${pool.peakQueue}, where the SKU has safe room for ${pool.safeDop || 'none'}`,
      );
      return [String(facts.limit), why.length ? `false (${why.join('; ')})` : 'true'];
    }
    case 'finish': {
      const { finish, failedRuns = 0 } = facts;
      // A run that failed has no finishing time worth giving.
      const lateRuns = (finish?.lateRuns ?? 0) - failedRuns;
      const late = lateRuns > 0 ? ` (${plural(lateRuns, 'run')} late)` : '';
      const ended = finish ? `${formatWhen(finish.at)}${late}` : 'no run ended';
      return [finish?.by ?? 'its deadline', ofRuns(facts, failedRuns > 0 && !late ? undefined : ended)];
    }
    default: {
      const money = (amount: number): string => formatMoney(amount, currency);
      const format = { seconds: formatDuration, number: formatNumber, percent: formatPercent, money }[facts.kind];
      return [format(facts.limit), ofRuns(facts, format(facts.observed))];
    }
  }
}

/** `cause` is that of the scenario's verdict. */
export function wordExpectation(facts: ExpectationFacts, currency: string, cause?: string): Expectation {
  const { key, item, capacity, met } = facts;
  const [limit, observed] = limitAndObserved(facts, currency);
  const detail =
    facts.kind !== 'verdict' ? undefined : item === undefined ? cause : facts.reason && reasonText(facts.reason);
  return { key, item, limit, observed: capacity === undefined ? observed : `${observed} on ${capacity}`, met, detail };
}

/** For each key of `expect`: what it is about, and the word that leads to its limit. */
const MEASURES: Record<string, [subject: string, lead?: string]> = {
  verdict: ['the verdict'],
  maxUtilization: ['the peak load', 'at most'],
  maxInteractiveDelay: ['the 10-minute gauge', 'at most'],
  maxInteractiveRejection: ['the 60-minute gauge', 'at most'],
  maxBackgroundRejection: ['the 24-hour gauge', 'at most'],
  withinSafeDop: ['the number of notebooks at once'],
  maxMonthlyCost: ['the monthly cost', 'at most'],
  confidence: ['the chance of success', 'at least'],
  maxRuntime: ['the longest run', 'at most'],
  maxWait: ['the longest wait', 'at most'],
  maxCuSeconds: ['the usage per run', 'at most'],
  finishBy: ['the finishing time', 'no later than'],
  fastCopy: ['the use of Fast Copy'],
  comesDue: ['the schedule'],
};

/** Such as `the longest run of load`. */
export const subjectOf = ({ key, item }: Pick<Expectation, 'key' | 'item'>): string =>
  `${MEASURES[key]![0]}${item === undefined ? '' : ` of "${item}"`}`;

/** For a narrow column: `longest run`. */
export const briefly = (key: string): string => subjectOf({ key }).replace(/^the (number of |use of )?/, '');

/** What `true` and `false` stand for. */
const FLAGS: Record<string, Record<string, string>> = {
  withinSafeDop: { true: 'safe', false: 'unsafe' },
  fastCopy: { true: 'used', false: 'not used' },
  comesDue: { true: 'due at least once' },
};

/** The limit, such as `at most 15m`, and what was observed. */
export function inPlainWords({ key, limit, observed }: Expectation): Pick<Expectation, 'limit' | 'observed'> {
  const worded = (text: string): string => text.replace(/^(true|false)\b/, (flag) => FLAGS[key]?.[flag] ?? flag);
  const lead = limit === AS_STATED ? undefined : MEASURES[key]![1];
  const most = key === 'withinSafeDop' && limit === 'false' ? 'any' : worded(limit);
  return { limit: lead ? `${lead} ${most}` : most, observed: worded(observed) };
}

export function describeExpectation(expectation: Expectation): string {
  const { key, item } = expectation;
  const { limit, observed } = inPlainWords(expectation);
  const subject = key === 'fastCopy' ? 'Fast Copy' : subjectOf({ key });
  const named = item === undefined ? capitalised(subject) : `${item}: ${subject}`;
  return `${named} should be ${limit}${key === 'verdict' ? '' : ` (${key})`}; observed: ${observed}`;
}
