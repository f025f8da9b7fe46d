import { expect, test } from 'vitest';
import { simulate, size } from '../../src/index.ts';
import { operation, pipeline } from '../builders.js';
import { scenario } from '../support.js';

const sized = (...args) => size(scenario(...args), { withChances: false });

test('charges for each run grow with the load', () => {
  // 19 copies an hour of 360 CU-s each are 1.9 CU, however few rows they move.
  const copy = { name: 'copy', type: 'copy', source: { connector: 'azure-sql', rows: 1000 } };
  const hourly = pipeline('hourly', [{ name: 'each', type: 'foreach', items: 19, activities: [copy] }], {
    every: '1h',
  });
  const { recommended, skus } = sized('F2', [hourly], { horizon: '2d', startEmpty: true });
  expect(recommended).toBe('F4');
  expect(skus[0].headroomPct).toBeCloseTo(5, 0);
});

test('risks on different days add up, for an alternative too', () => {
  const cuSeconds = { low: 300_000, likely: 480_000, high: 900_000 };
  const jobs = [1, 3, 5].map((day) => operation(`day ${day}`, cuSeconds, { cron: `0 2 * * ${day}`, duration: '1h' }));
  const offered = sized('F8', jobs).alternatives.filter(({ fit }) => fit);
  expect(offered.length).toBeGreaterThan(1);
  for (const { capacity } of offered)
    expect(simulate(scenario(capacity, jobs)).expectations.filter(({ met }) => !met)).toEqual([]);
});

test('overage is also priced for the typical trial, where that needs more than the likely figures', () => {
  const skewed = { low: 50_000, likely: 55_000, high: 300_000 };
  const jobs = Array.from({ length: 10 }, (_, at) => operation(`j${at}`, skewed, { cron: '0 2 * * *' }));
  const [overage] = sized('F8', jobs).alternatives;
  expect(overage.typicalMonthlyCost).toBeGreaterThan(overage.fit.monthlyCost);
});

test('an alternative that licences make dearer is not offered', () => {
  const [overage] = sized({ sku: 'F64', viewers: 900 }, [{ name: 'it', type: 'always-on', cu: 40 }]).alternatives;
  // An F32, 8 CU of overage and 900 licences.
  expect(overage.description).toContain('$19,958.40');
  expect(overage.fit).toBeUndefined();
});

test('among many ranges, an overage limit that only the likely figures fit is passed over', () => {
  // 120 jobs ask for 18 CU at the likely figures and about 24 in a trial. An F16 with 96 CU-hours a day carries 20.
  const skewed = { low: 12_000, likely: 12_960, high: 40_000 };
  const jobs = Array.from({ length: 120 }, (_, at) => operation(`j${at}`, skewed, { cron: '0 2 * * *' }));
  const [overage] = size(scenario('F8', jobs), { headroom: 0, withChances: false }).alternatives;
  expect(overage.capacity).toEqual({ sku: 'F16', overage: { limitCuHours: 384 } });
});

test('a job that fails on every SKU does not hide the peak of a later day', () => {
  const broken = operation('broken', 0, { cron: '0 1 * * *', duration: '1h', timeout: '1m' });
  const { skus } = size(scenario('F2', [broken, operation('close', 6 * 86_400, { cron: '0 2 20 * *' })]));
  expect(skus.slice(0, 3).map(({ peakUtilizationPct }) => peakUtilizationPct)).toEqual([300, 150, 75]);
});

test('among many ranges, an alternative is held to trials of its own', () => {
  // Spark decides which trial is fullest. Without it, an F2's 172,800 CU-s a day cover the rest in 3 of 4 trials.
  const daily = (name, cuSeconds, keys) => operation(name, cuSeconds, { cron: '0 1 * * *', ...keys });
  const spark = { type: 'notebook', pool: 'p', duration: '10h' };
  const jobs = [
    ...Array.from({ length: 101 }, (_, at) => daily(`j${at}`, { low: 1, high: 2 })),
    daily('spark e', { low: 100_000, likely: 500_000, high: 1_250_000 }, spark),
    daily('rest e', { low: 100_000, likely: 140_000, high: 240_000 }),
  ];
  const pools = { p: { size: 'medium', nodes: 2 } };
  expect(sized('F16', jobs, { horizon: '4d', pools }).alternatives[1].capacity.sku).toBe('F4');
});
