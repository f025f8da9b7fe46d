// Every key that a job, an activity or a query accepts has an effect. The keys come from `fabplan schema`.
import { expect, test } from 'vitest';
import { InputError, simulate } from '../../src/index.ts';
import { firstDay, operation, paused, pipeline, readers, smallPool, wait } from '../builders.js';
import { fabplan, folder, validated } from '../support.js';

const schema = JSON.parse((await fabplan(['schema'])).stdout);

function resolved(node) {
  const base = node.$ref ? schema.definitions[node.$ref.split('/').at(-1)] : node.allOf?.[0];
  return base ? resolved(base) : node;
}

/** The mappings that a value, or an entry of a list, can be. Ranges and placeholders are only ways to write a value. */
function mappingsOf(node) {
  const shape = resolved(node);
  if (shape.anyOf) return shape.anyOf.flatMap(mappingsOf);
  if (shape.items) return mappingsOf(shape.items);
  return shape.properties && !shape.properties.likely && !shape.properties.placeholder ? [shape] : [];
}

/** A mapping's keys, and those inside them as `source.rows`. */
const keysOf = ({ properties }) =>
  Object.entries(properties).flatMap(([key, node]) => [
    key,
    ...mappingsOf(node).flatMap((inner) => keysOf(inner).map((name) => `${key}.${name}`)),
  ]);

const typesOf = (kind) =>
  schema.definitions[kind].oneOf.map(resolved).map((shape) => [shape.properties.type.const, keysOf(shape)]);

const work = operation('work', 100, { duration: '1m' });
const source = { connector: 'adls', size: '5GB' };
const tenMinutes = { duration: '10m' };
const measured = { duration: '10m', cuSeconds: 600 };
const dataflow = {
  queries: [
    { name: 'q', source },
    { name: 'first', duration: '1h' },
  ],
};

/** The least that each type needs. */
const PLAIN = {
  notebook: { pool: 'auto', ...tenMinutes },
  'spark-job': { pool: 'auto', ...tenMinutes },
  'python-notebook': tenMinutes,
  dataflow,
  'dataflow-gen1': dataflow,
  copy: { source },
  'copy-job': { source },
  'mapping-dataflow': tenMinutes,
  'adf-dataflow': tenMinutes,
  'adf-copy': { source },
  'adf-pipeline': { activities: [work] },
  'adf-activity': { kind: 'Script', duration: '1h' },
  operation: measured,
  'semantic-model': measured,
  warehouse: measured,
  pipeline: { activities: [work] },
  replay: { file: 'a.csv' },
  reports: readers({ name: 'it', hours: '00:00-01:00' }),
  'always-on': { cu: 1, ...tenMinutes },
  eventhouse: { cores: 1, class: 'background', ...tenMinutes },
  eventstream: tenMinutes,
  'sql-database': { cores: 1, ...tenMinutes },
  copilot: {},
  'data-agent': {},
  graphql: tenMinutes,
  'user-data-function': measured,
  'paginated-report': measured,
  'ai-function': measured,
  'onelake-storage': { size: '1TB', pricePerGb: 0.02, at: undefined },
  dbt: tenMinutes,
  onelake: { reads: 1000, writes: 1000 },
  'vnet-gateway': tenMinutes,
  airflow: { poolType: 'starter', ...tenMinutes },
  mirroring: { busyTasks: 1, ...tenMinutes },
  activator: { rules: 1, eventsPerSecond: 5, ...tenMinutes },
  'fabric-events': { eventsPerSecond: 5, ...tenMinutes },
  foreach: { items: 3, activities: [work] },
  until: { iterations: 2, activities: [work] },
  if: { ifTrue: [work] },
  switch: { value: 'a', cases: { a: [work] } },
  invoke: { job: 'child' },
  wait: tenMinutes,
  activity: {},
  fail: {},
};

