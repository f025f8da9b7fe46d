import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calibrate, factorOff, quantile } from '../../scripts/fit/calibrate.js';
import { calibrateAll, quantileByStudy } from '../../scripts/fit/calibrate-compute.js';
import { solve } from '../../scripts/fit/solve.js';
import { withTables } from '../../scripts/fit/tables.js';
import {
  bytesOf,
  estimateCopy,
  estimateFastCopy,
  estimateMashup,
  estimateStaged,
  estimateStaging,
  rowsOf,
} from '../../src/fabric/estimates/index.ts';
import parameters from '../../src/fabric/estimates/parameters.json' with { type: 'json' };
import { CONNECTORS, DESTINATIONS, FORMATS, STEPS } from '../../src/fabric/sources.ts';

const GB = 1e9;
const sql = (rows) => ({ connector: 'azure-sql', rows });
const csv = (bytes, files) => ({ connector: 'adls', format: 'csv', bytes, files });
const copy = (load, options) => estimateCopy(load, { concurrentCopies: 1, maxUnits: 256, ...options });
const query = (load, options) => estimateMashup(load, { engine: 'legacy', steps: [], classic: false, ...options });
const likely = ({ seconds }) => seconds.likely;
const bill = (estimate) => estimate.units * 1.5 * 60 * Math.ceil(likely(estimate) / 60);

describe('the fit', () => {
  const calibration = calibrateAll();
  const { results } = calibration;

  test('is the one committed (if not, run node scripts/fit.js)', () => {
    expect(parameters).toEqual(calibration.parameters);
    const page = readFileSync(new URL('../../docs/accuracy.md', import.meta.url), 'utf8');
    expect(page).toBe(withTables(page, calibration));
  });

  test.each(['mashup', 'fastCopy', 'copy'])('%s has a median error within 1.5x fitted and 2x held out', (model) => {
    const own = results.filter(({ run }) => run.model === model);
    const median = (fit) =>
      quantile(
        own.map((result) => result[fit].error),
        0.5,
      );
    expect(median('fitted')).toBeLessThanOrEqual(1.5);
    expect(median('heldOut')).toBeLessThanOrEqual(2);
  });

  test.each(['spark', 'python', 'warehouse'])('%s has a median error within 2x, leaving a study out', (model) => {
    const own = calibration.compute.results.filter(({ run }) => run.model === model);
    expect(quantileByStudy(own, ({ heldOut }) => heldOut.error, 0.5)).toBeLessThanOrEqual(2);
  });

  test.each(['spark', 'python'])('%s has a median error within 2x on runs that no fit has seen', (model) => {
    const errors = calibration.checks.results.filter(({ run }) => run.model === model).map(({ error }) => error);
    expect(quantile(errors, 0.5)).toBeLessThanOrEqual(2);
  });

  test('counts a study once, however many runs it has', () => {
    const runs = [...Array(9).fill({ study: 'a', error: 1 }), { study: 'b', error: 3 }, { study: 'c', error: 5 }];
    expect(quantileByStudy(runs, ({ error }) => error, 0.5)).toBe(3);
  });

  test('gives ranges that hold nine held-out runs in ten', () => {
    const inside = results.filter(({ run, heldOut }) => heldOut.error <= parameters.spread[run.model]);
    expect(inside.length / results.length).toBeGreaterThanOrEqual(0.9);
  });

  // Made-up runs of 40 s + size / (8 MB/s).
  const madeUp = (slowdown) => ({
    measurements: [1, 10, 100, 1e3, 1e4, 1e5].map((megabytes) => ({
      run: { model: 'mashup', load: csv(megabytes * 1e6), engine: 'legacy', steps: [] },
      seconds: slowdown * (40 + megabytes / 8),
    })),
  });

  test('recovers a known start-up and throughput', () => {
    const terms = solve([madeUp(1), madeUp(1)]);
    expect(factorOff(terms.mashupStart, 40)).toBeLessThan(1.1);
    expect(factorOff(terms.mashupRate, 8)).toBeLessThan(1.1);
  });

  test('keeps a held-out study out', () => {
    const studies = [madeUp(1), madeUp(1), madeUp(3)];
    for (const { heldOut } of calibrate(studies).results.filter(({ study }) => study === studies[2])) {
      expect(factorOff(heldOut.error, 3)).toBeLessThan(1.1);
    }
  });
});

