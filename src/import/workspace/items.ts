/** A workspace's items, wherever they were read from, and the item that a reference points at. */
import { greatest } from 'd3-array';
import { refuseFile } from '../../base/input-error.ts';
import { type Data, isMapping } from '../../scenario/path.ts';
import { DEFINITION_LIMITS, parseJson, type ReadText } from '../definition/read.ts';
import { DEFINITION_FILES } from './item-types.ts';

export class WorkspaceItem {
  type = '';
  displayName = '';
  /** The name in the scenario. */
  name = '';
  ids: string[] = [];
  /** Why it could not be identified in full. */
  readonly problems: string[] = [];
  /** The paths of its files, by their lower-case names. */
  readonly files = new Map<string, string>();

  constructor(
    /** From the workspace's root, with forward slashes. */
    readonly folder: string,
    private readonly read: ReadText,
  ) {}

  /** The file to name in a message about the item. */
  get file(): string {
    return this.files.get(
      [...Object.keys(DEFINITION_FILES), ...this.files.keys()].find((part) => this.files.has(part))!,
    )!;
  }

  text(part: string, mostBytes: number = DEFINITION_LIMITS.definitionBytes): string | undefined {
    const file = this.files.get(part);
    return file && this.read(file, mostBytes).replace(/\r\n?/g, '\n');
  }

  json(part: string, mostBytes?: number): Data | undefined {
    const file = this.files.get(part);
    if (!file) return undefined;
    const data = parseJson(this.text(part, mostBytes)!, file);
    return isMapping(data) ? data : refuseFile(file, 'It is not an item definition, which is a JSON object.');
  }
}

const FILLER = /^(run|invoke|execute|exec|call|refresh|notebook|nb|pipeline|pl|dataflow|df)$/;

/** What `Run Clean orders`, `nb_clean_orders` and `CleanOrders` have in common. */
function gistOf(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const telling = words.filter((word) => !FILLER.test(word));
  return (telling.some((word) => /\D/.test(word)) ? telling : words).join('');
}

function sharedDepth(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const apart = left.findIndex((part, depth) => part !== right[depth]);
  return apart < 0 ? left.length : apart;
}

function indexBy(items: WorkspaceItem[], keysOf: (item: WorkspaceItem) => string[]): Map<string, WorkspaceItem[]> {
  const index = new Map<string, WorkspaceItem[]>();
  for (const item of items) for (const key of new Set(keysOf(item))) if (key) index.getOrInsert(key, []).push(item);
  return index;
}

/** A repository can hold several copies of a workspace, so the item of this type that is nearest to `from` wins. */
export function nearest(items: WorkspaceItem[], type: string, from: WorkspaceItem): WorkspaceItem | undefined {
  const candidates = items.filter((item) => item.type === type);
  return greatest(candidates, (item) => sharedDepth(item.folder, from.folder));
}

export class ItemCatalog {
  private readonly byIdOrName: Map<string, WorkspaceItem[]>;
  private readonly byGist: Map<string, WorkspaceItem[]>;

  constructor(
    /** The folder or the workspace, as messages name it. */
    readonly label: string,
    readonly items: WorkspaceItem[],
  ) {
    this.byIdOrName = indexBy(items, (item) => [...item.ids, item.displayName.toLowerCase()]);
    this.byGist = indexBy(items, (item) => [gistOf(item.displayName)]);
  }

  /** The items with this id or display name. */
  called(reference: string): WorkspaceItem[] {
    return this.byIdOrName.get(reference.toLowerCase()) ?? [];
  }

  /** The items that an activity of this name seems to be named after. */
  namedLike(name: string): WorkspaceItem[] {
    return this.byGist.get(gistOf(name)) ?? [];
  }

  find(reference: string, type: string, from: WorkspaceItem): WorkspaceItem | undefined {
    return nearest(this.called(reference), type, from);
  }
}
