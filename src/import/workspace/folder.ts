/** Finds the items in the folder that a workspace syncs to. */

import { basename, join, posix, resolve } from 'node:path';
import { group } from 'd3-array';
import { globSync } from 'tinyglobby';
import { formatNumber } from '../../base/format.ts';
import { orElse, refuseFile, unlessRefused } from '../../base/input-error.ts';
import { quote } from '../../scenario/suggest.ts';
import {
  causeOf,
  DEFINITION_LIMITS,
  isBlankId,
  listAt,
  parseJson,
  type ReadText,
  textAt,
  wordAt,
} from '../definition/read.ts';
import { DEFINITION_FILES, JOB_TYPE_FOR, PASSIVE, RUNNABLE } from './item-types.ts';
import { ItemCatalog, WorkspaceItem } from './items.ts';
import { METERED_FILES, METERED_ITEMS } from './metered.ts';

/** A folder with one of these files is an item. */
const ITEM_FILES = [
  '.platform',
  'item.metadata.json',
  'item.config.json',
  '.schedules',
  ...Object.keys(DEFINITION_FILES),
];
/** These count only in an item's folder, since other things have such names too. */
const OTHER_FILES = ['variables.json', '*.mdf', ...METERED_FILES];
/** FUAM and its relatives give their items ids of their own, in this file. */
const ID_LIST = 'deployment_order.json';
const KNOWN_TYPES = [...RUNNABLE, ...PASSIVE, ...JOB_TYPE_FOR.keys(), ...METERED_ITEMS.keys()];

/** Fabric makes a logical id from the item's own id, by writing its groups in reverse order. */
const objectIdOf = (logicalId: string): string =>
  logicalId.replace(/^(\w{4})(\w{4})-(\w{4})-(\w{4})-(\w{4})-(\w{4})(\w{8})$/, '$7-$6-$5-$4-$3$1$2');

function identify(item: WorkspaceItem, folderName: string): void {
  const json = (part: string) =>
    orElse(
      () => item.json(part),
      (error) => void item.problems.push(`${causeOf(error)} Its folder gives its name and type.`),
    );
  const { metadata = json('item.metadata.json'), config = json('item.config.json') } = json('.platform') ?? {};
  const [, stem = folderName, suffix] = /^(.+)\.([A-Z]\w+)$/.exec(folderName) ?? [];
  const implied = [...item.files.keys()].map((part) => DEFINITION_FILES[part]).find(Boolean);
  const type = textAt(metadata, 'type') || implied || suffix || 'Unknown';
  const id = wordAt(config, 'logicalId');
  item.type = KNOWN_TYPES.find((each) => each.toLowerCase() === type.toLowerCase()) ?? implied ?? type;
  item.displayName = textAt(metadata, 'displayName') || stem;
  item.ids = isBlankId(id) ? [] : [id, objectIdOf(id)];
}

/** Matches the paths within a folder of this name, at any depth, or from the root if it starts with `/` or `./`. */
function folderPattern(typed: string): RegExp {
  const [, anchor, name = ''] = /^(\.?\/)?(.*?)(\/\**)?$/s.exec(typed.trim().replaceAll('\\', '/'))!;
  const source = name.replace(/\*\*\/|\*+|[.?+^${}()|[\]]/g, (mark) =>
    mark === '**/' ? '(.*/)?' : mark.startsWith('*') ? '[^/]*' : `\\${mark}`,
  );
  return new RegExp(`${anchor ? '^' : '(^|/)'}${source}/`, 'i');
}

function withoutExcluded(dir: string, paths: string[], exclude: string[]): string[] {
  const patterns = exclude.map(folderPattern);
  const unused = exclude.find((_, index) => !paths.some((path) => patterns[index]!.test(path)));
  if (unused !== undefined)
    refuseFile(
      dir,
      `It has no folder ${quote(unused)} with items to exclude. Give a name, or a path within this folder.`,
    );
  return paths.filter((path) => !patterns.some((pattern) => pattern.test(path)));
}

/** `exclude` holds the names or paths of folders to leave out, in which `*` stands for any text. */
export function readFolder(dir: string, read: ReadText, exclude: string[] = []): ItemCatalog {
  const globs = [...ITEM_FILES, ...OTHER_FILES, ID_LIST].map((part) => `**/${part}`);
  const found = globSync([...globs, `../config/${ID_LIST}`], {
    cwd: dir,
    dot: true,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    ignore: ['**/.git/**', '**/node_modules/**'],
  });
  const paths = withoutExcluded(dir, found.sort(), exclude);

  const items = new Map<string, WorkspaceItem>();
  const others: string[] = [];
  for (const path of paths) {
    const part = ITEM_FILES.find((each) => `/${path.toLowerCase()}`.endsWith(`/${each}`));
    if (!part) {
      others.push(path);
      continue;
    }
    const folder = path.slice(0, -part.length).replace(/\/$/, '');
    items.getOrInsertComputed(folder, () => new WorkspaceItem(folder, read)).files.set(part, join(dir, path));
  }
  if (items.size > DEFINITION_LIMITS.items)
    refuseFile(dir, `More than ${formatNumber(DEFINITION_LIMITS.items)} items, which is fabplan's limit.`);
  for (const path of others) {
    const { dir: folder, base } = posix.parse(path);
    items.get(folder)?.files.set(base.toLowerCase(), join(dir, path));
  }

  // Without a list that can be read, each reference that needed it gets a note of its own.
  const entries = others
    .filter((path) => posix.basename(path) === ID_LIST)
    .map((path) => join(dir, path))
    .flatMap((file) => listAt(unlessRefused(() => parseJson(read(file, DEFINITION_LIMITS.definitionBytes), file))));
  const listed = group(entries, (entry) => textAt(entry, 'name'));
  for (const item of items.values()) {
    identify(item, basename(resolve(dir, item.folder)));
    const own = listed.get(`${item.displayName}.${item.type}`) ?? [];
    item.ids.push(...own.flatMap((entry) => wordAt(entry, 'fuam_id') || wordAt(entry, 'org_id') || []));
  }
  return new ItemCatalog(dir, [...items.values()]);
}
