/** Triggers, as the schedules of the pipelines that they start. */

import { refuse, unlessRefused } from '../../base/input-error.ts';
import { LIMITS, LONG_RUN_MS } from '../../base/limits.ts';
import { DAY } from '../../base/time.ts';
import type { TriggerImport } from '../../result/adf-import.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { formatWall, parseZone, toWall } from '../../scenario/time.ts';
import { parseDuration } from '../../scenario/units.ts';
import { safeName } from '../definition/names.ts';
import { type AddNote, listAt, mappingAt, textAt, wordAt } from '../definition/read.ts';
import {
  type ConvertedSchedule,
  commonestZone,
  convertSchedule,
  type ItemTiming,
  periodOf,
  readValue,
  type SchedulePeriod,
  timingFrom,
} from '../definition/timing.ts';
import { type Factory, type FactoryResource, nameIn } from './factory.ts';
import { intervalOf, rulesOf, STEP_MS } from './recurrence.ts';

export const typeOf = ({ properties }: FactoryResource): string => wordAt(properties, 'type').replace(/trigger$/, '');
export const isTumbling = (trigger: FactoryResource): boolean => typeOf(trigger) === 'tumblingwindow';

/** A tumbling window's own keys are its recurrence. */
export const recurrenceOf = (trigger: FactoryResource): Data =>
  mappingAt(trigger.properties, 'typeProperties', ...(isTumbling(trigger) ? [] : ['recurrence']));

const zoneOf = (trigger: FactoryResource): string => textAt(recurrenceOf(trigger), 'timeZone') || 'UTC';

/** A window runs when it has ended, and its delay has passed. */
function windowPeriod(window: Data): SchedulePeriod {
  const { atMs, untilMs } = periodOf(textAt(window, 'startTime'), textAt(window, 'endTime'), 'UTC');
  if (!Number.isFinite(atMs)) refuse('it has no start');
  const delayMs = Math.min(readValue('delay', parseDuration, textAt(window, 'delay') || '0s'), LIMITS.horizonMs);
  const [unitMs, start] = [STEP_MS.get(wordAt(window, 'frequency')), new Date(atMs)];
  const firstMs = unitMs
    ? atMs + Math.min(intervalOf(window) * unitMs, LIMITS.horizonMs)
    : start.setUTCMonth(start.getUTCMonth() + Math.min(intervalOf(window), 60));
  // The last window runs at the end itself. An end in the year 9999 stands for none.
  const lastMs = untilMs - atMs < 100 * LIMITS.horizonMs ? untilMs + delayMs + 1000 : undefined;
  return periodOf(formatWall(firstMs + delayMs), lastMs === undefined ? '' : formatWall(lastMs), 'UTC');
}

function periodOfTrigger(trigger: FactoryResource): SchedulePeriod {
  const recurrence = recurrenceOf(trigger);
  if (isTumbling(trigger)) return windowPeriod(recurrence);
  return periodOf(textAt(recurrence, 'startTime'), textAt(recurrence, 'endTime'), zoneOf(trigger));
}

/** A month's bill counts all the runs of a schedule that ends within the long run, so one with months to go must not end. */
function withoutLateEnd(period: SchedulePeriod, startMs: number, label: string, note: AddNote): SchedulePeriod {
  const { atMs, untilMs, until } = period;
  if (untilMs - Math.max(atMs, startMs) <= 31 * DAY || untilMs - startMs >= LONG_RUN_MS) return period;
  note(
    'trigger-rules',
    `${label} ends on ${until!.slice(0, 10)}. Here it goes on, so that costs are those of a month.`,
  );
  return { ...period, until: undefined, untilMs: Number.POSITIVE_INFINITY };
}

/** The names of the pipelines that it starts, each as often as it does. */
const targetsOf = ({ properties }: FactoryResource): string[] =>
  [...listAt(properties, 'pipelines'), properties.pipeline]
    .map((each) => nameIn(valueAt(each, ['pipelineReference'])))
    .filter(Boolean);

