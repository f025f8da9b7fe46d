import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseScenario, simulate, size } from '../../src/index.ts';
import { scenarios } from '../arbitraries.js';
import { scenario } from '../support.js';

const HOUR = 3600;
const op = (cuSeconds, rest = {}) => ({ name: 'op', type: 'operation', cuSeconds, duration: '1m', ...rest });

describe('size', () => {
  const sized = (jobs, top, headroom = 0.2) => size(scenario('F2', jobs, top), { headroom });
  const alternative = (sizing, kind) => sizing.alternatives.find((each) => each.kind === kind);

  test('headroom is how far usage can grow, and 20% is required', () => {
    const sizing = sized([op(150_000)]);
    expect(sizing.recommended).toBe('F4');
    expect(sizing.skus[0]).toMatchObject({ verdict: 'ok', meets: false, headroomPct: 15.2, binding: { code: 'cu' } });
    expect(sized([op(150_000)], {}, 0.15).recommended).toBe('F2');
    expect(sized([op(144_000)]).recommended).toBe('F2');
  });

  test('a short horizon does not flatter the headroom', () => {
    // 6,480 CU-s an hour are 90% of an F2.
    const { skus, recommended } = sized([op(6480, { every: '1h' })], { horizon: '1h' });
    expect([recommended, skus[0].headroomPct]).toEqual(['F4', 11.1]);
  });

  test('a load that is light daily and heavy monthly is sized for that day', () => {
    const sizing = sized([op(50_000, { cron: '0 2 * * *' }), op(2e6, { name: 'close', cron: '0 20 28 * *' })]);
    // 2,050,000 CU-s are 23.7 CU for a day.
    expect(sizing.recommended).toBe('F32');
    expect(alternative(sizing, 'scale-for-peak')).toMatchObject({ fit: { meets: true } });
    expect(alternative(sizing, 'scale-for-peak').monthlySaving).toBeGreaterThan(4204.8 / 2);
  });

  test('it names the limit that binds', () => {
    const pools = { p: { size: 'large', nodes: 2 } };
    const jobs = [
      { name: 'nb', type: 'notebook', pool: 'p', count: 12, duration: '1m' },
      { name: 'm', type: 'semantic-model', at: '1h', size: '4GB', duration: '1m', cuSeconds: 1 },
    ];
    const { skus, recommended } = sized(jobs, { pools, expect: { jobs: { nb: { maxWait: '0s' } } } });
    expect(skus.slice(1, 5).map(({ binding }) => binding.code)).toEqual([
      'spark-cores',
      'spark-queue',
      'model-memory',
      'expect',
    ]);
    expect(recommended).toBe('F64');
  });

  test('a resize back to the usual SKU follows it, so the usual SKU must carry the day', () => {
    const capacity = {
      sku: 'F64',
      changes: [
        { cron: '0 1 * * *', resize: 'F128' },
        { cron: '0 3 * * *', resize: 'F64' },
      ],
    };
    const readers = { name: 'r', type: 'reports', users: 100, queriesPerHour: 36, cuSeconds: 10, peak: 1 };
    expect(size(scenario(capacity, [readers]), { headroom: 0.2 }).recommended).toBe('F16');
  });

  test('with many viewers, an F64 is cheaper than a smaller SKU', () => {
    expect(sized([{ name: 'r', type: 'reports', users: 700, queriesPerHour: 1, cuSeconds: 1 }]).recommended).toBe(
      'F64',
    );
  });

  test('if nothing fits, it says why', () => {
    expect(sized([op(1, { timeout: '1s' })])).toMatchObject({
      recommended: null,
      reason: expect.stringContaining('timeout'),
    });
    expect(sized([op(500_000)], { expect: { maxMonthlyCost: 300 } }).reason).toMatch(
      /F8 is the smallest.*maxMonthlyCost/,
    );
  });

  test('pausing saves the idle hours, less the charge for what was still being smoothed', () => {
    const saving = (cuSeconds) => alternative(sized([op(cuSeconds, { cron: '30 2 * * *' })]), 'pause-when-idle');
    // Up from 02:00 to 03:00, in which 57 of 2,880 timepoints pass. The first day is paused from midnight.
    const charge = ((100_000 * (1 - 57 / 2880)) / HOUR) * 0.18 * (730 / 24);
    expect(saving(100_000).monthlySaving).toBeCloseTo((262.8 * 23) / 24 - charge, 0);
  });

  test('each alternative works when its keys are pasted into the scenario', () => {
    const jobs = [
      { name: 'nb', type: 'notebook', pool: 'p', cron: '30 2 * * 1', count: 6, duration: '4h' },
      op(60_000, { every: '1d', at: '02:30' }),
    ];
    const top = { pools: { p: { size: 'medium', nodes: 2, startup: '3m' } } };
    const { alternatives } = sized(jobs, top);
    expect(alternatives.filter(({ fit }) => fit).length).toBe(4);
    for (const { capacity, fit } of alternatives) {
      expect(simulate(scenario(capacity, jobs, top))).toMatchObject({
        verdict: 'ok',
        cost: { monthly: { total: fit.monthlyCost } },
      });
    }
  });

  test('a confidence can call for a larger SKU', () => {
    const jobs = [op({ low: 50_000, likely: 100_000, high: 300_000 })];
    // An F2 holds up to 172,800 CU-s, which is half way to the high end on a log scale: 79% of draws.
    expect(sized(jobs, { expect: { confidence: '60%' } }).recommended).toBe('F2');
    expect(sized(jobs, { expect: { confidence: '95%' } }).recommended).toBe('F4');
  });

  test('the recommended SKU passes when simulated', async () => {
    const property = fc.property(scenarios, (given) => {
      const text = JSON.stringify(given);
      const { recommended, skus } = size(parseScenario(text), { headroom: 0.2, withChances: false });
      const sku = recommended ?? 'F2048';
      expect(simulate(parseScenario(text, { sku }), { ranges: false }).verdict).toBe(
        recommended ? 'ok' : skus.at(-1).verdict,
      );
    });
    await fc.assert(property, { seed: 9, numRuns: 25 });
  });
});
