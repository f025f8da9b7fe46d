import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { play } from '../builders.js';

const MOST_SPANS = 30_000;
const MOST_ROWS = 120;

/** Each span of a row as [from, to, wait, start-up, outcome]. */
const timeline = ({ spans }, path) =>
  spans.rows
    .find((row) => row.path === path)
    .spans.map((span) => [span.fromSeconds, span.toSeconds, span.waitSeconds, span.startupSeconds, span.outcome]);

const runsIn = (spans, outcome) =>
  spans.reduce((sum, span) => sum + (outcome === undefined || span.outcome === outcome ? span.runs : 0), 0);

const everySpan = ({ rows, others }) => [...rows, ...(others ? [others] : [])].flatMap(({ spans }) => spans);

const operation = (name, rest) => ({
  name,
  type: 'operation',
  class: 'background',
  cuSeconds: 1,
  duration: '10s',
  ...rest,
});
const notebook = (name, rest) => ({ name, type: 'notebook', pool: 'etl', duration: '10m', ...rest });
const pools = { etl: { size: 'small', nodes: 2, startup: '3m' } };

describe('a span', () => {
  test('has the wait, the start-up and the outcome of its run', () => {
    // An F2 has 20 Spark cores and a queue of 4: two sessions of 8 cores run, four wait, and the seventh is refused.
    expect(timeline(play('F2', [notebook('load', { count: 7 })], { pools }), 'load').sort()).toEqual([
      [0, 0, 0, 0, 'rejected'],
      [0, 1560, 780, 180, 'queued'],
      [0, 1560, 780, 180, 'queued'],
      [0, 2340, 1560, 180, 'queued'],
      [0, 2340, 1560, 180, 'queued'],
      [0, 780, 0, 180, 'ok'],
      [0, 780, 0, 180, 'ok'],
    ]);
  });

  test('is all start-up if the run ended before its work began', () => {
    const result = play('F64', [notebook('load', { timeout: '2m' })], { pools });
    expect(timeline(result, 'load')).toEqual([[0, 120, 0, 120, 'failed']]);
  });

  test('covers every attempt of a retried run, and its row says so', () => {
    const activities = [notebook('load', { timeout: '5m', retries: 1, retryInterval: '30s' })];
    const result = play('F64', [{ name: 'p', type: 'pipeline', activities }], { pools });
    expect(timeline(result, 'p/load')).toEqual([[0, 300 + 30 + 300, 0, 300 + 30 + 180, 'failed']]);
    expect(result.spans.rows.map(({ retried }) => retried)).toEqual([false, true]);
  });

  test('of report readers is their working day', () => {
    const readers = { name: 'r', type: 'reports', users: 1, queriesPerHour: 6, cuSeconds: 1, hours: '09:00-17:00' };
    const result = play('F64', [readers], { horizon: '1d' });
    expect(timeline(result, 'r')).toEqual([[9 * 3600, 17 * 3600, 0, 0, 'ok']]);
    expect(result.spans.rows[0].stream).toBe(true);
  });
});

test('rows follow the tree of activities, leaving out what never ran', () => {
  const activities = [
    { name: 'each', type: 'foreach', items: 2, sequential: true, activities: [operation('a'), operation('b')] },
    { name: 'maybe', type: 'if', condition: true, ifTrue: [operation('yes')], ifFalse: [operation('no')] },
  ];
  const result = play('F64', [{ name: 'p', type: 'pipeline', activities }]);
  expect(result.spans.rows.map(({ path, depth, spans }) => [path, depth, spans.length])).toEqual([
    ['p', 0, 1],
    ['p/each', 1, 1],
    ['p/each/a', 2, 2],
    ['p/each/b', 2, 2],
    ['p/maybe', 1, 1],
    ['p/maybe/yes', 2, 1],
  ]);
});

