/** Reads one column's cells. Its complaints are worded to follow the name of the cell. */

import { formatNumber } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { readDate, readTimeOfDay, spreadsheetTime } from './dates.ts';
import { type ColumnSpec, TABLE_LIMITS, type TextColumn } from './layout.ts';
import { plainNumber, readNumber } from './numbers.ts';

export type RawCell = string | number | boolean | Date | null | undefined;

export const textOf = (cell: RawCell): string => (typeof cell === 'string' ? cell : String(cell ?? '')).trim();

/** 53 bits of a text, so that a million ids take 8 MB. */
export function hashOf(text: string, ignoresCase = false): number {
  const caseBit = ignoresCase ? 32 : 0;
  let low = 0x811c9dc5 | 0;
  let high = 0x41c6ce57;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at) | caseBit;
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const NO_IDS = ['', 'null', 'n/a', '00000000-0000-0000-0000-000000000000'].map((text) => hashOf(text, true));

const RECENT_TEXTS = 8192;

const WAYS = { time: ['mdy', 'dmy'], number: ['point', 'comma'] };
const MISMATCHES: Record<string, string> = {
  mdy: 'does not have the month first, as other dates or --date-order do',
  dmy: 'does not have the day first, as other dates or --date-order do',
  point: 'does not have the decimal point of the numbers above, or of --decimal',
  comma: 'does not have the decimal comma of the numbers above, or of --decimal',
};

/**
 * Dates and numbers can each be written in two ways, and the first cell that allows only one of them tells which.
 * Cells before it, such as `3/4/2027` or `1,234`, are read in the first way, and corrected if that proves wrong.
 */
export class ColumnReader {
  readonly spec: ColumnSpec;
  /** The first cell in doubt for each separator that such cells have. */
  readonly doubts = new Map<string, { text: string; line: number }>();
  private readonly corrections = { rows: [] as number[], values: [] as number[] };
  /** A text is held as its index in `labels`. */
  private values: Float64Array | Uint32Array;
  private length = 0;
  private readonly labels: string[] = [];
  private readonly labelIndexes = new Map<RawCell, number>();
  /** The cell behind each label, and by a few bits of their hash, the labels that were read last. */
  private readonly cells: RawCell[] = [];
  private readonly recent = new Uint32Array(RECENT_TEXTS);
  private lastText: RawCell;
  private isPercent = false;

  /** Columns that must be written in the same way share their `convention`. */
  constructor(
    { type, names, divisor, anySign, mayLackDate, none, clean }: ColumnSpec,
    readonly convention: { way?: string },
    private readonly zone: string,
  ) {
    // With the same keys in every column, a cell takes less time to read.
    this.spec = { type, names, divisor, anySign, mayLackDate, none, clean };
    this.values = this.roomFor(256);
  }

  private roomFor(rows: number): Float64Array | Uint32Array {
    return this.spec.type === 'text' ? new Uint32Array(rows) : new Float64Array(rows);
  }

  add(cell: RawCell, line: number): void {
    if (this.length === this.values.length) {
      // Memory that is never written to costs nothing, so large steps leave the least behind.
      const larger = this.roomFor(Math.min(16 * this.length, TABLE_LIMITS.rows));
      larger.set(this.values);
      this.values = larger;
    }
    const { values, length, spec } = this;
    if (spec.type === 'text') values[length] = this.readText(cell);
    else if (spec.type === 'number') values[length] = this.readNumber(cell, line);
    else if (spec.type === 'time') values[length] = this.readTime(cell, line);
    else values[length] = this.readId(cell);
    this.length++;
  }

  private readText(cell: RawCell): number {
    // Most rows repeat the status or the kind of the row before, and comparing is quicker than looking up.
    if (cell === this.lastText && this.length > 0) return this.values[this.length - 1]!;
    this.lastText = cell;
    // A `Map` is slow to hash a string that it has not seen, and each cell is a new one.
    const slot = typeof cell === 'string' ? hashOf(cell) & (RECENT_TEXTS - 1) : 0;
    const recent = this.recent[slot]!;
    if (recent < this.cells.length && this.cells[recent] === cell) return recent;
    this.recent[slot] = this.labelIndexes.get(cell) ?? this.addLabel(cell);
    return this.recent[slot]!;
  }

  private readId(cell: RawCell): number {
    const text = textOf(cell);
    const hash = hashOf(text, true);
    return NO_IDS.includes(hash) || this.spec.none?.test(text) ? Number.NaN : hash;
  }

  private readTime(cell: RawCell, line: number): number {
    const given = cell instanceof Date ? cell : textOf(cell);
    const timeOfDay = this.spec.mayLackDate ? readTimeOfDay(given) : undefined;
    if (timeOfDay !== undefined) return timeOfDay;
    if (typeof given !== 'string') return spreadsheetTime(given.getTime(), this.zone);
    return this.choose(readDate(given, this.zone), WAYS.time, given, line);
  }

  private readNumber(cell: RawCell, line: number): number {
    if (typeof cell === 'number' && cell >= 0 && cell <= LIMITS.magnitude) return cell;
    const plain = typeof cell === 'string' ? plainNumber(cell, this.convention.way === 'point') : undefined;
    if (plain !== undefined) return plain;
    const text = this.spec.anySign ? textOf(cell).replace(/^'?-/, '') : textOf(cell);
    this.isPercent ||= text.endsWith('%');
    return this.choose(readNumber(text), WAYS.number, text, line);
  }

  /** A pair has the cell's value under each of the `ways`. */
  private choose(value: number | [number?, number?], ways: string[], text: string, line: number): number {
    if (typeof value === 'number') return value;
    const { 0: first, 1: second } = value;
    if (first === undefined || second === undefined) this.convention.way ??= ways[first === undefined ? 1 : 0];
    const { way } = this.convention;
    if (way) return (way === ways[0] ? first : second) ?? refuse(MISMATCHES[way]!);
    if (first !== second) {
      const separator = /[.,/-]/.exec(text)![0];
      if (!this.doubts.has(separator)) this.doubts.set(separator, { text, line });
      this.corrections.rows.push(this.length);
      this.corrections.values.push(second!);
    }
    return first!;
  }

  private addLabel(cell: RawCell): number {
    if (this.labels.length > TABLE_LIMITS.names)
      refuse(`is past fabplan's limit of ${formatNumber(TABLE_LIMITS.names)} different names`);
    // A slice of a string would keep a whole chunk of the file in memory.
    const copy = structuredClone(cell);
    // Spreadsheets put an apostrophe before text that looks like a formula.
    const label = textOf(textOf(copy).slice(0, 256)).replace(/^'(?=[=@+-])/, '');
    this.cells.push(copy);
    this.labelIndexes.set(copy, this.labels.length);
    return this.labels.push(this.spec.clean?.(label) ?? label) - 1;
  }

  /** Cells that are still in doubt take the way that `convention` has by now. */
  finish(): Float64Array | TextColumn {
    const { spec, corrections, labels } = this;
    const values = this.values.subarray(0, this.length);
    if (values instanceof Uint32Array) return { labels, indexes: values };
    if ((spec.type === 'time' || spec.type === 'number') && this.convention.way === WAYS[spec.type][1])
      for (const [index, row] of corrections.rows.entries()) values[row] = corrections.values[index]!;
    const divisor = this.isPercent ? 100 : spec.divisor;
    return divisor ? values.map((value) => value / divisor) : values;
  }
}
