/** Shares trials out among threads. A trial depends only on its number, so it does not matter who runs it. */

import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Trial, Trials } from '../simulation/trials.ts';
import type { ReportProgress } from './progress.ts';

/** It lies beside this file, both in the source and in the bundle. */
const WORKER_FILE = join(import.meta.dirname, `trial-worker${extname(import.meta.filename)}`);
const MOST_THREADS = 8;
/** A thread takes about this long to start and warm up, so it only pays for work that takes longer. */
const WORTH_A_THREAD_MS = 600;

/** Runs trials until none is left. All threads share `taken`, the count of trials that have been started. */
export function* takeTrials(trials: Trials, taken: Int32Array): Generator<[number, Trial]> {
  for (let next = Atomics.add(taken, 0, 1); next < trials.distinct; next = Atomics.add(taken, 0, 1))
    yield [next, trials.runRange(next, next + 1)[0]!];
}

/** `threads` counts this one. Without it, as many are used as pay. */
export async function runTrials(trials: Trials, threads: number | undefined, report: ReportProgress) {
  const { scenario, count, seed, distinct, hotspots } = trials;
  const workerData = { scenario, count, seed, hotspots, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const all = new Array<Trial>(distinct);
  const workers: Promise<[number, Trial][][]>[] = [];
  const began = performance.now();
  try {
    for (const [number, trial] of takeTrials(trials, workerData.taken)) {
      all[number] = trial;
      const [done, spentMs] = [number + 1, performance.now() - began];
      report(done / distinct);
      const pays = spentMs > WORTH_A_THREAD_MS / 4 && (spentMs / done) * (distinct - done) > WORTH_A_THREAD_MS;
      const wanted = Math.min(distinct, threads ?? (pays ? Math.min(MOST_THREADS, availableParallelism()) : 1));
      while (workers.length < wanted - 1) workers.push(once(new Worker(WORKER_FILE, { workerData }), 'message'));
    }
  } finally {
    // After an error here, this leaves the other threads nothing to take.
    Atomics.store(workerData.taken, 0, distinct);
    await Promise.allSettled(workers);
  }
  for (const [number, trial] of (await Promise.all(workers)).flat(2)) all[number] = trial;
  return all;
}
