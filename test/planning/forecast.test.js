import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { forecast, size } from '../../src/index.ts';
import { recommendReservation } from '../../src/planning/forecast/reservation.ts';
import { answer, interactive, operation, readers } from '../builders.js';
import { data, fabplan, folder, run, scenario } from '../support.js';

/** A CU for a month, pay-as-you-go. */
const CU_MONTH = 0.18 * 730;

const steady = (cu, keys) => ({ name: 'load', type: 'always-on', cu, ...keys });
const ahead = (capacity, jobs, rest, options) => forecast(scenario(capacity, jobs, rest), options);
const each = ({ months }, key) => months.map((month) => month[key]);
const runs = (...parts) => parts.flatMap(([count, value]) => Array(count).fill(value));

test('16 CU on F32, growing 6% a month, first throttles in month 12', async () => {
  const result = await answer('forecast', data('F32', [steady(16)], { growth: { data: '6%' }, start: '2027-03-31' }));
  // 16 x 1.06^11 = 30.4 and 16 x 1.06^12 = 32.2. With 20% headroom: 30.6 in month 8 and 32.4 in month 9.
  expect(result.firstLimit).toMatchObject({ month: 12, code: 'cu' });
  expect(each(result, 'verdict')).toEqual(runs([12, 'ok'], [7, 'throttled']));
  expect(each(result, 'sku')).toEqual(runs([9, 'F32'], [10, 'F64']));
  expect(each(result, 'monthlyCost')).toEqual(runs([9, 4204.8], [10, 8409.6]));
  expect(each(result, 'date').slice(0, 2)).toEqual(['2027-03', '2027-04']);
  expect(result.reservation).toMatchObject({ cu: 32, term: '1y', monthlySaving: 1702.94 });
  expect(result.odds).toBeUndefined();
});

test('with a 4 GB model, memory is the first limit, by month 4', () => {
  const model = { name: 'model', type: 'semantic-model', cron: '0 3 * * *', size: '4GB', duration: '5m', cuSeconds: 9 };
  const { firstLimit, odds } = ahead('F32', [steady(16), model], { growth: { data: '6%' } }, { months: 6 });
  // A refresh takes at least twice the model: 8 GB x 1.06^4 = 10.1, and F32 gives 10.
  expect(firstLimit.code).toBe('model-memory');
  expect(odds.latestMonth).toBe(4);
  expect(firstLimit.month).toBeLessThanOrEqual(4);
  expect(odds.earliestMonth).toBeLessThan(firstLimit.month);
});

test('each month is what simulate and size say of the load grown by hand', () => {
  const jobs = (month) => [
    operation('close', 150_000 * 1.1 ** month, { cron: '0 2 * * 5', duration: `${Math.round(6e4 * 1.1 ** month)}ms` }),
    interactive('query', 1500 * 1.2 ** month, { cron: '0 9 * * 5' }),
  ];
  const result = ahead('F8', jobs(0), { growth: { data: '10%', users: '20%' } }, { months: 9 });
  expect(each(result, 'verdict')).toEqual(each(result, 'month').map((month) => run('F8', jobs(month)).verdict));
  expect(new Set(each(result, 'verdict')).size).toBeGreaterThan(1);
  const change = result.months.findIndex(({ sku }) => sku !== result.months[0].sku);
  for (const month of [change - 1, change])
    expect(result.months[month].sku).toBe(size(scenario('F8', jobs(month))).recommended);
});

test("data and users grow apart, and a job's own rate comes first", () => {
  const limitMonth = (job, growth) => ahead('F2', [job], { growth }, { months: 5 }).firstLimit?.month;
  // 1.5 x 1.1^4 = 2.2, and 1.5 x 1.2^2 = 2.16.
  expect(limitMonth(steady(1.5), { data: '10%', users: '20%' })).toBe(4);
  expect(limitMonth(steady(1.5, { class: 'interactive' }), { data: '10%', users: '20%' })).toBe(2);
  expect(limitMonth(steady(1.5, { growth: '20%' }), '10%')).toBe(2);
  expect(limitMonth(steady(1.5, { growth: { users: '20%' } }), '10%')).toBe(4);
  expect(limitMonth(steady(1.5, { growth: '0%' }), '10%')).toBeUndefined();
});

