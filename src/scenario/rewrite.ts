/**
 * Makes edits in a scenario's text. The yaml library finds each place and writes each value, but it would lay out a
 * whole document anew, so the values are spliced in here, and every other character stays.
 */

import { group, sort } from 'd3-array';
import { dequal } from 'dequal';
import {
  isCollection,
  isMap,
  isPair,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { orElse } from '../base/input-error.ts';
import { once } from '../base/once.ts';
import { type Edit, withEdits, withValue } from './edit.ts';
import { folderLinks } from './outline.ts';
import { type Path, valueAt } from './path.ts';
import { readSource } from './source.ts';

type MapPair = Pair<Node, Node | null>;
type Render = (value: unknown) => string;
type Splice = [from: number, to: number, insert: string];

const ONE_LINE = { lineWidth: 0, aliasDuplicateObjects: false, doubleQuotedAsJSON: true, blockQuote: false };

/** Written as the entry of a [list], which is valid wherever a value can stand. */
function inline(value: unknown): string {
  const list = stringify([value], { ...ONE_LINE, collectionStyle: 'flow', singleQuote: false });
  // Outside quotes, lists lose their padding: people write [a, b] but { a: b }.
  return list.replace(/("(?:\\.|[^"\\])*")|(?<=\[) | (?=\])/g, '$1').slice(1, -']\n'.length);
}

const isBlock = (node: unknown): node is YAMLMap | YAMLSeq => isCollection(node) && !node.flow;
const eolOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const lineStart = (text: string, at: number): number => text.lastIndexOf('\n', at - 1) + 1;
const lineEnd = (text: string, at: number): number => at + text.slice(at).search(/\r?\n|$/);

/** Where a node's last value ends, before any comment or line break. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return endOf(text, node.value ?? node.key);
  return isBlock(node) ? endOf(text, node.items.at(-1)) : text.slice(0, (node as Node).range![1]).trimEnd().length;
}

function append(text: string, collection: YAMLMap | YAMLSeq, entry: string): Splice {
  const [start] = collection.range!;
  if (collection.items.length === 0) return [start + 1, start + 1, entry];
  const end = endOf(text, collection.items.at(-1));
  if (collection.flow) return [end, end, `, ${entry}`];
  const indent = ' '.repeat(start - lineStart(text, start));
  return [lineEnd(text, end), lineEnd(text, end), `${eolOf(text)}${indent}${isSeq(collection) ? '- ' : ''}${entry}`];
}

function remove(text: string, map: YAMLMap, pair: MapPair): Splice {
  const index = map.items.indexOf(pair);
  const [previous, next] = [map.items[index - 1], map.items[index + 1]] as (MapPair | undefined)[];
  const [start, end] = [pair.key.range![0], endOf(text, pair)];
  if (map.flow) return next ? [start, next.key.range![0], ''] : [previous ? endOf(text, previous) : start, end, ''];
  const rest = text.slice(end, lineEnd(text, end));
  const isAlone = text.slice(lineStart(text, start), start).trim() === '' && rest.trim() === '';
  if (isAlone) return [lineStart(text, start) - eolOf(text).length, lineEnd(text, end), ''];
  return [start, rest.trim() || !next ? end + rest.search(/\S|$/) : next.key.range![0], ''];
}

/** `wanted` is the data as it should be afterwards. Where the text has no place for the path, it gains one. */
function spliceFor(text: string, path: Path, wanted: unknown, render: Render): Splice | undefined {
  const document = parseDocument(text, { stringKeys: true });
  if (document.errors.length > 0) return undefined;
  const nodes = [[], ...path.map((_, index) => path.slice(0, index + 1))].map((start) => document.getIn(start, true));
  const depth = nodes.findLastIndex(Boolean);
  const [parent, node, key] = [nodes[depth - 1], nodes[depth] as Node, path[depth]];
  const value = valueAt(wanted, path.slice(0, depth));

  if (key !== undefined && isSeq(node)) return append(text, node, render((value as unknown[]).at(-1)));
  if (key !== undefined && isMap(node)) {
    const added = valueAt(value, [key]);
    return added === undefined ? undefined : append(text, node, `${render(key)}: ${render(added)}`);
  }
  const pair = isMap(parent) && (parent.items.find((item) => item.value === node) as MapPair);
  if (pair && value === undefined) return remove(text, parent, pair);
  if (pair && isBlock(node)) return [pair.key.range![1], endOf(text, node), `: ${render(value)}`];
  return [node.range![0], endOf(text, node), render(value)];
}

/** Makes each edit in turn. `data` is what the text holds. */
function spliced(text: string, data: unknown, edits: readonly Edit[], render: Render): string {
  let [rewritten, wanted] = [text, data];
  for (const { path, value } of edits) {
    wanted = withValue(wanted, path, value);
    const [from, to, insert] = spliceFor(rewritten, path, wanted, render) ?? [0, 0, ''];
    rewritten = rewritten.slice(0, from) + insert + rewritten.slice(to);
  }
  return rewritten;
}

/** Reads a file once, and then only the jobs that edits touch: a large file takes long to parse. */
export class Rewriter {
  private readonly file = once(() => ({
    data: readSource(this.text, '').data,
    jobs: parseDocument(this.text, { stringKeys: true }).get('jobs', true),
  }));

  constructor(private readonly text: string) {}

  /** The text with the edits made; nothing if they would change anything else, as through an anchor that others share. */
  rewrite(edits: readonly Edit[]): string | undefined {
    const rewritten = this.unchecked(edits);
    const wanted = withEdits(this.file().data, edits);
    const readsBack = (): boolean => dequal(readSource(rewritten!, '').data, wanted);
    return rewritten !== undefined && orElse(readsBack, () => false) ? rewritten : undefined;
  }

  /** The same, for showing only: it is read back only if the text may have anchors. */
  preview(edits: readonly Edit[]): string | undefined {
    return /(^|[\s[{,])&\S/.test(this.text) ? this.rewrite(edits) : this.unchecked(edits);
  }

  private unchecked(edits: readonly Edit[]): string | undefined {
    const { data, jobs } = this.file();
    if (folderLinks(data).length > 0 && edits.some(({ path }) => path[0] === 'jobs')) return undefined;
    const render = /^\s*\{\s*"/.test(this.text) ? JSON.stringify : inline;
    const jobAt = (index: unknown): unknown => isSeq(jobs) && jobs.items[index as number];
    const byJob = group(edits, ({ path: [top, index, key] }) =>
      top === 'jobs' && key !== undefined && isMap(jobAt(index)) ? (index as number) : -1,
    );

    let [text, current] = [this.text, data];
    // The last job first, so that the places of the others stay. Edits outside any job come last.
    for (const [index, own] of sort(byJob, ([index]) => -index)) {
      if (index < 0) return spliced(text, current, own, render);
      const job = jobAt(index) as YAMLMap;
      // A block is cut out as a list of one, so that its indentation holds.
      const [from, to] = job.flow ? job.range! : [job.range![0], lineEnd(text, endOf(text, job))];
      const lead = job.flow ? '' : `${eolOf(this.text)}${'- '.padStart(from - lineStart(text, from))}`;
      const inJob = own.map(({ path, value }) => ({ path: [...(job.flow ? [] : [0]), ...path.slice(2)], value }));
      const held = valueAt(data, ['jobs', index]);
      const piece = spliced(lead + text.slice(from, to), job.flow ? held : [held], inJob, render);
      text = text.slice(0, from) + piece.slice(lead.length) + text.slice(to);
      current = withEdits(current, own);
    }
    return text;
  }
}
