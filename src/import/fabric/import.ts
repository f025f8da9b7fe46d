/** Live workspaces as a scenario: the workspace importer reads their items, and their history fills the gaps. */

import { refuseFile } from '../../base/input-error.ts';
import type { Data } from '../../scenario/path.ts';
import { safeName } from '../definition/names.ts';
import { entriesByPath, withInvoked } from '../definition/outline.ts';
import { withoutPlaceholder } from '../definition/placeholders.ts';
import type { ReadText } from '../definition/read.ts';
import { calendarOf } from '../workspace/follow.ts';
import { type HeadOptions, headOf } from '../workspace/head.ts';
import { RUNNABLE } from '../workspace/item-types.ts';
import type { ItemCatalog } from '../workspace/items.ts';
import { compact, importWorkspace } from '../workspace/jobs.ts';
import type { AnyDraft } from '../workspace/result.ts';
import { spreadSchedules } from '../workspace/spread.ts';
import { catalogOf, joinFolders, LiveFiles } from './catalog.ts';
import { SCHEDULES } from './files.ts';
import { listOtherLoad, listUnusualRuns, noteRefusals } from './gaps.ts';
import type { LiveWorkspace } from './history.ts';
import { historiesOf, workOf } from './job-histories.ts';
import { Measurer } from './measure.ts';
import { timeByOwnRuns } from './own-runs.ts';
import { Spark } from './spark.ts';
import { capacityKeysOf, placeJobs, skuOf, sparkKeysOf } from './tenant.ts';

export interface LiveOptions extends HeadOptions {
  link: boolean;
  readFile: ReadText;
  /** Gives the items of each workspace's Git folder, or no folders if definitions come from the service. */
  readFolders(read: ReadText): ItemCatalog[];
  /** The runtime of each job of a scenario that runs and ends well, by name. */
  simulate(scenario: Data): Map<unknown, number>;
}

/** The pools that these jobs use. A tenant can have many more. */
function poolsOf(jobs: Data[], pools: Data): Data {
  const names = entriesByPath(jobs)
    .values()
    .map(({ data }) => String(withoutPlaceholder(data.pool ?? 'starter')));
  return Object.fromEntries(names.map((name) => [name, pools[name]]));
}

export async function importLive(workspaces: LiveWorkspace[], options: LiveOptions): Promise<AnyDraft> {
  const { link } = options;
  const files = new LiveFiles(options.readFile);
  const folders = options.readFolders(files.read);
  const items = folders.length > 0 ? joinFolders(folders, workspaces, files, link) : catalogOf(workspaces, files);
  const { catalog, homes } = items;
  if (!catalog.items.some((item) => RUNNABLE.includes(item.type) || item.files.has(SCHEDULES)))
    refuseFile(catalog.label, 'It has no pipeline, dataflow, notebook, Spark job, Copy job or scheduled refresh.');
  const { capacity: given, start, timezone } = headOf(catalog, options);
  const imported = await importWorkspace(catalog, calendarOf({ start, timezone }));
  if (folders.length === 0)
    for (const note of imported.notes) note.message = note.message.replace('the folder', 'the workspace');
  noteRefusals(imported, items, workspaces);

  const spark = new Spark(imported, workspaces, items);
  const runsByJob = timeByOwnRuns(imported, items, spark);
  listUnusualRuns(imported, runsByJob);
  const histories = historiesOf(imported, runsByJob, !link);
  listOtherLoad(imported, items, workspaces);
  const homeAt = (path: unknown) => homes.get(imported.origins.get(path as string)!);
  for (const job of imported.jobs)
    for (const [path, { data }] of entriesByPath([job])) spark.applySettings(data, homeAt(path) ?? homeAt(job.name)!);

  const jobs = new Map(imported.jobs.map((job) => [job.name, job]));
  // The times of notebooks that shared a session include what that slowed them by.
  const assumptions = () => (spark.hasShared ? { assumptions: { sharingSlowdown: 1 } } : {});
  const measurer = new Measurer(imported, items.live, spark, histories, {
    link,
    runtimeAlone(job, { workspace }) {
      const capacity = { sku: skuOf(workspace.capacity) ?? given.sku, ...sparkKeysOf(workspace.capacity, workspaces) };
      const own = [...withInvoked([job], jobs)].map((each) => workOf(each, each.name as string));
      return options
        .simulate(compact({ capacity, pools: poolsOf(own, imported.pools), ...assumptions(), jobs: own }))
        .get(job.name);
    },
  });
  measurer.measureAll();
  if (workspaces.length > 1) placeJobs(imported, items);
  imported.jobs = compact(imported.jobs);
  spreadSchedules(imported.jobs, imported.calendar);

  const name = safeName(workspaces.map((each) => each.name).join(', '));
  const capacityKeys = capacityKeysOf(workspaces, options.sku && String(given.sku), imported);
  const head = { name, start, timezone, ...capacityKeys, ...assumptions() };
  measurer.keepUnexplainedWaits(() =>
    options.simulate(compact({ ...head, pools: imported.pools, jobs: imported.jobs })),
  );
  return { catalog, head, imported };
}