test('licences grow with users, until F64 costs less', () => {
  const result = ahead('F2', [readers({ users: 400, cuSeconds: 0.001 })], { growth: { users: '10%' } }, { months: 5 });
  // 586 viewers at 14, and an F2, come to 8,466.80.
  expect(each(result, 'monthlyCost')).toEqual([5862.8, 6422.8, 7038.8, 7710.8, 8409.6, 8409.6]);
  expect(each(result, 'sku')).toEqual(runs([4, 'F2'], [2, 'F64']));
});

test('a reserved F64 is offered where it beats a smaller SKU with licences', () => {
  const result = ahead({ sku: 'F32', viewers: 200 }, [steady(20)], {}, { months: 1 });
  expect(result.reservation.cu).toBe(32);
  expect(result.freeViewers.cu).toBe(64);
  expect(result.freeViewers.monthlySaving).toBeCloseTo(200 * 14 - 32 * 0.595 * CU_MONTH, 1);
  expect(ahead({ sku: 'F32', viewers: 170 }, [steady(20)], {}, { months: 1 }).freeViewers).toBeUndefined();
});

test('each capacity is outgrown in its own month, and they share one reservation', () => {
  const result = ahead(undefined, [steady(12, { workspace: 'a' }), steady(3, { name: 'lab', workspace: 'b' })], {
    capacities: { prod: { sku: 'F32' }, dev: { sku: 'F4' } },
    workspaces: { a: { capacity: 'prod' }, b: { capacity: 'dev' } },
    growth: '6%',
  });
  // 3 x 1.06^5 = 4.01. With headroom, dev passes 4 in month 2 and 8 in month 14; prod passes 16 and 32 in the same months.
  expect(result.firstLimit).toMatchObject({ month: 5, code: 'cu', capacity: 'dev' });
  expect(result.reason).toMatch(/^The F4 of dev meets its first limit in month 5/);
  expect(each(result, 'sku')).toEqual(runs([2, 'F16 + F4'], [12, 'F32 + F8'], [5, 'F64 + F16']));
  expect(result.months[2].monthlyCost).toBeCloseTo(40 * CU_MONTH, 2);
  expect(result.reservation.cu).toBe(40);
});

test('a deadline across capacities enlarges only the one that holds it up', () => {
  const jobs = [
    { name: 'load', type: 'warehouse', workspace: 'a', cron: '0 2 * * *', duration: '1m', cuSeconds: 96 * 3600 },
    operation('post', 1, { workspace: 'b', after: ['load'] }),
  ];
  const rest = {
    capacities: { prod: { sku: 'F8' }, dev: { sku: 'F2' } },
    workspaces: { a: { capacity: 'prod' }, b: { capacity: 'dev' } },
    expect: { jobs: { post: { finishBy: '02:40' } } },
  };
  // A warehouse draws at most 12 times its SKU: an hour on F8, and 36 minutes with headroom on F16.
  expect(ahead(undefined, jobs, rest, { months: 1 }).months[0].sku).toBe('F16 + F2');
});

test('what is billed by use grows too', () => {
  const job = operation('query', 36_000, { cron: '0 2 * * *', meter: 'spark' });
  const result = ahead({ sku: 'F2', onDemand: { spark: { maxCu: 64 } } }, [job], { growth: '10%' }, { months: 12 });
  for (const { month, monthlyCost } of result.months)
    expect(monthlyCost).toBeCloseTo(2 * CU_MONTH + (10 * CU_MONTH * 1.1 ** month) / 24, 1);
});

test('a load that shrinks stops throttling, and steps down', () => {
  const result = ahead('F8', [steady(10)], { growth: '-20%' }, { months: 6, headroom: 0 });
  expect(result.firstLimit).toMatchObject({ month: 0, code: 'cu' });
  expect(each(result, 'verdict')).toEqual(runs([1, 'throttled'], [6, 'ok']));
  expect(each(result, 'sku')).toEqual(runs([1, 'F16'], [4, 'F8'], [2, 'F4']));
});

test('a deadline that no SKU keeps is named, and buys no larger SKU', () => {
  const job = operation('load', 100, { cron: '0 2 * * *', duration: '1h' });
  const result = ahead('F4', [job], { growth: '10%', expect: { jobs: { load: { finishBy: '03:30' } } } });
  // 1.1^5 = 1.61 hours.
  expect(result.firstLimit).toMatchObject({ month: 5, code: 'expect', key: 'finishBy' });
  expect(result.beyondEverySku).toMatchObject({ month: 5, message: 'load must finish by 03:30, and ends at 03:36.' });
  expect(each(result, 'sku')).toEqual(runs([19, 'F2']));
});

