import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseScenario, simulate, size } from '../../src/index.ts';
import { answer, notebook, operation, pipeline, readers, smallPool } from '../builders.js';
import { fabplan, folder, validated } from '../support.js';

const A_MONTH_OF_ONE_CU = 0.18 * 730;
const RESERVED = 0.595;

/** Workspaces `a` and `a2` are on capacity `one`, and `b` on `two`. */
const tenant = (one, two, jobs, rest) => ({
  capacities: { one: one.sku ? one : { sku: one }, two: two.sku ? two : { sku: two } },
  workspaces: { a: { capacity: 'one' }, a2: { capacity: 'one' }, b: { capacity: 'two' } },
  jobs,
  ...rest,
});
const parsed = (...args) => validated(tenant(...args));
const run = (...args) => simulate(parsed(...args), { ranges: false });
const steady = (workspace, cu) => ({ name: `load ${workspace}`, type: 'always-on', workspace, cu });
const each = ({ capacities }, key) => capacities.map((capacity) => capacity[key]);

describe('each capacity', () => {
  test('has its own ledger and verdict, and the worst is the scenario’s', () => {
    const result = run('F8', 'F4', [steady('a', 2), steady('b', 5)], { horizon: '1d' });
    expect(each(result, 'verdict')).toEqual(['ok', 'throttled']);
    expect(each(result, 'recurringCu')).toEqual([2, 5]);
    expect(result).toMatchObject({ verdict: 'throttled', capacity: { sku: 'F4' } });
    expect(result.cause).toMatch(/^On two: /);
  });

  const monthly = (workspace, day, cuSeconds, name = workspace) =>
    operation(name, cuSeconds, { workspace, cron: `0 1 ${day} * *` });
  const F8_DAY = 8 * 86_400;

  test('has its own peak, though that lies outside the week that is shown', () => {
    const result = run('F8', 'F8', [monthly('a', 5, 0.9 * F8_DAY), monthly('b', 20, 0.8 * F8_DAY)]);
    expect(each(result, 'peakUtilizationPct')).toEqual([expect.closeTo(90), expect.closeTo(80)]);
  });

  test('counts in the odds, though its risk lies on another day than that of the fullest', () => {
    // Six loads are seldom all high, but then do more harm. The one load is too large about one time in five.
    const share = (low, likely, high) => ({ low: low * F8_DAY, likely: likely * F8_DAY, high: high * F8_DAY });
    const six = [...'uvwxyz'].map((name) => monthly('a', 5, share(0.1, 0.16, 0.18), name));
    const scenario = parsed('F8', 'F8', [...six, monthly('b', 20, share(0.9, 0.95, 1.06))], {
      expect: { confidence: '92%' },
    });
    expect(simulate(scenario).expectations.at(-1)).toMatchObject({ key: 'confidence', met: false });
  });

  test('has its own Spark cores', () => {
    // An F2 admits 20 cores, which is one such session.
    const jobs = (second) => ['a', second].map((workspace) => notebook(workspace, { workspace }));
    const waits = (second) =>
      run('F2', 'F2', jobs(second), { pools: { p: smallPool(3) } }).jobs.map(({ waitSeconds }) => waitSeconds.max);
    expect(waits('b')).toEqual([0, 0]);
    expect(waits('a2')).toEqual([0, 600]);
  });

  test('is paused alone', () => {
    const jobs = ['a', 'b'].map((workspace) => operation(workspace, 1, { workspace, at: '2h' }));
    const result = run('F2', { sku: 'F2', changes: [{ at: '1h', pause: true }] }, jobs);
    expect(result.jobs.map(({ verdict }) => verdict)).toEqual(['ok', 'rejected']);
    expect(each(result, 'verdict')).toEqual(['ok', 'fail']);
  });

  test('is held to the limits in expect', () => {
    const { expectations } = run('F8', 'F4', [steady('a', 2), steady('b', 3)], { expect: { maxUtilization: '50%' } });
    expect(expectations[1]).toMatchObject({ met: false, observed: '75% on two' });
  });

  test('must hold only its own models, and readers load the capacity of the model that they name', () => {
    const model = { name: 'big', type: 'semantic-model', workspace: 'a', size: '8GB', duration: '1m', cuSeconds: 0 };
    const loads = (keys) => run('F64', 'F2', [model, readers({ workspace: 'b', ...keys })], { horizon: '1d' });
    expect(each(loads(), 'totalCuSeconds')).toEqual([0, 36_000]);
    expect(loads().verdict).toBe('ok');
    expect(each(loads({ model: 'big' }), 'totalCuSeconds')).toEqual([36_000, 0]);
    expect(loads({ model: 'big' }).cost.monthly.licences).toBe(60 * 14);
  });
});