const other = [wait('other', '7s')];
const rows = { duration: undefined, rows: 6000, rowsPerSecond: 10 };
const estimated = { duration: undefined, cuSeconds: undefined, source };
const split = { items: undefined, partition: { start: '2024-01-01', end: '2024-01-04', interval: '1d' } };
const WHEN = {
  at: ['20m'],
  every: ['30m'],
  cron: ['5 * * * *'],
  everyMonths: [2, { cron: '5 0 * * *', at: '2027-02-01' }],
  until: ['5m', { every: '30m' }],
  timezone: ['Asia/Kolkata', { cron: '5 * * * *' }],
};
const SOURCE = {
  connector: ['rest'],
  format: ['parquet'],
  rows: ['900M'],
  size: ['1GB'],
  files: [50_000],
  csvOptions: [['encoding'], { steps: ['combine-files'] }, { rules: 'classic' }],
  maxConnections: [1],
  maxRowsPerSecond: [1000],
  maxSizePerSecond: ['1MB'],
};
const within = (key, cases, beside = (keys) => keys) =>
  Object.fromEntries(
    Object.entries(cases).map(([name, [value, keys, top]]) => [`${key}.${name}`, [value, beside(keys), top]]),
  );

const QUERY = {
  name: ['renamed'],
  duration: ['7m'],
  cuSeconds: [777],
  source: [{ connector: 'rest', rows: 5 }],
  ...within('source', SOURCE),
  references: [['first']],
  steps: [['join']],
  folds: [true, { source: { connector: 'azure-sql', rows: '9M' }, steps: ['add-column'] }],
  destination: ['warehouse', { staging: false }],
  staging: [false],
  fastCopy: ['require', { steps: ['join'] }],
};

const whilePaused = { capacity: paused('F8', '0s', '45s') };

