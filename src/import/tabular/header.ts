/** Tells which layout a header belongs to, and where its columns are. */

import { formatList } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { quote, unknown } from '../../scenario/suggest.ts';
import { type RawCell, textOf } from './column.ts';
import { TABLE_LIMITS, type TableHeader, type TableLayout, type TableRequest } from './layout.ts';

/** `Items[Item name]`, `Sum of Cost (s)` and `data.itemName` without their wrapping, case and punctuation. */
const keyOf = (name: string): string =>
  name
    .slice(0, 200)
    .trim()
    .toLowerCase()
    .replace(/^[^[]*\[(?!ms\])(.{2,})\]$/, '$1')
    .replace(/^(sum of |sum_|data\.)/, '')
    .replace(/percentage|percent|pct/g, '%')
    .replace(/[^\p{L}\d%]/gu, '');

const namesIn = ({ fields }: TableLayout): string[] => Object.values(fields).flatMap((field) => field!.names);

/** What `--column` says that the file's own headers stand for. */
export function renamesOf(layouts: TableLayout[], pairs: readonly string[] = []): Map<string, string> {
  const names = [...new Set(layouts.flatMap(namesIn))];
  return new Map(
    pairs.map((pair) => {
      const [, known = '', own = ''] =
        /^([^=]+)=(.+)$/.exec(pair) ?? refuse('Write --column as "the usual header=the header in the file".');
      if (!names.some((name) => keyOf(name) === keyOf(known))) refuse(unknown('column', known.trim(), names));
      return [keyOf(own), keyOf(known)];
    }),
  );
}

/** The first of the top rows that is a known header. */
export function findHeader<Layout extends TableLayout>(
  rows: RawCell[][],
  { layouts, options, ignored = [] }: TableRequest<Layout>,
): (TableHeader<Layout> & { row: number }) | undefined {
  const renames = renamesOf(layouts, options.column);
  for (const [row, rawCells] of rows.slice(0, TABLE_LIMITS.rowsAboveHeader).entries()) {
    const cells = rawCells.map(textOf);
    const keys = cells.map(keyOf).map((key) => renames.get(key) ?? key);
    const find = (names: string[]): number =>
      names.map((name) => keys.indexOf(keyOf(name))).find((at) => at >= 0) ?? -1;
    const layout = layouts.find(({ marks }) => marks.every((names) => find(names) >= 0));
    if (!layout || cells.filter(Boolean).length < 2) continue;
    const positions = Object.entries(layout.fields).map(([name, field]) => [name, find(field!.names)] as const);
    const known = new Set([...namesIn(layout), ...ignored].map(keyOf));
    const unknownPositions = [...keys.keys()].filter((at) => !known.has(keys[at]!));
    return { layout, cells, positions: new Map(positions.filter(([, at]) => at >= 0)), unknownPositions, row };
  }
  return undefined;
}

export function requireColumns({ layout, positions }: TableHeader): void {
  const missing = layout.needs.find((names) => !names.some((name) => positions.has(name)));
  if (!missing) return;
  const names = missing.map((name) => layout.fields[name]!.names[0]!);
  refuse(
    `This looks like ${layout.title}, but the column ${formatList(names.map(quote), 'or')} is missing. Export it too, or if it has another header, pass --column "${names[0]}=that header".`,
  );
}
