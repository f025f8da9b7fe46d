import { least } from 'd3-array';
import { distance } from 'fastest-levenshtein';
import { formatList } from '../base/format.ts';
import { refuse } from '../base/input-error.ts';

const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');

/** The candidate that differs from `word` only in case, spaces or hyphens. */
export const spelledAs = <T extends string>(word: string, candidates: readonly T[]): T | undefined =>
  candidates.includes(word as T) ? (word as T) : candidates.find((candidate) => plain(candidate) === plain(word));

function closest(word: string, candidates: readonly string[]): string | undefined {
  const typed = plain(word);
  const letters = (text: string): string => [...text].sort().join('');
  const apart = (known: string): number =>
    known.length === typed.length && known !== typed && letters(known) === letters(typed)
      ? 0.5
      : distance(typed, known);
  const best = least(candidates, (candidate) => apart(plain(candidate)));
  if (best !== undefined && apart(plain(best)) <= Math.max(1, Math.min(3, Math.floor(typed.length / 2.5)))) return best;
  return typed.length > 3 ? candidates.find((candidate) => plain(candidate).includes(typed)) : undefined;
}

/** Quotes a user's text for a message. */
export const quote = (text: unknown): string => {
  const whole = typeof text === 'string' ? text : JSON.stringify(text);
  return `"${whole.length > 80 ? `${whole.slice(0, 77)}...` : whole}"`;
};

/** "Unknown pool "elt". Did you mean "etl"?", or the choices when none is close. */
export function unknown(what: string, word: string, candidates: readonly string[]): string {
  const near = closest(word, candidates);
  const choices = candidates.length ? ` Use ${formatList(candidates, 'or', 24)}.` : '';
  return `Unknown ${what} ${quote(word)}.${near ? ` Did you mean ${quote(near)}?` : choices}`;
}

/** One of `values`, however it is spelt. */
export const chosen = <T extends string>(what: string, typed: string, values: readonly T[]): T =>
  spelledAs(typed, values) ?? refuse(unknown(what, typed, values));