test('a load past the largest SKU has no SKU and no cost', () => {
  const result = ahead('F2048', [steady(1500)], { growth: '100%' }, { months: 4 });
  expect(each(result, 'sku')).toEqual(['F2048', 'F4096', 'F8192', null, null]);
  expect(result.months[3].monthlyCost).toBeNull();
  expect(result.beyondEverySku).toMatchObject({ month: 3, code: 'cu' });
});

test('a range of growth gives the earliest and the latest month', () => {
  const growth = { data: { low: '4%', likely: '6%', high: '10%' } };
  const { odds, firstLimit } = ahead('F32', [steady(16)], { growth });
  // Doubling takes 7.3, 11.9 and 17.7 months.
  expect([odds.earliestMonth, firstLimit.month, odds.latestMonth]).toEqual([8, 12, 18]);
  expect(odds.reachedPct).toBeGreaterThan(25);
  expect(odds.reachedPct).toBeLessThan(75);
});

test('without growth, the month is not known', async () => {
  const { stdout } = await fabplan(['forecast', folder({ 's.json': data('F32', [steady(16)]) })('s.json')]);
  expect(stdout).toMatch(/^UNKNOWN {2}F32 holds today, and the scenario gives no growth/);
});

test('the reservation equals exhaustive search over whole CUs', async () => {
  const cu = fc.constantFrom(0, 2, 4, 10, 16, 32, 48, 80);
  const month = fc.tuple(cu, cu, fc.integer({ min: 0, max: 4 })).map(([a, b, quarters]) => [
    [a, quarters / 4],
    [b, 1 - quarters / 4],
  ]);
  const holds = (months, percent) => {
    const costWith = (reserved) =>
      months
        .slice(0, 12)
        .flat()
        .reduce((sum, [cu, share]) => sum + share * (reserved * (1 - percent / 100) + Math.max(0, cu - reserved)), 0);
    const costs = Array.from({ length: 101 }, (_, reserved) => costWith(reserved));
    const best = costs.findIndex((cost) => cost < Math.min(...costs) + 1e-6);
    const { reservation } = recommendReservation(new Map([[1, months]]), {
      cuHour: 0.18,
      reservationDiscount: percent / 100,
    });
    expect(reservation.cu).toBe(best);
    expect(Math.abs(reservation.monthlySaving - ((costs[0] - costs[best]) * CU_MONTH) / 12)).toBeLessThan(0.0051);
  };
  const months = fc.array(month, { minLength: 18, maxLength: 18 });
  await fc.assert(fc.property(months, fc.integer({ min: 0, max: 99 }), holds), { seed: 14, numRuns: 100 });
});

test('a wrong guess of growth has a price', () => {
  // F64 from month 3, so for 9 months of 12. Without growth, 32 of its CU are paid for nothing.
  const { reservation } = ahead('F32', [steady(23)], { growth: '6%' }, { months: 1 });
  expect(reservation.cu).toBe(64);
  expect(reservation.guesses[0]).toMatchObject({ pace: 0, bestCu: 32 });
  expect(reservation.guesses[0].monthlyRegret).toBeCloseTo(32 * 0.595 * CU_MONTH, 2);
});

test('a capacity that is paused half the time is not worth reserving', () => {
  const changes = [{ cron: '0 12 * * *', pause: true, for: '12h' }];
  const job = operation('load', 10, { cron: '0 2 * * *' });
  expect(ahead({ sku: 'F2', changes }, [job], {}, { months: 1 }).reservation).toMatchObject({
    cu: 0,
    monthlySaving: 0,
  });
});

test("three years are recommended only where the user's discount beats a year at a time", () => {
  const at = (threeYearDiscount) => ahead('F32', [steady(20)], { prices: { threeYearDiscount } }).reservation;
  expect(at('50%')).toMatchObject({ cu: 32, term: '3y', monthlySaving: 2102.4 });
  expect(at('40%').term).toBe('1y');
});

