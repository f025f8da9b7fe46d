/** Imports an Azure Data Factory or a Synapse workspace, through the workspace importer. */

import { formatNumber, plural } from '../../base/format.ts';
import type { AdfImport } from '../../result/adf-import.ts';
import type { ImportNote } from '../../result/workspace-import.ts';
import { safeName } from '../definition/names.ts';
import { placeholder } from '../definition/placeholders.ts';
import { type AddNote, causeOf, countEach, notesAt as notesIn } from '../definition/read.ts';
import { calendarOf } from '../workspace/follow.ts';
import { type HeadOptions, headOf } from '../workspace/head.ts';
import { ItemCatalog, WorkspaceItem } from '../workspace/items.ts';
import { compact, importWorkspace } from '../workspace/jobs.ts';
import type { ScenarioDraft } from '../workspace/result.ts';
import { spreadSchedules } from '../workspace/spread.ts';
import { wholeScenario } from '../workspace/write.ts';
import { FactoryActivities } from './activities.ts';
import { noteChanges } from './counterparts.ts';
import type { Factory, FactoryResource } from './factory.ts';
import { isSsis, Runtimes } from './runtimes.ts';
import { keepInAdf, moveToFabric } from './targets.ts';
import { Triggers } from './triggers.ts';
import { thinLoops } from './volume.ts';
import { applyWindowRules } from './windows.ts';

export interface FactoryOptions extends HeadOptions {
  as: AdfImport['as'];
  startTriggers?: boolean;
}

export type FactoryDraft = ScenarioDraft & Pick<AdfImport, 'as' | 'items' | 'pools' | 'triggers'>;

function itemOf({ name, file, properties, error }: FactoryResource): WorkspaceItem {
  const item = new WorkspaceItem('', () => {
    if (error) throw error;
    return JSON.stringify({ properties });
  });
  item.files.set('pipeline-content.json', file);
  return Object.assign(item, { type: 'DataPipeline', displayName: name, ids: [name.toLowerCase()] });
}

function noteBadFiles(factory: Factory, notesAt: (path: string) => AddNote): void {
  for (const { kind, name, error } of factory.resources)
    if (error && kind !== 'pipeline')
      notesAt(safeName(name))('unreadable', `${causeOf(error)} The ${kind} is left out.`);
  for (const { kind, name } of factory.duplicates)
    notesAt(safeName(name))('unreadable', `Two of the ${kind}s have this name, so the second is left out.`);
}

/** What is billed, but by no pipeline. In Fabric, Synapse's pools are the capacity, and SSIS has no place. */
function unpriced(factory: Factory, { synapsePools }: FactoryActivities, isAdf: boolean) {
  const listed = (resources: FactoryResource[], type: string) =>
    resources.map(({ name }) => ({ name: safeName(name), type }));
  return [
    ...listed(factory.all('adfcdc'), 'Change data capture'),
    ...(isAdf ? listed(factory.all('integrationRuntime').filter(isSsis), 'SSIS runtime') : []),
    ...(isAdf ? [...synapsePools].map((name) => ({ name, type: 'Synapse' })) : []),
  ];
}

/** `label` is the folder or the file, as messages name it. */
export async function importFactory(factory: Factory, label: string, options: FactoryOptions): Promise<FactoryDraft> {
  const isAdf = options.as === 'adf';
  const notes: ImportNote[] = [];
  const notesAt = (path: string): AddNote => notesIn({ notes }, path);
  noteBadFiles(factory, notesAt);
  const triggers = new Triggers(factory, options.startTriggers ?? false, notesAt);
  const runtimes = new Runtimes(factory, notesAt);
  const activities = new FactoryActivities(factory, runtimes);
  const pipelines = new Map(factory.all('pipeline').map((pipeline) => [itemOf(pipeline), pipeline]));
  const catalog = new ItemCatalog(label, [...pipelines.keys()]);

  const head = headOf(catalog, { ...options, timezone: options.timezone ?? triggers.usualZone() });
  head.name = `${safeName(factory.name)} in ${isAdf ? 'ADF' : 'Fabric'}`;
  const calendar = calendarOf(head);
  const imported = await importWorkspace(catalog, calendar, {
    timingOf: (item, startMs, note) => triggers.timingOf(pipelines.get(item)!, item.name, startMs, note),
    readActivity: activities.read,
    adjust: (jobs) => thinLoops(jobs, calendar, notesAt),
  });
  const { jobs } = imported;
  spreadSchedules(jobs, calendar);
  imported.notSimulated.push(...unpriced(factory, activities, isAdf));
  for (const { name } of imported.notSimulated) notesAt(name)('not-simulated', 'Its cost is in no figure here.');
  if (isAdf) {
    const byName = new Map(jobs.map((job) => [job.name, job]));
    const byPipeline = new Map([...pipelines].map(([item, pipeline]) => [pipeline, byName.get(item.name)!]));
    applyWindowRules(byPipeline, factory, triggers, notesAt);
    keepInAdf(jobs);
    if (!options.sku) Object.assign(head.capacity, { sku: 'F0', viewers: 0 });
    if (Object.keys(runtimes.definitions).length > 0)
      Object.assign(head, { integrationRuntimes: runtimes.definitions });
  } else {
    noteChanges(factory, [...runtimes.used], notesAt);
    moveToFabric(jobs);
    if (Object.keys(activities.pools).length > 0) Object.assign(head, { pools: activities.pools });
  }
  const otherCode = isAdf ? 'no-counterpart' : 'not-priced';
  imported.notes = [...imported.notes, ...notes].filter(({ code }) => code !== otherCode);
  imported.jobs = compact(jobs);
  return {
    catalog,
    head: compact(head),
    imported,
    as: options.as,
    items: Object.fromEntries(countEach(factory.resources.map(({ kind }) => kind))),
    pools: isAdf ? 0 : Object.keys(activities.pools).length,
    triggers: [...triggers.outcomes.values()],
  };
}

/** The horizon is a placeholder, so that no verdict, SKU or gate is taken for that of the long run. */
export function shortenHorizon({ head, imported }: FactoryDraft, days: number, runsPerDay: number): void {
  Object.assign(head, { horizon: placeholder(`${days}d`), startEmpty: true });
  imported.notes.push({
    code: 'reduced',
    path: 'horizon',
    message: `With about ${formatNumber(Math.round(runsPerDay))} runs a day, the long run is slow to judge, so the horizon is a placeholder of ${plural(days, 'day')}. Costs are a whole month's. Before you decide, remove horizon and startEmpty.`,
  });
}

export function factoryScenario({ head, imported, as }: FactoryDraft): string {
  const names = new Set(imported.jobs.map(({ name }) => name));
  const isInJob = (path: string): boolean => names.has(path.replace(/\/.*/, ''));
  const others = imported.notes.filter(({ code, path }) => code !== 'not-simulated' && !isInJob(path));
  return wholeScenario(head, imported, {
    top: [
      as === 'adf'
        ? 'Written by `fabplan import adf`: the factory as it is.'
        : 'Written by `fabplan import adf --as fabric`: the factory, moved to Fabric.',
      ...others.map(({ path, message }) => `- ${path}: ${message}`),
    ],
    capacity: head.capacity.sku === 'F0' && as === 'adf' ? ['A factory needs no capacity, and F0 costs nothing.'] : [],
    pools: ["The sizes of Synapse's Spark sessions: a node for the driver, and one for each executor."],
    notSimulated: ['These cost money too, but no definition shows how much.'],
  });
}