/** For each key: a value, and the keys of the item and of the scenario beside which that value must matter. */
const CASES = {
  name: ['renamed'],
  timeout: ['1s'],
  retries: [1, { timeout: '5s' }],
  retryInterval: ['7m', { timeout: '5s', retries: 1 }],
  maxRetryInterval: ['1s', { timeout: '5s', retries: 1 }],
  ...WHEN,
  schedules: [[{ at: '20m' }]],
  ...within('schedules', WHEN, (keys) => ({ at: undefined, schedules: [{ at: '0s', ...keys }] })),
  after: ['before', { at: undefined }],
  'after.activity': ['it2', { after: [{ activity: 'before' }] }],
  'after.on': ['failed', { after: [{ activity: 'before' }] }],
  enabled: [false],
  count: [2],
  workspace: ['far', { workspace: 'near' }, { workspaces: { near: {}, far: {} } }],
  growth: ['6%'],
  'growth.data': ['6%'],
  'growth.users': ['6%'],
  whenPaused: ['skip', {}, whilePaused],
  duration: ['3h'],
  cuSeconds: [777],

  pool: ['fixed'],
  nodesUsed: [4],
  measuredOnCores: [64],
  rows: [9000, rows],
  rowsPerSecond: [20, rows],
  trigger: ['interactive'],
  sessionTimeout: ['1m', { trigger: 'interactive' }],
  sessionTag: ['etl', { count: 2 }],
  runMultiple: [{ notebooks: 30 }],
  'runMultiple.notebooks': [30, { runMultiple: { notebooks: 2 } }],
  'runMultiple.concurrency': [1, { runMultiple: { notebooks: 2 } }],
  cores: [16],

  queries: [[{ name: 'q', duration: '1s' }]],
  ...within('queries', QUERY, (keys) => ({ queries: [{ ...dataflow.queries[0], ...keys }, dataflow.queries[1]] })),
  cicd: [false],
  maxConcurrency: [1],
  optimizedCopy: [true, { queries: [{ name: 'q', source, staging: true, destination: 'lakehouse' }] }],
  partitionedCompute: [true, { queries: [{ name: 'q', source: { ...source, files: 9 }, fastCopy: 'off' }] }],
  modernEvaluator: [false, { queries: [{ name: 'q', source, fastCopy: 'off' }] }],
  source: [{ connector: 'rest', rows: 5 }, estimated],
  ...within('source', SOURCE, (keys) => ({ ...estimated, ...keys })),
  tables: [9, estimated],
  nativeEngine: [true, estimated],
  destination: ['azure-sql'],
  parallelCopies: [1],
  units: [100],
  maxUnits: [4],
  incremental: [true],
  skipIfRunning: [true, tenMinutes, { when: { every: '5m' } }],
  runtime: ['large'],
  debug: [true],

  class: ['interactive'],
  meter: ['warehouse', {}, { capacity: { sku: 'F8', onDemand: { warehouse: {} } } }],
  size: ['9GB'],
  xmla: [true, { duration: '25h', timeout: '2d' }, { capacity: 'F8' }],
  ingestion: [
    true,
    { cuSeconds: 57_600 },
    { beside: { name: 'full', type: 'warehouse', duration: '1h', cuSeconds: 345_600 } },
  ],
  file: ['b.csv'],
  group: [1],
  data: ['averages'],
  scale: [2],
  covers: ['1h'],
  users: [7],
  peak: [2, { hours: '00:00-03:00' }],
  profile: [[3, 1], { hours: '00:00-02:00', peak: undefined }],
  queriesPerHour: [7],
  hours: ['00:00-00:30'],
  days: ['sun'],
  cu: [3],
  sizePerDay: ['24GB'],
  processor: ['low'],
  connectorCores: [1],
  memory: ['9GB'],

  mode: ['direct-query', { size: '9GB' }],
  tableRows: ['1B', { mode: 'direct-lake' }],
  tableFiles: [2000, { mode: 'direct-lake' }],
  sizeOnDisk: ['11GB', { mode: 'direct-lake' }],
  model: ['big', {}, { beside: { name: 'big', type: 'semantic-model', size: '9GB', enabled: false, ...measured } }],
  daysOfMonth: [2],
  gateway: ['vnet', {}, { beside: { name: 'vnet', type: 'vnet-gateway', schedules: [], ...tenMinutes } }],
  ...Object.fromEntries(
    `requests inputTokens outputTokens cachedTokens reads writes otherOperations iterativeReads iterativeWrites members
    extraNodes busyTasks rules eventsPerSecond computations listeners pricePerGb`
      .split(/\s+/)
      .map((key) => [key, [7]]),
  ),
  securedRows: ['9B'],
  diagnostics: ['1GB'],
  fileSize: ['1GB'],
  eventSize: ['1MB'],
  tier: ['cold'],
  disasterRecovery: [true],
  sleepAfter: ['1h'],
  poolType: ['custom'],
  'airflow size': ['small'],

  activities: [other],
  concurrency: [1, { count: 2 }],
  overhead: ['1m'],
  items: [7],
  skew: [4],
  partition: [{ ...split.partition, interval: '12h' }, split],
  'partition.start': ['2024-01-02', split],
  'partition.end': ['2024-01-02', split],
  'partition.interval': ['12h', split],
  'partition.pageSize': [2, split],
  batchCount: [2],
  sequential: [true],
  iterations: [7],
  condition: [false],
  ifTrue: [other],
  ifFalse: [other, { condition: false }],
  value: ['default'],
  cases: [{ a: other }],
  default: [other, { value: 'default' }],
  job: ['twin'],
  wait: [false],
  kind: ['Lookup'],
};

/** `keys` with the value at a path, in the first entry of each list on the way. */
function withValue(keys, [key, ...deeper], value) {
  if (key === undefined) return value;
  if (Array.isArray(keys)) return [withValue(keys[0], [key, ...deeper], value), ...keys.slice(1)];
  return { ...keys, [key]: withValue(keys[key], deeper, value) };
}

const recording = (cuSeconds) =>
  ['fabplan_usage_version,group,start,seconds,cu_seconds,class,timepoints']
    .concat([1, 2].map((group) => `1,${group},2027-03-01T00:00:10Z,60,${cuSeconds},background,0`))
    .join('\n');

/** A pause spares a day of draining in each of a thousand simulations, but beside what recurs it takes weeks to price. */
const capacityFor = (jobs) =>
  /"(every|cron)"/.test(JSON.stringify(jobs)) ? 'F8' : { sku: 'F8', changes: [{ at: '3h', pause: true }] };

const figuresOnly = (key, value) => (key === 'basis' || key === 'assumptions' ? undefined : value);

