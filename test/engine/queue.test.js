// An F2 has 20 Spark cores, and a queue of four.
import { expect, test } from 'vitest';
import { codesOf, notebook, operation, play, runsOf, smallPool, timelineOf } from '../builders.js';
import { run } from '../support.js';

const pools = Object.fromEntries([4, 8, 12, 16, 32].map((cores) => [`${cores} cores`, smallPool(cores / 4)]));
const needing = (cores, name, keys) => notebook(name, { pool: `${cores} cores`, ...keys });
const on = (capacity, ...jobs) => play(capacity, jobs, { pools });

test('a small run that would fit does not jump the queue', () => {
  const result = on('F2', needing(16, 'first'), needing(8, 'large', { at: '1m' }), needing(4, 'small', { at: '2m' }));
  expect(timelineOf(result)).toEqual({
    first: [[0, 600, 'ok']],
    large: [[60, 1200, 'queued']],
    small: [[120, 1200, 'queued']],
  });
  expect(result.jobs[2]).toMatchObject({ waitSeconds: { max: 480 }, reasons: [{ code: 'spark-queue' }] });
});

test('nor does it when cores come free, until those before it fit', () => {
  const running = [needing(8, 'short', { duration: '5m' }), needing(12, 'long')];
  const result = on('F2', ...running, needing(16, 'large', { at: '1m' }), needing(4, 'small', { at: '2m' }));
  expect(timelineOf(result)).toMatchObject({ large: [[60, 1200, 'queued']], small: [[120, 1200, 'queued']] });
});

test('an interactive notebook, which cannot queue, takes free cores at once', () => {
  const open = needing(4, 'open', { at: '2m', trigger: 'interactive' });
  expect(runsOf(on('F2', needing(16, 'load', { count: 2 }), open), 'open')).toEqual([[120, 720, 'ok']]);
});

test('a run that times out in the queue never starts, and lets the next one in', () => {
  const large = needing(8, 'large', { at: '1m', timeout: '2m' });
  const result = on('F2', needing(16, 'first'), large, needing(4, 'small', { at: '2m' }));
  expect(timelineOf(result)).toMatchObject({ large: [[60, 180, 'failed']], small: [[120, 780, 'queued']] });
  expect(result.jobs[1]).toMatchObject({ startedRuns: 0, cuSeconds: 0, reasons: [{ code: 'timeout' }] });
});

test('time in the queue counts towards the timeout', () => {
  const result = on('F2', needing(16, 'load', { count: 2, timeout: '15m' }));
  expect(runsOf(result, 'load')).toEqual([
    [0, 600, 'ok'],
    [0, 900, 'failed'],
  ]);
  expect(result.jobs[0].cuSeconds).toBe(8 * 900);
});

test('a place in the queue is free again once its run has started', () => {
  const late = needing(16, 'late', { at: '11m', count: 2 });
  expect(runsOf(on('F2', needing(16, 'load', { count: 5, duration: '10m' }), late), 'late')).toEqual([
    [660, 660, 'rejected'],
    [660, 3600, 'queued'],
  ]);
});

test.each([
  ['24h', [0, 86_400 + 600, 'queued']],
  ['24h1s', [0, 86_400, 'cancelled']],
])('a run waits for 24 hours and no longer: behind one of %s', (duration, run) => {
  expect(runsOf(on('F2', needing(16, 'first', { duration }), needing(8, 'next')), 'next')).toEqual([run]);
});

test('after a resize down, running work finishes, and a queued run that can never fit is rejected', () => {
  const capacity = { sku: 'F8', changes: [{ at: '70s', resize: 'F2' }] };
  const result = on(capacity, needing(32, 'large', { count: 2 }), needing(4, 'small'));
  expect(timelineOf(result)).toEqual({
    large: [
      [0, 70, 'rejected'],
      [0, 600, 'ok'],
    ],
    small: [[0, 1200, 'queued']],
  });
  expect(codesOf(result.jobs[0])).toEqual(['pool-too-large']);
});

test('a resize up lengthens the queue, and lets in a pool that was too large', () => {
  const capacity = { sku: 'F2', changes: [{ at: '1h', resize: 'F8' }] };
  const { jobs } = on(capacity, needing(32, 'before'), needing(32, 'later', { at: '1h', count: 10 }));
  expect(jobs).toMatchObject([{ verdict: 'rejected' }, { runs: { ok: 1, queued: 8, rejected: 1 } }]);
});

test('a long queue keeps its order, also when a run leaves it', () => {
  // Two of these copies do not fit in a workspace's 400 units.
  const copy = (name, keys) => ({ name, type: 'copy', units: 256, duration: '1m', ...keys });
  const late = [copy('leaves', { at: '250m', timeout: '1m' }), copy('last', { at: '250m' })];
  const result = on('F2048', copy('many', { count: 300 }), ...late);
  expect(runsOf(result, 'many').map(([, end]) => end / 60)).toEqual(Array.from({ length: 300 }, (_, at) => at + 1));
  expect(timelineOf(result)).toMatchObject({
    leaves: [[250 * 60, 251 * 60, 'failed']],
    last: [[250 * 60, 301 * 60, 'queued']],
  });
});

test('peaks are counted for each pool, and for all together', () => {
  const again = needing(8, 'again', { at: '1h', count: 3 });
  const result = on('F2', needing(8, 'a', { count: 3 }), needing(4, 'b', { count: 2 }), again);
  const peaks = result.pools.map(({ name, peakConcurrency, peakQueue }) => [name, peakConcurrency, peakQueue]);
  expect(peaks.filter(([, running]) => running > 0).sort()).toEqual([
    ['4 cores', 2, 2],
    ['8 cores', 2, 1],
  ]);
  expect(result.spark).toMatchObject({ cores: 20, peakCores: 16, queueLimit: 4, peakQueue: 3 });
});

test('a job that shares nothing with another cannot change which of its runs time out in the queue', () => {
  const work = [operation('work', 1, { duration: '1h' })];
  const slow = { name: 'slow', type: 'pipeline', activities: work, concurrency: 3, count: 6, timeout: '10m', at: '1m' };
  // The three that run were submitted first, so they time out first, and the other three start before their own time is up.
  for (const count of [1, 2, 3, 4, 5]) {
    const other = operation('other', 1, { duration: '11m', count });
    const [{ runs, activities }] = run('F64', [slow, other]).jobs;
    expect([runs.failed, activities[0].runs.total]).toEqual([6, 6]);
  }
});
