import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseScenario, simulate } from '../../src/index.ts';
import { codesOf, operation, pipeline, readers, wait } from '../builders.js';
import { scenario } from '../support.js';

const run = (...args) => simulate(scenario(...args), { ranges: false });
/** 6 CU for a day. With the 3 CU of the office, that is more than an F8. */
const heavy = (keys) => operation('heavy', 6 * 86_400, { duration: '1h', ...keys });
const office = (keys) => readers({ cuSeconds: 3, ...keys });

describe('without a horizon', () => {
  test('Sunday night meets Monday morning', () => {
    expect(run('F8', [heavy({ cron: '0 21 * * sun' }), office()]).verdict).toBe('fail');
    expect(run('F8', [heavy({ cron: '0 21 * * fri' }), office()]).verdict).toBe('ok');
  });

  test('a monthly job meets every weekday, and the week shown is one in which it hurts', () => {
    // 8 January 2027 is a Friday, and 8 February a Monday.
    const jobs = [heavy({ cron: '0 21 8 * *' }), office()];
    expect(run('F8', jobs, { horizon: '14d' }).verdict).toBe('ok');
    const { verdict, capacity, longRun } = run('F8', jobs);
    expect([verdict, longRun.seconds]).toEqual(['fail', 730 * 86_400]);
    expect(capacity.stages[0].from).toMatch(/-09T/);
  });

  test('a queue that grows without end is not ok', () => {
    const slow = (duration) => [pipeline('hourly', [wait('work', duration)], { every: '1h', concurrency: 1 })];
    expect(run('F8', slow('59m')).verdict).toBe('ok');
    expect(run('F8', slow('70m')).verdict).toBe('fail');
    expect(codesOf(run('F8', slow('70m'), { horizon: '1d', startEmpty: true }))).toEqual(['unsustainable']);
    expect(run('F8', slow('80m')).reasons.at(-1).message).toContain('133%');
  });
});

describe('the start', () => {
  const firstPeak = (rest, keys) =>
    run('F8', [heavy({ cron: '0 21 * * *', ...keys })], { horizon: '1h', ...rest }).capacity.peakUtilizationPct;

  test('finds last night’s run still being smoothed', () => expect(firstPeak()).toBe(75));
  test('finds nothing on a new capacity', () => expect(firstPeak({ startEmpty: true })).toBe(0));
  test('finds nothing of a job whose first run is still to come', () => expect(firstPeak({}, { at: '1m' })).toBe(0));

  test('finds the capacity as its own schedule left it', () => {
    const capacity = { sku: 'F8', changes: [{ cron: '0 20 * * sat', pause: true, for: '34h' }] };
    const at = (hour) => run(capacity, [operation('x', 1, { cron: `0 ${hour} * * mon` })], { horizon: '1d' }).verdict;
    expect([at(5), at(7)]).toEqual(['fail', 'ok']);
  });
});

test('a change can keep another zone’s clock', () => {
  const capacity = { sku: 'F8', changes: [{ cron: '0 9 * * *', timezone: 'Asia/Tokyo', pause: true, for: '1h' }] };
  const at = (hour) => run(capacity, [operation('x', 1, { cron: `30 ${hour} * * *` })]).verdict;
  expect([at(0), at(9)]).toEqual(['fail', 'ok']);
});

test.each([{ until: '1d' }, { timeout: '1d' }])('an always-on item stops at %j', (keys) => {
  const result = run('F8', [{ name: 'it', type: 'always-on', cu: 6, at: '0s', ...keys }], { horizon: '3d' });
  expect(result.capacity.totalCuSeconds).toBeCloseTo(6 * 86_400, 0);
});

describe('money', () => {
  const overage = { sku: 'F4', overage: { limitCuHours: 500 } };
  // 8 CU for a day on an F4 leaves 96 CU-hours, of which ten minutes' worth may stay as debt.
  const ONCE = 96 * 0.54;
  const double = (keys) => operation('double', 8 * 86_400, keys);

  test.each([3, 17, 28])('overage on day %d of each month is paid once a month', (day) => {
    const paid = run(overage, [double({ cron: `0 2 ${day} * *` })]).cost.monthly.overage;
    expect(paid / ONCE).toBeCloseTo(1, 1);
  });

  test('overage that one run causes is paid once, whatever else recurs', () => {
    const paid = run(overage, [double(), operation('ping', 1, { cron: '0 2 * * *' })]).cost.monthly.overage;
    expect(paid / ONCE).toBeCloseTo(1, 1);
  });

  test('what stops at until is counted once', () => {
    const load = {
      name: 'load',
      type: 'warehouse',
      duration: '1h',
      cuSeconds: 3600,
      at: '0s',
      every: '1d',
      until: '10d',
    };
    expect(run({ sku: 'F2', onDemand: { warehouse: {} } }, [load]).cost.monthly.onDemand).toBeCloseTo(
      10 * 0.18 * 1.3,
      2,
    );
  });

  test('viewers are all readers together, and else unknown', () => {
    const two = [readers({ users: 30 }), readers({ name: 'more', users: 20, count: 2 })];
    expect(run('F8', two).cost).toMatchObject({ monthly: { licences: 70 * 14 }, unknownViewers: undefined });
    // An F64 costs 7,358.40 more than an F8, which is 525.6 licences.
    expect(run('F8', [operation('x', 1)]).cost.unknownViewers).toEqual({ f64IsCheaperFrom: 526 });
  });
});

