/** Fills an import's placeholders from the recorded runs of its items, with a note on each. */

import { max, mean, median } from 'd3-array';
import { formatDuration, formatNumber, plural } from '../../base/format.ts';
import { MINUTE, SECOND } from '../../base/time.ts';
import { listsIn } from '../../scenario/outline.ts';
import type { Data } from '../../scenario/path.ts';
import { callsIn, entriesByPath, everyActivity } from '../definition/outline.ts';
import { isPlaceholder } from '../definition/placeholders.ts';
import { type AddNote, listAt, notesAt } from '../definition/read.ts';
import type { Imported } from '../workspace/jobs.ts';
import { chooseBranch } from './branches.ts';
import type { Live, LiveCatalog } from './catalog.ts';
import { type ActivityRun, coveredMs, lengthOf, succeeded, type TimeSpan } from './history.ts';
import type { JobHistory } from './job-histories.ts';
import { countLoop, type PipelineRun, runsOf, sizeItems, UNEVEN } from './loops.ts';
import { durationOf, timeText } from './ranges.ts';
import { type Spark, USES_SESSION } from './spark.ts';
import { measureCopy, setDuration } from './work.ts';

export interface MeasureOptions {
  /** The simulated runtime of a job that has its workspace's capacity to itself, if it ends well there. */
  runtimeAlone(job: Data, live: Live): number | undefined;
  link: boolean;
}

const inWords = (ms: number): string => formatDuration(ms / SECOND);
const eachAlone = (runs: TimeSpan[]): TimeSpan[][] => runs.map((run) => [run]);

export class Measurer {
  private readonly jobs: Map<unknown, Data>;
  /** The pipelines whose median run waited for Spark's cores, with the times of that run. */
  private readonly queued = new Map<unknown, { recordedMs: number; waitMs: number; overheadMs: number }>();
  private readonly fitted = new Set<Data>();

  constructor(
    private readonly imported: Imported,
    private readonly live: LiveCatalog['live'],
    private readonly spark: Spark,
    private readonly histories: Map<Data, JobHistory>,
    private readonly options: MeasureOptions,
  ) {
    this.jobs = new Map(imported.jobs.map((job) => [job.name, job]));
  }

  measureAll(): void {
    for (const job of this.imported.jobs) this.measureJob(job);
    this.spark.setStartups();
    for (const job of this.histories.keys()) this.fit(job);
  }

  /** A recorded wait that the scenario's own load does not cause came from other load, so it stays as overhead. */
  keepUnexplainedWaits(simulateAll: () => Map<unknown, number>): void {
    const runtimes = this.queued.size > 0 ? simulateAll() : new Map();
    for (const job of this.imported.jobs.filter(({ name }) => this.queued.has(name) && runtimes.has(name))) {
      const { recordedMs, waitMs, overheadMs } = this.queued.get(job.name)!;
      const missingMs = Math.min(waitMs, recordedMs - runtimes.get(job.name)!);
      if (missingMs < SECOND) continue;
      job.overhead = timeText(overheadMs + missingMs);
      const why = `It waited ${inWords(missingMs)} for Spark, which no job here explains. That is kept in its overhead, on any SKU.`;
      notesAt(this.imported, job.name as string)('assumed', why);
    }
  }

  /** The item behind a job, or behind an activity that runs a notebook. */
  private liveAt(path: string): Live | undefined {
    return this.live.get(this.imported.origins.get(path)!);
  }

  private measureJob(job: Data): void {
    const name = job.name as string;
    const note = notesAt(this.imported, name);
    if (job.cuSeconds === 0 || (job.type === 'pipeline' && listAt(job, 'activities').length === 0)) return;
    const { runs = [], samples = [] } = this.histories.get(job) ?? {};
    const item = this.liveAt(name)?.item;
    const isPipeline = item?.type === 'DataPipeline' && job.type === 'pipeline';
    if (isPipeline) this.measureActivities(job, samples);
    if (runs.length === 0) {
      if (job.enabled !== false) note('not-measured', 'No recorded run of it ended well.');
      return;
    }
    const over = plural(runs.length, 'run');
    if (!isPipeline) this.measureWork(job, eachAlone(runs), item?.id ?? '', note);
    else if (samples.length === 0) {
      // A duration on the whole pipeline would hide changes to its activities from the gate.
      if (!this.options.link) job.duration = durationOf(runs.map(lengthOf));
      note('not-measured', `It had ${over}, but the service gave none of their activities.`);
      return;
    }
    const [usualMs, meanMs] = [median(runs, lengthOf)!, mean(runs, lengthOf)!];
    const timed = `Timed over ${over}, with a median of ${inWords(usualMs)}.`;
    if (isPlaceholder(job.cuSeconds) || isPlaceholder(job.duration))
      note('assumed', `${timed} That does not tell its CU: take it from the Capacity Metrics app.`);
    else note('derived', `${timed} Its CU is derived from the times, at the documented rates.`);
    if (meanMs > UNEVEN * usualMs)
      note(
        'uneven',
        `Its mean run is ${formatNumber(meanMs / usualMs, 1)} times its median, and the longest took ${inWords(max(runs, lengthOf)!)}.`,
      );
  }