export class Triggers {
  /** What became of each trigger. */
  readonly outcomes = new Map<FactoryResource, TriggerImport>();
  /** By pipeline: its triggers that are in force. Known once `timingOf` has been asked. */
  readonly inForce = new Map<FactoryResource, FactoryResource[]>();
  private readonly byPipeline = new Map<FactoryResource, FactoryResource[]>();
  private readonly startsAll: boolean;

  /** With `startsAll`, a stopped trigger counts as started. */
  constructor(factory: Factory, startsAll: boolean, notesAt: (path: string) => AddNote) {
    this.startsAll = startsAll;
    for (const trigger of factory.all('trigger')) {
      const [name, type] = [safeName(trigger.name), safeName(trigger.properties.type ?? 'Unknown')];
      this.outcomes.set(trigger, { name, type, status: trigger.error ? 'unreadable' : 'unused', pipelines: [] });
      const targets = targetsOf(trigger);
      if (targets.length === 0 && !trigger.error) notesAt(name)('trigger-unused', 'The trigger starts no pipeline.');
      for (const target of targets) {
        const pipeline = factory.find('pipeline', target);
        if (pipeline) this.byPipeline.getOrInsertComputed(pipeline, () => []).push(trigger);
        else notesAt(name)('unresolved', `The trigger starts ${safeName(target)}, which is not in the factory.`);
      }
    }
  }

  private isStarted({ properties }: FactoryResource): boolean {
    return this.startsAll || !/^(stopped|disabled)$/.test(wordAt(properties, 'runtimeState'));
  }

  /** The zone that most started triggers use. */
  usualZone(): string {
    const started = [...this.outcomes.keys()].filter((each) => typeOf(each) === 'schedule' && this.isStarted(each));
    return commonestZone(started.map(zoneOf).filter((zone) => unlessRefused(() => parseZone(zone))));
  }

  private convert(trigger: FactoryResource, startMs: number, note: AddNote): ConvertedSchedule {
    const [label, isEnabled] = [`Trigger ${safeName(trigger.name)}`, this.isStarted(trigger)];
    if (typeOf(trigger) !== 'schedule' && !isTumbling(trigger)) {
      if (isEnabled) note('unscheduled', `${label} waits for events, so its schedule is made up.`);
      else note('schedule-disabled', `${label} is disabled.`);
      return { isInForce: isEnabled };
    }
    const period = (): SchedulePeriod => withoutLateEnd(periodOfTrigger(trigger), startMs, label, note);
    const rules = (): Data[] => {
      const { atMs, timezone } = periodOfTrigger(trigger);
      if (!Number.isFinite(atMs)) refuse('it has no start');
      return rulesOf(recurrenceOf(trigger), toWall(atMs, parseZone(timezone)), () =>
        note('unreadable', `${label} counts back from the end of the month, so a day near that is used.`),
      );
    };
    const converted = convertSchedule({ label, isEnabled, period, rules }, startMs, note);
    if (converted.isInForce && converted.rules) note('trigger', `${label} starts it.`);
    return converted;
  }

  /** `name` is the pipeline's in the scenario. Nothing if it has no trigger. */
  timingOf(pipeline: FactoryResource, name: string, startMs: number, note: AddNote): ItemTiming | undefined {
    const converted = (this.byPipeline.get(pipeline) ?? []).map((trigger) => {
      const schedule = this.convert(trigger, startMs, note);
      const outcome = this.outcomes.get(trigger)!;
      const whyOff = this.isStarted(trigger) ? 'ended' : 'stopped';
      outcome.status = schedule.isInForce ? (schedule.rules ? 'scheduled' : 'placeholder') : whyOff;
      outcome.pipelines.push(name);
      if (schedule.isInForce) this.inForce.getOrInsertComputed(pipeline, () => []).push(trigger);
      return schedule;
    });
    return timingFrom(converted);
  }
}
