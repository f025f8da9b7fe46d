/** Collects the rows under one header into columns. Cells that no field names are kept only as hashes. */
import { InputError, refuse, refuseFile, refuseMoreThan } from '../../base/input-error.ts';
import { quote } from '../../scenario/suggest.ts';
import { ColumnReader, hashOf, type RawCell, textOf } from './column.ts';
import { looksLikeDate } from './dates.ts';
import { requireColumns } from './header.ts';
import {
  type DataTable,
  TABLE_LIMITS,
  type TableHeader,
  type TableLayout,
  type TableRequest,
  type UnknownColumn,
} from './layout.ts';

const ASK_ORDER = 'could be day first or month first. Pass --date-order dmy or --date-order mdy';
const ASK_MARK = 'could have decimals or thousands. Pass --decimal point or --decimal comma';

/** Only what looks like a figure or a date is repeated in a message: other text could be somebody's name. */
const shown = (text: string): string => (/^[\d\s.,:/%+()'TZeAPM-]{1,40}$/.test(text) ? quote(text) : 'The value');

function kindOf(cell: RawCell): UnknownColumn['holds'] {
  if (cell instanceof Date || looksLikeDate(textOf(cell))) return 'dates';
  return /^[\d\s.,'%+eE-]*$/.test(textOf(cell)) ? 'numbers' : 'text';
}

export class TableBuilder<Layout extends TableLayout> {
  private length = 0;
  private readonly otherRows: string[][] = [];
  private readonly columns: { name: string; at: number; reader: ColumnReader }[];
  private readonly timePositions: number[];
  private readonly unknown: { at: number; reader: ColumnReader; holds?: UnknownColumn['holds'] }[];
  private readonly rowHashes: number[] = [];

  /** `delimiter` hints at the decimal mark, for a file whose numbers do not show it. */
  constructor(
    private readonly request: TableRequest<Layout>,
    private readonly header: TableHeader<Layout>,
    private readonly format: DataTable<Layout>['format'],
    private readonly delimiter = ',',
  ) {
    requireColumns(header);
    const { dateOrder, decimal, timezone = 'UTC' } = request.options;
    const [dates, zone] = [{ way: dateOrder }, header.layout.isUtc ? 'UTC' : timezone];
    this.columns = [...header.positions].map(([name, at]) => {
      const spec = header.layout.fields[name]!;
      return { name, at, reader: new ColumnReader(spec, spec.type === 'time' ? dates : { way: decimal }, zone) };
    });
    this.unknown = header.unknownPositions.map((at) => ({
      at,
      reader: new ColumnReader({ type: 'id', names: [] }, {}, zone),
    }));
    this.timePositions = this.columns.filter(({ reader }) => reader.spec.type === 'time').map(({ at }) => at);
  }

  private startsWithTime(row: RawCell[]): boolean {
    const time = row[this.timePositions[0]!];
    if (time instanceof Date) return true;
    const first = textOf(time)[0] ?? '';
    return first >= '0' && first <= '9';
  }

  isData(row: RawCell[]): boolean {
    if (this.startsWithTime(row)) return true;
    const { header, request } = this;
    const cells = row.map(textOf);
    if (!cells.some(Boolean) || this.columns.every(({ at }) => cells[at] === header.cells[at])) return false;
    return request.isData?.(cells, header) ?? true;
  }

  /** Throws an `InputError` without a position. */
  add(row: RawCell[], line: number): void {
    const hasTime = this.startsWithTime(row);
    if (!hasTime && !this.isData(row)) {
      if (row.some(textOf)) this.otherRows.push(row.map(textOf));
      return;
    }
    const titles = this.header.cells;
    if (row.length > titles.length && row.slice(titles.length).some(textOf))
      refuse(
        `This row has ${row.length} cells, and the header ${titles.length}. Is a value with a separator unquoted?`,
      );
    if (++this.length > TABLE_LIMITS.rows) refuseMoreThan(TABLE_LIMITS.rows, 'rows');
    for (const { at, reader } of this.columns) {
      try {
        reader.add(row[at], line);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refuse(`${shown(textOf(row[at]))} under ${quote(titles[at])} ${error.message}.`);
      }
    }
    for (const column of this.unknown) {
      column.reader.add(row[column.at], line);
      if (!column.holds && textOf(row[column.at])) column.holds = kindOf(row[column.at]);
    }
    if (this.header.layout.hashesRows) this.rowHashes.push(hashOf(titles.map((_, at) => textOf(row[at])).join('\0')));
    if (!hasTime && this.timePositions.length > 0 && !this.timePositions.some((at) => /\d/.test(textOf(row[at]))))
      refuse(`This row has no time under ${quote(titles[this.timePositions[0]!])}.`);
  }

  /** Gives `way` to the columns whose cells did not tell, and refuses a cell in doubt unless its separator makes that safe. */
  private settle(readers: ColumnReader[], way: string, isSafe: (separator: string) => boolean, question: string): void {
    for (const { convention, doubts } of readers.filter(({ convention }) => !convention.way)) {
      for (const [separator, { text, line }] of doubts)
        if (!isSafe(separator)) refuseFile(this.request.file, `${quote(text)} ${question}.`, line);
      convention.way = way;
    }
  }

  finish(): DataTable<Layout> {
    const { columns, delimiter } = this;
    const ofType = (type: string): ColumnReader[] =>
      columns.map(({ reader }) => reader).filter(({ spec }) => spec.type === type);
    // No locale writes the month first with dots.
    this.settle(ofType('time'), 'dmy', (separator) => separator === '.', ASK_ORDER);
    const marks = new Set(ofType('number').flatMap(({ convention }) => convention.way ?? []));
    const [mark = delimiter === ';' ? 'comma' : 'point'] = marks;
    // A comma in a cell of a comma-separated file is nearly always a thousands mark. Elsewhere it takes evidence.
    const isSafe = (separator: string): boolean =>
      marks.size === 1 || (marks.size === 0 && (delimiter === ',' || separator === (mark === 'comma' ? ',' : '.')));
    this.settle(ofType('number'), mark, isSafe, ASK_MARK);

    const [numbers, texts] = [{}, {}];
    for (const { name, reader } of columns)
      Object.assign(reader.spec.type === 'text' ? texts : numbers, { [name]: reader.finish() });
    const { request, format, header, length, otherRows } = this;
    const { layout } = header;
    const unknownColumns = this.unknown.flatMap(({ at, reader, holds }) =>
      holds ? { title: header.cells[at]!, holds, hashes: reader.finish() as Float64Array } : [],
    );
    const rowHashes = layout.hashesRows ? new Float64Array(this.rowHashes) : undefined;
    return { file: request.file, format, layout, header, length, numbers, texts, unknownColumns, rowHashes, otherRows };
  }
}