describe('thinning', () => {
  const pausedAt = (from, seconds) => ({
    sku: 'F64',
    changes: [
      { at: `${from}s`, pause: true },
      { at: `${from + seconds}s`, resume: true },
    ],
  });
  /** A job that ends needs no simulation of the long run to price a pause. */
  const until = (end, job) => ({ ...job, until: end });

  test('keeps one failure among 129,600 runs where it was, and leaves a quiet row alone', () => {
    // Past 120,000 runs, spans are also thinned while it runs.
    const quiet = ['daily', 'b', 'c'].map((name) => operation(name, { every: '1d' }));
    const jobs = [operation('busy', { every: '20s', duration: '1s' }), ...quiet];
    const result = play(
      pausedAt(1_000_015, 10),
      jobs.map((job) => until('30d', job)),
      { horizon: '30d' },
    );
    const [busy] = result.spans.rows;
    expect(everySpan(result.spans).length).toBeLessThanOrEqual(MOST_SPANS);
    // The room is used, not only kept to.
    expect(busy.spans.length).toBeGreaterThan(MOST_SPANS / 3);
    expect(runsIn(busy.spans)).toBe(30 * 4320);
    expect(timeline(result, 'busy').filter((span) => span[4] !== 'ok')).toEqual([
      [1_000_020, 1_000_020, 0, 0, 'rejected'],
    ]);
    expect([busy.spans[0].fromSeconds, busy.spans.at(-1).toSeconds]).toEqual([0, 30 * 86_400 - 19]);
    expect(timeline(result, 'daily')).toEqual(
      Array.from({ length: 30 }, (_, day) => [day * 86_400, day * 86_400 + 10, 0, 0, 'ok']),
    );
  });

  test('keeps the longest wait and start-up of the runs that it merges', () => {
    // Two of each four wait for the first two.
    const job = notebook('load', { every: '10s', count: 4, duration: '1s' });
    const result = play('F2', [job], { pools: { etl: { ...pools.etl, startup: '2s' } } });
    const kinds = timeline(result, 'load').map(([, , wait, startup, outcome]) => [wait, startup, outcome].join());
    expect(new Set(kinds)).toEqual(new Set(['0,2,ok', '3,2,queued']));
  });

  test('gives rows to what waits before what uses most, and a parent counts what it holds', () => {
    const jobs = Array.from({ length: MOST_ROWS }, (_, at) => operation(`job-${at}`, { cuSeconds: 100 }));
    const holding = (name, activity, rest) => ({ name, type: 'pipeline', activities: [activity], ...rest });
    const others = [
      holding('waits', operation('a'), { count: 2, concurrency: 1 }),
      holding('large', operation('a', { cuSeconds: 1000 })),
      holding('small', operation('a')),
    ];
    const paths = play('F64', [...jobs, ...others]).spans.rows.map(({ path }) => path);
    expect(paths.slice(-4)).toEqual([`job-${MOST_ROWS - 4}`, 'waits', 'large', 'large/a']);
  });

  test('gives rows to what fails and to what uses most, and one row to all the rest', () => {
    const jobs = Array.from({ length: 2000 }, (_, at) => operation(`job-${at}`, { cuSeconds: 1 + at }));
    const broken = { name: 'p', type: 'pipeline', activities: [operation('late', { timeout: '1s' })] };
    const { spans } = play('F64', [...jobs, broken]);
    const largest = jobs.slice(2 - MOST_ROWS).map(({ name }) => name);
    expect(spans.rows.map(({ path }) => path)).toEqual([...largest, 'p', 'p/late']);
    expect(spans.others.items).toBe(2002 - MOST_ROWS);
    expect(runsIn(spans.others.spans)).toBe(2002 - MOST_ROWS);
  });

  test('never changes how many runs ended in each way', async () => {
    const cases = fc.record({
      jobs: fc.integer({ min: 1, max: 300 }),
      runs: fc.integer({ min: MOST_SPANS, max: 1.3 * MOST_SPANS }),
      pause: fc.integer({ min: 1, max: 80_000 }),
    });
    const property = fc.property(cases, ({ jobs, runs, pause }) => {
      const every = `${Math.ceil((86_400 * jobs) / runs)}s`;
      const all = Array.from({ length: jobs }, (_, at) => until('1d', operation(`job-${at}`, { every, at: `${at}s` })));
      const result = play(pausedAt(pause, 900), all, { horizon: '1d' });
      const spans = everySpan(result.spans);
      expect(spans.length).toBeLessThanOrEqual(MOST_SPANS);
      for (const outcome of ['ok', 'rejected', 'cancelled']) {
        expect(runsIn(spans, outcome)).toBe(result.jobs.reduce((sum, job) => sum + job.runs[outcome], 0));
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 4 });
  });
});