test('a limit that Fabric sets for a workspace holds for each', () => {
  const lookups = (workspace) =>
    pipeline(workspace, [{ name: 'read', type: 'activity', kind: 'Lookup', duration: '1m' }], {
      workspace,
      count: 100,
    });
  const longest = (second) => run('F64', 'F64', [lookups('a'), { ...lookups(second), name: 'second' }]).jobs[1];
  expect(longest('a2').runtimeSeconds.max).toBe(60);
  expect(longest('a').runtimeSeconds.max).toBe(120);
});

test('after and invoke cross capacities, and work is booked where it runs', () => {
  const result = run('F8', 'F8', [
    pipeline('caller', [{ name: 'call', type: 'invoke', job: 'called' }], { workspace: 'a' }),
    operation('called', 1000, { workspace: 'b', duration: '1h' }),
    operation('next', 500, { workspace: 'b', after: 'caller' }),
  ]);
  expect(result.jobs.map(({ verdict }) => verdict)).toEqual(['ok', 'ok']);
  expect(result.capacities[0].totalCuSeconds).toBeLessThan(100);
  expect(result.capacities[1].totalCuSeconds).toBeGreaterThanOrEqual(1500);
});

describe('the bill', () => {
  const idle = [operation('ping', 0, { workspace: 'a', cron: '0 12 * * *' })];

  test('has licences only for those who read from a capacity below F64', () => {
    const jobs = [readers({ workspace: 'a', users: 400 }), readers({ name: 'few', workspace: 'b', users: 50 })];
    const { cost, capacities } = run('F64', 'F8', jobs);
    expect(cost.monthly).toMatchObject({ licences: 50 * 14, total: 9460.8 + 700 });
    expect(capacities.map((capacity) => capacity.cost.monthly.total)).toEqual([8409.6, 1051.2 + 700]);
  });

  test.each([
    [64, 64 * RESERVED + 16],
    [80, 80 * RESERVED],
    [100, 100 * RESERVED],
  ])('shares a reservation of %d CU between an F64 and an F16', (cu, paid) => {
    const { cost } = run('F64', 'F16', idle, { reservation: { cu } });
    expect(cost.monthly.capacity).toBeCloseTo(paid * A_MONTH_OF_ONE_CU, 1);
    expect(cost.billing).toBe(cu < 80 ? 'partly reserved' : 'reserved');
  });

  test('applies a reservation hour by hour', () => {
    const pausedFrom = (hour) => ({ sku: 'F8', changes: [{ cron: `0 ${hour} * * *`, pause: true, for: '12h' }] });
    const costOf = (hour) =>
      run(pausedFrom(13), pausedFrom(hour), idle, { reservation: { cu: 8 } }).cost.monthly.capacity;
    expect(costOf(1)).toBeCloseTo(8 * RESERVED * A_MONTH_OF_ONE_CU, 1);
    expect(costOf(13)).toBeCloseTo((8 * RESERVED + 4) * A_MONTH_OF_ONE_CU, 1);
  });

  test('takes the three-year discount from the user', () => {
    const rest = { reservation: { cu: 4, term: '3y' }, prices: { threeYearDiscount: '50%' } };
    expect(run('F2', 'F2', idle, rest).cost.monthly.capacity).toBeCloseTo(2 * A_MONTH_OF_ONE_CU, 2);
  });
});

test('size names a SKU for each capacity, and prices them together', () => {
  const sizing = size(parsed('F2', 'F64', [steady('a', 20), steady('b', 3)], { reservation: { cu: 32 } }));
  expect(sizing.recommended).toBe('F32 + F4');
  expect(sizing.monthlyCost).toBeCloseTo((32 * RESERVED + 4) * A_MONTH_OF_ONE_CU, 1);
});

test('explain uses the SKU of the job’s own capacity', async () => {
  const file = tenant('F2', 'F64', [operation('there', 1, { workspace: 'b' })]);
  expect((await answer('explain', file, 'there')).sku).toBe('F64');
});

