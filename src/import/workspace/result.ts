/** The last steps of importing a workspace, wherever its items were read from. */

import { refuseFile } from '../../base/input-error.ts';
import type { WorkspaceImport } from '../../result/workspace-import.ts';
import { descendants, entriesAt } from '../../scenario/outline.ts';
import { excessOf, type Source } from '../../scenario/source.ts';
import { safeName } from '../definition/names.ts';
import { countEach, listAt } from '../definition/read.ts';
import type { ScenarioHead } from './head.ts';
import type { ItemCatalog } from './items.ts';
import type { Imported } from './jobs.ts';
import { withFolders } from './join.ts';

export interface ScenarioDraft<Head = ScenarioHead> {
  catalog: ItemCatalog;
  head: Head;
  imported: Imported;
}

/** One with several capacities has `capacities` in place of `capacity`. */
export type AnyDraft = ScenarioDraft<Omit<ScenarioHead, 'capacity'>>;

/** The scenario that an import stands for, ready to be validated. */
export const sourceOf = ({ catalog: { label: file }, head, imported }: AnyDraft): Source =>
  withFolders({ file, data: head, locate: () => ({ file }) }, [{ imported }]);

/** How much an import found, and how much it wrote. */
function countsOf({ items }: ItemCatalog, { jobs, pools }: Imported) {
  const types = items.map((item) => safeName(item.type)).sort();
  const inner = entriesAt(jobs, []).flatMap(descendants);
  const queries = inner.filter(({ path }) => path[1] === 'queries').length;
  return {
    items: Object.fromEntries(countEach(types)),
    jobs: jobs.length,
    scheduled: jobs.filter(({ schedules, enabled }) => enabled !== false && listAt(schedules).length > 0).length,
    activities: inner.length - queries,
    queries,
    pools: Object.keys(pools).length,
  };
}

type WrittenScenario = Pick<WorkspaceImport, 'file' | 'linked' | 'placeholders'>;

/** Refuses a scenario whose `text` is too large to be read again. */
export function resultOf(
  { catalog, head, imported }: AnyDraft,
  text: string,
  output: WrittenScenario,
): WorkspaceImport {
  const { file, linked, placeholders } = output;
  const excess = excessOf(text);
  if (excess) refuseFile(catalog.label, `Its scenario would be too large. ${excess} Use --link or --exclude.`);
  return {
    schemaVersion: 1,
    ...(file ? { file } : { scenario: text }),
    linked,
    start: head.start,
    timezone: head.timezone,
    ...countsOf(catalog, imported),
    placeholders,
    notes: imported.notes,
  };
}
