/** Dates and times as any locale, spreadsheet or query tool writes them. */
import { orElse, refuse } from '../../base/input-error.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../base/time.ts';
import { parseTimeOfDay, toInstants } from '../../scenario/time.ts';

/** The instant under each order of day and month that the text allows. */
type ByOrder = [mdy?: number, dmy?: number];

const DATE_TIME =
  /^\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?(?:(?:T|,?\s{1,3})\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,](\d{1,9}))?)?\s?(?:([ap])\.? ?m\.?)?\s?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/i;
const NAMED_MONTH = /^(?:[a-z]+,? )??(?:(\d\d?)[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4}|\d\d)\b(.*)$/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
export const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const [FIRST_YEAR, LAST_YEAR] = [2000, 2099];

const notADate = (): never => refuse('is not a date and time, such as 2027-03-01 06:00:30');

/** The midnight before each month, from the first year to the end of the last. */
const MONTH_STARTS = Float64Array.from({ length: 12 * (LAST_YEAR + 1 - FIRST_YEAR) + 1 }, (_, month) =>
  Date.UTC(FIRST_YEAR, month),
);

function midnightOf(year: number, month: number, day: number): number | undefined {
  if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12 || day < 1) return undefined;
  const index = 12 * (year - FIRST_YEAR) + month - 1;
  const midnight = MONTH_STARTS[index]! + (day - 1) * DAY;
  return midnight < MONTH_STARTS[index + 1]! ? midnight : undefined;
}

const inZone = (wallMs: number, zone: string): number => (zone === 'UTC' ? wallMs : toInstants(wallMs, zone)[0]!);

/** A spreadsheet's time, which is a fraction of a day and so can be a millisecond out. */
export function spreadsheetTime(wallMs: number, zone: string): number {
  const isDate = wallMs >= Date.UTC(FIRST_YEAR) && wallMs < Date.UTC(LAST_YEAR + 1);
  return isDate ? inZone(Math.round(wallMs / 10) * 10, zone) : notADate();
}

/** `+02:00`, `-0530` or `Z`. */
function offsetMs(offset: string): number {
  if (offset === 'Z') return 0;
  const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(offset) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

const LAST_RUN = 15;
/** The runs of digits in the date at hand, in order. One array serves all dates, since a file can have millions. */
const runs = new Int32Array(LAST_RUN + 1);
const [HOURS, MINUTES, SECONDS, FRACTION] = [3, 4, 5, 6];
const [ZERO, NINE] = [48, 57];

/** What holds for all dates that differ only in their digits. */
interface DateShape {
  /** How many runs of digits the date and the time have, and how many digits a fraction of a second. */
  runs: number;
  fractionDigits: number;
  /** 0 for AM and 12 for PM. */
  hoursAhead: number | undefined;
  /** Where its offset from UTC starts, or else its length. */
  offsetAt: number;
}

/** By a hash of the text with its digits as zeros. A file has few, so `DATE_TIME` need not be tried on each date. */
const shapes = new Map<number, DateShape>();

function shapeOf(text: string): DateShape | undefined {
  const parts = DATE_TIME.exec(text);
  if (!parts) return undefined;
  const [, fraction = '', amOrPm, offset = ''] = parts;
  const offsetAt = text.length - offset.length;
  const hoursAhead = amOrPm ? (amOrPm.toLowerCase() === 'p' ? 12 : 0) : undefined;
  return { runs: text.slice(0, offsetAt).match(/\d+/g)!.length, fractionDigits: fraction.length, hoursAhead, offsetAt };
}

/** Fills `runs`. Nothing if the text is not written as `DATE_TIME` has it. */
function scan(text: string): DateShape | undefined {
  let hash = text.length;
  let count = 0;
  let run = -1;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isDigit = code >= ZERO && code <= NINE;
    hash = Math.imul(hash ^ (isDigit ? ZERO : code), 0x01000193);
    if (isDigit) run = (10 * Math.max(run, 0) + code - ZERO) | 0;
    else if (run >= 0) {
      runs[count++ & LAST_RUN] = run;
      run = -1;
    }
  }
  runs[count & LAST_RUN] = run;
  const known = shapes.get(hash);
  if (known) return known;
  const shape = shapeOf(text);
  return shape && shapes.getOrInsert(hash, shape);
}

