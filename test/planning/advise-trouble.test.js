// What `advise` counts as trouble besides the verdict: missed expectations, and odds below the confidence.
import { describe, expect, test } from 'vitest';
import { advise, parseScenario, simulate } from '../../src/index.ts';
import { notebook, operation, smallPool } from '../builders.js';
import { data, fabplan, folder } from '../support.js';

const advised = (...args) => advise(JSON.stringify(data(...args)));
const printed = async (...args) => (await fabplan(['advise', folder({ 's.json': data(...args) })('s.json')])).stdout;
const by = (finishBy, job = 'load') => ({ expect: { jobs: { [job]: { finishBy } } } });
const load = (keys) => operation('load', 100, { duration: '100m', ...keys });
const missedAfter = ({ rewritten }) => simulate(parseScenario(rewritten)).expectations.filter(({ met }) => !met);

describe('a missed deadline', () => {
  test('shows beside the verdict', async () => {
    expect(await printed('F8', [load({ cron: '0 5 * * *' })], by('06:00'))).toMatch(
      /^OK .*\n.*Missed: load: .* 06:00 \(finishBy\)/,
    );
  });

  test.each([
    [{ cron: '0 5 * * *' }, '06:00', ['15 4 * * *']],
    [{ cron: '10 5,17 * * 1-5' }, '06:00', ['10 4,16 * * 1-5']],
    [{ cron: '0 0 * * 1-5' }, '01:00', ['15 23 * * 0,1,2,3,4']],
    [{ cron: '@daily' }, '01:00', ['15 23 * * *']],
    [{ cron: '0 5 28 * *' }, '06:00', ['15 4 28 * *']],
    [{ at: '05:00', every: '1d' }, '06:00', ['04:15']],
    [{ every: '1d' }, '01:00', ['23:15']],
    [{ at: '5h' }, '06:00', ['255m']],
    [
      { schedules: [{ cron: '0 5 * * 1' }, { at: '2027-01-09T05:00', every: '7d' }] },
      '06:00',
      ['15 4 * * 1', '2027-01-09T04:15:00'],
    ],
  ])('moves %j just early enough for %s', (when, deadline, values) => {
    const advice = advised('F8', [load(when)], by(deadline));
    expect(advice.before).toMatchObject({ verdict: 'ok', unmetExpectations: 1 });
    expect(advice.combination.edits.map(({ value }) => value)).toEqual(values);
    expect([missedAfter(advice), advice.largerSku]).toEqual([[], undefined]);
  });

  test('moves the job that the late one comes after', () => {
    const jobs = [load({ cron: '0 4 * * *' }), operation('next', 1, { after: 'load', duration: '50m' })];
    expect(advised('F8', jobs, by('06:00', 'next')).combination.titles).toEqual(['Start load 30 minutes earlier']);
  });

  test('is not mended by starting after it', () => {
    // It cannot start earlier on the same day of the month, and the other job makes it wait.
    const model = (name, duration) => ({ name, type: 'semantic-model', cron: '0 0 1 * *', cuSeconds: 1, duration });
    const advice = advised('F2', [model('other', '1m'), model('load', '2h')], by('01:00'));
    expect(advice.suggestions.filter(({ target }) => target === 'load')).toEqual([]);
    expect(advice.largerSku).toBeNull();
  });
});

test('a runtime that is too long gets more nodes', () => {
  const top = { pools: { p: smallPool(2) }, expect: { jobs: { nb: { maxRuntime: '45m' } } } };
  const advice = advised('F8', [notebook('nb', { cron: '0 2 * * *', duration: '1h' })], top);
  expect(advice.combination.titles).toEqual(['Run the jobs of pool p on 4 small nodes']);
  expect(advice.combination.after.runtimeSeconds).toBeCloseTo(3600 * 2 ** -0.7, 1);
});

test('a limit that no edit meets calls for a larger SKU', () => {
  // 120,000 CU-s a day are 69% of an F2, and 35% of an F4.
  const jobs = [load({ cron: '0 2 * * *', cuSeconds: 120_000 })];
  expect(advised('F2', jobs, { expect: { maxUtilization: '50%' } }).largerSku.sku).toBe('F4');
});

describe('odds below the confidence', () => {
  const oneDay = { horizon: '1d', startEmpty: true, ...by('06:00') };
  const uncertain = load({ cron: '0 4 * * *', duration: { low: '1h', likely: '115m', high: '4h' } });

  test('are trouble, and the combination holds at the confidence', async () => {
    expect(await printed('F8', [uncertain], oneDay)).toMatch(/^RISKY/);
    const advice = advised('F8', [uncertain], oneDay);
    expect(advice).toMatchObject({ before: { verdict: 'ok', risky: true }, suggestions: [{ kind: 'stagger' }] });
    expect([missedAfter(advice), advice.largerSku]).toEqual([[], undefined]);
  });

  test('call for a larger edit than the likely figures do', () => {
    const advice = advised('F8', [{ ...uncertain, cron: '30 4 * * *' }], oneDay);
    expect(advice.before.unmetExpectations).toBe(1);
    expect(advice.suggestions[0].title).toBe(advice.combination.titles[0]);
    expect(missedAfter(advice)).toEqual([]);
  });

  test('call for a larger SKU where no edit helps', () => {
    const jobs = [load({ cron: '0 2 * * *', cuSeconds: { low: 100_000, likely: 165_000, high: 300_000 } })];
    expect(advised('F2', jobs, { horizon: '2d' })).toMatchObject({ before: { risky: true }, largerSku: { sku: 'F4' } });
  });
});

test("totals are those of an average week, or of the file's horizon", () => {
  const jobs = [load({ cron: '0 2 * * *' })];
  expect(advised('F8', jobs)).toMatchObject({
    periodSeconds: 7 * 86_400,
    before: { cuSeconds: expect.closeTo(700, 0) },
  });
  expect(advised('F8', jobs, { horizon: '3d' })).toMatchObject({
    periodSeconds: 3 * 86_400,
    before: { cuSeconds: 300 },
  });
});

test.each([[['advise']], [['explain', 'load']]])(
  '%j names placeholders and what is not simulated',
  async ([command, ...rest]) => {
    const given = data('F8', [load({ duration: { placeholder: '5m' } })], {
      notSimulated: [{ name: 'Sales', type: 'Report' }],
    });
    const { stdout } = await fabplan([command, folder({ 's.json': given })('s.json'), ...rest]);
    expect(stdout).toMatch(/1\s+placeholder.*jobs\.load\.duration.*not\s+simulated.*Sales\s+\(Report\)/s);
  },
);
