/** Words and marks that several views share. */

import { formatList, formatNumber, formatPercent, plural } from '../../base/format.ts';
import type { OutcomeName, Verdict } from '../../base/outcomes.ts';
import type { Basis } from '../../fabric/figure.ts';
import type { PoolShape } from '../../fabric/spark.ts';
import type {
  Bounds,
  NamedCapacity,
  Placeholders,
  PriceBasis,
  Result,
  VerdictReason,
} from '../../result/simulation.ts';
import type { Sizing } from '../../result/sizing.ts';
import { but } from '../blocks.ts';
import type { Block, Headline, TableCell, Tone } from '../document.ts';
import { onCapacity } from '../wording/verdict.ts';

/** The mark before a figure that is neither measured nor documented. */
export const MARKS: Partial<Record<Basis, { sign: string; meaning: string; tone: Tone }>> = {
  fitted: { sign: '~', meaning: 'estimated from published runs', tone: 'estimate' },
  assumed: { sign: '*', meaning: 'rests on an assumption', tone: 'estimate' },
  placeholder: { sign: '?', meaning: 'rests on a placeholder', tone: 'placeholder' },
};

export const marked = (text: string, basis: Basis): TableCell => ({
  text: (MARKS[basis]?.sign ?? '') + text,
  tone: MARKS[basis]?.tone,
});

export function toneOf(verdict: Verdict | OutcomeName): Tone {
  if (verdict === 'ok') return 'good';
  if (verdict === 'skipped') return 'muted';
  return ['throttled', 'delayed', 'queued'].includes(verdict) ? 'caution' : 'bad';
}

export const rangeText = (bounds: Bounds | undefined, format: (value: number) => string): string =>
  bounds && format(bounds.low) !== format(bounds.high) ? `${format(bounds.low)} to ${format(bounds.high)}` : '';

export const shapeText = ({ size, nodes: { min, max } }: PoolShape): string =>
  `${min === max ? max : `${min}-${max}`} ${size}`;

export const pricesText = (prices: PriceBasis): string =>
  `Prices: ${formatNumber(prices.cuHour, 4)} ${prices.currency} a CU-hour (${prices.pricesDate}).`;

export function placeholdersText({ sharePct, items }: Placeholders): string {
  if (items.length === 1 && items[0]!.path === 'capacity.sku')
    return 'The SKU is a placeholder (a guess). Fill in capacity.sku; `fabplan size` tells which one is needed.';
  const first = formatList(items.slice(0, 3).map(({ path, sharePct }) => `${path} (${formatPercent(sharePct)})`));
  return `${formatPercent(sharePct)} of the usage behind this answer rests on ${plural(items.length, 'placeholder')} (${items.length === 1 ? 'a guess' : 'guesses'}). Fill in first: ${first}.`;
}

export function notSimulatedText(items: Result['notSimulated']): string {
  const names = items.map(({ name, type }) => (name.endsWith(`(${type})`) ? name : `${name} (${type})`));
  return `${plural(items.length, 'item')} that can use the capacity ${items.length === 1 ? 'is' : 'are'} not simulated, so the real load is higher: ${formatList(names, 'and', 5)}.`;
}

type Doubts = Partial<Pick<Result, 'placeholders' | 'notSimulated' | 'caveats'>>;

/** What could make the answer wrong. */
export const doubtTexts = ({ placeholders, notSimulated = [], caveats = [] }: Doubts): string[] => [
  ...(placeholders ? [placeholdersText(placeholders)] : []),
  ...(notSimulated.length > 0 ? [notSimulatedText(notSimulated)] : []),
  ...caveats.map(({ message }) => message),
];

export const warnings = (doubts: Doubts): Block[] => doubtTexts(doubts).map(but);

/** Names the capacity, where there are several. */
export const titleFor = (title: string, { name }: NamedCapacity, { capacities }: Result): string =>
  capacities.length > 1 ? `${title} on ${name}` : title;

const MOST_NAMES = 8;

/** Each text once, after the names of all that it is said of. */
export const saidOnce = (all: { name?: string; text: string }[], mostNames = MOST_NAMES): string[] =>
  [...Map.groupBy(all, ({ text }) => text)].map(([text, same]) => {
    const names = [...new Set(same.flatMap(({ name }) => name ?? []))];
    return names.length > 0 ? `${formatList(names, 'and', mostNames)}: ${text}` : text;
  });

export const jobNotes = ({ notes }: Pick<Result, 'notes'>): string[] =>
  saidOnce(notes.map(({ capacity, job = capacity, message }) => ({ name: job, text: message })));

/** Failures that have the same reason are told together. */
export function reasonTexts(reasons: VerdictReason[]): string[] {
  const keyOf = ({ capacity, outcome, message, why = message }: VerdictReason) => `${capacity} ${outcome} ${why}`;
  return [...Map.groupBy(reasons, keyOf).values()].map((same) => {
    const { capacity, outcome, message, why } = same[0]!;
    if (!why || same.length === 1) return message;
    const paths = same.flatMap(({ path }) => path ?? []);
    return `${onCapacity(capacity)}${formatList(paths, 'and', MOST_NAMES)}: ${outcome}. ${why}`;
  });
}

export const commandFor = (command: string, file: string): string =>
  `fabplan ${command} ${/\s/.test(file) ? `"${file}"` : file}`;
export const simulateCommandFor = (file: string): string => commandFor('simulate', file);

/** A figure as a bar, in text that every format shows. */
export const bar = (value: number, most: number): TableCell => ({
  text: '█'.repeat(value > 0 ? Math.max(1, Math.round((20 * value) / most)) : 0),
  tone: 'muted',
});

/** The headline of an answer that is SKUs, such as `F64 + F8`. Those of many capacities would not fit in it. */
export function skusHeadline(
  skus: string | null,
  { atLeast, reason: text }: Pick<Sizing, 'atLeast' | 'reason'>,
): Headline {
  if (!skus) return { word: 'none', tone: 'bad', text };
  const { length } = skus.split(' + ');
  const word = length > 3 ? `${length} capacities` : skus;
  return atLeast ? { word: `at least ${word}`, tone: 'caution', text } : { word, tone: 'good', text };
}