  /** `runs` has a list for each run of the job: one entry, or one for each item of a loop. */
  private measureWork(data: Data, runs: TimeSpan[][], itemId: string, note: AddNote, pipeline?: string): void {
    if (USES_SESSION.includes(data.type as string)) this.spark.measure(data, runs.flat(), itemId, note, pipeline);
    if (data.type === 'copy') measureCopy(data, runs as ActivityRun[][], note);
    const times = runs.map((own) => mean(own, (run) => this.spark.workMs(run))!);
    setDuration(data, times, note);
  }

  private measureActivities(job: Data, runs: PipelineRun[]): void {
    const entries = [...entriesByPath([job])].slice(1);
    const loops = entries.filter(([, { data }]) => data.type === 'foreach' || data.type === 'until');
    const looped = new Set(loops.flatMap(([, { data }]) => everyActivity(data.activities)));
    for (const [path, entry] of entries) {
      const { data } = entry;
      const note = notesAt(this.imported, path);
      const item = this.liveAt(path)?.item;
      const seen = runs.map((run) => succeeded(runsOf(run, [data]))).filter(({ length }) => length > 0);
      // A notebook's own runs stand in for an activity that has none.
      const own: TimeSpan[][] = seen.length > 0 ? seen : eachAlone(succeeded(item?.runs ?? []));
      // An invoked job has figures of its own, and the definition may fix the time of a wait or a deactivated activity.
      const isKnown = data.type === 'invoke' || (data.duration !== undefined && !isPlaceholder(data.duration));
      if (data.type === 'foreach' || data.type === 'until') countLoop(data, runs, note);
      else if (data.type === 'if' || data.type === 'switch') chooseBranch(data, runs, looped.has(data), note);
      else if (own.length > 0 && !isKnown && listsIn(entry).length === 0)
        this.measureWork(data, own, item?.id ?? '', note, job.name as string);
    }
  }

  /** Sizes a pipeline's items, and gives it the time that its activities leave over. What it invokes comes first. */
  private fit(job: Data): void {
    const name = job.name as string;
    const [live, history] = [this.liveAt(name), this.histories.get(job)];
    if (this.fitted.has(job) || job.type !== 'pipeline' || !live || !history) return;
    this.fitted.add(job);
    for (const call of callsIn(job)) this.fit(this.jobs.get(call.job)!);
    const { runs, samples } = history;
    if (samples.length === 0 && live.item.type === 'DataPipeline') return;

    const runtimeOf = (activities: unknown) => this.options.runtimeAlone({ name, type: 'pipeline', activities }, live);
    const times = { runtimeOf, slackMs: (run: TimeSpan) => this.spark.slackMs(run) };
    for (const loop of everyActivity(job.activities))
      if (loop.type === 'foreach' && typeof loop.items === 'number') sizeItems(loop, samples, times);

    // Waits for Spark's cores are not the pipeline's own: the simulation has them wherever the load causes them.
    const waitIn = (activities: PipelineRun): number =>
      coveredMs([...activities.values()].flat().map((run) => this.spark.waitOf(run)));
    const [recordedMs, simulatedMs] = [median(runs, lengthOf)!, runtimeOf(job.activities)];
    const note = notesAt(this.imported, name);
    if (simulatedMs === undefined) return;
    const waitMs = median(samples, waitIn) ?? 0;
    const overheadMs = Math.max(0, recordedMs - waitMs - simulatedMs);
    if (waitMs > 0) this.queued.set(name, { recordedMs, waitMs, overheadMs });
    job.overhead = timeText(overheadMs);
    if (simulatedMs > 1.1 * recordedMs)
      note(
        'uneven',
        `Its activities take ${inWords(simulatedMs)} as simulated, but its median run took ${inWords(recordedMs)}.`,
      );
    else if (overheadMs > Math.max(2 * MINUTE, recordedMs / 4) && samples.length > 0)
      note('uneven', `No activity accounts for ${inWords(overheadMs)} of its median run, so that time is not billed.`);
  }
}
