import { Cron } from 'croner';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulate } from '../../src/index.ts';
import { run, scenario } from '../support.js';

const op = (when) => ({ name: 'op', type: 'operation', cuSeconds: 1, ...when });

/** When a job runs: in hours from the start, and on the local clock. */
function due(when, top = {}) {
  const result = simulate(scenario('F2', [op(when)], top), { spans: true, ranges: false });
  const seconds = result.spans.rows.flatMap(({ spans }) => spans.map((span) => span.fromSeconds));
  const local = (second) =>
    new Date(Date.parse(result.startUtc) + 1000 * second).toLocaleString('sv', { timeZone: result.timezone });
  return {
    hours: seconds.map((second) => second / 3600),
    get local() {
      return seconds.map((second) => local(second).replace(' ', 'T'));
    },
    days: result.horizonSeconds / 86_400,
  };
}

const spring = { timezone: 'Europe/Amsterdam', start: '2027-03-27', horizon: '71h' };
const autumn = { timezone: 'W. Europe Standard Time', start: '2027-10-31', horizon: '25h' };

test('at takes an offset, a time of day or a date, and every repeats from it', () => {
  expect(due({ at: '90m', every: '1h' }, { horizon: '3h30m' }).hours).toEqual([1.5, 2.5]);
  expect(due({ at: '02:00' }, { start: '2027-01-04T03:00' }).hours).toEqual([23]);
  expect(due({ at: '2027-01-05 6:30 PM' }).hours).toEqual([42.5]);
  expect(due({ at: '2027-01-01T00:10', every: '5h', until: '10h' }).local).toEqual([
    '2027-01-04T03:10:00',
    '2027-01-04T08:10:00',
  ]);
});

test('cron follows the local clock through daylight saving, and every does not', () => {
  expect(due({ cron: '0 6 * * *' }, spring).hours).toEqual([6, 29, 53]);
  expect(due({ at: '6h', every: '1d' }, spring).hours).toEqual([6, 30, 54]);
});

test('a time that is jumped over runs after the jump, and one that repeats runs once', () => {
  expect(due({ cron: '30 2 * * *' }, spring).local[1]).toBe('2027-03-28T03:30:00');
  expect(due({ cron: '30 2 * * *' }, autumn).hours).toEqual([2.5]);
  expect(due({ cron: '0 * * * *' }, autumn).hours).toEqual([...Array(25).keys()]);
  expect(due({ cron: '0 * * * *' }, spring).hours).toEqual([...Array(71).keys()]);
});

test('a job can have several schedules, each in its own zone', () => {
  expect(due({ schedules: [{ cron: '0 9 * * 1', timezone: 'Tokyo Standard Time' }, { at: '5h' }] }).hours).toEqual([
    0, 5,
  ]);
  expect(
    due({ at: '2027-02-01', cron: '0 0 L * *', everyMonths: 5 }, { horizon: '365d' }).local.map((time) =>
      time.slice(0, 10),
    ),
  ).toEqual(['2027-02-28', '2027-07-31', '2027-12-31']);
});

test('what recurs shows a week, and what does not a day past its last start', () => {
  expect(due({}).days).toBe(1);
  expect(due({ at: '10d' }).days).toBe(11);
  expect(due({ every: '1h' }).days).toBe(7);
  expect(due({ cron: '0 0 20 * *' })).toMatchObject({ days: 7, local: ['2027-01-20T00:00:00'] });
});

test('a job that never comes due is reported', () => {
  for (const [when, top] of [[{ cron: '0 0 31 2 *' }], [{ at: '2h' }, { horizon: '1h' }], [{ at: '2020-01-01' }]]) {
    expect(run('F2', [op(when)], top)).toMatchObject({
      notes: [{ code: 'never-due', job: 'op' }],
      jobs: [{ verdict: 'skipped', reasons: [{ code: 'never-due', outcome: 'skipped', runs: 0 }] }],
    });
  }
});

test("cron times equal the cron library's own, stepping in the zone", async () => {
  const field = (...choices) => fc.constantFrom(...choices);
  const crons = fc.tuple(
    field('0', '15,45', '*/20'),
    field('5', '6-9', '12,23'),
    field('*', '1', '10-20', 'L'),
    field('*', '3,10'),
    field('*', '1-5', 'SAT', '2#2'),
  );
  const property = fc.property(
    crons,
    field('UTC', 'America/New_York', 'Australia/Lord_Howe', 'Asia/Kolkata'),
    (fields, timezone) => {
      const cron = fields.join(' ');
      const start = Date.parse('2027-03-01T00:00Z');
      const { hours } = due({ cron }, { timezone, start: '2027-03-01T00:00Z', horizon: '40d' });
      const wanted = new Cron(cron, { timezone })
        .nextRuns(hours.length + 1, new Date(start - 1000))
        .map((date) => (date - start) / 3.6e6);
      expect(hours).toEqual(wanted.filter((hour) => hour < 960));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 40 });
});
