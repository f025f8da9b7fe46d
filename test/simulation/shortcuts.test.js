import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hoursOf } from '../../src/planning/size/hours.ts';
import { compile, prepare } from '../../src/simulation/compile.ts';
import { evaluate, unlessEndless } from '../../src/simulation/score.ts';
import { controls, scenarios } from '../arbitraries.js';
import { interactive, operation, pipeline, readers, wait } from '../builders.js';
import { data, validated } from '../support.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 20);

/** Enough runs for a rehearsal to pay. */
const ticks = operation('ticks', 0.01, { every: '30s', count: 2, duration: '1s' });

const evaluated = (scenario, options) => unlessEndless(() => evaluate(compile(prepare(validated(scenario))), options));

const BLURRED = ['peakCu', 'peakCores', 'freeCores', 'spareSessions', 'peakConcurrency', 'criticalPath'];

/** `actual`, with the expected number wherever it is off by no more than sums in another order can be, once rounded. */
function evened(actual, expected) {
  if (typeof actual === 'number') return Math.abs(actual - expected) < 0.011 + 1e-9 * actual ? expected : actual;
  if (Array.isArray(actual)) return actual.map((each, at) => evened(each, expected?.[at]));
  if (typeof actual !== 'object' || actual === null) return actual;
  return Object.fromEntries(Object.entries(actual).map(([key, each]) => [key, evened(each, expected?.[key])]));
}

const sharp = ({ score, pass }) =>
  JSON.parse(JSON.stringify({ score, days: pass.days }, (key, value) => (BLURRED.includes(key) ? undefined : value)));

/** Returns the names of the jobs that were not run every time. */
function expectSameWithShortcuts(scenario, options = {}) {
  const [slow, quick] = [false, true].map((takesShortcuts) => evaluated(scenario, { ...options, takesShortcuts }));
  const expected = slow && sharp(slow);
  expect(evened(quick && sharp(quick), expected)).toEqual(expected);
  expect(quick?.score.spark?.peakCores ?? 0).toBeGreaterThanOrEqual(slow?.score.spark?.peakCores ?? 0);
  return quick?.score.jobs.flatMap(({ name }, slot) => (quick.pass.world.shortcuts?.timesTaken(slot) ? name : []));
}

const threeDays = (capacity, jobs, rest) =>
  data(capacity, [...jobs, ticks], { horizon: '3d', startEmpty: true, ...rest });
const notebook = (name, keys) => ({ name, type: 'notebook', pool: 'etl', duration: '10m', every: '1h', ...keys });
const pools = { etl: { size: 'small', nodes: 2, startup: '1m' }, one: { size: 'small', nodes: 1 } };

test('shortcuts change no result, whatever the jobs and the controls', async () => {
  const everies = fc.array(fc.constantFrom('20m', '1h', '150m', '1d'), { minLength: 5, maxLength: 5 });
  const repeated = (job, every) =>
    job.at && (job.count || job.type === 'reports')
      ? {
          ...job,
          at: `${30 * Math.floor(Number.parseInt(job.at, 10) / 30)}s`,
          until: undefined,
          ...(job.count && { every }),
        }
      : job;
  const skus = fc.constantFrom('F8', 'F64', 'F512', 'F2048');
  let taken = 0;
  const property = fc.property(
    scenarios,
    fc.option(controls, { freq: 2 }),
    everies,
    skus,
    fc.boolean(),
    (base, keys, every, sku, attributes) => {
      const jobs = base.jobs.map((job, at) => repeated(job, every[at]));
      const scenario = { ...base, ...threeDays({ sku, ...keys }, jobs) };
      taken +=
        expectSameWithShortcuts(scenario, { attributes, skipsExtras: true })?.filter((name) => name !== 'ticks')
          .length ?? 0;
    },
  );
  await fc.assert(property, { seed: 18, numRuns: RUNS, endOnFailure: true });
  expect(taken).toBeGreaterThan(RUNS / 5);
});

test('jobs that meet no limit take shortcuts, in the long run and across a change of the clocks too', () => {
  const jobs = [notebook('late', { every: undefined, cron: '55 * * * 1-5' }), readers(), { ...ticks, count: 1 }];
  const scenario = data('F64', jobs, {
    pools,
    timezone: 'Europe/Berlin',
    expect: { jobs: { late: { finishBy: '06:00' } } },
  });
  expect(expectSameWithShortcuts(scenario)).toEqual(['late', 'readers', 'ticks']);
});