describe('readers', () => {
  const peakOf = (keys) => run('F8', [readers(keys)]).capacity;

  test.each([
    [{ peak: 1 }, 1],
    [{ peak: undefined }, 1.6],
    [{ peak: 3 }, 3],
    [{ peak: undefined, profile: [0, 0, 0, 0, 0, 0, 0, 0, 1, 3] }, 7.5],
  ])('with %j peak at %d times their mean, and send the same queries', (keys, times) => {
    expect(peakOf(keys).peakUtilizationPct).toBeCloseTo((100 * times) / 8, 1);
    expect(peakOf(keys).totalCuSeconds).toBeCloseTo(5 * 36_000, -1);
  });
});

test('a stretch names what set it off, though something else fills the capacity', () => {
  const base = { name: 'base', type: 'always-on', cu: 7 };
  const [first] = run('F8', [base, operation('close', 2 * 86_400, { cron: '0 2 1 * *' })]).capacity.stages;
  expect([first.causes[0].job, first.setOffBy]).toEqual(['base', 'close']);
});

test('a job that never comes due is a missed expectation', () => {
  const { expectations } = run('F8', [heavy({ cron: '0 2 20 * *' })], { horizon: '7d' });
  expect(expectations.filter(({ met }) => !met)).toMatchObject([{ key: 'comesDue', item: 'heavy' }]);
});

test('likely figures that fit are not enough if most trials do not', () => {
  const skewed = { low: 50_000, likely: 60_000, high: 400_000 };
  const jobs = Array.from({ length: 9 }, (_, at) => operation(`j${at}`, skewed, { cron: '0 2 * * *' }));
  const { verdict, odds, expectations } = simulate(scenario('F8', jobs));
  expect(verdict).toBe('ok');
  expect(odds.meetsExpectPct).toBeLessThan(50);
  expect(expectations.at(-1)).toMatchObject({ key: 'confidence', met: false });
});

test('a refresh fails if the capacity is scaled below its memory while it runs', () => {
  const model = { name: 'model', type: 'semantic-model', size: '6GB', duration: '1h', cuSeconds: 1 };
  const resizedAt = (at) => run({ sku: 'F64', changes: [{ at, resize: 'F32' }] }, [model]);
  expect(codesOf(resizedAt('59m'))).toEqual(['model-memory']);
  expect(resizedAt('61m').verdict).toBe('ok');
});

test('a schedule that ends after many months costs a month of its runs each month', () => {
  const nightly = { name: 'it', type: 'notebook', duration: '1h', cuSeconds: 36_000, cron: '0 2 * * *', until: '600d' };
  const { onDemand } = run({ sku: 'F2', onDemand: { spark: { maxCu: 64 } } }, [nightly]).cost.monthly;
  expect(onDemand / (10 * 0.18 * (730 / 24))).toBeCloseTo(1, 2);
});

test('the month-end close is named for the outage that it starts in the shipped estate', () => {
  const { cause } = simulate(parseScenario(readFileSync('scenarios/estate.yaml', 'utf8'), { sku: 'F8' }), {
    ranges: false,
  });
  expect(cause).toContain('set off by month-end close');
});

test("demand counts the refreshes that a day's quota turns away", () => {
  // Two pipelines ask for 200 refreshes a day of 864 CU-s, which is 2 CU. Only 150 may start.
  const flow = { name: 'flow', type: 'dataflow', cicd: false, duration: '1m', cuSeconds: 864, schedules: [] };
  const loop = {
    name: 'loop',
    type: 'until',
    iterations: 100,
    activities: [{ name: 'it', type: 'invoke', job: 'flow' }],
  };
  const jobs = [1, 9].map((hour) => ({
    name: `at ${hour}`,
    type: 'pipeline',
    cron: `0 ${hour} * * *`,
    activities: [loop],
  }));
  const { verdict, capacity } = simulate(scenario('F64', [...jobs, flow], { horizon: '1d', startEmpty: true }));
  expect(verdict).toBe('fail');
  // Each pipeline pays for its loop and its 100 activity runs too.
  expect(capacity.recurringCu).toBeCloseTo(2 + (202 * 0.0056) / 24, 4);
});
