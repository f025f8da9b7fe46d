import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { simulate, trials } from '../../src/index.ts';
import { data, fabplan, folder, scenario } from '../support.js';

// A day gives 172,800 CU-s on an F2, 345,600 on an F4 and 691,200 on an F8. A CU costs 0.18 x 730 = $131.40 a month.
const daily = (name, cuSeconds, rest) => ({
  name,
  type: 'operation',
  cuSeconds,
  duration: '1m',
  cron: '0 2 * * *',
  ...rest,
});
const ONE_DAY = { horizon: '1d', startEmpty: true };
const answer = (...args) => simulate(scenario(...args), { remedy: true });
const sku = (name, rest) => ({ sku: name, viewers: 0, ...rest });

describe('a capacity that is too small', () => {
  test('gets the next SKU that holds, and its price', () => {
    const { summary, remedy } = answer(sku('F2'), [daily('load', 400_000)]);
    expect(remedy).toEqual({ code: 'fits', skus: ['F8'], monthlyCost: 1051.2 });
    expect(summary).toMatch(/^F2 is too small: .* F8 fits, for \$788 a month more \(\$1,051 in all\)\.$/);
  });

  test('is sized for a job that comes only once a year', () => {
    const jobs = [daily('load', 200_000), daily('year end', 400_000, { cron: '0 3 31 12 *' })];
    expect(answer(sku('F2'), jobs).remedy.skus).toEqual(['F8']);
  });

  test('skips a SKU that holds only at the likely figures', () => {
    const load = daily('load', { low: 300_000, likely: 340_000, high: 600_000 });
    expect(answer(sku('F2'), [load], ONE_DAY).remedy.skus).toEqual(['F8']);
    expect(answer(sku('F4'), [load], ONE_DAY).summary).toMatch(/throttles.* of 10 likely cases.* F8 fits/);
  });

  test('skips it too where a limit is missed on every SKU, or throttling is expected', () => {
    const load = daily('load', { low: 300_000, likely: 340_000, high: 600_000 });
    const slow = answer(sku('F2'), [load], { ...ONE_DAY, expect: { jobs: { load: { maxRuntime: '1s' } } } });
    expect(slow.summary).toMatch(/F8 fits.* Even then, the longest run of "load" is not as expected\.$/);
    expect(answer(sku('F2'), [load], { ...ONE_DAY, expect: { verdict: 'fail' } }).remedy.skus).toEqual(['F8']);
  });

  test('skips a SKU that misses an expectation which a larger one meets', () => {
    // 400,000 CU-s are 58% of an F8's day.
    expect(answer(sku('F2'), [daily('load', 400_000)], { expect: { maxUtilization: '50%' } }).remedy.skus).toEqual([
      'F16',
    ]);
  });

  test.each([
    // Licences are $14 each, and F64 costs $7,358.40 more than F8: the price of 525.6 of them.
    [525, 'F8'],
    [526, 'F64'],
  ])('with %i viewers gets %s', (viewers, wanted) => {
    expect(answer({ sku: 'F2', viewers }, [daily('load', 400_000)]).remedy.skus).toEqual([wanted]);
  });

  test('of several is the only one that grows', () => {
    const { summary, remedy } = answer(
      undefined,
      [daily('small', 100_000, { workspace: 'a' }), daily('large', 400_000, { workspace: 'b' })],
      {
        capacities: { dev: sku('F4'), prod: sku('F2') },
        workspaces: { a: { capacity: 'dev' }, b: { capacity: 'prod' } },
      },
    );
    expect(remedy.skus).toEqual(['F4', 'F8']);
    expect(summary).toMatch(/^prod \(F2\) is too small.* F8 for prod fits, for \$788 a month more/);
  });

  test.each([
    ['0 10 * * 1-5', true],
    ['0 22 * * 1-5', false],
    ['0 10 * * *', false],
  ])('at %s is so in office hours: %s', (cron, isSo) => {
    const { summary } = answer(sku('F2'), [daily('query', 1800, { class: 'interactive', cron })]);
    expect(summary.startsWith('F2 is too small in office hours: ')).toBe(isSo);
  });
});