test('jobs that queue for each other are run', () => {
  // An F2 has 20 cores with its burst, and each takes 8.
  const jobs = ['a', 'b', 'c'].map((name) => notebook(name, { duration: '2m' }));
  expect(expectSameWithShortcuts(threeDays('F2', jobs.slice(0, 2), { pools }))).toEqual(['a', 'b', 'ticks']);
  expect(expectSameWithShortcuts(threeDays('F2', jobs, { pools }))).toEqual(['ticks']);
});

test('a job that is run can be in the way of one that is not', () => {
  const jobs = [
    notebook('a', { at: '2m', duration: '2m' }),
    notebook('off the beat', { at: '61s', duration: '3m', count: 2 }),
  ];
  expect(expectSameWithShortcuts(threeDays('F2', jobs, { pools }))).toEqual(['ticks']);
});

test('throttling ends the shortcuts of only those jobs that it touches', () => {
  // 30,000 CU-s at once is two hours of an F4: enough to refuse reports, and not background work.
  const spike = operation('spike', 30_000, { at: '9h', class: 'interactive', duration: '1m' });
  const scenario = threeDays('F4', [readers({ cuSeconds: 1 }), spike]);
  expect(evaluated(scenario).score.jobs[0].runs.rejected).toBeGreaterThan(0);
  expect(expectSameWithShortcuts(scenario)).toEqual(['ticks']);
  expect(expectSameWithShortcuts(scenario, { attributes: true })).toEqual([]);
});

test('a pause cancels the runs that meet it, and leaves the shortcuts of the others', () => {
  // The notebook of 17:49 ends at 18:00, as the pause begins.
  const capacity = { sku: 'F64', changes: [{ cron: '0 18 * * *', pause: true, for: '6h' }] };
  const scenario = threeDays(capacity, [notebook('hourly', { at: '49m' }), readers()], { pools });
  expect(expectSameWithShortcuts(scenario)).toEqual(['hourly', 'readers', 'ticks']);
  expect(evaluated(scenario).score.jobs[0].runs).toMatchObject({ ok: 3 * 17, cancelled: 3, rejected: 3 * 6 });
});

test('a refresh that is due while the last still runs is skipped all the same', () => {
  const model = { name: 'model', type: 'semantic-model', duration: '15m', cuSeconds: 10, every: '10m' };
  expect(evaluated(threeDays('F64', [model]), { takesShortcuts: true }).score.jobs[0].runs).toMatchObject({
    ok: 3 * 72,
    skipped: 3 * 72,
  });
});

test("a dataflow runs out of its day's refreshes all the same", () => {
  // Of 288 a day, the first 150 start.
  const flow = { name: 'flow', type: 'dataflow', cicd: false, duration: '1m', cuSeconds: 10, every: '5m' };
  const { runs } = evaluated(threeDays('F64', [flow]), { takesShortcuts: true }).score.jobs[0];
  expect(runs).toMatchObject({ ok: 3 * 150, rejected: 3 * 138 });
});

test('a run that was held up is in the way of the next, also while it holds nothing', () => {
  // The run of 23:55 queues until 00:40, so it refreshes from 01:01 to 01:21. That of 00:55 would from 01:16.
  const activities = [
    { name: 'load', type: 'notebook', pool: 'etl', duration: '1s' },
    wait('wait', '20m', { after: 'load' }),
    { name: 'model', type: 'semantic-model', duration: '20m', cuSeconds: 10, after: 'wait' },
  ];
  const hog = notebook('hog', { at: '85801s', every: undefined, count: 2, duration: '49m' });
  const scenario = threeDays('F2', [pipeline('late', activities, { cron: '55 0,23 * * *' }), hog], { pools });
  const [late] = evaluated(scenario).score.jobs;
  expect(late.activities[2].runs).toMatchObject({ ok: 5, skipped: 1 });
});

test('a simulation that starts over says so, since the ends that it told of no longer hold', () => {
  // Of three that start together, one waits for three minutes.
  const jobs = ['a', 'b', 'c'].map((name) => notebook(name, { duration: '2m' }));
  let minutes;
  evaluated(threeDays('F2', jobs, { pools }), {
    onStart: () => {
      minutes = [];
    },
    onRunEnd: ({ state, now, submittedMs }) => state.job === 2 && minutes.push((now - submittedMs) / 60_000),
  });
  expect(minutes).toEqual(new Array(72).fill(6));
});

