import { expect, test } from 'vitest';
import { compare } from '../../src/index.ts';
import { operation } from '../builders.js';
import { data, fabplan, folder, scenario } from '../support.js';

/** So many CU on average, in a chain of two jobs from 02:00. */
const night = (cu, duration, keys) => [
  operation('load', cu * 86_400, { cron: '0 2 * * *', duration, ...keys }),
  operation('post', 0, { after: ['load'], duration: '10m', ...keys }),
];

test('each design is judged on its own SKU, and priced and timed on the one that it needs', () => {
  const { scenarios, cheapest } = compare([scenario('F2', night(6, '1h')), scenario('F64', night(3, '2h'))]);
  expect(scenarios[0]).toMatchObject({
    verdict: 'fail',
    recommended: 'F8',
    monthlyCost: 1051.2,
    monthlyCuSeconds: 6 * 730 * 3600,
    finishSeconds: 4200,
    finishes: [
      { name: 'load', verdict: 'ok', at: '03:00', seconds: 3600 },
      { name: 'post', verdict: 'ok', at: '03:10', seconds: 4200 },
    ],
  });
  expect(scenarios[1]).toMatchObject({
    verdict: 'ok',
    recommended: 'F4',
    difference: { monthlyCost: -525.6, monthlyCuSeconds: -3 * 730 * 3600, finishSeconds: 3600 },
  });
  expect(cheapest).toBe(1);
});

test('a design that no SKU fits has no price, and is never the cheapest', () => {
  const late = scenario('F2', night(1, '5h'), { expect: { jobs: { post: { finishBy: '06:00' } } } });
  const { scenarios, cheapest } = compare([late, scenario('F8', night(6, '1h'))]);
  expect(scenarios[0]).toMatchObject({ recommended: null, monthlyCost: null });
  expect(scenarios[1].difference.monthlyCost).toBeNull();
  expect(cheapest).toBe(1);
});

test('a design with several capacities is priced on all that it needs', () => {
  const jobs = [...night(6, '1h', { workspace: 'a' }), { name: 'lab', type: 'always-on', cu: 1, workspace: 'b' }];
  const split = scenario(undefined, jobs, {
    capacities: { prod: { sku: 'F64' }, dev: { sku: 'F4' } },
    workspaces: { a: { capacity: 'prod' }, b: { capacity: 'dev' } },
  });
  const [design] = compare([split, scenario('F2', night(1, '1h'))]).scenarios;
  expect(design).toMatchObject({
    sku: 'F64 + F4',
    recommended: 'F8 + F2',
    monthlyCost: 1314,
    monthlyCuSeconds: 7 * 730 * 3600,
  });
});

test('designs that share a name go by their files', async () => {
  const path = folder({
    'a.json': data('F8', night(6, '1h'), { name: 'x' }),
    'b.json': data('F8', night(3, '1h'), { name: 'x' }),
  });
  const { stdout } = await fabplan(['compare', path('a.json'), path('b.json'), '--format', 'markdown']);
  expect(stdout).toMatch(
    /B \(.*b\.json\) costs least: \\\$525\.60 a month plus licences on F4, \\\$525\.60 less than A/,
  );
});

test('one design, or two currencies, are refused', async () => {
  const euros = { prices: { currency: 'EUR', cuHour: 0.2 } };
  const path = folder({ 'a.json': data('F8', night(1, '1h')), 'b.json': data('F8', night(1, '1h'), euros) });
  expect(await fabplan(['compare', path('a.json')])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/two or more/),
  });
  const mixed = await fabplan(['compare', path('a.json'), path('b.json')]);
  expect(mixed).toMatchObject({ code: 2, stderr: expect.stringMatching(/USD and EUR/) });
});

test('the cheapest design is only so up to a number of viewers, if it does not give its own', () => {
  const model = (size) => [{ name: 'model', type: 'semantic-model', size, duration: '1m', cuSeconds: 1 }];
  const [small, large] = [scenario('F32', model('2GB')), scenario('F64', model('5GB'))];
  // F64 costs 4,204.80 more than F32, and a licence 14.
  expect(compare([small, large])).toMatchObject({ cheapest: 0, cheapestUpTo: { viewers: 300, rival: 1 } });
  expect(compare([scenario({ sku: 'F32', viewers: 5 }, model('2GB')), large]).cheapestUpTo).toBeUndefined();
});

test('of runs that take equally long, the first gives the time of the finish, in a large load too', () => {
  const twice = operation('twice', 1, { duration: '2m', schedules: [{ cron: '0 9 * * *' }, { cron: '0 3 * * *' }] });
  const design = scenario('F2', [twice, operation('ticks', 0.01, { every: '30s' })], { horizon: '2d' });
  expect(compare([design, design]).scenarios[0].finishes[0]).toMatchObject({ at: '03:02', seconds: 120 });
});
