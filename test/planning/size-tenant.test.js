import { expect, test } from 'vitest';
import { parseScenario, simulate, size } from '../../src/index.ts';
import { notebook, operation, readers, smallPool } from '../builders.js';

const ONE_CU = 0.18 * 730;

const idleReaders = (keys) =>
  readers({ workspace: 'a', hours: '09:00-10:00', queriesPerHour: 1, cuSeconds: 0, ...keys });

/** Workspace `a` is on the first SKU, and `b` on the second. */
const tenant = ([one, two], jobs, rest) =>
  parseScenario(
    JSON.stringify({
      capacities: { one: { sku: one }, two: { sku: two } },
      workspaces: { a: { capacity: 'one' }, b: { capacity: 'two' } },
      horizon: '1d',
      startEmpty: true,
      jobs,
      ...rest,
    }),
  );
const sized = (...args) => size(tenant(...args), { withChances: false });

test.each([
  [['F64', 'F128'], 1200, 'F64 + F64', 128 * ONE_CU],
  [['F8', 'F4'], 700, 'F2 + F2', 4 * ONE_CU + 700 * 14],
])('on %s, %d readers of a model elsewhere are free only if both are large', (skus, users, recommended, cost) => {
  const model = { name: 'model', type: 'semantic-model', workspace: 'b', duration: '1m', cuSeconds: 0 };
  const sizing = sized(skus, [model, idleReaders({ users, model: 'model' })]);
  expect(sizing).toMatchObject({ recommended, monthlyCost: expect.closeTo(cost) });
});

test('an F64 that a reservation has paid for beats licences', () => {
  const jobs = [idleReaders({ users: 50 })];
  expect(sized(['F2', 'F2'], jobs, { reservation: { cu: 66 } })).toMatchObject({
    recommended: 'F64 + F2',
    monthlyCost: expect.closeTo(66 * 0.595 * ONE_CU, 1),
  });
});

test('waits on two capacities add up against one deadline', () => {
  // An F2 or an F4 runs one such session at a time, so the chain ends at 01:30 with the first wait and at 01:39 with both.
  const jobs = [
    notebook('a first', { workspace: 'a', cron: '0 1 * * *' }),
    notebook('head', { workspace: 'a', cron: '1 1 * * *' }),
    notebook('b first', { workspace: 'b', cron: '19 1 * * *' }),
    notebook('tail', { workspace: 'b', after: 'head' }),
  ];
  const rest = { pools: { p: smallPool(4) }, expect: { jobs: { tail: { finishBy: '01:35' } } } };
  const { recommended } = size(tenant(['F2', 'F2'], jobs, rest), { headroom: 0, withChances: false });
  expect(recommended).toBe('F2 + F8');
});

test('risks on two capacities add up against one confidence', () => {
  // An F8 has 2,400 CU-s in the five minutes that a query is spread over. Each load passes that in about half of the trials.
  const cuSeconds = { low: 1040, likely: 2360, high: 3125 };
  const load = (workspace) => operation(workspace, cuSeconds, { workspace, class: 'interactive', at: '0s' });
  const rest = { horizon: '10m', expect: { confidence: '42%', maxUtilization: '100%' } };
  const on = (skus) => tenant(skus, [load('a'), load('b')], rest);
  expect(simulate(on(['F8', 'F8'])).expectations.at(-1)).toMatchObject({ key: 'confidence', met: false });
  expect(size(on(['F8', 'F8']), { headroom: 0, withChances: false }).recommended).toBe('F8 + F16');
});
