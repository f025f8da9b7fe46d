// Small jobs, and ways to run them and read the result, for tests of the model's rules.
import { readFileSync } from 'node:fs';
import { parseScenario, simulate } from '../src/index.ts';
import { data, fabplan, folder, validated } from './support.js';

/** CU-seconds of one activity run. */
export const FEE = 0.0056 * 3600;

export const operation = (name, cuSeconds, keys) => ({ name, type: 'operation', cuSeconds, duration: '1s', ...keys });
export const interactive = (name, cuSeconds, keys) => operation(name, cuSeconds, { class: 'interactive', ...keys });
export const wait = (name, duration, keys) => ({ name, type: 'wait', duration, ...keys });
export const pipeline = (name, activities, keys) => ({ name, type: 'pipeline', activities, ...keys });
export const notebook = (name, keys) => ({ name, type: 'notebook', pool: 'p', duration: '10m', ...keys });

/** A pool of nodes of 4 cores, which draw 2 CU each, and start at once. */
export const smallPool = (nodes, keys) => ({ size: 'small', nodes, startup: '0s', ...keys });

/** One query a second, of 1 CU-s, from 08:00 to 18:00 on weekdays. */
export const readers = (keys) => ({
  name: 'readers',
  type: 'reports',
  users: 60,
  peak: 1,
  queriesPerHour: 60,
  cuSeconds: 1,
  ...keys,
});

/** A capacity that is paused from one offset to another. */
export const paused = (sku, from, to) => ({
  sku,
  changes: [
    { at: from, pause: true },
    { at: to, resume: true },
  ],
});

const saysWhen = (job) => job.type === 'replay' || job.after || job.schedules;

/** A scenario's data that leans on few defaults: one day, on a capacity where nothing ran before. */
export const firstDay = (capacity, jobs, rest = {}) =>
  data(
    capacity,
    jobs.map((job) => (saysWhen(job) ? job : { at: '0s', ...job })),
    { horizon: '1d', ...rest, assumptions: { maxInteractiveTimepoints: 10, ...rest.assumptions } },
  );

/** Simulates `firstDay` at its likely figures. */
export const play = (capacity, jobs, rest, options) =>
  simulate(validated(firstDay(capacity, jobs, rest)), { ranges: false, spans: true, ...options });

export const shipped = (name) => simulate(parseScenario(readFileSync(`scenarios/${name}.yaml`, 'utf8')));

/** The rows of its timeline. */
export function timepoints(capacity, jobs, rest) {
  const rows = [];
  play(capacity, jobs, rest, { onTimepoint: (row) => rows.push(row) });
  return rows;
}

/** What a command answers about a scenario's data. */
export async function answer(command, scenario, ...options) {
  const file = folder({ 'scenario.json': scenario })('scenario.json');
  const { stdout, stderr } = await fabplan([command, file, ...options, '--format', 'json']);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const allItems = (items) => items.flatMap((item) => [item, ...allItems(item.activities ?? item.queries ?? [])]);

export const itemAt = ({ jobs }, path) => allItems(jobs).find((item) => item.path === path);

export const codesOf = ({ reasons }) => reasons.map(({ code }) => code);

/** Each run of an item as [second submitted, second ended, outcome]. */
export const runsOf = ({ spans }, path) =>
  (spans.rows.find((row) => row.path === path)?.spans ?? [])
    .map(({ fromSeconds, toSeconds, outcome }) => [fromSeconds, toSeconds, outcome])
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);

/** The runs of all jobs, by name. */
export const timelineOf = (result) => Object.fromEntries(result.jobs.map(({ name }) => [name, runsOf(result, name)]));

export const stagesOf = ({ capacity }) =>
  capacity.stages.map(({ stage, fromSeconds, toSeconds }) => [stage, fromSeconds, toSeconds]);
