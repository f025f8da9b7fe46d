import { describe, expect, test } from 'vitest';
import { size } from '../../src/index.ts';
import { chancesText } from '../../src/report/wording/chances.ts';
import { scenario } from '../support.js';

const range = (low, likely, high) => ({ low, likely, high });
const op = (name, cuSeconds, rest) => ({ name, type: 'operation', cuSeconds, duration: '1m', ...rest });
const chancesOf = (jobs, top) => size(scenario('F2', jobs, { horizon: '1h', ...top }), { headroom: 0 }).chances;
const named = ({ measurements }) => measurements.map(({ input }) => input);

describe('the odds of the SKUs beside the answer', () => {
  test('follow the range, and name what uses the CU and not what takes the time', () => {
    // An F2's day is 172,800 CU-s, and the high end is within an F4's.
    const slow = op('slow', 1, { duration: range('1m', '10m', '50m') });
    const chances = chancesOf([op('big', range(100_000, 172_800, 300_000)), slow]);
    expect(chances.skus).toEqual([
      { sku: 'F2', holdsPct: expect.closeTo(50, -1.4), isCertain: false },
      { sku: 'F4', holdsPct: 100, isCertain: true },
      { sku: 'F8', holdsPct: 100, isCertain: true },
    ]);
    expect(chances.measurements).toEqual([{ input: 'big: cuSeconds', moves: 'sku' }]);
  });

  test('name what a deadline waits for, even if it is seldom missed', () => {
    const timed = (name, rest) => op(name, 1, { duration: range('5m', '10m', '20m'), ...rest });
    const jobs = [timed('first'), timed('last', { after: ['first'] }), timed('other'), op('cu', range(1, 100, 9000))];
    const chances = chancesOf(jobs, { expect: { jobs: { last: { finishBy: '00:38' } } } });
    expect(named(chances).toSorted()).toEqual(['first: duration', 'last: duration']);
  });

  test('need no trials if the ends of the ranges agree, and leave a budget aside', () => {
    // The budget buys an F4 and no more.
    const chances = chancesOf([op('job', range(200_000, 250_000, 300_000))], { expect: { maxMonthlyCost: 600 } });
    expect([chances.trials, chances.skus.map(({ holdsPct }) => holdsPct), named(chances)]).toEqual([
      0,
      [0, 100, 100],
      [],
    ]);
  });

  // An F2 has room for one of these at a time, so the second waits if the first takes over ten minutes.
  const notebook = (name, keys) => ({ name, type: 'notebook', pool: 'p', duration: '1m', ...keys });
  const queueing = [notebook('a', { duration: range('5m', '10m', '20m') }), notebook('b', { at: '10m' })];
  const pools = { p: { size: 'small', nodes: 4, startup: '0s' } };

  test.for([
    ['CU', [op('big', range(60_000, 160_000, 250_000))], {}],
    ['a wait', queueing, { pools, expect: { jobs: { b: { maxWait: '1s' } } } }],
  ])('are the same among many ranges that do not matter, if %s is the limit', ([, own, top]) => {
    const jobs = [...own, op('noise', range(1, 10_000, 50_000))];
    const idle = Array.from({ length: 100 }, (_, at) => op(`j${at}`, 0, { duration: range('1s', '2s', '3s') }));
    const { skus } = chancesOf(jobs, top);
    expect(skus[0].holdsPct).toBeCloseTo(50, -1.5);
    expect(chancesOf([...jobs, ...idle], top).skus).toEqual(skus);
  });

  test('are left out without a range', () => {
    expect(chancesOf([op('job', 1000)])).toBeUndefined();
  });

  test('claim no certainty that trials cannot give', () => {
    const skus = [
      { sku: 'F2', holdsPct: 0, isCertain: false },
      { sku: 'F4', holdsPct: 100, isCertain: false },
      { sku: 'F8', holdsPct: 100, isCertain: true },
    ];
    expect(chancesText({ trials: 20, skus })).toContain('F2 in hardly any, F4 in nearly all and F8 in all');
  });
});
