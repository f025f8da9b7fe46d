/** A live import as a scenario file: whole, or as what it adds to the Git folder that the file follows. */

import { dequal } from 'dequal';
import type { Data } from '../../scenario/path.ts';
import { entriesByPath, NESTING_KEYS } from '../definition/outline.ts';
import { isPlaceholder } from '../definition/placeholders.ts';
import { mappingAt, unlessEmpty } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import type { AnyDraft } from '../workspace/result.ts';
import { type Comments, linkedScenario, wholeScenario } from '../workspace/write.ts';

const COMMENTS: Comments = {
  top: [
    'Written by `fabplan import fabric`. A range is the 5th, 50th and 95th percentile of the recorded runs.',
    'The service records no CU: that is derived from these times, cores and units, at the documented rates.',
  ],
  capacities: ['Only the workspaces below are counted on them.'],
  pools: ["From the workspace's Spark settings, its environments and its sessions."],
  assumptions: ['Notebooks that share a session were timed while they did.'],
};

export const wholeText = ({ head, imported }: AnyDraft): string => wholeScenario(head, imported, COMMENTS);

/** The keys of `data` that Git alone does not give. `linkedScenario` adds the placeholders. */
function additionsTo(fromGit: Data, data: Data): Data {
  const added = Object.entries(data).flatMap(([key, value]) => {
    if (NESTING_KEYS.includes(key) || isPlaceholder(value) || dequal(value, fromGit[key])) return [];
    const own = key === 'source' ? additionsTo(mappingAt(fromGit, key), value as Data) : value;
    return dequal(own, {}) ? [] : [[key, own]];
  });
  const additions = Object.fromEntries(added);
  if (fromGit.sessionTag !== undefined && !data.sessionTag) additions.sessionTag = null;
  const isTimed = ['schedules', 'cron', 'at'].some((key) => key in additions);
  if (fromGit.enabled === false && data.enabled !== false && !isTimed) additions.enabled = true;
  return additions;
}

const unlessBare = (entries: [string, Data][]): Data | undefined => {
  const kept = entries.filter(([, values]) => Object.keys(values).length > 0);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
};

/** `fromGit` is the import of the folder alone, and `link` has the keys that point at it. */
export function linkedText({ head, imported }: AnyDraft, fromGit: Imported, link: Data, fastCopies: string[]): string {
  const known = entriesByPath([...fromGit.jobs, ...fromGit.childNotebooks]);
  const followed = imported.jobs.filter(({ name }) => known.has(name as string));
  const entries = entriesByPath(followed);
  const overrides = [...entries].map(([path, { data }]): [string, Data] => {
    const additions = additionsTo(known.get(path)?.data ?? {}, data);
    // A notebook's override holds in each activity that runs it, unless that has its own.
    const notebook = entries.get(imported.origins.get(path)?.name ?? '')?.data;
    if (notebook && notebook.pool !== data.pool) additions.pool = data.pool ?? 'starter';
    return [path, additions];
  });
  const listed = new Set(fromGit.notSimulated.map(({ name }) => name));
  const pools = Object.entries(imported.pools).map(([name, pool]): [string, Data] => [
    name,
    additionsTo(mappingAt(fromGit.pools, name), pool as Data),
  ]);
  const own = {
    pools: unlessBare(pools),
    jobs: unlessEmpty(imported.jobs.filter(({ name }) => !known.has(name as string))),
    notSimulated: imported.notSimulated.every(({ name }) => listed.has(name)) ? undefined : imported.notSimulated,
    overrides: unlessBare(overrides),
  };
  return linkedScenario({ ...head, ...link, ...own }, { ...imported, jobs: followed }, fastCopies, COMMENTS);
}
