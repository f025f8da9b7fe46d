/** `.schedules` files, as a job's `schedules`. */

import { refuse, refuseFile, unlessRefused } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { DAY, MINUTE } from '../../base/time.ts';
import type { Data } from '../../scenario/path.ts';
import { parseTimeOfDay, parseZone } from '../../scenario/time.ts';
import { durationText, unknownSchedule } from '../definition/placeholders.ts';
import { type AddNote, countOf, listAt, mappingAt, orStandIn, textAt, wordAt } from '../definition/read.ts';
import {
  commonestZone,
  convertSchedule,
  cronsAt,
  type GivenSchedule,
  type ItemTiming,
  periodOf,
  readValue,
  timingFrom,
  weekday,
} from '../definition/timing.ts';
import type { WorkspaceItem } from './items.ts';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

function schedulesIn(item: WorkspaceItem): unknown[] {
  const { schedules } = item.json('.schedules') ?? { schedules: [] };
  if (!Array.isArray(schedules)) refuseFile(item.files.get('.schedules')!, 'It has no list of schedules.');
  return schedules;
}

export const isEnabled = (schedule: unknown): boolean => wordAt(schedule, 'enabled') !== 'false';

function zoneOf(schedule: unknown): string {
  const zone = textAt(schedule, 'configuration', 'localTimeZoneId') || 'UTC';
  readValue('time zone', parseZone, zone);
  return zone;
}

/** The zone that most enabled schedules use. */
export const usualZone = (items: WorkspaceItem[]): string =>
  commonestZone(items.flatMap((item) => unlessRefused(() => schedulesIn(item).filter(isEnabled).map(zoneOf)) ?? []));

function monthlyDays(occurrence: Data): string {
  if (wordAt(occurrence, 'occurrenceType') !== 'ordinalweekday') {
    const day = countOf(occurrence.dayOfMonth) ?? 0;
    return day >= 1 && day <= 31 ? `${day} * *` : refuse('its day of the month cannot be read');
  }
  const week = ORDINALS.indexOf(wordAt(occurrence, 'weekIndex')) + 1 || refuse('its week cannot be read');
  return `* * ${weekday(Object.entries(occurrence).find(([key]) => key.toLowerCase() === 'weekday')?.[1])}#${week}`;
}

function crons(configuration: Data, days: string): Data[] {
  const times = listAt(configuration, 'times').map((time) => readValue('time of day', parseTimeOfDay, textAt(time)));
  if (times.length === 0) refuse('it has no times of day');
  const minutes = times.map((ms) => Math.floor((ms % DAY) / MINUTE));
  return cronsAt(minutes, days);
}

function rulesOf(configuration: Data): Data[] {
  const type = wordAt(configuration, 'type');
  if (type === 'daily') return crons(configuration, '* * *');
  if (type === 'weekly') {
    const days = listAt(configuration, 'weekdays').map(weekday).join() || refuse('it has no weekdays');
    return crons(configuration, `* * ${days}`);
  }
  if (type === 'monthly') {
    const months = countOf(configuration.recurrence) ?? 1;
    const rules = crons(configuration, monthlyDays(mappingAt(configuration, 'occurrence')));
    return rules.map((rule) => ({ ...rule, everyMonths: months > 1 ? months : undefined }));
  }
  if (type !== 'cron') refuse('its type is not Cron, Daily, Weekly or Monthly');
  const minutes = countOf(configuration.interval) || refuse('its interval is not a number of minutes');
  return [{ every: durationText(Math.min(minutes * MINUTE, LIMITS.horizonMs)) }];
}

function givenSchedule(schedule: unknown): GivenSchedule {
  const configuration = mappingAt(schedule, 'configuration');
  return {
    label: 'A schedule',
    isEnabled: isEnabled(schedule),
    period: () =>
      periodOf(textAt(configuration, 'startDateTime'), textAt(configuration, 'endDateTime'), zoneOf(schedule)),
    rules: () => rulesOf(configuration),
  };
}

/** Nothing if the item has no schedule. */
export function timingOf(item: WorkspaceItem, startMs: number, note: AddNote): ItemTiming | undefined {
  const given = orStandIn(() => schedulesIn(item), note, undefined);
  if (!given) return unknownSchedule();
  const all = given.flatMap((schedule) => {
    if (wordAt(schedule, 'jobType') !== 'applychanges') return convertSchedule(givenSchedule(schedule), startMs, note);
    note(
      'schedule-ignored',
      'A schedule of type ApplyChanges publishes the item and reads no data, so it is left out.',
    );
    return [];
  });
  return timingFrom(all);
}
