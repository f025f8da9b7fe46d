import { expect, test } from 'vitest';
import { size } from '../../src/index.ts';
import { scenario } from '../support.js';

test('the odds shown for a SKU that only just holds are those that it was chosen by', () => {
  // An F4 has 1,200 CU-s in five minutes. Under this name, fewer than 80 of the first 100 trials stay within that.
  const cuSeconds = { low: 600, likely: 900, high: 1560 };
  const jobs = [{ name: 'e', type: 'operation', class: 'interactive', duration: '1s', cuSeconds }];
  const { recommended, chances, odds } = size(
    scenario('F4', jobs, { horizon: '10m', expect: { maxUtilization: '100%' } }),
  );
  expect([recommended, chances.trials]).toEqual(['F4', odds.trials]);
  expect(chances.skus[1].holdsPct).toBeGreaterThanOrEqual(80);
});