describe('published runs', () => {
  const table = (rows) => ({ connector: 'lakehouse', rows });

  test.each([
    ['Gen2, 95M rows', query(table(95e6), { classic: true }), 31 * 60],
    ['Gen2, 537M rows', query(table(537e6), { classic: true }), 6 * 3600],
    ['Fast Copy, 95M rows', estimateFastCopy(table(95e6)), 495],
    ['Fast Copy, 1B rows', estimateFastCopy(table(1e9)), 360],
    ['Fast Copy, 5B rows', estimateFastCopy(table(5e9)), 600],
  ])('from a Lakehouse, %s is near', (_, estimate, observed) => {
    expect(factorOff(likely(estimate), observed)).toBeLessThan(1.6);
  });

  test.each([
    ['blob', 'legacy', true],
    ['adls', 'legacy', false],
    ['adls', 'modern', false],
  ])('10 GB of CSV in %s: copy, then Fast Copy, then %s Gen2 (classic: %s)', (connector, engine, classic) => {
    const load = { connector, format: 'csv', rows: 100e6, bytes: 10 * GB, files: 10 };
    const fast = likely(estimateFastCopy(load));
    expect(likely(copy(load))).toBeLessThan(fast);
    expect(likely(query(load, { engine, classic, steps: ['combine-files'] }))).toBeGreaterThan(3 * fast);
  });

  test("Microsoft's bills: 282,240 CU-s to copy 1 TB of CSV, and 5,448 to Fast Copy 6 GB", () => {
    expect(factorOff(bill(copy(csv(1000 * GB))), 282_240)).toBeLessThan(1.5);
    const fast = estimateFastCopy(csv(6 * GB));
    expect(factorOff(fast.cores * likely(fast) * 1.5, 5448)).toBeLessThan(1.5);
  });
});

describe('a copy', () => {
  const forEach = (rows, copies, options) => copy(sql(rows / copies), { concurrentCopies: copies, ...options });
  const speedUp = (copies, options) => likely(copy(sql(5e9))) / likely(forEach(5e9, copies, options));

  test.each([undefined, 50])('of under 100 rows bills the floor (parallelCopies: %s)', (parallelCopies) => {
    const tiny = copy(sql(99), { parallelCopies });
    expect(likely(tiny)).toBeLessThanOrEqual(30);
    expect(bill(tiny)).toBe(360);
  });

  test('takes 4 units for a database, one file or 1 GB, and at most 32 for 10 GB', () => {
    expect([sql(1.5e9), csv(500 * GB, 1), csv(GB)].map((load) => copy(load).units)).toEqual([4, 4, 4]);
    expect(copy(csv(10 * GB)).units).toBeLessThanOrEqual(32);
  });

  test('gains from 50 streams what Microsoft measured, 11.8x to 14.1x', () => {
    expect(speedUp(50)).toBeGreaterThan(11.8);
    expect(speedUp(50)).toBeLessThan(14.1);
  });

  test('gains linearly up to a stated connection limit, and no further', () => {
    expect(speedUp(50, { maxConnections: 50 })).toBeGreaterThan(47);
    expect(speedUp(50, { maxConnections: 10 })).toBeCloseTo(speedUp(10, { maxConnections: 10 }));
  });

  test.each([{ maxRowsPerSecond: 10_000 }, { maxBytesPerSecond: 1e6 }])('never beats a source held to %o', (limit) => {
    const { seconds } = forEach(100e6, 20, limit);
    expect(seconds.low).toBeCloseTo(10_000);
    expect(seconds.likely - 10_000).toBeLessThanOrEqual(30);
  });

  test('from a database gets no cheaper by running in parallel', () => {
    const work = (options) => {
      const estimate = copy(sql(5e9), options);
      return estimate.units * likely(estimate);
    };
    expect(work({ parallelCopies: 8 })).toBeGreaterThan(work());
    expect(work({ parallelCopies: 50, maxConnections: 50 })).toBeGreaterThan(work());
  });
});

describe('a query', () => {
  test('pays for a step only where it does not fold', () => {
    const cost = (load, step) => likely(query(load, { steps: [step] })) - likely(query(load));
    expect(cost(sql(1e8), 'filter')).toBe(0);
    expect(cost(csv(GB), 'select-columns')).toBe(0);
    expect(cost(csv(GB), 'filter')).toBeGreaterThan(0);
    expect(cost(csv(GB), 'join')).toBeGreaterThan(cost(csv(GB), 'filter'));
  });

  test('on staged data slows only for custom code', () => {
    const staged = (...steps) => likely(estimateStaged(csv(GB), { steps }));
    expect(staged('join')).toBe(staged());
    expect(staged('custom')).toBeGreaterThan(staged());
  });
});