test('the gate sees a capacity get fuller while another is fuller still', async () => {
  const withLoad = (cu) => tenant('F8', 'F8', [steady('a', cu), steady('b', 7 - cu / 100)]);
  const at = folder({ 'before.json': withLoad(1), 'after.json': withLoad(2) });
  const check = (...more) => fabplan(['check', at('before.json'), '--baseline', at('baseline.json'), ...more]);
  await check('--update');
  const { code, stdout } = await check('--set', 'jobs.0.cu=2');
  expect(code).toBe(1);
  expect(stdout).toContain('On one: peak utilization from 12.5% to 25%');
});

test('the gate follows a capacity that is renamed, and blames only the jobs on it', async () => {
  const withSecond = (name, sku, cu) => ({
    ...tenant('F8', 'F8', [steady('a', cu), steady('b', 1)], { horizon: '1d' }),
    capacities: { one: { sku: 'F8' }, [name]: { sku } },
    workspaces: { a: { capacity: 'one' }, b: { capacity: name } },
  });
  const at = folder({ 't.json': withSecond('two', 'F8', 6) });
  const check = (...more) => fabplan(['check', at('t.json'), '--baseline', at('baseline.json'), ...more]);
  await check('--update');
  writeFileSync(at('t.json'), JSON.stringify(withSecond('renamed', 'F2', 6.1)));
  const { code, stdout } = await check();
  expect(code).toBe(1);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/On renamed: peak utilization from 12.5% to 50%.*the largest: load b\./);
});

test('the timeline has a row for each capacity, whose name stays text', async () => {
  const file = { capacities: { '=1+1': { sku: 'F2' }, b: { sku: 'F4' } }, workspaces: { w: { capacity: 'b' } } };
  const at = folder({ 't.json': { ...file, horizon: '1m', jobs: [operation('x', 0, { workspace: 'w' })] } });
  await fabplan(['simulate', at('t.json'), '--timeline', at('t.csv')]);
  const ends = readFileSync(at('t.csv'), 'utf8')
    .split('\n')
    .map((line) => line.split(',').at(-1));
  expect(ends.slice(0, 3)).toEqual(['capacity', `"'=1+1"`, 'b']);
});

test.each([
  ['workspace: sales', 'workspace: sails', /:8:\d+.*workspace "sails".*sales/s],
  ['capacity: prod', 'capacity: prd', /:5:\d+.*capacity "prd".*prod/s],
  [', workspace: sales', '', /:8:\d+.*needs a workspace/s],
  ['{ capacity: prod }', '{ owner: IT }', /:5:\d+.*which capacity/s],
  ['1y', '3y', /:6:\d+.*threeYearDiscount/s],
  ['jobs:', 'capacity: { sku: F2 }\njobs:', /either capacity or capacities/],
])('with "%s" changed to "%s", it says where the fault is', async (from, to, message) => {
  const text = `capacities:
  prod: { sku: F64 }
  dev: { sku: F8 }
workspaces:
  sales: { capacity: prod }
reservation: { cu: 64, term: 1y }
jobs:
  - { name: x, type: operation, cuSeconds: 1, workspace: sales }
`;
  const { code, stderr } = await fabplan(['simulate', folder({ 't.yaml': text.replace(from, to) })('t.yaml')]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test.each([
  [50, 2000, undefined],
  [51, 1, /More than 50 capacities/],
  [2, 2001, /More than 2,000 workspaces/],
])('the limits, at %d capacities and %d workspaces', (capacities, workspaces, refusal) => {
  const named = (length, keysOf) => Object.fromEntries(Array.from({ length }, (_, at) => [`n${at}`, keysOf(at)]));
  const text = JSON.stringify({
    capacities: named(capacities, () => ({ sku: 'F2' })),
    workspaces: named(workspaces, (at) => ({ capacity: `n${at % capacities}` })),
    horizon: '1h',
    startEmpty: true,
    jobs: [operation('last', 100, { workspace: `n${workspaces - 1}`, at: '0s' })],
  });
  if (refusal) expect(() => parseScenario(text)).toThrow(refusal);
  else expect(each(simulate(parseScenario(text)), 'totalCuSeconds')).toEqual([...Array(49).fill(0), 100]);
});

test('--sku does not guess which capacity is meant', () => {
  const text = JSON.stringify(tenant('F2', 'F2', [steady('a', 1)]));
  expect(() => parseScenario(text, { sku: 'F8' })).toThrow(/--set capacities\.two\.sku/);
});
