/** The capacities of an import, and which job is in which workspace. */
import { PLACEHOLDER_SKU, SKU_NAMES } from '../../fabric/skus.ts';
import type { Data } from '../../scenario/path.ts';
import { spelledAs } from '../../scenario/suggest.ts';
import { namer, safeName } from '../definition/names.ts';
import { entriesByPath } from '../definition/outline.ts';
import { placeholder } from '../definition/placeholders.ts';
import { countOf, notesAt, wordAt } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import type { LiveCatalog } from './catalog.ts';
import type { LiveCapacity, LiveWorkspace } from './history.ts';

/** The service calls a trial FT1. Nothing for a SKU that fabplan does not model, such as Premium Per User. */
export const skuOf = ({ sku }: LiveCapacity): string | undefined =>
  spelledAs(/^FT1$/i.test(sku) ? 'Trial' : sku, SKU_NAMES);

/** The keys that decide how Spark jobs get their cores. */
export function sparkKeysOf(capacity: LiveCapacity, workspaces: LiveWorkspace[]): Data {
  const reserves = workspaces.some(
    (each) =>
      each.capacity === capacity && wordAt(each.sparkSettings, 'job', 'conservativeJobAdmissionEnabled') === 'true',
  );
  const bursts = wordAt(capacity.sparkSettings, 'jobBurstSupport') !== 'disabled';
  return { ...(!bursts && { jobBurst: false }), ...(reserves && { reserveMaxCores: true }) };
}

/** The keys that decide what happens when it is full. */
function overloadKeysOf({ surgeProtection, overage }: LiveCapacity, sku: unknown): Data {
  const ifEnabled = (setting: Data, key: string) =>
    (wordAt(setting, 'state') === 'enabled' && countOf(setting[key])) || 0;
  const reject = ifEnabled(surgeProtection, 'rejectionThreshold');
  const recover = ifEnabled(surgeProtection, 'recoveryThreshold');
  const limitCuHours = /^F[1-9]/.test(String(sku)) && ifEnabled(overage, 'thresholdCapacityUnitHours');
  return {
    ...(recover > 0 && recover <= reject && { surgeProtection: { reject: `${reject}%`, recover: `${recover}%` } }),
    ...(limitCuHours && { overage: { limitCuHours } }),
  };
}

/** `capacity` for one workspace; `capacities` and `workspaces` for several. `givenSku` is that of `--sku`. */
export function capacityKeysOf(workspaces: LiveWorkspace[], givenSku: string | undefined, imported: Imported): Data {
  const uniqueName = namer();
  const capacities = new Map<LiveCapacity, [string, Data]>();
  const isAlone = new Set(workspaces.map(({ capacity }) => capacity)).size === 1;
  for (const { name, capacity } of workspaces)
    capacities.getOrInsertComputed(capacity, () => {
      const own = skuOf(capacity);
      const sku = (isAlone ? (givenSku ?? own) : (own ?? givenSku)) ?? placeholder(PLACEHOLDER_SKU);
      if (capacity.sku && !own && !givenSku)
        notesAt(imported, name)(
          'unreadable',
          `fabplan does not model its SKU, ${safeName(capacity.sku)}. Give one with --sku.`,
        );
      // A trial is named after the person who started it.
      const label = /^(FT|Trial)/i.test(capacity.sku) ? 'Trial' : capacity.name || `Capacity of ${name}`;
      return [uniqueName(label), { sku, ...sparkKeysOf(capacity, workspaces), ...overloadKeysOf(capacity, sku) }];
    });
  if (workspaces.length === 1) return { capacity: capacities.get(workspaces[0]!.capacity)![1] };
  return {
    capacities: Object.fromEntries(capacities.values()),
    workspaces: Object.fromEntries(
      workspaces.map(({ name, capacity }) => [name, { capacity: capacities.get(capacity)![0] }]),
    ),
  };
}

/** A notebook runs in its own workspace, so an activity that runs one of another becomes a job there. */
export function placeJobs(imported: Imported, { homes }: LiveCatalog): void {
  const { origins } = imported;
  const homeAt = (path: unknown): string | undefined => homes.get(origins.get(path as string)!)?.name;
  const uniqueName = namer(...imported.jobs.map(({ name }) => name as string));
  const moved: Data[] = [];
  for (const job of imported.jobs)
    for (const [path, { data }] of entriesByPath([job])) {
      if ([undefined, homeAt(job.name)].includes(homeAt(path))) continue;
      const { name, after, timeout, retries, retryInterval, ...work } = data;
      const own = uniqueName(`${origins.get(path)!.name} (${job.name})`);
      origins.set(own, origins.get(path)!);
      moved.push({ name: own, ...work });
      for (const key of Object.keys(work)) delete data[key];
      Object.assign(data, { type: 'invoke', job: own });
    }
  imported.jobs = [...imported.jobs, ...moved].map(({ name, type, ...keys }) => ({
    name,
    type,
    workspace: homeAt(name),
    ...keys,
  }));
}
