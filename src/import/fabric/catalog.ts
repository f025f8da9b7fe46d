/** The items of live workspaces as a catalog: from the service alone, or from Git with the service's schedules. */

import { refuseFile, unlessRefused } from '../../base/input-error.ts';
import { namer, safeName } from '../definition/names.ts';
import { listAt, type ReadText } from '../definition/read.ts';
import { ItemCatalog, WorkspaceItem } from '../workspace/items.ts';
import { isEnabled } from '../workspace/schedules.ts';
import { SCHEDULES } from './files.ts';
import { type LiveItem, type LiveWorkspace, Unread } from './history.ts';

export interface Live {
  item: LiveItem;
  workspace: LiveWorkspace;
}

/** Gives the text of the files that came from the service, and leaves any other to `readFile`. */
export class LiveFiles {
  private readonly texts = new Map<string, string | Unread>();

  constructor(private readonly readFile: ReadText) {}

  add(item: WorkspaceItem, path: string, text: string | Unread): void {
    const file = `fabric:${item.folder}/${path}`;
    item.files.set(path.toLowerCase(), file);
    this.texts.set(file, text);
  }

  readonly read: ReadText = (file, mostBytes) => {
    const text = this.texts.get(file);
    if (text === undefined) return this.readFile(file, mostBytes);
    if (text instanceof Unread) refuseFile(file, text.why);
    return text.length <= mostBytes
      ? text
      : refuseFile(file, `Larger than ${mostBytes / 1e6} MB, which is fabplan's limit for such a file.`);
  };
}

export interface LiveCatalog {
  catalog: ItemCatalog;
  /** What the service has of each item. */
  live: Map<WorkspaceItem, Live>;
  /** The workspace of each item, even of one that only Git has. */
  homes: Map<WorkspaceItem, LiveWorkspace>;
}

/** A slash would make a name a path. */
const folderName = (name: string): string => safeName(name).replace(/[\\/]/g, '-');

/** Where a workspace's items are, as if several workspaces were the folders of one repository. */
const homeOf = (workspace: LiveWorkspace, all: LiveWorkspace[]): string =>
  all.length > 1 ? `${folderName(workspace.name)}/` : '';

const labelOf = (workspaces: LiveWorkspace[]): string => workspaces.map(({ name }) => folderName(name)).join(', ');

/** Several workspaces make one catalog, so that an activity finds an item of another. */
export function catalogOf(workspaces: LiveWorkspace[], files: LiveFiles): LiveCatalog {
  const live = new Map<WorkspaceItem, Live>();
  const folderOf = namer();
  for (const workspace of workspaces)
    for (const own of workspace.items) {
      const folder = folderOf(`${homeOf(workspace, workspaces)}${folderName(own.name)}.${folderName(own.type)}`);
      const item = new WorkspaceItem(folder, files.read);
      Object.assign(item, { type: own.type, displayName: own.name, ids: [own.id, own.logicalId] });
      for (const [path, text] of own.files) files.add(item, path, text);
      live.set(item, { item: own, workspace });
    }
  const homes = new Map(live.entries().map(([item, { workspace }]) => [item, workspace]));
  return { catalog: new ItemCatalog(labelOf(workspaces), [...live.keys()]), live, homes };
}

/** Pairs a folder's items with the workspace's, by id or else by type and name. */
function pairsOf(folder: ItemCatalog, workspace: LiveWorkspace): Map<WorkspaceItem, LiveItem> {
  const pairs = new Map<WorkspaceItem, LiveItem>();
  for (const keyOf of [(own: LiveItem) => own.logicalId || own.id, (own: LiveItem) => own.name]) {
    const paired = new Set(pairs.values());
    for (const own of workspace.items.filter((each) => !paired.has(each))) {
      const [item, ...copies] = folder.called(keyOf(own)).filter((each) => each.type === own.type && !pairs.has(each));
      if (copies.length > 0)
        refuseFile(
          folder.label,
          `It has several items called ${safeName(own.name)}. Give the folder of one workspace, or use --exclude.`,
        );
      if (item) pairs.set(item, own);
    }
  }
  if (pairs.size === 0)
    refuseFile(folder.label, `It has none of the items of ${workspace.name}. Give the folder that it syncs to.`);
  return pairs;
}

const hasScheduleOn = (item: WorkspaceItem): boolean =>
  unlessRefused(() => listAt(item.json(SCHEDULES), 'schedules').some(isEnabled)) ?? true;

/** Only the service knows which schedules are on. A scenario that follows the folder keeps those that Git has on. */
function takeSchedules(item: WorkspaceItem, own: LiveItem, files: LiveFiles, link: boolean): void {
  const schedules = own.files.get(SCHEDULES);
  if (link && hasScheduleOn(item)) return;
  if (typeof schedules === 'string' || (schedules && !item.files.has(SCHEDULES))) files.add(item, SCHEDULES, schedules);
  else if (!schedules && own.runs && !link) item.files.delete(SCHEDULES);
}

/** `folders` has one for each workspace. */
export function joinFolders(
  folders: ItemCatalog[],
  workspaces: LiveWorkspace[],
  files: LiveFiles,
  link: boolean,
): LiveCatalog {
  const [live, homes] = [new Map<WorkspaceItem, Live>(), new Map<WorkspaceItem, LiveWorkspace>()];
  for (const [index, workspace] of workspaces.entries()) {
    const pairs = pairsOf(folders[index]!, workspace);
    for (const fromGit of folders[index]!.items) {
      const own = pairs.get(fromGit);
      // Git names an item of another workspace by its id in the service.
      const ids = own && !link ? [...fromGit.ids, own.id] : fromGit.ids;
      const folder = homeOf(workspace, workspaces) + fromGit.folder;
      const item = Object.assign(new WorkspaceItem(folder, files.read), fromGit, { folder, ids });
      homes.set(item, workspace);
      if (!own) continue;
      live.set(item, { item: own, workspace });
      takeSchedules(item, own, files, link);
    }
  }
  return { catalog: new ItemCatalog(folders.map(({ label }) => label).join(', '), [...homes.keys()]), live, homes };
}