describe('each of these is the same with shortcuts', () => {
  const hourly = (name, keys) => operation(name, 100, { every: '1h', ...keys });
  const model = (keys) => ({ name: 'model', type: 'semantic-model', duration: '15m', cuSeconds: 10, ...keys });
  const invoker = (name, keys) => pipeline(name, [{ name: 'it', type: 'invoke', job: 'model' }], keys);
  const changing = (change, sku = 'F64') => ({ sku, changes: [change] });
  const adf = { name: 'adf', type: 'adf-dataflow', duration: '10m', every: '1h' };

  // The last figure is how many of the jobs take any.
  test.for([
    ['delayed readers', 'F4', [readers({ cuSeconds: 0.1 }), interactive('spike', 5000, { at: '9h' })], 0],
    [
      'surge protection',
      { sku: 'F2', surgeProtection: { reject: '50%', recover: '40%' } },
      [operation('spike', 100_000, { at: '9h' }), interactive('clicks', 1, { every: '1m' })],
      1,
    ],
    ['a pause that stays', changing({ at: '601m', pause: true }), [hourly('a'), adf], 2],
    ['a pause within a timepoint', changing({ at: '3610s', pause: true, for: '1h' }), [hourly('a', { at: '61m' })], 0],
    ['a resize within a timepoint', changing({ at: '3610s', resize: 'F2' }), [notebook('a', { count: 3 })], 0],
    [
      'a resize that a model does not fit',
      changing({ at: '1d', resize: 'F2' }),
      [model({ size: '5GB', every: '1h' })],
      0,
    ],
    ["a meter's limit", { sku: 'F2', onDemand: { copy: { limitCuHours: 0.3 } } }, [hourly('a', { meter: 'copy' })], 0],
    ['a job that another waits for', 'F2', [hourly('a'), operation('b', 1, { after: ['a'] })], 0],
    ['a run that ends a day late', 'F2', [hourly('a', { every: '12h', at: '710m', duration: '20m' })], 1],
    [
      'a time off the beat',
      'F2',
      [hourly('a', { every: undefined, schedules: [{ every: '1d' }, { every: '610s' }] })],
      1,
    ],
    ['a timeout', 'F2', [hourly('a', { duration: '2m', timeout: '1m' })], 0],
    ['two schedules of one refresh', 'F2', [model({ schedules: [{ every: '1h' }, { at: '5m', every: '1h' }] })], 0],
    [
      'two callers of one refresh',
      'F8',
      [invoker('a', { every: '1h' }), invoker('b', { at: '5m', every: '1h' }), model({ schedules: [] })],
      0,
    ],
    ['a refresh that is due again too soon', 'F2', [model({ cron: '0,10,20,40 * * * *' })], 1],
    ['a queue of its own', 'F2', [notebook('a', { every: undefined, cron: '0,1,2,40 * * * *', duration: '2m' })], 1],
    ['a notebook that has Spark to itself', 'F2', [notebook('a')], 1],
    [
      'a small notebook behind a queue',
      'F2',
      [
        notebook('small', { pool: 'one', at: '2m', duration: '1m' }),
        notebook('large', { at: '1s', count: 3, duration: '2m' }),
      ],
      0,
    ],
    [
      'a queue for the second of two limits',
      'F2',
      [
        model({ every: '1h' }),
        model({ name: 'other', at: '30m', every: '1h' }),
        ...['a', 'b', 'c'].map((name) => notebook(name, { duration: '2m' })),
      ],
      2,
    ],
    [
      'a refresh that is skipped beside another',
      'F64',
      [model({ every: '10m' }), model({ name: 'other', every: '1h' })],
      1,
    ],
    [
      'a run of more than a day',
      'F2',
      [
        pipeline(
          'long',
          [{ name: 'loop', type: 'until', iterations: 100, activities: [operation('it', 10, { duration: '20m' })] }],
          { every: '1d' },
        ),
        hourly('a'),
      ],
      0,
    ],
    ['a shared session', 'F2', [notebook('a', { sessionTag: 't' }), notebook('b', { sessionTag: 't' })], 0],
    ['readers who stop', 'F2', [readers({ until: '34h' })], 0],
    ['readers who are there at the start', 'F2', [readers({ hours: '20:00-04:00', days: 'mon-sun' })], 0],
    [
      'readers that outlast a resize',
      changing({ at: '33h', resize: 'F4' }),
      [readers(), { name: 'on', type: 'always-on', cu: 1, every: '1d', duration: '10m' }],
      1,
    ],
  ])('%s', ([, capacity, jobs, takers]) => {
    const taken = expectSameWithShortcuts(threeDays(capacity, jobs, { pools, horizon: '2d' }), { skipsExtras: true });
    expect(taken.filter((name) => name !== 'ticks')).toHaveLength(takers);
  });

  test('usage that is smoothed in several ways, on two capacities', () => {
    const jobs = [
      pipeline('a', [operation('own', 100), { name: 'it', type: 'invoke', job: 'b', wait: false }], {
        workspace: 'one',
        every: '1h',
      }),
      pipeline('b', [operation('slow', 300), interactive('large', 1000), interactive('small', 100)], {
        workspace: 'two',
        schedules: [],
      }),
      { ...ticks, workspace: 'one' },
    ];
    const scenario = data(undefined, jobs, {
      capacities: { x: { sku: 'F2' }, y: { sku: 'F2' } },
      workspaces: { one: { capacity: 'x' }, two: { capacity: 'y' } },
      assumptions: { maxInteractiveTimepoints: 128 },
      horizon: '2d',
    });
    expect(expectSameWithShortcuts(scenario)).toEqual(['a', 'ticks']);
    // 1,000 CU-s fill 17 timepoints of an F2.
    expect(evaluated(scenario).pass.world.capacities[1].largestInteractive).toBe(17);
  });

  test('interactive usage that streams', () => {
    const jobs = ['a', 'b'].map((name) => interactive(name, 400, { every: '1h' }));
    const assumptions = { reporting: 'while-running', maxInteractiveTimepoints: 128 };
    expect(expectSameWithShortcuts(threeDays('F2', jobs, { assumptions, horizon: '1d' }))).toEqual(['ticks']);
  });

  test('the ends of runs, after a warm-up and a simulation that did not ask for them', () => {
    const jobs = [
      { ...ticks, every: '1m', count: 4 },
      pipeline('a', [wait('first', '5m'), wait('second', '1m', { after: 'first' })], { every: '6h' }),
    ];
    const compiled = compile(prepare(validated(data('F2', jobs, { horizon: '1d' }))));
    evaluate(compiled);
    const minutes = [];
    const onRunEnd = ({ state, submittedMs }) => state.job === 0 || minutes.push(submittedMs / 60_000);
    expect(evaluate(compiled, { onRunEnd }).pass.world.shortcuts.timesTaken(1)).toBe(4);
    expect(minutes).toEqual([0, 360, 720, 1080].flatMap((due) => [due, due + 5, due]));
  });

  test("Spark's cores in each hour", () => {
    const jobs = [notebook('a', { every: '1d' }), notebook('b', { every: '1d', at: '2h', count: 2 })];
    const hours = hoursOf(compile(prepare(validated(threeDays('F2', jobs, { pools, horizon: '1d' })))));
    const cores = new Map(hours.map(([ms, { sparkCores }]) => [ms / 3_600_000, sparkCores]));
    expect([0, 1, 2].map((hour) => cores.get(hour))).toEqual([8, 0, 16]);
  });

  test('the safe DOP', () => {
    const rest = { pools, horizon: '1d', expect: { withinSafeDop: true } };
    expect(expectSameWithShortcuts(threeDays('F2', [notebook('a', { count: 2 })], rest))).toEqual([]);
  });
});

test('background rejection fails a dataflow that is at work, though nothing would refuse its start', () => {
  // From 10:04 on the first day, the F2 owes more than its next 24 hours. The pipeline is on another capacity.
  const jobs = [
    pipeline('load', [{ name: 'call', type: 'invoke', job: 'flow' }], { cron: '0 10 * * *', workspace: 'roomy' }),
    { name: 'flow', type: 'dataflow', duration: '10m', cuSeconds: 1, workspace: 'tight' },
    operation('spike', 200_000, { at: '10h', duration: '4m', workspace: 'tight' }),
    { ...ticks, workspace: 'roomy' },
  ];
  const scenario = {
    ...threeDays(undefined, []),
    jobs,
    capacities: { large: { sku: 'F64' }, small: { sku: 'F2' } },
    workspaces: { roomy: { capacity: 'large' }, tight: { capacity: 'small' } },
    assumptions: { dataflowOnRejection: 'fail', throttleActivities: false },
  };
  expect(evaluated(scenario).score.jobs[0].runs).toMatchObject({ ok: 2, failed: 1 });
});
