/** What a tumbling window trigger does beyond its schedule: it limits, retries and orders its runs. */

import { SECOND } from '../../base/time.ts';
import { FABRIC_LIMITS } from '../../fabric/limits.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { acyclicLinks } from '../definition/acyclic-links.ts';
import { safeName } from '../definition/names.ts';
import { callsIn } from '../definition/outline.ts';
import { durationText } from '../definition/placeholders.ts';
import { type AddNote, countOf, listAt, textAt, wordAt } from '../definition/read.ts';
import { type Factory, type FactoryResource, nameIn } from './factory.ts';
import { isTumbling, recurrenceOf, type Triggers } from './triggers.ts';

const isOnItself = (dependency: unknown): boolean => wordAt(dependency, 'type').startsWith('self');
const lengthOf = (trigger: FactoryResource): string =>
  ['frequency', 'interval'].map((key) => wordAt(recurrenceOf(trigger), key)).join();

function limitRuns(job: Data, window: Data): void {
  const most = listAt(window, 'dependsOn').some(isOnItself) ? 1 : countOf(window.maxConcurrency);
  if (most) job.concurrency = Math.min(most, Number(job.concurrency ?? most));
  const [retries, seconds] = ['count', 'intervalInSeconds'].map((key) =>
    countOf(valueAt(window, ['retryPolicy', key])),
  );
  if (!retries) return;
  job.retries = Math.min(retries, FABRIC_LIMITS.retries);
  job.retryInterval = seconds && durationText(Math.min(seconds * SECOND, FABRIC_LIMITS.timeoutMs));
}

/** These rules are the trigger's, so they can be a job's only if nothing else runs its pipeline. */
export function applyWindowRules(
  jobs: Map<FactoryResource, Data>,
  factory: Factory,
  triggers: Triggers,
  notesAt: (path: string) => AddNote,
): void {
  const invoked = new Set([...jobs.values()].flatMap(callsIn).map(({ job }) => job));
  const windows = [...triggers.inForce].flatMap(([pipeline, own]) =>
    own.filter(isTumbling).map((trigger) => ({ trigger, job: jobs.get(pipeline)!, isOnly: own.length === 1 })),
  );
  const jobOf = new Map(windows.filter(({ isOnly }) => isOnly).map(({ trigger, job }) => [trigger, job]));
  const link = acyclicLinks<Data>();
  for (const { trigger, job, isOnly } of windows) {
    const [window, note] = [recurrenceOf(trigger), notesAt(textAt(job, 'name'))];
    const label = `Trigger ${safeName(trigger.name)}`;
    if (isOnly && job.activities && !invoked.has(job.name)) limitRuns(job, window);
    else note('trigger-rules', `${label} shares its pipeline, so its concurrency and retries are left out.`);
    const dependencies = listAt(window, 'dependsOn').filter((each) => !isOnItself(each));
    if (dependencies.length === 0) continue;
    const before = dependencies.map((each) => {
      const other = factory.find('trigger', nameIn(valueAt(each, ['referenceTrigger'])));
      const isSameWindow = !/[1-9]/.test(textAt(each, 'offset') + textAt(each, 'size'));
      return other && isSameWindow && lengthOf(other) === lengthOf(trigger) ? jobOf.get(other) : undefined;
    });
    const hasEnd = listAt(job, 'schedules').some((schedule) => valueAt(schedule, ['until']));
    if (isOnly && !hasEnd && before.every((other) => other && link(job, other)))
      Object.assign(job, {
        schedules: undefined,
        cron: undefined,
        after: [...new Set(before.map((other) => other!.name))],
      });
    else note('trigger-rules', `${label} waits for windows of another size or time. Here it does not wait.`);
  }
}
