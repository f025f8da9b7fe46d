/** Turns a workspace's items into jobs and pools, each item once, and decides when each job runs. */
import { posix } from 'node:path';
import { group, sort } from 'd3-array';
import { formatList } from '../../base/format.ts';
import { refuseFile } from '../../base/input-error.ts';
import type { ImportNote } from '../../result/workspace-import.ts';
import type { Data } from '../../scenario/path.ts';
import type { Calendar } from '../../scenario/schedule.ts';
import { namer } from '../definition/names.ts';
import { unknownSchedule } from '../definition/placeholders.ts';
import type { AddNote } from '../definition/read.ts';
import type { ItemTiming } from '../definition/timing.ts';
import type { ReadActivity } from '../pipeline/context.ts';
import { hasCompute, poolOf } from './environments.ts';
import { JOB_TYPE_FOR, PASSIVE, RUNNABLE } from './item-types.ts';
import type { ItemCatalog, WorkspaceItem } from './items.ts';
import { METERED_ITEMS } from './metered.ts';
import { shortenToFit } from './runtimes.ts';
import { timingOf } from './schedules.ts';
import { WorkReader } from './work.ts';

export interface Imported extends Pick<WorkReader, 'notSimulated' | 'origins'> {
  calendar: Calendar;
  /** Their placeholder schedules have no times yet: `spreadSchedules` gives those, once durations are final. */
  jobs: Data[];
  /** Notebooks that run only within other items. Each is a job that is off, for an override to turn on. */
  childNotebooks: Data[];
  pools: Data;
  notes: ImportNote[];
  environments: Map<string, WorkspaceItem>;
}

export const switchedOff = (): ItemTiming => ({ enabled: false, ...unknownSchedule() });
const isOn = (timing: ItemTiming | undefined): boolean => timing !== undefined && timing.enabled !== false;
const isEmpty = ({ cuSeconds, activities }: Data): boolean =>
  cuSeconds === 0 || (Array.isArray(activities) && activities.length === 0);

/** When a `RUNNABLE` item runs that has no schedule and no caller. */
function unscheduled({ type }: WorkspaceItem, work: Data, hasInactiveCaller: boolean, note: AddNote): ItemTiming {
  if (hasInactiveCaller || type === 'Notebook') {
    const why = hasInactiveCaller ? 'Only a deactivated activity runs it' : 'Nothing schedules or calls it';
    note('off', `${why}, so it does not run.`);
    return switchedOff();
  }
  if (isEmpty(work)) return { schedules: [] };
  note(
    'unscheduled',
    'Nothing here schedules or calls it. It may be started from elsewhere, so its schedule is made up.',
  );
  return unknownSchedule();
}

/** Items that share a name get their type or their folder after it. */
function nameItems(items: WorkspaceItem[], reader: WorkReader): void {
  const namesakes = group(items, (item) => item.displayName);
  for (const item of items) {
    const parent = posix.dirname(item.folder);
    const isOfFirstType = namesakes.get(item.displayName)![0]!.type === item.type;
    item.name = reader.name(item.displayName, isOfFirstType && parent !== '.' ? parent : item.type);
  }
}

/** A repository can hold a copy of a workspace for each stage, or a retired one. */
function noteCopies(running: WorkspaceItem[], reader: WorkReader): void {
  for (const [first, ...copies] of group(running, ({ type, displayName }) => `${type} ${displayName}`).values())
    for (const { name } of copies)
      reader.notesAt(name)(
        'duplicate',
        `${first!.folder} has the same name, and both run. Exclude one if it is a copy.`,
      );
}

/** A copy without the keys that were left unset. */
export const compact = <T>(data: T): T => JSON.parse(JSON.stringify(data));

/** How to read the schedules and activities of a service other than Fabric. */
export interface Dialect {
  timingOf: typeof timingOf;
  readActivity?: ReadActivity;
  /** Changes the jobs before their made-up durations are fitted to their schedules. */
  adjust?(jobs: Data[]): void;
}

export async function importWorkspace(
  catalog: ItemCatalog,
  calendar: Calendar,
  dialect: Dialect = { timingOf },
): Promise<Imported> {
  const reader = new WorkReader(catalog, dialect.readActivity);
  const rank = ({ type }: WorkspaceItem): number => [...RUNNABLE, 'SemanticModel', type].indexOf(type);
  const items = sort(catalog.items, rank).filter(({ type }) => type !== 'Environment');
  const [environments, poolName] = [catalog.items.filter(hasCompute), namer('starter')];
  for (const item of environments) item.name = poolName(item.displayName, posix.dirname(item.folder));
  nameItems(items, reader);
  for (const { name, problems } of [...items, ...environments])
    for (const problem of problems) reader.notesAt(name)('unreadable', problem);

  const timings = new Map(
    items.map((item) => [item, dialect.timingOf(item, calendar.startMs, reader.notesAt(item.name))]),
  );
  const works = await reader.readAll(sort(items, (item) => !isOn(timings.get(item))));
  const [jobs, childNotebooks, running]: [Data[], Data[], WorkspaceItem[]] = [[], [], []];
  for (const [item, { type, ...keys }] of works) {
    const note = reader.notesAt(item.name);
    const callers = reader.callers.get(item);
    let timing: ItemTiming | undefined = METERED_ITEMS.has(item.type) ? {} : timings.get(item);
    if (callers?.size && !isOn(timing)) note('child', `Runs only as part of ${formatList([...callers], 'and', 3)}.`);
    else if (timing?.enabled === false) note('off', 'It has no schedule in force, so it does not run.');
    else if (RUNNABLE.includes(item.type)) timing ??= unscheduled(item, keys, callers !== undefined, note);

    const job = (when: ItemTiming | undefined): Data => ({ name: item.name, type, ...when, ...keys });
    if (isOn(timing) && timing?.schedules?.length !== 0) running.push(item);
    if (!timing && item.type === 'Notebook') childNotebooks.push(job(switchedOff()));
    else if (timing || callers?.size) {
      reader.origins.set(item.name, item);
      jobs.push(job(timing));
    } else if (!PASSIVE.includes(item.type))
      reader.listAsNotSimulated(item.name, item.type, JOB_TYPE_FOR.get(item.type) ?? 'operation');
  }
  noteCopies(running, reader);
  if (jobs.length === 0) {
    const found =
      catalog.items.length > 0 ? 'no pipeline, dataflow, notebook, Spark job or Copy job' : 'no Fabric items';
    refuseFile(catalog.label, `It holds ${found}. A Git-synced workspace has folders such as Load.DataPipeline.`);
  }
  const all = compact([...jobs, ...reader.extraJobs]);
  dialect.adjust?.(all);
  shortenToFit(all, calendar);
  return {
    calendar,
    jobs: all,
    childNotebooks: compact(childNotebooks),
    pools: Object.fromEntries(environments.map((item) => [item.name, poolOf(item, reader.notesAt(item.name))])),
    notes: reader.notes,
    notSimulated: reader.notSimulated,
    origins: reader.origins,
    environments: new Map(environments.map((item) => [item.name, item])),
  };
}
