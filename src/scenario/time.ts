/** Dates, times of day and zones. A "wall" time is a local date-time held as if it were UTC. */

import { tzOffset } from '@date-fns/tz/tzOffset';
import cldr from 'cldr-core/supplemental/windowsZones.json' with { type: 'json' };
import { refuse } from '../base/input-error.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../base/time.ts';
import { quote, spelledAs, unknown } from './suggest.ts';
import { parseDuration, type Typed } from './units.ts';

const WINDOWS_ZONES = new Map(
  cldr.supplemental.windowsZones.mapTimezones
    .filter(({ mapZone }) => mapZone._territory === '001')
    .map(({ mapZone }) => [mapZone._other, mapZone._type]),
);

/** The zone's offset from UTC in milliseconds, or NaN if there is no such zone. */
function askOffset(zone: string, instant: number): number {
  try {
    return Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
  } catch {
    // `Intl` takes 20 ms to set up, but knows more spellings, and is in browsers that have no Temporal.
    return Math.round(tzOffset(zone, new Date(instant)) * MINUTE);
  }
}

/** An IANA or Windows id, as an IANA id. */
export function parseZone(typed: Typed): string {
  const name = String(typed).trim();
  if (/^(utc|gmt)$/i.test(name)) return 'UTC';
  const windows = name.includes('/') ? undefined : spelledAs(name, [...WINDOWS_ZONES.keys()]);
  if (windows) return WINDOWS_ZONES.get(windows)!;
  if (/^[a-z]/i.test(name) && Number.isFinite(askOffset(name, 0))) return name;
  const message = unknown('time zone', name, [...Intl.supportedValuesOf('timeZone'), ...WINDOWS_ZONES.keys()]);
  return refuse(message.replace(/ Use .*/, ' Use an IANA id (Europe/Amsterdam) or a Windows one.'));
}

/** Asking is slow, and no zone changes its offset twice in the longest of these, so most instants need no asking. */
const STEADY_HOURS = [16 * 24, 24, 1];
/** By zone, and then by the hour since 1970. */
const knownOffsets = new Map<string, Map<number, number>>();

function offsetAtHour(zone: string, hour: number): number {
  const known = knownOffsets.get(zone) ?? knownOffsets.getOrInsert(zone, new Map());
  return known.get(hour) ?? known.getOrInsert(hour, askOffset(zone, hour * HOUR));
}

function offsetAt(zone: string, instant: number): number {
  if (zone === 'UTC') return 0;
  for (const hours of STEADY_HOURS) {
    const from = Math.floor(instant / (hours * HOUR)) * hours;
    const offset = offsetAtHour(zone, from);
    if (offset === offsetAtHour(zone, from + hours)) return offset;
  }
  return askOffset(zone, instant);
}

export const toWall = (instant: number, zone: string): number => instant + offsetAt(zone, instant);

/** The instants at which the clock reads `wall`: two when it goes back, and when it jumps over, just after the jump. */
export function toInstants(wall: number, zone: string): number[] {
  const [before, after] = [wall - offsetAt(zone, wall - DAY), wall - offsetAt(zone, wall + DAY)];
  if (before === after) return [before];
  const real = [before, after].filter((instant) => toWall(instant, zone) === wall);
  return real.length ? real : [before];
}

/** The first instant from `instant` on at which the clock shows this time of day. */
export function nextTimeOfDay(instant: number, timeOfDayMs: number, zone: string): number {
  const midnight = Math.floor(toWall(instant, zone) / DAY) * DAY;
  const today = toInstants(midnight + timeOfDayMs, zone)[0]!;
  return today >= instant ? today : toInstants(midnight + DAY + timeOfDayMs, zone)[0]!;
}

const padded = (value: number, digits = 2): string => String(value).padStart(digits, '0');

/** `toISOString` is slow, and a timeline has thousands of rows on one day. */
let lastDate = { midnight: Number.NaN, text: '' };

/** `2027-01-04T02:00:00`, with milliseconds only if there are any. */
export function formatWall(wall: number): string {
  const midnight = Math.floor(Math.trunc(wall) / DAY) * DAY;
  if (midnight !== lastDate.midnight) lastDate = { midnight, text: new Date(midnight).toISOString().split('T')[0]! };
  const ms = Math.trunc(wall) - midnight;
  const part = (unit: number): string => padded(Math.floor(ms / unit) % 60);
  return `${lastDate.text}T${part(HOUR)}:${part(MINUTE)}:${part(SECOND)}${ms % SECOND ? `.${padded(ms % SECOND, 3)}` : ''}`;
}

function timeOfDay(text: string): number | undefined {
  const parts = /^(\d\d?)(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?\s*([ap]m)?$/i.exec(text);
  if (!parts || !(parts[2] ?? parts[4])) return undefined;
  const hour = Number(parts[1]);
  if (hour > (parts[4] ? 12 : 24)) return undefined;
  const hours = parts[4] ? (hour % 12) + (/p/i.test(parts[4]) ? 12 : 0) : hour;
  const ms = Math.round(hours * HOUR + Number(parts[2] ?? 0) * MINUTE + Number(parts[3] ?? 0) * SECOND);
  return ms <= DAY ? ms : undefined;
}

/** `06:00` or `6 pm`, in milliseconds after midnight. */
export const parseTimeOfDay = (typed: Typed): number =>
  timeOfDay(String(typed).trim()) ?? refuse(`${quote(typed)} is not a time of day, such as 06:00.`);

/** A local date-time, or with `utcOffsetMs`, one that named its own offset. */
export interface DateTime {
  wallMs: number;
  utcOffsetMs?: number;
}

export function parseDateTime(typed: Typed): DateTime {
  const text = String(typed).trim();
  if (/^\d\d?[./-]\d\d?[./-]\d{2}/.test(text)) {
    refuse(`${quote(typed)} could be day first or month first. Write the year first: 2027-03-01T06:00.`);
  }
  const parts = /^(\d{4})[./-](\d\d?)[./-](\d\d?)(?:[T ]\s?(.{1,20}?)\s?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  const [year, month, day] = parts.slice(1, 4).map(Number) as [number, number, number];
  const date = new Date(Date.UTC(year, month - 1, day));
  const time = parts[4] === undefined ? 0 : timeOfDay(parts[4]);
  if (date.getUTCMonth() !== month - 1 || year < 1900 || time === undefined) {
    refuse(`${quote(typed)} is not a date and time, such as 2027-03-01T06:00.`);
  }
  const wallMs = date.getTime() + time;
  if (!parts[5]) return { wallMs };
  return { wallMs, utcOffsetMs: parts[5].length === 1 ? 0 : tzOffset(parts[5], date) * MINUTE };
}

export const instantOf = ({ wallMs, utcOffsetMs }: DateTime, zone: string): number =>
  utcOffsetMs === undefined ? toInstants(wallMs, zone)[0]! : wallMs - utcOffsetMs;

export type Moment = DateTime | { offsetMs: number } | { timeOfDayMs: number };

/** A date-time, a time of day, or a duration from the scenario's start. */
export function parseMoment(typed: Typed): Moment {
  const text = String(typed).trim();
  if (/^\d+[./-]\d+[./-]\d+/.test(text)) return parseDateTime(text);
  return /^\d\d?:\d\d$|[ap]m$/i.test(text) ? { timeOfDayMs: parseTimeOfDay(text) } : { offsetMs: parseDuration(typed) };
}
