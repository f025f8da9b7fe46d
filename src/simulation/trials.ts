/** Trials: the scenario again and again, each time with one value drawn from every range. */

import { sha256 } from '@noble/hashes/sha2.js';
import { randomNormal } from 'd3-random';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { LIMITS } from '../base/limits.ts';
import type { Verdict } from '../base/outcomes.ts';
import type { ExpectationFacts, Score } from '../result/facts.ts';
import { allItems, failedRuns } from '../result/simulation.ts';
import type { Scenario } from '../workloads/scenario.ts';
import { type Compiled, compile, type Prepared, prepare } from './compile.ts';
import { isMissed } from './expectations.ts';
import { type Hotspots, scoreOn } from './hotspots.ts';
import type { RunOptions } from './long-run/runner.ts';
import { isFailing } from './verdict.ts';

/** A range's ends are its 5th and 95th percentiles, and no draw goes beyond them. */
const Z95 = 1.6448536269514722;

export interface Trial {
  verdict: Verdict;
  throttled: boolean;
  meetsExpect: boolean;
  missed: { key: string; item?: string }[];
  peakUtilizationPct: number;
  /** By job. */
  failed: boolean[];
  late: boolean[];
  runtimeSeconds: number[];
}

export const isDeadline = (key: string): boolean => key === 'maxRuntime' || key === 'finishBy';

/** The verdict at which a simulation can stop, because it is worse than expected and at least `wanted`. */
export function stopFor({ expect }: Scenario, wanted: 'throttled' | 'fail'): RunOptions['stopAt'] {
  if (expect.verdict === 'fail') return undefined;
  return expect.verdict === 'throttled' ? 'fail' : wanted;
}

/** The draws of one input so far, and the way to more. */
interface Stream {
  draws: number[];
  next(): number;
}

function streamOf(name: string): Stream {
  const generator = xoroshiro128plus(new DataView(sha256(new TextEncoder().encode(name)).buffer).getInt32(0));
  generator.jump();
  const normal = randomNormal.source(() => uniformFloat64(generator))(0, 1 / Z95);
  return { draws: [], next: () => Math.fround(Math.max(-1, Math.min(1, normal()))) };
}

/** The same jobs are tried on many SKUs. */
const knownStreams = new WeakMap<Scenario['jobs'], Map<string, Map<string, Stream>>>();

export class Trials {
  private readonly prepared: Prepared;
  private readonly streams: Map<string, Stream>;
  /** The uncertain inputs, and the names of the jobs that run. */
  readonly inputs: string[];
  readonly jobs: string[];
  /** If set, `run` simulates only these days. */
  hotspots: Hotspots | undefined;

  constructor(
    readonly scenario: Scenario,
    readonly count: number,
    readonly seed: string,
    /** The likely figures, if they are compiled already. */
    likely = compile(prepare(scenario)),
  ) {
    const { context, parts } = likely;
    this.prepared = likely;
    this.streams = knownStreams
      .getOrInsertComputed(scenario.jobs, () => new Map())
      .getOrInsertComputed(seed, () => new Map());
    this.inputs = [...context.inputs];
    this.jobs = parts.map(({ name }) => name);
  }

  /** Where an input lies in at least the first `count` trials. Its name seeds it, so other jobs cannot disturb it. */
  draws(input: string, count: number): number[] {
    const { draws, next } = this.streams.getOrInsertComputed(input, () => streamOf(`${this.seed}\n${input}`));
    while (draws.length < count) draws.push(next());
    return draws;
  }

  /** Without a range, every trial is the same, and one stands for all. */
  get distinct(): number {
    return this.inputs.length > 0 ? this.count : 1;
  }

  /** `prepared` may be the same scenario on another SKU. */
  compiled(trial: number, prepared = this.prepared): Compiled {
    return compile(prepared, { sampler: (input) => this.draws(input, trial + 1)[trial]! });
  }

  /** The long run is left at its first failure, since nothing after that changes the trial's verdict. */
  run(trial: number): Trial {
    const stopAt = this.prepared.timetable.isLongRun ? stopFor(this.scenario, 'fail') : undefined;
    return this.outcomeOf(scoreOn(this.hotspots, this.compiled(trial), stopAt));
  }

  /** No score stands for a debt of years. */
  outcomeOf(result: Score | undefined): Trial {
    if (!result) {
      const all = this.jobs.map(() => true);
      return {
        verdict: 'fail',
        throttled: true,
        meetsExpect: false,
        missed: [{ key: 'verdict' }],
        peakUtilizationPct: LIMITS.magnitude,
        failed: all,
        late: all,
        runtimeSeconds: all.map(() => 0),
      };
    }
    // A trial that was left at a failure says nothing of the jobs that had not yet run.
    const isUnknown = (each: ExpectationFacts): boolean =>
      'neverStarted' in each && result.verdict === 'fail' && this.scenario.expect.verdict !== 'fail';
    const unmet = result.expectations.filter((each) => isMissed(each) && !isUnknown(each));
    const late = new Set(unmet.filter(({ key }) => isDeadline(key)).map(({ item }) => item));
    const failing = new Set(result.findings.flatMap((each) => (each.kind === 'failure' ? each.path : [])));
    const items = result.jobs.map((job) => allItems([job]));
    return {
      verdict: result.verdict,
      throttled: result.findings.some((each) => !isFailing(each)),
      meetsExpect: unmet.length === 0,
      missed: unmet.map(({ key, item }) => ({ key, item })),
      peakUtilizationPct: result.capacity.peakUtilizationPct,
      failed: result.jobs.map((job, at) => failedRuns(job) > 0 || items[at]!.some(({ path }) => failing.has(path))),
      late: items.map((own) => own.some(({ path }) => late.has(path))),
      runtimeSeconds: result.jobs.map((job) => job.runtimeSeconds.max),
    };
  }

  runRange(from: number, to: number): Trial[] {
    return Array.from({ length: Math.min(to, this.distinct) - from }, (_, index) => this.run(from + index));
  }
}
