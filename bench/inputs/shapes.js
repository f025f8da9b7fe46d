// Scenarios of many shapes. Each takes a scale, where 10 is the full size and 1 a tenth of it, and a random source.
const between = (random, least, most) => least + Math.floor(random() * (most - least + 1));
const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const pools = { etl: { size: 'small', nodes: 2, startup: '1m' } };
const on = (sku, jobs, rest) => ({ capacity: { sku }, pools, jobs, ...rest });
const operation = (random) => ({
  type: 'operation',
  duration: `${between(random, 5, 90)}s`,
  cuSeconds: between(random, 10, 500),
});
const notebook = (random) => ({ type: 'notebook', pool: 'etl', duration: `${between(random, 60, 600)}s` });
const pipeline = (...activities) => ({
  type: 'pipeline',
  activities: activities.map((each, index) => ({ name: `step ${index}`, ...each })),
});

export const SHAPES = {
  'zoned cron schedules, 200 jobs for 90 days': (scale, random) =>
    on(
      'F64',
      list(200, (index) => ({
        name: `job ${index}`,
        ...operation(random),
        cron: `${between(random, 0, 59)} ${between(random, 0, 8)}-20 * * 1-5`,
      })),
      { timezone: 'America/New_York', start: '2027-03-08', horizon: `${9 * scale}d` },
    ),
  'a 100,000-item ForEach': (scale, random) =>
    on('F512', [
      {
        name: 'all',
        ...pipeline({
          type: 'foreach',
          items: 10_000 * scale,
          skew: 50,
          batchCount: 50,
          activities: [{ name: 'item', ...operation(random) }],
        }),
      },
    ]),
  '2,000 jobs': (scale, random) =>
    on(
      'F512',
      list(200 * scale, (index) => ({
        name: `job ${index}`,
        ...(index % 2 ? notebook : operation)(random),
        at: `${between(random, 0, 239)}m`,
        every: '4h',
      })),
    ),
  'a full Spark queue for 30 days': (scale, random) =>
    on(
      'F256',
      list(20, (index) => ({
        name: `job ${index}`,
        ...notebook(random),
        count: 20,
        every: `${between(random, 10, 14)}m`,
      })),
      {
        horizon: `${3 * scale}d`,
      },
    ),
  '10,000 report users, throttled': (scale, random) =>
    on(
      'F64',
      list(2 * scale, (index) => ({
        name: `readers ${index}`,
        type: 'reports',
        users: 500,
        queriesPerHour: between(random, 10, 30),
        cuSeconds: 14 / scale,
      })),
    ),
  'autoscaling with ranges, 30 days': (scale, random) =>
    on(
      'F128',
      list(40, (index) => ({
        name: `job ${index}`,
        ...notebook(random),
        pool: 'starter',
        every: `${between(random, 15, 45)}m`,
      })),
      {
        horizon: `${3 * scale}d`,
      },
    ),
};

const source = { connector: 'azure-sql', rows: '8M' };
const measured = { duration: '2m', cuSeconds: 900 };
const wait = { name: 'inner', type: 'wait', duration: '10s' };

/** One job of each type. */
export const TYPES = {
  notebook: { type: 'notebook', pool: 'etl', duration: '2m' },
  'notebook, high concurrency': { type: 'notebook', pool: 'etl', duration: '2m', sessionTag: 'etl' },
  'notebook, runMultiple': { type: 'notebook', pool: 'etl', duration: '1m', runMultiple: { notebooks: 20 } },
  'spark-job': { type: 'spark-job', pool: 'etl', duration: '2m' },
  'python-notebook': { type: 'python-notebook', duration: '2m' },
  dataflow: { type: 'dataflow', queries: [{ name: 'query', source, destination: 'lakehouse' }] },
  'dataflow-gen1': { type: 'dataflow-gen1', queries: [{ name: 'query', source }] },
  copy: { type: 'copy', source },
  'copy-job': { type: 'copy-job', source, incremental: true },
  'mapping-dataflow': { type: 'mapping-dataflow', duration: '2m' },
  'adf-dataflow': { type: 'adf-dataflow', duration: '2m' },
  operation: { type: 'operation', ...measured },
  'semantic-model': { type: 'semantic-model', size: '1GB', ...measured },
  warehouse: { type: 'warehouse', ...measured },
  'pipeline, with if, switch and until': pipeline(
    { type: 'if', ifTrue: [wait] },
    { type: 'switch', value: 'a', cases: { a: [wait] } },
    { type: 'until', iterations: 2, activities: [wait] },
  ),
  'always-on': { type: 'always-on', cu: 1, duration: '2m' },
  eventhouse: { type: 'eventhouse', cores: 2, duration: '2m' },
  eventstream: { type: 'eventstream', duration: '2m' },
  'sql-database': { type: 'sql-database', cores: 1, duration: '2m' },
  copilot: { type: 'copilot' },
  'data-agent': { type: 'data-agent' },
  graphql: { type: 'graphql', requests: 100, duration: '0.2s' },
  dbt: { type: 'dbt', duration: '2m' },
  onelake: { type: 'onelake', reads: 10_000, writes: 1000 },
  'vnet-gateway': { type: 'vnet-gateway', duration: '2m' },
  airflow: { type: 'airflow', poolType: 'starter', duration: '2m' },
  mirroring: { type: 'mirroring', busyTasks: 1, duration: '2m' },
  activator: { type: 'activator', rules: 5, eventsPerSecond: 10, duration: '2m' },
  'fabric-events': { type: 'fabric-events', eventsPerSecond: 10, duration: '2m' },
};

/** 86,400 runs of one type: 20 jobs, every 10 minutes for 30 days. */
export const manyOf = (job) =>
  on(
    'F2048',
    list(20, (index) => ({ name: `job ${index}`, ...job, at: `${29 * index}s`, every: '10m' })),
    { horizon: '30d' },
  );

/** A daily job in each of so many workspaces, which fifty owners share. */
export function owners(count) {
  const names = list(count, (index) => `workspace ${index}`);
  const jobs = names.map((name, index) => ({
    name,
    workspace: name,
    type: 'operation',
    cron: `0 ${index % 24} * * *`,
    duration: '5m',
    cuSeconds: 100 + index,
  }));
  const workspaces = Object.fromEntries(names.map((name, index) => [name, { owner: `team ${index % 50}` }]));
  return on('F512', jobs, { workspaces });
}

/** One pipeline, called flows, with so many dataflows of ten queries. */
export function dataflows(count) {
  const source = (index) => ({ connector: 'azure-sql', rows: 10_000 * (index + 1) });
  const queries = list(10, (index) => ({ name: `table ${index}`, source: source(index), destination: 'lakehouse' }));
  return on('F2048', [{ name: 'flows', ...pipeline(...list(count, () => ({ type: 'dataflow', queries }))) }]);
}
