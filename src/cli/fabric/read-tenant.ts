/** Finds workspaces, and reads them and their capacities. Every request is a question: nothing in the tenant changes. */

import pLimit from 'p-limit';
import { InputError, refuseFile, refuseMoreThan } from '../../base/input-error.ts';
import { once } from '../../base/once.ts';
import { namer, safeName } from '../../import/definition/names.ts';
import { DEFINITION_LIMITS, textAt, wordAt } from '../../import/definition/read.ts';
import { type LiveCapacity, type LiveItem, type LiveWorkspace, Unread } from '../../import/fabric/history.ts';
import { sessionOf } from '../../import/fabric/replies.ts';
import type { Data } from '../../scenario/path.ts';
import { unknown } from '../../scenario/suggest.ts';
import { Asker, orUnread, pathPart, required } from './asker.ts';
import type { Connection } from './connection.ts';
import { API_LIMITS } from './limits.ts';
import { getAll, getOne } from './protocol.ts';
import { followCalls } from './read-activities.ts';
import { type ItemOptions, readItem } from './read-item.ts';

const GUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const USES_SPARK = ['Notebook', 'SparkJobDefinition', 'DataPipeline', 'Lakehouse'];

/** A personal workspace can be named after its user. */
const nameOf = (workspace: unknown): string =>
  wordAt(workspace, 'type') === 'personal' ? 'My workspace' : safeName(textAt(workspace, 'displayName'));

/** `given` is a workspace's name, its id, or its address in the portal. */
async function idOf(given: string, list: () => Promise<unknown[]>): Promise<string> {
  const wanted = /^https:.*\/groups\/([\w-]+)/.exec(given)?.[1] ?? given.trim();
  if (GUID.test(wanted)) return wanted.toLowerCase();
  const all = await list();
  const exact = all.filter((each) => textAt(each, 'displayName') === wanted);
  const alike = all.filter((each) => [wordAt(each, 'displayName'), wordAt(each, 'id')].includes(wanted.toLowerCase()));
  const [found, ...others] = exact.length > 0 ? exact : alike;
  if (others.length > 0) refuseFile(given, 'Several workspaces have this name. Give its id.');
  if (found) return wordAt(found, 'id');
  throw new InputError(
    all.length > 0 ? unknown('workspace', wanted, all.map(nameOf)) : 'The token gives access to no workspace.',
  );
}

async function readCapacity(asker: Asker, id: string, row: unknown, otherWorkspaces: string[]): Promise<LiveCapacity> {
  const setting = async (path: string): Promise<Data> => {
    const reply = row ? await asker.ask((api) => getOne(api, `/capacities/${pathPart(id)}/${path}`)) : {};
    return reply instanceof Unread ? {} : reply;
  };
  const [sparkSettings, surgeProtection, overage] = await Promise.all([
    setting('spark/settings?beta=true'),
    setting('surgeProtection'),
    setting('overageConfiguration'),
  ]);
  const [name, sku] = [textAt(row, 'displayName'), textAt(row, 'sku')];
  return { id, name, sku, sparkSettings, surgeProtection, overage, otherWorkspaces };
}

async function readSpark(asker: Asker, items: LiveItem[], problems: string[]) {
  const usesSpark = items.some(({ type }) => USES_SPARK.includes(type));
  async function read<T>(what: string, get: (api: Connection) => Promise<T>, otherwise: T): Promise<T> {
    const reply = usesSpark ? await asker.ask(get) : otherwise;
    if (!(reply instanceof Unread)) return reply;
    problems.push(`Its ${what} could not be read: ${reply.why}`);
    return otherwise;
  }
  const path = `${asker.path}/spark`;
  return {
    sparkSettings: await read('Spark settings', (api) => getOne(api, `${path}/settings`), {}),
    sparkPools: await read('Spark pools', (api) => getAll(api, `${path}/pools`), []),
    sessions: await read('Spark sessions', (api) => getAll(api, `${path}/livySessions`, sessionOf), []),
  };
}

async function findWorkspaces(api: Connection, given: string[]) {
  const list = once(() => getAll(api, '/workspaces'));
  const ids = new Set<string>();
  for (const each of given) ids.add(await idOf(each, () => required(api, 'the list of workspaces', list())));
  const found = [];
  const uniqueName = namer();
  let total = 0;
  for (const id of ids) {
    const asker = new Asker(api, id);
    const about = await required(api, `the workspace ${safeName(id)}`, getOne(api, asker.path));
    const name = uniqueName(nameOf(about));
    const rows = await required(api, `the items of ${name}`, getAll(api, `${asker.path}/items`));
    total += rows.length;
    if (total > DEFINITION_LIMITS.items) refuseMoreThan(DEFINITION_LIMITS.items, 'items');
    found.push({ asker, name, capacityId: wordAt(about, 'capacityId'), rows });
  }
  const all = await orUnread(list());
  return { found, total, others: all instanceof Unread ? [] : all.filter((each) => !ids.has(wordAt(each, 'id'))) };
}

export interface TenantOptions extends ItemOptions {
  onProgress(itemsDone: number, items: number): void;
}

export async function readTenant(api: Connection, given: string[], options: TenantOptions): Promise<LiveWorkspace[]> {
  const { found, total, others } = await findWorkspaces(api, given);
  let done = 0;
  options.onProgress(done, total);
  const listed = await found[0]!.asker.ask(() => getAll(api, '/capacities'));
  const capacities = new Map<string, Promise<LiveCapacity>>();
  const limit = pLimit(API_LIMITS.itemsAtOnce);
  const workspaces: LiveWorkspace[] = [];
  for (const { asker, name, capacityId: id, rows } of found) {
    const row = listed instanceof Unread ? undefined : listed.find((each) => wordAt(each, 'id') === id);
    const why = listed instanceof Unread ? listed.why : id ? 'The token gives no access to it.' : 'It is on none.';
    const problems = row ? [] : [`Its capacity could not be read: ${why} Give the SKU with --sku.`];
    const neighbours = others.filter((each) => id && wordAt(each, 'capacityId') === id).map(nameOf);
    const capacity = await capacities.getOrInsertComputed(id, () => readCapacity(asker, id, row, neighbours));
    const items = await limit.map(rows, async (each) => {
      const item = await readItem(asker, each, options);
      options.onProgress(++done, total);
      return item;
    });
    await followCalls(asker, items, options.runs);
    workspaces.push({ name, capacity, items, ...(await readSpark(asker, items, problems)), problems });
  }
  return workspaces;
}