test.each([
  [28, { weeks: 4, dataPct: { low: 8, likely: 8, high: 8 } }],
  [27, { weeks: 3 }],
])('a recording of %i days that grows 8%% a month', async (days, shown) => {
  const rows = Array.from({ length: days }, (_, day) => {
    const cuSeconds = (day % 7 < 5 ? 9000 : 100) * 1.08 ** ((day * 24) / 730);
    return `1,1,2027-03-${String(day + 1).padStart(2, '0')}T02:00:00Z,60,${cuSeconds},background,0`;
  });
  const path = folder({
    'rows.csv': ['fabplan_usage_version,group,start,seconds,cu_seconds,class,timepoints', ...rows].join('\n'),
    's.json': data('F2', [{ name: 'usage', type: 'replay', file: 'rows.csv' }], {
      start: '2027-03-01',
      horizon: '28d',
    }),
  });
  const { recordedGrowth, atLeast } = JSON.parse(
    (await fabplan(['forecast', path('s.json'), '--format', 'json'])).stdout,
  );
  expect(recordedGrowth).toEqual({ leastWeeks: 4, ...shown });
  expect(atLeast).toBe(true);
});

test.each([
  ['{ data: 600% }', /s\.yaml:2:17.*not a likely growth/s],
  ['{ data: -100% }', /s\.yaml:2:17.*not a likely growth/s],
  ['{ data: 0.06 }', /s\.yaml:2:17.*ambiguous/s],
  ['{ user: 3% }', /s\.yaml:2:11.*users/s],
  ['fast', /s\.yaml:2:9.*percentage/s],
])('growth: %s is refused where it stands', async (growth, message) => {
  const text = `capacity: { sku: F2 }\ngrowth: ${growth}\njobs: [{ name: a, type: always-on, cu: 1 }]\n`;
  const { code, stderr } = await fabplan(['forecast', folder({ 's.yaml': text })('s.yaml')]);
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
});

test('what has a date counts only in its own months', () => {
  const jobs = [
    steady(10, { name: 'old', until: '2027-04-15' }),
    steady(11, { name: 'new', at: '2027-04-15' }),
    operation('backfill', 12 * 86_400, { at: '2027-06-10T02:00' }),
    operation('project', 6 * 86_400, { cron: '0 2 * * *', at: '2027-09-01' }),
  ];
  const capacity = { sku: 'F16', changes: [{ at: '2027-10-01', resize: 'F32' }] };
  const rest = { start: '2027-01-04', expect: { jobs: { project: { finishBy: '09:00' } } } };
  const result = ahead(capacity, jobs, rest, { months: 10 });
  // 10 and 11 CU never run together. June has 11 + 12 for a day, and from September it is 11 + 6.
  expect(each(result, 'sku')).toEqual(runs([5, 'F16'], [1, 'F32'], [2, 'F16'], [3, 'F32']));
  expect(each(result, 'ownSku')).toEqual(runs([9, 'F16'], [2, 'F32']));
  expect(result.months.filter(({ verdict }) => verdict !== 'ok').map(({ date }) => date)).toEqual([
    '2027-06',
    '2027-09',
  ]);
  expect(result.firstLimit).toMatchObject({ month: 5, code: 'cu' });
});

test('where ranges are wide, a month needs what holds at the confidence', () => {
  // The likely 6.5 CU fit F8 with headroom, but a third of the trials are over 8.
  const jobs = [operation('load', { low: 86_400, likely: 6.5 * 86_400, high: 15 * 86_400 }, { cron: '0 2 * * *' })];
  expect(each(ahead('F8', jobs, { growth: '1%' }, { months: 2 }), 'sku')).toEqual(runs([3, 'F16']));
});

test('the wrong guesses are the ends of a range of growth', () => {
  const growth = { data: { low: '1%', likely: '2%', high: '8%' } };
  const { reservation } = ahead('F32', [steady(23)], { growth }, { months: 1 });
  // With headroom, 23 CU pass 32 in month 8 at 2%, and in month 2 at 8%.
  expect(reservation.cu).toBe(32);
  expect(reservation.guesses.map(({ bestCu }) => bestCu)).toEqual([32, 32, 32, 64]);
  expect(reservation.guesses[3].monthlyRegret).toBeCloseTo(32 * (10 / 12 - 0.595) * CU_MONTH, 2);
});

