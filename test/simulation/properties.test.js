import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulate } from '../../src/index.ts';
import { controls, scenarios } from '../arbitraries.js';
import { allItems } from '../builders.js';
import { fabplan, validated } from '../support.js';

const cuOf = (sku) => Number(sku.slice(1));
const expectClose = (value, wanted) => expect(Math.abs(value - wanted)).toBeLessThan(0.05 + 1e-7 * wanted);

test('the generator makes every type of job and activity that runs and needs no file', async () => {
  const { definitions } = JSON.parse((await fabplan(['schema'])).stdout);
  const types = [...definitions.job.oneOf, ...definitions.activity.oneOf].map(
    ({ properties }) => properties.type.const,
  );
  const made = JSON.stringify(await fc.sample(scenarios, { seed: 1, numRuns: 500 }));
  expect(types.filter((type) => !made.includes(`"type":"${type}"`))).toEqual(['replay', 'onelake-storage']);
});

test('all usage is smoothed once and belongs to a job, no core is used twice, and all that is taken is given back', async () => {
  const property = fc.property(scenarios, (data) => {
    let smoothed = 0;
    const onTimepoint = (row) => {
      smoothed += (row.utilizationPct / 100) * 30 * cuOf(row.sku);
    };
    const { capacity, jobs, spark, series } = simulate(validated(data), { ranges: false, onTimepoint, points: 2000 });
    expectClose(smoothed, capacity.totalCuSeconds);
    expectClose(
      jobs.reduce((sum, job) => sum + job.cuSeconds, 0),
      capacity.totalCuSeconds,
    );
    expect(spark.peakCores).toBeLessThanOrEqual(spark.cores);
    expect(spark.peakQueue).toBeLessThanOrEqual(Math.max(4, capacity.cu));
    for (const channel of ['rawCu', 'sparkCores', 'sparkQueue']) expect(series[channel].at(-1)).toBeCloseTo(0);
  });
  await fc.assert(property, { seed: 2, numRuns: 120 });
});

test('with pauses, overage and on-demand meters, every CU-second is paid for exactly once', async () => {
  const property = fc.property(scenarios, controls, (data, control) => {
    let covered = 0;
    const onTimepoint = (row) => {
      const budget = row.paused ? 0 : 30 * cuOf(row.sku);
      covered += Math.min(budget, row.carryforwardCuSeconds + (row.utilizationPct / 100) * budget);
    };
    const { capacity } = simulate(validated({ ...data, capacity: { ...data.capacity, ...control } }), {
      ranges: false,
      onTimepoint,
    });
    expectClose(
      covered + capacity.pauseCuSeconds + capacity.overageCuSeconds + capacity.onDemandCuSeconds,
      capacity.totalCuSeconds,
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});

test('every run that is due has one outcome, and every figure is a number', async () => {
  const property = fc.property(scenarios, controls, (data, control) => {
    const result = simulate(validated({ ...data, capacity: { ...data.capacity, ...control } }));
    for (const [index, { type, at, every, count = 1, schedules }] of data.jobs.entries()) {
      if (type === 'reports' || schedules || at === undefined) continue;
      const due = every ? Math.ceil((43_200 - Number.parseInt(at, 10)) / Number.parseInt(every, 10)) : 1;
      expect(result.jobs[index].runs.total).toBe(due * count);
    }
    // A Fail activity only counts if it fails its job.
    const hasFailed = ({ reasons }) =>
      reasons.some(
        ({ outcome, code }) =>
          ['rejected', 'failed', 'cancelled'].includes(outcome) && !['fail-activity', 'parent-ended'].includes(code),
      );
    const failed = allItems(result.jobs).some(hasFailed) || result.jobs.some(({ runs }) => runs.failed > 0);
    expect(result.verdict === 'fail').toBe(failed);
    JSON.stringify(result, (key, value) => {
      if (typeof value === 'number' && key !== 'correlation')
        expect(Number.isFinite(value) && value >= 0, `${key} is ${value}`).toBe(true);
      if (key === 'code' || key === 'message') expect(value).toMatch(/^(?!.*(undefined|NaN))\w/);
      return value;
    });
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

/** What must not depend on the order or the names of jobs, to within the rounding of sums. */
function totalsOf({ verdict, capacity, spark, cost, jobs }, names) {
  const byJob = names.flatMap((name) => allItems(jobs.filter((job) => job.name === name)));
  return {
    verdict,
    capacity: { ...capacity, stages: capacity.stages.map(({ causes, setOffBy, ...stretch }) => stretch) },
    spark,
    cost,
    items: byJob.map(({ runs, runtimeSeconds, waitSeconds, cuSeconds }) => ({
      runs,
      runtimeSeconds,
      waitSeconds,
      cuSeconds,
    })),
  };
}

const roughly = (value) =>
  JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'number' ? expect.closeTo(each, 1.5) : each));

const withControls = fc
  .tuple(scenarios, controls)
  .map(([data, control]) => ({ ...data, capacity: { ...data.capacity, ...control } }));

test('the names of jobs change no total', async () => {
  const awkward = ['default', 'starter', 'constructor', 'fixed', 'a0', 'q0', 'tag', '1', 'J0', 'a b'];
  const property = fc.property(withControls, fc.shuffledSubarray(awkward, { minLength: 7 }), (data, names) => {
    const renamed = JSON.parse(JSON.stringify(data), (key, value) =>
      key === 'job' || key === 'gateway' ? names[data.jobs.findIndex(({ name }) => name === value)] : value,
    );
    for (const [index, job] of renamed.jobs.entries()) job.name = names[index];
    const [before, after] = [data, renamed].map((each) =>
      totalsOf(
        simulate(validated(each), { ranges: false }),
        each.jobs.map(({ name }) => name),
      ),
    );
    expect(after).toEqual(before);
  });
  await fc.assert(property, { seed: 6, numRuns: 50 });
});

/**
 * File order settles one thing: which of two jobs goes first when both submit a run, an activity or a retry at the same
 * millisecond. That decides who gets the last cores, slot, seat or place in a queue. So each job starts on a millisecond
 * of its own, and a case is dropped if two jobs still submit together. Loads that are always there wait for nothing.
 */
function hasTie({ spans }) {
  const submitters = new Map();
  for (const { path, spans: runs } of spans.rows.filter(({ stream }) => !stream)) {
    const [job] = path.split('/');
    for (const { fromSeconds } of runs) {
      if ((submitters.get(fromSeconds) ?? job) !== job) return true;
      submitters.set(fromSeconds, job);
    }
  }
  return false;
}

test('nor does their order, unless two submit at the same instant', async () => {
  const property = fc.property(withControls, (data) => {
    const jobs = data.jobs.map((job, index) =>
      job.at ? { ...job, at: job.at.replace('s', `.${index + 1}07s`) } : job,
    );
    const [forwards, backwards] = [jobs, jobs.toReversed()].map((each) =>
      simulate(validated({ ...data, jobs: each }), { ranges: false, spans: true }),
    );
    fc.pre(jobs.length > 1 && !hasTie(forwards));
    const names = jobs.map(({ name }) => name);
    expect(totalsOf(backwards, names)).toEqual(roughly(totalsOf(forwards, names)));
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
