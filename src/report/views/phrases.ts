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
import { labelled } from '../blocks.ts';
import type { Block, TableCell, Tone } from '../document.ts';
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
  const names = formatList(
    items.map(({ name, type }) => (name.endsWith(`(${type})`) ? name : `${name} (${type})`)),
    'and',
    5,
  );
  return `${plural(items.length, 'item')} that can use the capacity ${items.length === 1 ? 'is' : 'are'} not simulated, so the real load is higher: ${names}.`;
}

/** What could make the answer wrong. */
export function warnings({
  placeholders,
  notSimulated = [],
  caveats = [],
}: Partial<Pick<Result, 'placeholders' | 'notSimulated' | 'caveats'>>): Block[] {
  const texts = [
    ...(placeholders ? [placeholdersText(placeholders)] : []),
    ...(notSimulated.length > 0 ? [notSimulatedText(notSimulated)] : []),
    ...caveats.map(({ message }) => message),
  ];
  return texts.map((text) => labelled('But', text, 'caution'));
}

/** Names the capacity, where there are several. */
export const titleFor = (title: string, { name }: NamedCapacity, { capacities }: Result): string =>
  capacities.length > 1 ? `${title} on ${name}` : title;

const MOST_NAMES = 8;

/** Each text once, after the names of all that it is said of. */
export const saidOnce = (all: { name?: string; text: string }[]): string[] =>
  [...Map.groupBy(all, ({ text }) => text)].map(([text, same]) => {
    const names = [...new Set(same.flatMap(({ name }) => name ?? []))];
    return names.length > 0 ? `${formatList(names, 'and', MOST_NAMES)}: ${text}` : text;
  });

export const jobNotes = ({ notes }: Pick<Result, 'notes'>): string[] =>
  saidOnce(notes.map(({ capacity, job = capacity, message }) => ({ name: job, text: message })));

/** Failures that have the same reason are told together. */
export const reasonTexts = (reasons: VerdictReason[]): string[] =>
  [
    ...Map.groupBy(
      reasons,
      ({ capacity, outcome, message, why = message }) => `${capacity} ${outcome} ${why}`,
    ).values(),
  ].map((same) => {
    const { capacity, outcome, message, why } = same[0]!;
    const paths = formatList(
      same.flatMap(({ path }) => path ?? []),
      'and',
      MOST_NAMES,
    );
    return why && same.length > 1 ? `${onCapacity(capacity)}${paths}: ${outcome}. ${why}` : message;
  });

export const commandFor = (command: string, file: string): string =>
  `fabplan ${command} ${/\s/.test(file) ? `"${file}"` : file}`;
export const simulateCommandFor = (file: string): string => commandFor('simulate', file);

/** A figure as a bar, in text that every format shows. */
export const bar = (value: number, most: number): TableCell => ({
  text: '█'.repeat(value > 0 ? Math.max(1, Math.round((20 * value) / most)) : 0),
  tone: 'muted',
});

/** The SKUs of many capacities would not fit in a headline. */
export function briefSkus(skus: string): string {
  const { length } = skus.split(' + ');
  return length > 3 ? `${length} capacities` : skus;
}
