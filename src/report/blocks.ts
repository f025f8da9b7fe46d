/** Shorthand for writing documents. A block with nothing in it is left out, so views need not test for that. */
import { formatNumber } from '../base/format.ts';
import type { Block, ListEntry, SectionBlock, Sentence, TableCell, TableColumn, Tone } from './document.ts';

export type Blocks = Block | Blocks[] | false | undefined;

const flatten = (part: Blocks): Block[] => (Array.isArray(part) ? part.flatMap(flatten) : part ? [part] : []);

export const blocks = (...parts: Blocks[]): Block[] => parts.flatMap(flatten);

export const paragraph = (text: string, tone?: Tone): Block => ({ kind: 'paragraph', text, tone });

export const labelled = (label: string, text: string, tone?: Tone): Block => ({ kind: 'paragraph', label, text, tone });

/** What could make the answer wrong. */
export const but = (text: string): Block => labelled('But', text, 'caution');

export const note = (text: string): Block => paragraph(text, 'muted');

export const leftOut = (count: number, what = 'more'): Block | false =>
  count > 0 && note(`... and ${formatNumber(count)} ${what}; --format json has them all.`);

export const code = (lines: Sentence[]): Blocks => lines.length > 0 && { kind: 'code', lines };

export function list(all: (string | ListEntry)[], most = all.length): Blocks {
  const entries = all.slice(0, most).map((entry) => (typeof entry === 'string' ? { text: entry } : entry));
  return entries.length > 0 && [{ kind: 'list', entries }, leftOut(all.length - most)];
}

export function section(title: string | undefined, ...parts: Blocks[]): SectionBlock | false {
  const inside = blocks(...parts);
  return inside.length > 0 && { kind: 'section', title, blocks: inside };
}

export const group = (...parts: Blocks[]): SectionBlock | false => section(undefined, ...parts);

export const optional = (part: SectionBlock | false): SectionBlock | false => part && { ...part, optional: true };

export const folded = (part: SectionBlock | false): SectionBlock | false => part && { ...part, folded: true };

interface ColumnOf<Entry> extends TableColumn {
  cell(entry: Entry): TableCell | string;
}

const columnOf =
  (kind?: TableColumn['kind']) =>
  <Entry>(title: string, cell: ColumnOf<Entry>['cell'], more?: Pick<TableColumn, 'optional'>): ColumnOf<Entry> => ({
    title,
    kind,
    cell,
    ...more,
  });

export const column = columnOf();
export const numbers = columnOf('number');
export const prose = columnOf('prose');

/** A row for each entry. A column that is empty in every row is left out. */
export function table<Entry>(entries: Entry[], columns: ColumnOf<NoInfer<Entry>>[]): Blocks {
  const filled = columns.filter(({ cell }) => entries.some((entry) => cell(entry) !== ''));
  const rows = entries.map((entry) =>
    filled.map(({ cell }) => cell(entry)).map((cell) => (typeof cell === 'string' ? { text: cell } : cell)),
  );
  return rows.length > 0 && { kind: 'table', columns: filled.map(({ cell, ...rest }) => rest), rows };
}
