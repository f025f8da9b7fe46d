/** An import as a commented scenario file: whole, or as a link to the workspace with what there is to fill in. */

import { group } from 'd3-array';
import { Document, isCollection, isMap, type Node, visit, type YAMLMap } from 'yaml';
import { type Data, isMapping } from '../../scenario/path.ts';
import { safeText } from '../definition/names.ts';
import { entriesByPath, withInvoked } from '../definition/outline.ts';
import { isPlaceholder } from '../definition/placeholders.ts';
import { listAt, mappingAt, unlessEmpty } from '../definition/read.ts';
import type { Imported } from './jobs.ts';
import { isBilledWhileUp } from './metered.ts';

const FILL_IN = [
  'Each { placeholder: ... } is made up, since no definition tells it. Replace the whole mapping with the real value.',
  '`fabplan simulate` says which to fill in first, and `fabplan check` fails until none is left.',
];

/** The lines above each top-level key, and at the `top` of the file. */
export type Comments = Record<string, string[]>;

const COMMENTS: Comments = {
  top: ['Written by `fabplan import workspace`.'],
  start: ['Schedules that had ended by then do not run.'],
  workspace: ['Jobs and pools are read from this folder on every run, so the result follows the repository.'],
  pools: [
    'One for each environment: a node for the driver, and one for each executor.',
    'If your workspace has a custom pool as its default, set starter: false.',
  ],
  exclude: ['Folders to leave out.'],
  notSimulated: [
    'These may use the capacity, but no definition shows how much. Add a job for each, and remove it here.',
  ],
  overrides: ['By item, or by item/activity. The definitions supply every key that is not set here.'],
  expect: [
    'What `fabplan check` enforces. Add limits such as maxUtilization: 80%,',
    'or jobs: { "dataflow/query": { fastCopy: true } } to catch a step that blocks Fast Copy.',
  ],
};

const HEAD = ['name', 'start', 'timezone', 'capacity', 'exclude'];

/** The keys whose values stay on one line. */
const INLINE = [
  ...['after', 'steps', 'references', 'source', 'nodes', 'duration', 'cuSeconds', 'capacity', 'exclude'],
  ...['items', 'nodesUsed', 'startup'],
];

const comment = (lines: string[]): string => lines.map((line) => ` ${safeText(line)}`).join('\n');

