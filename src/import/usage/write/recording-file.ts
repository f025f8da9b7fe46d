/** The CSV file of rows beside a scenario. It holds no names: a number links each row to a job. */

import { max, range, rollup, sum } from 'd3-array';
import { formatNumber } from '../../../base/format.ts';
import { refuseFile } from '../../../base/input-error.ts';
import { LIMITS } from '../../../base/limits.ts';
import { once } from '../../../base/once.ts';
import { CLASSES, type Recording } from '../../../base/recording.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../base/time.ts';
import { BACKGROUND_TIMEPOINTS } from '../../../fabric/smoothing.ts';
import { formatWall } from '../../../scenario/time.ts';
import { readTables } from '../../tabular/file.ts';
import { byText, type ColumnSpec, type DataTable, type TableLayout } from '../../tabular/layout.ts';
import { RECORDING_MARK } from '../read/layouts.ts';
import { isUsageRow } from '../read/non-data-rows.ts';
import { pickRows } from '../rows.ts';
import { AsciiWriter } from './ascii-writer.ts';

const VERSION = 1;
const COLUMNS = [RECORDING_MARK, 'group', 'start', 'seconds', 'cu_seconds', 'class', 'timepoints'];
/** The first row has the number of rows here, so that lost ones are noticed. A file may lack this column. */
const ROW_COUNT = 'file_rows';
const typeOf = (name: string): ColumnSpec['type'] => (name === 'start' ? 'time' : name === 'class' ? 'text' : 'number');
const LAYOUT: TableLayout = {
  title: 'usage rows',
  marks: [[RECORDING_MARK]],
  fields: Object.fromEntries([...COLUMNS, ROW_COUNT].map((name) => [name, { type: typeOf(name), names: [name] }])),
  // The columns depend on the version, so they are checked after that.
  needs: [],
};

/** Writes instants in UTC, each with a comma after it. Each day, and each second of a minute, is spelt once. */
function instantWriter(out: AsciiWriter): (ms: number) => void {
  const [days, seconds]: [Map<number, string>, string[]] = [new Map(), new Array(MINUTE)];
  return (ms) => {
    const day = Math.floor(ms / DAY);
    const timeOfDay = Math.floor(ms - day * DAY) | 0;
    const rest = timeOfDay % MINUTE;
    out.text(days.get(day) ?? days.getOrInsert(day, formatWall(ms).slice(0, 11)));
    out.digits(Math.floor(timeOfDay / HOUR), 2);
    out.text(':');
    out.digits(Math.floor(timeOfDay / MINUTE) % 60, 2);
    seconds[rest] ??= `${formatWall(rest).slice(16)}Z,`;
    out.text(seconds[rest]);
  };
}

/** A job's group is its index in `parts` plus one. `write` must be done with its bytes when it returns. */
export function writeRecordingFile(parts: Recording[], write: (bytes: Uint8Array) => void): void {
  const out = new AsciiWriter(write);
  const writeInstant = instantWriter(out);
  let end = `,${sum(parts, ({ startMs }) => startMs.length)}\n`;
  out.text(`${COLUMNS.join()},${ROW_COUNT}\n`);
  for (const [index, { startMs, ms, cuSeconds, classes, timepoints }] of parts.entries()) {
    const begin = `${VERSION},${index + 1},`;
    for (let row = 0; row < startMs.length; row++) {
      out.text(begin);
      writeInstant(startMs[row]!);
      out.number(ms[row]! / SECOND);
      out.text(',');
      out.number(cuSeconds[row]!);
      out.text(',');
      out.text(CLASSES[classes[row]!]!);
      out.text(',');
      out.digits(timepoints[row]!);
      out.text(end);
      end = ',\n';
    }
  }
  out.flush();
}

function checkedRows({ file, length, numbers, texts }: DataTable<TableLayout>): Recording {
  const refuse = (message: string): never => refuseFile(file, message);
  if (numbers[RECORDING_MARK]!.some((version) => version !== VERSION))
    refuse(
      `Some rows are not of version ${VERSION}, the one that this fabplan reads. Update fabplan, or import again.`,
    );
  for (const name of COLUMNS)
    if (!(numbers[name] ?? texts[name])) refuse(`The column "${name}" is missing. Import the usage again.`);

  const written = numbers[ROW_COUNT] && (max(numbers[ROW_COUNT]) ?? Number.POSITIVE_INFINITY);
  if (written && length < written) {
    const lost = Number.isFinite(written)
      ? `it has ${formatNumber(length)} of the ${formatNumber(written)} that were imported`
      : 'the first is gone';
    refuse(
      `It has lost rows: ${lost}. Restore it, or import the usage again. If you removed them on purpose, delete the column "${ROW_COUNT}".`,
    );
  }

  const classAt = byText(texts.class, (name) => CLASSES.indexOf(name.toLowerCase() as never));
  const classes = new Float64Array(length).map((_, row) => classAt(row));
  const check = (column: Float64Array | undefined, holds: (value: number) => boolean, rule: string): Float64Array => {
    const row = column!.findIndex((value) => !holds(value));
    return row < 0 ? column! : refuse(`Row ${row + 1} under the header: ${rule}.`);
  };
  const isWidth = (value: number): boolean => Number.isInteger(value) && value <= BACKGROUND_TIMEPOINTS;
  check(numbers.group, Number.isInteger, 'group must be a whole number');
  check(numbers.seconds, (value) => value * SECOND <= LIMITS.horizonMs, 'seconds must be a duration');
  return {
    startMs: numbers.start!,
    ms: numbers.seconds!.map((seconds) => Math.round(seconds * SECOND)),
    cuSeconds: check(numbers.cu_seconds, (value) => value >= 0, 'cu_seconds must be a number'),
    classes: new Uint8Array(check(classes, (value) => value >= 0, `class must be one of ${CLASSES.join(', ')}`)),
    timepoints: new Uint16Array(check(numbers.timepoints, isWidth, 'timepoints must be 0 to 2880')),
  };
}

/** Gives a function from a group, or none for all, to its rows in time order. */
export async function readRecordingFile(
  file: string,
  onBytes?: (bytes: number) => void,
): Promise<(group: number | undefined) => Recording | undefined> {
  const [table] = await readTables({ file, layouts: [LAYOUT], options: {}, isData: isUsageRow, onBytes });
  if (!table)
    refuseFile(file, 'This is not a file of usage rows. If it is an export, run `fabplan import usage` on it.');
  const all = checkedRows(table);
  const inTimeOrder = (rows: number[]): Recording =>
    pickRows(
      all,
      rows.sort((a, b) => all.startMs[a]! - all.startMs[b]!),
    );
  const groups = rollup(range(table.length), inTimeOrder, (row) => table.numbers.group![row]);
  const whole = once(() => inTimeOrder(range(table.length)));
  return (group) => (group !== undefined || table.length === 0 ? groups.get(group) : whole());
}