function instantOn(midnight: number | undefined, time: number, offset: string, zone: string): number | undefined {
  return midnight && (offset ? midnight + time - offsetMs(offset) : inZone(midnight + time, zone));
}

function fromRuns(shape: DateShape, text: string, zone: string): number | ByOrder {
  const { fractionDigits, hoursAhead, offsetAt } = shape;
  const hours = shape.runs > HOURS ? runs[HOURS]! : 0;
  const minutes = shape.runs > MINUTES ? runs[MINUTES]! : 0;
  const seconds = shape.runs > SECONDS ? runs[SECONDS]! : 0;
  if (hours > (hoursAhead === undefined ? 23 : 12) || minutes > 59 || seconds > 59) notADate();
  const hour = hoursAhead === undefined ? hours : (hours % 12) + hoursAhead;
  const ms = fractionDigits && Math.floor((runs[FRACTION]! * SECOND) / 10 ** fractionDigits);
  const time = hour * HOUR + minutes * MINUTE + seconds * SECOND + ms;
  const offset = offsetAt < text.length ? text.slice(offsetAt) : '';

  const { 0: first = 0, 1: second = 0, 2: third = 0 } = runs;
  if (first > 31) return instantOn(midnightOf(first, second, third), time, offset, zone) ?? notADate();
  const year = third < 100 ? 2000 + third : third;
  const mdy = instantOn(midnightOf(year, first, second), time, offset, zone);
  const dmy = instantOn(midnightOf(year, second, first), time, offset, zone);
  return (mdy ?? dmy) ? [mdy, dmy] : notADate();
}

/** Whether a text is written as a date. A bare number may be anything, so it does not count. */
export const looksLikeDate = (text: string): boolean =>
  DATE_TIME.test(text) ||
  (NAMED_MONTH.test(text.slice(0, 80)) && MONTHS.some((month) => text.toLowerCase().includes(month)));

/** The milliseconds since midnight of `8`, `08:00` or `8 AM`. Spreadsheets put such a time on a day around 1900. */
export function readTimeOfDay(cell: string | Date): number | undefined {
  if (cell instanceof Date)
    return cell.getUTCFullYear() < 1905 ? Math.round(((cell.getTime() - EXCEL_EPOCH) % DAY) / 10) * 10 : undefined;
  if (/^\d\d?$/.test(cell)) return Number(cell) <= 24 ? Number(cell) * HOUR : undefined;
  return /^\d\d?(:\d\d){0,2}\s?([ap]m)?$/i.test(cell) ? orElse(() => parseTimeOfDay(cell), notADate) : undefined;
}

/** NaN for a cell that says there is no value. `zone` is for a time that names no offset. */
export function readDate(text: string, zone: string): number | ByOrder {
  const shape = scan(text);
  return shape ? fromRuns(shape, text, zone) : readUnusualDate(text, zone);
}

function readUnusualDate(text: string, zone: string): number | ByOrder {
  if (/^(|null|nat|none|n\/a|-)$/i.test(text)) return Number.NaN;
  if (/^20\d{6}$/.test(text)) return readDate(text.replace(/(....)(..)/, '$1-$2-'), zone);
  if (/^[4-6]\d{4}([.,]\d+)?$/.test(text))
    return spreadsheetTime(EXCEL_EPOCH + Number(text.replace(',', '.')) * DAY, zone);
  const sinceEpoch = /^(?:\/Date\()?([1-3]\d{9})(\d{3})?(?:\)\/)?$/.exec(text);
  if (sinceEpoch) return Number(sinceEpoch[1]) * SECOND + Number(sinceEpoch[2] ?? 0);

  // `4 Jan 2027` and `Monday, January 4, 2027` are rewritten as `2027-1-4`.
  const named = NAMED_MONTH.exec(text.slice(0, 80)) ?? notADate();
  const month = MONTHS.indexOf((named[2] ?? named[3]!).slice(0, 3).toLowerCase()) + 1;
  const yearFirst = `${named[5]!.padStart(4, '20')}-${month}-${named[1] ?? named[4]}${named[6]}`;
  return fromRuns(scan(yearFirst) ?? notADate(), yearFirst, zone);
}