test('a forecast covers at most 60 months', async () => {
  const file = folder({ 's.json': data('F32', [steady(16)]) })('s.json');
  const { code, stderr } = await fabplan(['forecast', file, '--months', '61']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/1 to 60/);
  expect(() => ahead('F32', [steady(16)], {}, { months: 61 })).toThrow(/1 to 60 months/);
  expect(ahead('F32', [steady(16)], {}, { months: 60 }).months.at(-1)).toMatchObject({ month: 60, date: '2032-01' });
});

test('every format has the chart', async () => {
  const file = folder({ 's.json': data('F32', [steady(16)], { growth: '6%' }) })('s.json');
  const printed = async (format) => (await fabplan(['forecast', file, '--format', format])).stdout;
  // F32 costs half of F64, so only the 10 months on F64 reach the top; 7 of them are throttled on F32.
  for (const format of ['table', 'markdown'])
    expect(await printed(format)).toMatch(/\$8,409\.60 \| +(█+ ){3}(▒+\s){7}/);
  const heights = [...(await printed('html')).matchAll(/<rect [^>]*height="([\d.]+)"/g)].map(([, height]) => +height);
  expect(heights).toEqual(runs([9, heights[18] / 2], [10, heights[18]]));
});

test('one range of growth is for both data and users', () => {
  const { growth } = ahead('F32', [steady(1)], { growth: { low: '2%', likely: '3%', high: '8%' } }, { months: 1 });
  expect([growth.dataPct, growth.usersPct]).toEqual(runs([2, { low: 2, likely: 3, high: 8 }]));
});

test("today's reservation chooses the months' SKUs, but not the next reservation", () => {
  const result = ahead(
    { sku: 'F64', viewers: 10 },
    [steady(6)],
    { reservation: { cu: 64, term: '1y' } },
    { months: 1 },
  );
  // With 64 CU paid for, F64 saves the licences. Bought afresh, an F8 and 10 licences cost far less.
  expect(result.months[0].sku).toBe('F64');
  expect(result.reservation.cu).toBe(8);
});

test('the months of a replay count from the end of its recording', async () => {
  const path = folder({
    'rows.csv':
      'fabplan_usage_version,group,start,seconds,cu_seconds,class,timepoints\n1,1,2027-03-02T02:00:00Z,60,9,background,0',
    's.json': data('F2', [{ name: 'usage', type: 'replay', file: 'rows.csv' }], {
      start: '2027-03-01',
      horizon: '61d',
    }),
  });
  const { stdout } = await fabplan(['forecast', path('s.json'), '--months', '1', '--format', 'json']);
  expect(each(JSON.parse(stdout), 'date')).toEqual(['2027-04', '2027-05']);
});

test('with overage, the SKU goes up for as long as that costs less', () => {
  // An F2 with overage carries 7 CU, but pays three times the price for 5 of them.
  const result = ahead({ sku: 'F2', overage: { limitCuHours: 200 } }, [steady(7)], { horizon: '2d' }, { months: 1 });
  expect(result.months[0]).toMatchObject({ sku: 'F8', monthlyCost: 1051.2 });
});

async function growthIn(rows, ...options) {
  const path = folder({ 'totals.csv': rows.join('\n') });
  await fabplan(['import', 'usage', path('totals.csv'), '--sku', 'F8', '--out', path('s.yaml'), ...options]);
  const { stdout } = await fabplan(['forecast', path('s.yaml'), '--months', '1']);
  return stdout.replaceAll(/\s+/g, ' ');
}

test('totals by day show their growth, a flat item included', async () => {
  // Together they grow 5% in a month of 730 hours. Alone, etl grows about twice as fast.
  const rows = Array.from({ length: 56 }, (_, day) => {
    const date = new Date(Date.UTC(2026, 9, 5 + day)).toISOString().slice(0, 10);
    return [`etl,${date},${Math.round(200_000 * 1.05 ** ((24 * day) / 730)) - 100_000}`, `store,${date},100000`];
  });
  const shown = await growthIn(['Item name,Date,CU (s)', ...rows.flat()]);
  expect(shown).toContain('Its 8 whole weeks');
  expect(shown).toContain('data: { low: 5%, likely: 5%, high: 5% }');
});

test('one total for many weeks shows no growth, and is not taken for a flat load', async () => {
  const shown = await growthIn(['Item name,CU (s)', 'etl,5000000'], '--period', '56d');
  expect(shown).toContain('It takes 4 whole weeks');
  expect(shown).not.toContain('likely: 0%');
});
