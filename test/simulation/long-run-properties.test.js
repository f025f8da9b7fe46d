import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulate, size } from '../../src/index.ts';
import { operation, readers } from '../builders.js';
import { scenario } from '../support.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 4);
const holds = (arbitrary, check) =>
  fc.assert(fc.property(arbitrary, check), { seed: 11, numRuns: RUNS, endOnFailure: true });

const days = fc.constantFrom('* * *', '* * 1-5', '* * 0', '* * 6,0', '15 * *', '1-3 * *', '31 * *', '* * 1#1');
const job = fc.record({
  days,
  hour: fc.nat(23),
  cu: fc.integer({ min: 1, max: 6 }),
  hours: fc.integer({ min: 1, max: 3 }),
});
const loads = fc
  .record({
    jobs: fc.array(job, { minLength: 1, maxLength: 2 }),
    cuSeconds: fc.integer({ min: 1, max: 4 }),
    timezone: fc.constantFrom('UTC', 'Europe/Berlin', 'America/New_York', 'Australia/Sydney'),
  })
  .map(({ jobs, cuSeconds, timezone }) => ({
    timezone,
    jobs: [
      readers({ cuSeconds, peak: 1.5 }),
      ...jobs.map((each, at) =>
        operation(`j${at}`, each.cu * 80_000, { cron: `0 ${each.hour} ${each.days}`, duration: `${each.hours}h` }),
      ),
    ],
  }));
const capacities = fc.constantFrom(
  { sku: 'F8' },
  { sku: 'F8', overage: { limitCuHours: 400 } },
  { sku: 'F16', changes: [{ cron: '30 4 * * sat', pause: true, for: '10h' }] },
  { sku: 'F8', changes: [{ cron: '0 0 1 * *', resize: 'F16', for: '4d' }] },
);

const run = (capacity, { jobs, timezone }, rest) =>
  simulate(scenario(capacity, jobs, { timezone, ...rest }), { ranges: false });

function expectAlike(result, other) {
  expect(result.verdict).toBe(other.verdict);
  // A load that fails is followed only for weeks, so its overage is a rough figure.
  if (result.verdict !== 'fail')
    expect(Math.abs(result.cost.monthly.total / other.cost.monthly.total - 1)).toBeLessThan(0.02);
}

test('the default answer is that of 730 days, wherever it starts', async () => {
  await holds(
    fc.tuple(capacities, loads, fc.constantFrom('2027-03-17', '2027-10-30T13:00', '2028-02-29')),
    ([capacity, load, start]) => {
      const result = run(capacity, load);
      expectAlike(result, run(capacity, load, { horizon: '730d' }));
      expectAlike(result, run(capacity, load, { start }));
    },
  );
});

test('what size recommends, and each alternative, holds day by day at its price', async () => {
  await fc.assert(
    fc.property(loads, (load) => {
      const { recommended, skus, alternatives } = size(scenario('F2', load.jobs, { timezone: load.timezone }), {
        withChances: false,
      });
      const best = { capacity: { sku: recommended }, fit: skus.find(({ sku }) => sku === recommended) };
      for (const { capacity, fit } of [best, ...alternatives.filter((each) => each.fit)]) {
        // Half a year has every kind of day that these loads know, and a change of the clocks.
        const result = run(capacity, load, { horizon: '182d' });
        expectAlike(result, { verdict: 'ok', cost: { monthly: { total: fit.monthlyCost } } });
      }
    }),
    { seed: 12, numRuns: RUNS / 2, endOnFailure: true },
  );
});
