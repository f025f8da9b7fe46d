/** Reads one item: its definition, its schedules and its runs. */

import { listAt, textAt, wordAt } from '../../import/definition/read.ts';
import { computeFile, refreshSchedules, SCHEDULES, schedulesFile } from '../../import/fabric/files.ts';
import { type LiveItem, Unread } from '../../import/fabric/history.ts';
import { jobRunsOf, refreshesOf } from '../../import/fabric/replies.ts';
import { COMPUTE } from '../../import/workspace/environments.ts';
import { DEFINITION_FILES } from '../../import/workspace/item-types.ts';
import { type Asker, orUnread, pathPart } from './asker.ts';
import type { Connection } from './connection.ts';
import { getAll, getOne, getWhenReady } from './protocol.ts';
import { readActivities } from './read-activities.ts';

/** The names under which each type of item has been seen to keep its schedules. */
const JOB_TYPES = new Map([
  ['DataPipeline', ['Pipeline', 'Execute']],
  ['Notebook', ['RunNotebook', 'Execute']],
  ['SparkJobDefinition', ['sparkjob']],
  ['Dataflow', ['Execute', 'Refresh']],
  ['CopyJob', ['CopyJob', 'Execute']],
  ['Lakehouse', ['RefreshMaterializedLakeViews', 'TableMaintenance']],
]);

/** The types whose definitions the importer reads, and the file that stands for one that cannot be had. */
const MAIN_FILES = new Map([
  ['DataPipeline', 'pipeline-content.json'],
  ['Notebook', 'notebook-content.py'],
  ['SparkJobDefinition', 'SparkJobDefinitionV1.json'],
  ['Dataflow', 'mashup.pq'],
  ['CopyJob', 'copyjob-content.json'],
  ['VariableLibrary', 'variables.json'],
]);

const isNeeded = (path: string): boolean =>
  Object.hasOwn(DEFINITION_FILES, path.toLowerCase()) || /^variables\.json$|\.mdf$/i.test(path);

export interface ItemOptions {
  /** Whether to ask for definitions, which takes a write scope. */
  definitions: boolean;
  /** How many runs of each pipeline to look into. */
  runs: number;
  /** Asked for only when a semantic model is met. */
  powerBi(): Promise<Connection | Unread>;
}

async function readDefinition(asker: Asker, item: LiveItem, path: string): Promise<void> {
  const reply = await asker.ask((api) => getWhenReady(api, `${path}/getDefinition`));
  const parts = listAt(reply, 'definition', 'parts').filter((each) => isNeeded(textAt(each, 'path')));
  for (const each of parts)
    item.files.set(textAt(each, 'path'), new TextDecoder().decode(Buffer.from(textAt(each, 'payload'), 'base64')));
  if (parts.length > 0) return;
  const { why, status } = reply instanceof Unread ? reply : new Unread('Fabric did not give it.');
  const hint = [401, 403].includes(status) ? ' Definitions need a write scope; --folder reads them from Git.' : '';
  item.files.set(MAIN_FILES.get(item.type)!, new Unread(why + hint));
}

/** A lakehouse has jobs of several types. For any other item the names are those of one, so the first with a schedule counts. */
async function readSchedules(asker: Asker, item: LiveItem, path: string): Promise<void> {
  const isLakehouse = item.type === 'Lakehouse';
  const seen = (item.runs ?? [])
    .filter(({ isScheduled, jobType }) => isScheduled && jobType)
    .map(({ jobType }) => jobType);
  const spellings = Map.groupBy([...seen, ...JOB_TYPES.get(item.type)!], (each) => each.toLowerCase());
  const schedules: unknown[] = [];
  let refusal: Unread | undefined;
  for (const [jobType] of spellings.values()) {
    const reply = await asker.ask((api) => getAll(api, `${path}/jobs/${pathPart(jobType!)}/schedules`));
    if (!(reply instanceof Unread)) schedules.push(...reply);
    // These two say that the item has no such type of job.
    else if (![400, 404].includes(reply.status)) refusal = reply;
    if (schedules.length > 0 && !isLakehouse) break;
  }
  if (schedules.length > 0) item.files.set(SCHEDULES, schedulesFile(schedules));
  else if (refusal && isLakehouse) item.problems.push(`Its schedules could not be read: ${refusal.why}`);
  else if (refusal) item.files.set(SCHEDULES, refusal);
}

async function readRefreshes(api: Connection | Unread, item: LiveItem, path: string): Promise<void> {
  // A model that has no refreshes of its own, such as a lakehouse's, answers 415.
  const giveUp = ({ why, status }: Unread): void => {
    if (status !== 415) item.problems.push(`Its refreshes could not be read: ${why}`);
  };
  if (api instanceof Unread) return giveUp(api);
  const rows = await orUnread(getAll(api, `${path}/refreshes?$top=60`));
  if (rows instanceof Unread) return giveUp(rows);
  item.runs = refreshesOf(rows);
  // Without its schedule, the recorded refreshes tell when it runs.
  const schedules = refreshSchedules(await orUnread(getOne(api, `${path}/refreshSchedule`)));
  if (schedules.length > 0) item.files.set(SCHEDULES, schedulesFile(schedules));
}

/** `row` is its entry in the workspace's list. */
export async function readItem(asker: Asker, row: unknown, options: ItemOptions): Promise<LiveItem> {
  const [id, type, name] = [wordAt(row, 'id'), textAt(row, 'type'), textAt(row, 'displayName')];
  const item: LiveItem = { id, logicalId: wordAt(row, 'logicalId'), type, name, files: new Map(), problems: [] };
  const path = `${asker.path}/items/${pathPart(id)}`;
  if (options.definitions && MAIN_FILES.has(type)) await readDefinition(asker, item, path);
  if (options.definitions && type === 'Environment') {
    const compute = await asker.ask((api) =>
      getOne(api, `${asker.path}/environments/${pathPart(id)}/sparkcompute?beta=false`),
    );
    item.files.set(COMPUTE, compute instanceof Unread ? compute : computeFile(compute));
  }
  if (type === 'SemanticModel')
    await readRefreshes(await options.powerBi(), item, `/groups/${pathPart(asker.id)}/datasets/${pathPart(id)}`);
  if (!JOB_TYPES.has(type)) return item;
  const runs = await asker.ask((api) => getAll(api, `${path}/jobs/instances`));
  if (!(runs instanceof Unread)) item.runs = jobRunsOf(runs);
  else if (type !== 'Lakehouse') item.problems.push(`Its runs could not be read: ${runs.why}`);
  await readSchedules(asker, item, path);
  if (type === 'DataPipeline') await readActivities(asker, item, options.runs);
  return item;
}