function render(data: Data, { notes, origins, environments }: Imported, preface: string[], own?: Comments): string {
  const comments = { ...COMMENTS, ...own };
  // Quotes the names that older YAML readers would take for a date or a flag, too.
  const document = new Document(data, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  document.commentBefore = comment([...comments.top!, ...FILL_IN, ...preface]);
  visit(document, {
    Pair(_, { key, value }, parents) {
      const name = String(key);
      const owner = parents.at(-2);
      const isName = owner && 'key' in owner && ['cases', 'overrides', 'pools', 'jobs'].includes(String(owner.key));
      if (!isCollection(value) || isName) return;
      if (INLINE.includes(name) || (isMap(value) && value.has('placeholder'))) value.flow = true;
      if (name === 'schedules' || name === 'notSimulated')
        for (const entry of value.items) (entry as YAMLMap).flow = true;
    },
  });
  const notesByPath = group(notes, ({ path }) => path);
  const annotate = (node: unknown, lines: (string | undefined)[], spaceBefore: boolean): void => {
    Object.assign(node as Node, { commentBefore: comment(lines.flatMap((line) => line || [])), spaceBefore });
  };
  const about = (path: string) => [origins.get(path)?.folder, ...(notesByPath.get(path) ?? []).map((n) => n.message)];
  const keysIn = (map: unknown): unknown[] => (isMap(map) ? map.items.map(({ key }) => key) : []);
  for (const key of keysIn(document.contents)) annotate(key, comments[`${key}`] ?? [], !HEAD.includes(`${key}`));
  for (const key of keysIn(document.get('overrides'))) annotate(key, about(`${key}`), false);
  for (const key of keysIn(document.get('pools'))) annotate(key, [environments.get(`${key}`)?.folder], false);
  for (const [index, { name }] of (listAt(data, 'notSimulated') as Data[]).entries())
    (document.getIn(['notSimulated', index]) as Node).comment = comment([about(`${name}`).at(-1)!]);
  for (const [name, { path }] of entriesByPath(listAt(data, 'jobs')))
    annotate(document.getIn(path), about(name), path.length === 2 && path[1] !== 0);
  return document.toString({ lineWidth: 0 });
}

export function wholeScenario(head: Data, imported: Imported, comments?: Comments): string {
  const { jobs, pools, notSimulated } = imported;
  const preface = jobs.some(({ enabled }) => enabled === false)
    ? ['A job with enabled: false does not run. Set enabled: true to turn it on.']
    : [];
  const body = { ...(Object.keys(pools).length > 0 && { pools }), jobs, notSimulated: unlessEmpty(notSimulated) };
  return render({ ...head, ...body }, imported, preface, comments);
}

/** The placeholders among an entry's own keys, and the keys that `measured` names. */
function keysToFill(data: Data, measured: string[] = []): Data {
  const open = Object.entries(data).flatMap(([key, value]) => {
    if (isPlaceholder(value) || measured.includes(key)) return [[key, value]];
    const inner = key === 'source' && isMapping(value) ? keysToFill(value) : {};
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(open);
}

/** The jobs that run on their own, and those that they invoke. */
function jobsThatRun(jobs: Data[]): Data[] {
  const hasRuns = (job: Data) => job.cron || job.every || listAt(job, 'schedules').length > 0 || isBilledWhileUp(job);
  const onTheirOwn = jobs.filter((job) => job.enabled !== false && hasRuns(job));
  const running = withInvoked(onTheirOwn, new Map(jobs.map((job) => [job.name, job])));
  return jobs.filter((job) => running.has(job));
}

/** Lists the notes of one kind under a title. */
function listing({ notes }: Imported, code: string, title: string): string[] {
  const lines = notes.filter((note) => note.code === code).map(({ path, message }) => `- ${path}: ${message}`);
  return lines.length > 0 ? [title, ...lines] : [];
}

/**
 * `head` includes the `workspace` to follow. A notebook's figures are given once, under its name.
 * `fastCopies` are the paths of the queries that the gate is to hold to Fast Copy.
 * The `overrides` of `head` come first, and stand.
 */
export function linkedScenario(head: Data, imported: Imported, fastCopies: string[], comments?: Comments): string {
  const measured = new Set(imported.notes.filter(({ code }) => code === 'measured').map(({ path }) => path));
  const overrides = new Map(Object.entries(mappingAt(head, 'overrides')) as [string, Data][]);
  const add = (key: string, values: Data): void => {
    if (Object.keys(values).length > 0) overrides.set(key, { ...values, ...overrides.get(key) });
  };
  for (const [path, { data }] of entriesByPath(jobsThatRun(imported.jobs))) {
    const item = imported.origins.get(path);
    const key = item?.type === 'Notebook' ? item.name : path;
    const known = measured.has(key) ? ['duration', 'cuSeconds'] : [];
    const { sessionTag, timeout, retries, retryInterval, ...figures } = keysToFill(
      data.enabled === false ? { ...data, cron: undefined } : data,
      known,
    );
    add(key, figures);
    add(path, keysToFill({ sessionTag, timeout, retries, retryInterval }));
  }
  const jobs = Object.fromEntries(fastCopies.map((path) => [path, { fastCopy: true }]));
  const expect = { verdict: 'ok', jobs: fastCopies.length > 0 ? jobs : undefined };
  const preface = [
    ...listing(imported, 'off', 'Off. To turn one on, add NAME: { enabled: true } under overrides.'),
    ...listing(imported, 'not-simulated', 'Not simulated:'),
  ];
  return render({ ...head, overrides: Object.fromEntries(overrides), expect }, imported, preface, comments);
}