describe('no SKU is named', () => {
  const broken = daily('stuck', 10, { timeout: '1s' });

  test('for a job that fails on any', () => {
    const { summary, remedy } = answer(sku('F2'), [broken]);
    expect(remedy).toMatchObject({ code: 'broken', reasons: [{ code: 'timeout', path: 'stuck' }] });
    expect(summary).toMatch(/^"stuck" fails even on the largest SKU/);
    expect(summary).not.toContain('too small');
  });

  test('if the capacity is too small as well', () => {
    const { summary } = answer(sku('F2'), [broken, daily('load', 200_000)], { horizon: '1d' });
    expect(summary).toMatch(/^"stuck" fails even on the largest SKU.* F2 is too small/);
    expect(summary).not.toContain('fits');
  });

  test('if the scenario scales down into trouble', () => {
    const capacity = sku('F8', { changes: [{ at: '1h', resize: 'F2' }] });
    expect(answer(capacity, [daily('load', 400_000)], ONE_DAY).summary).toContain('resizes it');
  });

  test('if a deadline is at risk on any', () => {
    const load = daily('load', 400_000, { duration: { low: '5m', likely: '10m', high: '40m' } });
    const { summary } = answer(sku('F2'), [load], { horizon: '1d', expect: { jobs: { load: { maxRuntime: '11m' } } } });
    expect(summary).toMatch(/none is safe: .*\(maxRuntime\) in \d of 10 likely cases\.$/);
  });

  test('if only a limit is missed that no SKU lifts', () => {
    const { remedy } = answer(sku('F2'), [daily('load', 10)], { expect: { jobs: { load: { maxRuntime: '1s' } } } });
    expect(remedy).toEqual({ code: 'no-help' });
  });

  test('for a scenario that holds, or in JSON', async () => {
    expect(answer(sku('F2'), [daily('load', 10)]).remedy).toBeUndefined();
    const path = folder({ 's.json': data('F2', [daily('load', 400_000)], { horizon: '1d' }) });
    expect(JSON.parse((await fabplan(['simulate', path('s.json'), '--format', 'json'])).stdout).remedy).toBeUndefined();
  });
});

test('simulate says OK on the SKU that it names', async () => {
  const amount = fc.integer({ min: 200_000, max: 3_000_000 });
  const property = fc.property(amount, fc.integer({ min: 1, max: 3 }), async (likely, spread) => {
    const load = daily('load', { low: likely / spread, likely, high: likely * spread });
    const file = folder({ 's.json': data('F2', [load], ONE_DAY) })('s.json');
    const [, named] = /(F\d+)\s+fits/.exec((await fabplan(['simulate', file])).stdout);
    expect((await fabplan(['simulate', file, '--sku', named])).stdout).toMatch(/^OK /);
  });
  await fc.assert(property, { seed: 17, numRuns: 3 });
});

test('the SKU that it names holds in the trials that were asked for', () => {
  // An F4 carries this in about 9 of 10 cases, so with some seeds it fails in one of four trials.
  const on = (name) => scenario(name, [daily('load', { low: 200_000, likely: 250_000, high: 390_000 })], ONE_DAY);
  const seeds = ['6', '7'];
  const named = seeds.map(
    (seed) => simulate(on('F2'), { remedy: true, seed, odds: trials(on('F2'), 4, seed) }).remedy.skus[0],
  );
  expect(named).toEqual(seeds.map((seed) => (trials(on('F4'), 4, seed).meetsExpectPct >= 80 ? 'F4' : 'F8')));
  expect(named).toContain('F8');
});

test('a SKU that holds only at the likely figures is said not to be reliable', () => {
  // An F2's 172,800 CU-s a day are just above the median.
  const { summary } = answer(sku('F2'), [daily('load', { low: 100_000, likely: 170_000, high: 300_000 })], ONE_DAY);
  expect(summary).toMatch(/^F2 cannot be relied on\. The figures are uncertain: it throttles in /);
});