/** The result of a scenario around one job or activity, or nothing if it is refused. */
async function resultOf(kind, item, { beside = [], when, capacity, ...top } = {}) {
  const before = operation('before', 1);
  const jobs =
    kind === 'job'
      ? [{ ...item, ...when }, before]
      : [pipeline('p', [item, before, wait('it2', '3s')], when ?? { count: 2 })];
  const invoked = item.job
    ? [operation('child', 1, { duration: '1m', schedules: [] }), operation('twin', 2, { schedules: [] })]
    : [];
  const all = [...jobs, ...invoked].concat(beside).map((job) => ({ workspace: top.workspaces && 'near', ...job }));
  const scenario = firstDay(capacity ?? capacityFor(all), all, {
    start: '2027-03-01',
    startEmpty: true,
    horizon: '1h',
    pools: { auto: smallPool({ min: 1, max: 4 }), fixed: smallPool(1) },
    integrationRuntimes: { large: { type: 'managed-vnet', cores: 32 } },
    ...top,
  });
  if (item.type === 'replay') {
    const path = folder({ 's.json': scenario, 'a.csv': recording(60), 'b.csv': recording(70) });
    return (await fabplan(['simulate', path('s.json'), '--format', 'json'])).stdout || undefined;
  }
  try {
    return JSON.stringify(simulate(validated(scenario), { ranges: false, spans: true }), figuresOnly);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

const ALWAYS_ON = 'always-on|eventhouse|eventstream|sql-database|mirroring|activator|fabric-events';

/** These are always there, so they may refuse keys about when and how a run starts. */
const ONGOING = new RegExp(`^(replay|reports|vnet-gateway|airflow|onelake-storage|${ALWAYS_ON})$`);

/** Each pattern matches "type key". */
const WITHOUT_EFFECT = {
  'it only matters among a hundred activities': /^activity kind$/,
  'only a copy is held to it, as when `explain` compares engines': /^dataflow.* queries.source.max/,
  'it only decides about Fast Copy':
    /^((adf-)?copy.* source.csvOptions|dataflow-gen1 queries.(source.csvOptions|folds))$/,
  'a pause never rejects it': new RegExp(`^(adf-[a-z]+|${ALWAYS_ON}) whenPaused$`),
  'what was recorded has happened': /^replay (timeout|retries|retryInterval|maxRetryInterval)$/,
  'readers do not try again': /^reports (retries|retryInterval|maxRetryInterval)$/,
  'only `forecast` looks ahead': / growth/,
  'it only decides whose row of `cost` it is': /^onelake-storage (name|workspace)$/,
  'only `size` asks what a recording leaves out': /^replay covers$/,
  'it fails at once': /^fail (timeout|duration|cuSeconds)$/,
};

/** The keys among these that are accepted, and change nothing. */
async function ignored(kind, type, keys) {
  const found = [];
  const plainResults = new Map();
  for (const key of keys) {
    expect(CASES, 'a new key needs a case').toHaveProperty([key]);
    const [value, beside, top] = CASES[`${type} ${key}`] ?? CASES[key];
    const plain = { name: 'it', type, ...PLAIN[type], ...beside };
    if (kind === 'activity') delete plain.count;
    const changed = await resultOf(kind, withValue(plain, key.split('.'), value), top);
    if (changed === undefined) {
      expect(type, `${key} is refused`).toMatch(ONGOING);
      continue;
    }
    const id = JSON.stringify([beside, top]);
    if (!plainResults.has(id)) plainResults.set(id, await resultOf(kind, plain, top));
    if (changed === plainResults.get(id)) found.push(`${type} ${key}`);
  }
  return found;
}

const everyType = ['job', 'activity'].flatMap((kind) => typesOf(kind).map(([type, keys]) => [kind, type, keys]));
const known = [/ type$/, ...Object.values(WITHOUT_EFFECT)];

test.each(everyType)('every key of the %s type %s has an effect', async (kind, type, keys) => {
  const tried = keys.filter((key) => !known.some((pattern) => pattern.test(`${type} ${key}`)));
  expect(await ignored(kind, type, tried)).toEqual([]);
});