describe('an estimate', () => {
  test('converts between rows and bytes only when it must', () => {
    expect(rowsOf(csv(GB))).toBe(GB / 100);
    expect(bytesOf({ connector: 'lakehouse', rows: 1e6 })).toBe(25e6);
    const both = { connector: 'blob', rows: 7, bytes: GB };
    expect([rowsOf(both), bytesOf(both)]).toEqual([7, GB]);
  });

  test.each([
    [query(sql(10e9)), /1 TB as CSV.*largest measured dataflow from a database is 18 GB/],
    [query({ connector: 'rest', rows: 1e5 }), /No measured dataflow reads SharePoint, REST/],
    [query({ ...sql(1e8), destination: 'azure-sql' }), /writes to azure-sql/],
    [estimateFastCopy(csv(GB / 5)), /200 MB as CSV.*smallest measured Fast Copy is 6 GB/],
  ])('says when it is outside the measurements (%#)', ({ outside, workings }, reason) => {
    expect(outside).toMatch(reason);
    expect(workings().find(({ label }) => label === 'Runtime').basis).toBe('assumed');
  });

  test('is wider outside them', () => {
    const width = ({ seconds }) => seconds.high / seconds.low;
    expect(query(sql(1e8)).outside).toBeUndefined();
    expect(width(query(sql(10e9)))).toBeCloseTo(width(query(sql(1e8))) * 1.5 ** 2);
  });

  test('lists the terms that it used, fitted apart from assumed', () => {
    const { workings } = query({ connector: 'blob', format: 'excel', rows: 1e6 }, { engine: 'modern' });
    const basis = Object.fromEntries(workings().map((working) => [working.label, working.basis]));
    expect(basis).toMatchObject({
      Size: 'assumed',
      'Modern Evaluator speed': 'fitted',
      'Speed parsing JSON or Excel': 'assumed',
    });
    expect(basis).not.toHaveProperty('Gen1 speed');
  });
});

describe('for any load', () => {
  const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 500 });
  const oneOf = (values) => fc.constantFrom(...values);
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const upTo = (max, min = 1) => fc.integer({ min, max });
  const magnitude = (digits) => upTo(digits * 10, 0).map((tenths) => Math.round(10 ** (tenths / 10)));
  const size = fc.oneof({ weight: 1, arbitrary: fc.constant(0) }, { weight: 20, arbitrary: magnitude(13) });
  const loads = fc
    .record({
      connector: oneOf(CONNECTORS),
      format: maybe(oneOf(FORMATS)),
      destination: maybe(oneOf(DESTINATIONS)),
      rows: maybe(size),
      bytes: maybe(size),
      files: maybe(magnitude(4)),
    })
    .filter(({ rows, bytes }) => (rows ?? bytes) !== undefined);
  const options = fc.record({
    engine: oneOf(['gen1', 'legacy', 'modern']),
    steps: fc.subarray([...STEPS]),
    classic: fc.boolean(),
    parallelCopies: maybe(upTo(256)),
    concurrentCopies: upTo(50),
    maxUnits: upTo(256, 4),
    maxConnections: maybe(upTo(100)),
    maxRowsPerSecond: maybe(magnitude(8)),
    maxBytesPerSecond: maybe(magnitude(10)),
  });
  const estimators = [estimateMashup, estimateStaged, estimateStaging, estimateFastCopy, estimateCopy];
  const scaled = (load, rows, bytes) => ({
    ...load,
    rows: load.rows && load.rows * rows,
    bytes: load.bytes && load.bytes * bytes,
  });
  // Even an empty copy counts as one row, hence the tenth of a second.
  const expectNoSlower = (a, b) => expect(likely(a)).toBeLessThanOrEqual(likely(b) * (1 + 1e-9) + 0.1);

  test('the range is positive, finite and ordered, and the units are within their limits', () =>
    check(loads, options, (load, o) => {
      for (const estimate of estimators) {
        const { seconds, workings } = estimate(load, o);
        expect(
          0 < seconds.low && seconds.low <= seconds.likely && seconds.likely <= seconds.high && seconds.high < Infinity,
        ).toBe(true);
        expect(JSON.stringify(workings())).not.toMatch(/NaN|Infinity|undefined/);
      }
      expect(estimateCopy(load, o).units).toSatisfy(
        (units) => Number.isInteger(units) && units >= 4 && units <= o.maxUnits,
      );
    }));

  test('more data is never faster', () =>
    check(loads, options, upTo(20), upTo(20), (load, o, rows, bytes) => {
      for (const estimate of estimators) expectNoSlower(estimate(load, o), estimate(scaled(load, rows, bytes), o));
    }));

  test('more parallel copies or units are never slower', () =>
    check(loads, options, upTo(100), (load, o, more) => {
      const { parallelCopies = 1, maxUnits } = o;
      expectNoSlower(copy(load, { ...o, parallelCopies: parallelCopies + more }), copy(load, { ...o, parallelCopies }));
      expectNoSlower(copy(load, { ...o, maxUnits: maxUnits + more }), copy(load, o));
    }));

  test('splitting it over more copies is never slower', () =>
    check(loads, options, upTo(49), (load, o, more) => {
      const split = (copies) => copy(scaled(load, 1e6 / copies, 1e6 / copies), { ...o, concurrentCopies: copies });
      expectNoSlower(split(o.concurrentCopies + more), split(o.concurrentCopies));
    }));
});
