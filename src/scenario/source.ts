import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type YAMLError,
} from 'yaml';
import { formatNumber } from '../base/format.ts';
import { InputError, type Position, refuseFile } from '../base/input-error.ts';
import { LIMITS } from '../base/limits.ts';
import { isMapping, type Path } from './path.ts';

/** A scenario's data before validation, and the way back from a value to the text that it came from. */
export interface Source {
  file: string;
  data: unknown;
  /** The data before any edit, if there was one. */
  original?: unknown;
  /** The names of the jobs that come from a followed workspace. */
  followed?: ReadonlySet<unknown>;
  /** Those of them whose schedule ended before the start. */
  expired?: ReadonlySet<unknown>;
  locate(path: Path, onKey?: boolean): Position;
}

export const COMMA_HINT = 'Inside { } or [ ], a comma ends the value: put a value that has commas in quotes.';
const STAR_HINT = 'A value that starts with * is a YAML alias. Put a cron expression in quotes: cron: "*/5 * * * *".';
const TOO_DEEP = `Nested more than ${LIMITS.nesting} deep, which is fabplan's limit.`;

const LINES_PER_REPORT = 500;
const YAML_OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

const SYNTAX_HINTS: Partial<Record<YAMLError['code'], string>> = {
  RESOURCE_EXHAUSTION: TOO_DEEP,
  MULTIPLE_DOCS: 'A file holds one scenario. Remove this ---, or split the file.',
  TAB_AS_INDENT: 'YAML indents with spaces. Replace the tabs.',
  BAD_DQ_ESCAPE: 'In double quotes, \\ starts an escape. Use single quotes, or / in a path.',
};

/** Something wrong in the text: where, and what to say given the text of its line. */
type Slip = [offset: number, message: (excerpt: string) => string];

function syntaxMessage(error: YAMLError, excerpt: string): string {
  if (/[:,]\s+\*[\s/]/.test(excerpt)) return STAR_HINT;
  if (excerpt.startsWith('```')) return 'This is a Markdown fence, not YAML. Remove the line.';
  return SYNTAX_HINTS[error.code] ?? `${error.message}.`;
}

const repeatedKey = (excerpt: string): string => (/\d,\d{3}/.test(excerpt) ? COMMA_HINT : 'This key is given twice.');

/** Syntax errors, or else aliases without an anchor and repeated keys; the parser's own check of those is quadratic. */
function slipsIn({ errors, contents }: Document): Slip[] {
  if (errors.length > 0) return errors.map((error) => [error.pos[0], (excerpt) => syntaxMessage(error, excerpt)]);
  const slips: Slip[] = [];
  const anchors = new Set<string>();
  const walk = (node: unknown): void => {
    if (!isNode(node)) return;
    if (node.anchor) anchors.add(node.anchor);
    if (isAlias(node) && !anchors.has(node.source))
      slips.push([node.range![0], () => `No anchor &${node.source} comes before this. ${STAR_HINT}`]);
    if (isSeq(node)) node.items.forEach(walk);
    if (!isMap(node)) return;
    const keys = new Set<unknown>();
    for (const { key, value } of node.items) {
      if (isScalar(key) && keys.size === keys.add(typeof key.value === 'symbol' ? key : String(key.value)).size)
        slips.push([key.range![0], repeatedKey]);
      walk(key);
      walk(value);
    }
  };
  walk(contents);
  return slips;
}

/** The offset of the value at `path`, or of the nearest thing around it that the text has. */
function offsetOf(document: Document, path: Path, onKey: boolean): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const [depth, key] of path.entries()) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    const hasValue = isScalar(node) && node.value !== null && !(onKey && depth === path.length - 1);
    const target = pair && !hasValue ? pair.key : node;
    if (!isNode(target)) break;
    offset = target.range?.[0] ?? offset;
  }
  return offset;
}

/** Copies the data, so that what aliases share can be edited apart, within the limits on depth and size. */
function expand(data: unknown, refuse: (message: string) => never): unknown {
  let values = 0;
  const copy = (value: unknown, depth: number): unknown => {
    if (depth > LIMITS.nesting) refuse(TOO_DEEP);
    if (++values > LIMITS.values)
      refuse(`More than ${formatNumber(LIMITS.values)} values once aliases are expanded, which is fabplan's limit.`);
    if (Array.isArray(value)) return value.map((entry) => copy(entry, depth + 1));
    if (!isMapping(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, copy(entry, depth + 1)]));
  };
  return copy(data, 0);
}

/** Mends what pasting leaves where YAML wants a space or a line feed. Every character keeps its place. */
const mended = (text: string): string =>
  text.replace(/^[ \u00a0-]+|:\u00a0+/gm, (blank) => blank.replaceAll('\u00a0', ' ')).replace(/\r(?!\n)/g, '\n');

/** The limit on size that a scenario's text is past, if any. */
export function excessOf(text: string): string | undefined {
  if (text.length > LIMITS.scenarioBytes)
    return `Larger than ${LIMITS.scenarioBytes / 1e6} MB, which is fabplan's limit for a scenario.`;
  if (text.split(/[,\n[{]|[-?] /, LIMITS.entries + 1).length > LIMITS.entries)
    return `More than ${formatNumber(LIMITS.entries)} lines and entries, which is fabplan's limit for a scenario.`;
  return undefined;
}

/** `onProgress` is told now and then which share of the text has been read. */
export function readSource(typed: string, file: string, onProgress?: (share: number) => void): Source {
  const text = mended(typed);
  const refuse = (message: string): never => refuseFile(file, message);
  const excess = excessOf(text);
  if (excess) refuse(excess);

  const lineCounter = new LineCounter();
  const { addNewLine } = lineCounter;
  lineCounter.addNewLine = (offset) => {
    if (lineCounter.lineStarts.length % LINES_PER_REPORT === 0) onProgress?.(offset / text.length);
    return addNewLine(offset);
  };
  const document = parseDocument(text, { ...YAML_OPTIONS, lineCounter });
  const positionAt = (offset: number): Required<Position> => {
    const { line, col } = lineCounter.linePos(offset);
    const excerpt = text.slice(offset - col + 1, lineCounter.lineStarts[line]).trimEnd();
    return { file, line, column: col, excerpt };
  };

  const slips = slipsIn(document).slice(0, LIMITS.problems);
  const problems = slips.map(([offset, message]) => {
    const position = positionAt(offset);
    return { ...position, message: message(position.excerpt) };
  });
  // One slip on a line sets off several of the parser's errors.
  if (problems.length > 0) throw new InputError(problems.filter((each, at) => each.line !== problems[at - 1]?.line));

  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: LIMITS.values / 10 });
  } catch (error) {
    refuse(`The aliases cannot be expanded within fabplan's limit: ${(error as Error).message}.`);
  }
  return {
    file,
    data: expand(data, refuse),
    locate: (path, onKey = false) => positionAt(offsetOf(document, path, onKey)),
  };
}
