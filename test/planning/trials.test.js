import { describe, expect, test } from 'vitest';
import { simulate, trials } from '../../src/index.ts';
import { compile, prepare } from '../../src/simulation/compile.ts';
import { oddsIfInDoubt, trialsOf } from '../../src/simulation/confidence.ts';
import { evaluate } from '../../src/simulation/score.ts';
import { Trials } from '../../src/simulation/trials.ts';
import { operation } from '../builders.js';
import { data, fabplan, folder, scenario } from '../support.js';

const op = (cuSeconds, rest = {}) => ({ name: 'op', type: 'operation', cuSeconds, duration: '1m', ...rest });
const json = async (...args) => JSON.parse((await fabplan([...args, '--format', 'json'])).stdout);
const file = (content) => folder({ 's.yaml': content })('s.yaml');

describe('trials', () => {
  const odds = async (given, ...options) =>
    (await json('simulate', file(given), '--trials', '400', '--workers', '1', ...options)).odds;
  // The likely value is the median, and exactly an F2's day.
  const coin = op({ low: 100_000, likely: 172_800, high: 300_000 });

  test('the chance of throttling, and the input behind it', async () => {
    const result = await odds(
      data('F2', [coin, op({ low: 1, high: 2 }, { name: 'tiny', at: '1h' })], { horizon: '2h' }),
    );
    expect(Math.abs(result.throttlingPct - 50)).toBeLessThan(8);
    expect(result.inputs.map(({ input }) => input)).toEqual(['op: cuSeconds']);
  });

  test("an error is shared by all of a job's runs, so it does not average away", async () => {
    const many = op({ low: 1000, likely: 1500, high: 2250 }, { count: 100 });
    // 172,800 is 35% of the way to the high end on a log scale, which 28% of draws pass.
    expect(Math.abs((await odds(data('F2', [many], { horizon: '1h' }))).throttlingPct - 28)).toBeLessThan(7);
  });

  test('percentiles and lateness follow the range', async () => {
    const job = op(1, { duration: { low: '1m', likely: '2m', high: '8m' } });
    const top = { horizon: '1h', expect: { jobs: { op: { finishBy: '00:02' } } } };
    const [alone] = (await odds(data('F2', [job], top))).jobs;
    expect(Math.abs(alone.runtimeSeconds.p50 - 120)).toBeLessThan(15);
    expect(alone.runtimeSeconds.p95).toBeGreaterThan(400);
    expect(Math.abs(alone.latePct - 50)).toBeLessThan(8);
  });

  test.each([
    ['0 22 * * *', 0],
    ['30 5 * * *', 7],
    ['30 6 * * *', 7],
    ['0 12 * * *', 0],
    ['0 2,8 * * *', 0],
    ['30 5,8 * * *', 7],
  ])('an hour of work at %s misses 06:00 %d times in a week', (cron, lateRuns) => {
    const [job] = simulate(
      scenario('F2', [op(1, { cron, duration: '1h' })], { expect: { jobs: { op: { finishBy: '06:00' } } } }),
    ).jobs;
    expect(job.finish.lateRuns).toBe(lateRuns);
  });

  test('plain simulate draws trials when the high end is worse', () => {
    expect(simulate(scenario('F2', [coin]))).toMatchObject({
      verdict: 'ok',
      expectations: [
        { key: 'verdict', met: true },
        { key: 'confidence', limit: '80%', met: false },
      ],
    });
  });
});

test('many trials of a large load are run on few days, and give the odds of all days', () => {
  const ranged = (day) => ({
    name: `day ${day}`,
    type: 'operation',
    cron: `0 2 ${day} * *`,
    cuSeconds: { low: 300_000, high: 900_000 },
  });
  const busy = { name: 'busy', type: 'operation', every: '5m', cuSeconds: 1 };
  const loaded = scenario('F8', [ranged(3), ranged(17), busy]);
  const quick = trialsOf(loaded, 1000, '1');
  expect(quick.hotspots.days.length).toBeLessThan(8);
  const verdicts = (trials) => trials.runRange(0, 12).map(({ verdict }) => verdict);
  expect(verdicts(quick)).toEqual(verdicts(new Trials(loaded, 1000, '1')));
  expect(new Set(verdicts(quick)).size).toBe(2);
});

test('a large load that fails is tried on every day wherever its worst day does not fail', () => {
  const on = (day, keys) => operation(`day ${day}`, 1, { cron: `0 2 * * ${day}`, ...keys });
  const jobs = [
    on(1, { duration: { low: '5m', likely: '11m', high: '20m' }, timeout: '10m' }),
    on(1, { name: 'spike', class: 'interactive', cuSeconds: { low: 500, likely: 1800, high: 3000 } }),
    on(3, { duration: { low: '5m', likely: '9m', high: '20m' }, timeout: '10m' }),
    operation('ticks', 0.01, { every: '30s', count: 5 }),
  ];
  const large = scenario('F2', jobs, { horizon: '3d' });
  const likely = compile(prepare(large));
  const odds = oddsIfInDoubt(likely, evaluate(likely));
  const everyDay = trials(large, odds.trials);
  expect(everyDay.verdictPct.fail).toBeGreaterThan(50);
  expect(odds.verdictPct).toEqual(everyDay.verdictPct);
});
