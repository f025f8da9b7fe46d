/** What has a date counts only in its own months: a job that starts in September, a backfill, a planned resize. */

import { greatest, least, range } from 'd3-array';
import { DAY } from '../../base/time.ts';
import { skuNamed } from '../../fabric/skus.ts';
import { withSku } from '../../scenario/edit.ts';
import { offsetOf, type When } from '../../scenario/schedule.ts';
import type { CapacitySettings } from '../../scenario/schema/settings.ts';
import { withCapacity } from '../../scenario/tenant.ts';
import type { Moment } from '../../scenario/time.ts';
import { type Timetable, timetableOf } from '../../simulation/timetable.ts';
import { isOngoingType, type Job } from '../../workloads/index.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { Future, type StableMonths } from './future.ts';

type PlannedChange = CapacitySettings['changes'][number];

const isReplayed = ({ jobs }: Scenario): boolean => jobs.some(({ type, enabled }) => type === 'replay' && enabled);

/** The local midnight at which a calendar month begins. Month 0 is that of the start, or that in which a recording ends. */
export function monthStart(scenario: Scenario, month: number): number {
  const { start, horizon = 0 } = scenario;
  const date = new Date(start.wallMs + (isReplayed(scenario) ? Math.max(0, horizon - DAY) : 0));
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + month);
}

const NO_WHEN = { at: undefined, every: undefined, cron: undefined };
const whensOf = (job: Job): When[] => [job, ...(job.schedules ?? [])];
const isResize = (change: PlannedChange): boolean => Boolean(change.resize && !change.cron && change.for === undefined);

/** For how long one firing is there. */
function lengthOf(job: Job): number {
  if (!isOngoingType(job.type)) return 0;
  return 'duration' in job && typeof job.duration === 'number' ? job.duration : Number.POSITIVE_INFINITY;
}

class Month {
  private readonly fromMs: number;
  private readonly toMs: number;
  /** What happens before this stands for every month: the first day, a short horizon, or a recording. */
  private readonly typicalMs: number;
  /** Whether one job ends and another begins in this month. They then keep their dates, and do not overlap. */
  private readonly isHandover: boolean;

  constructor(
    private readonly scenario: Scenario,
    private readonly timetable: Timetable,
    month: number,
  ) {
    const { horizon = Number.POSITIVE_INFINITY, jobs } = scenario;
    this.fromMs = offsetOf({ wallMs: monthStart(scenario, month) }, timetable.calendar);
    this.toMs = offsetOf({ wallMs: monthStart(scenario, month + 1) }, timetable.calendar);
    this.typicalMs = horizon <= 31 * DAY || isReplayed(scenario) ? timetable.spanMs : DAY;
    this.isHandover = (['at', 'until'] as const).every((key) =>
      jobs.flatMap(whensOf).some((when) => this.isInside(this.dateOf(when, when[key]))),
    );
  }

  /** Milliseconds from the start. Nothing for a time of day, or a moment so early that it stands for every month. */
  private dateOf({ timezone = this.scenario.timezone }: When, moment: Moment | undefined): number | undefined {
    if (!moment || 'timeOfDayMs' in moment) return undefined;
    const ms = offsetOf(moment, { ...this.timetable.calendar, zone: timezone });
    return ms >= this.typicalMs ? ms : undefined;
  }

  private isInside(ms: number | undefined): boolean {
    return ms !== undefined && ms > this.fromMs && ms < Math.min(this.toMs, this.timetable.spanMs);
  }

  /** As if this month went on for good. Nothing if it does not fire in this month. */
  private settled<T extends When>(when: T, lastsMs: number): T | undefined {
    const { every, cron, everyMonths } = when;
    const [atMs, untilMs] = [this.dateOf(when, when.at), this.dateOf(when, when.until)];
    if ((atMs ?? 0) >= this.toMs || (untilMs !== undefined && untilMs <= this.fromMs)) return undefined;
    if (!every && !cron && lastsMs < Number.POSITIVE_INFINITY)
      return atMs !== undefined && atMs + lastsMs < this.fromMs ? undefined : when;
    const goes = (ms: number | undefined): ms is number => ms !== undefined && !(this.isHandover && this.isInside(ms));
    return {
      ...when,
      ...(goes(atMs) && !everyMonths && { at: every && { offsetMs: (atMs % every) - every } }),
      ...(goes(untilMs) && { until: undefined }),
    };
  }

  private jobOf(job: Job): Job {
    const own = this.settled(job, lengthOf(job));
    const schedules = job.schedules?.flatMap((each) => this.settled(each, 0) ?? []);
    if (own) return schedules ? { ...own, schedules } : own;
    return schedules ? { ...job, ...NO_WHEN, schedules } : { ...job, enabled: false };
  }

  /** A month in which it is resized for good is held to the smaller SKU. */
  private withCapacity(scenario: Scenario, capacity: CapacitySettings): Scenario {
    const dated = capacity.changes.filter(isResize).flatMap((change) => {
      const ms = this.dateOf(change, change.at);
      return ms === undefined ? [] : { change, ms, sku: change.resize! };
    });
    const earlier = dated.filter(({ ms }) => ms <= this.fromMs);
    const past = greatest(earlier, ({ ms }) => ms);
    const during = dated.filter(({ ms }) => ms > this.fromMs && ms < this.toMs).map(({ sku }) => sku);
    const sku = least([past?.sku ?? capacity.sku, ...during], (name: string) => skuNamed(name).cu)!;
    const changes = capacity.changes.flatMap((change) => {
      if (isResize(change) && (past || dated.some((each) => each.change === change))) return [];
      return change.cron || change.for !== undefined ? (this.settled(change, change.for ?? 0) ?? []) : change;
    });
    return withSku(withCapacity(scenario, { ...capacity, changes }), sku);
  }

  get scenarioThen(): Scenario {
    const jobs = this.scenario.jobs.map((job) => this.jobOf(job));
    const withJobs: Scenario = { ...this.scenario, jobs };
    return withJobs.capacities.reduceRight((then, each) => this.withCapacity(then, each), withJobs);
  }
}

/** Nothing is expected of a job in the months in which it does not run. */
function withoutIdleExpectations(then: Scenario, { slots }: Timetable): Scenario {
  const wereOn = new Set(slots.filter(({ isOff }) => !isOff).map(({ index }) => index));
  const idle = timetableOf(then)
    .slots.filter(({ isOff, index }) => isOff && wereOn.has(index))
    .map(({ index }) => `${then.jobs[index]!.name}/`);
  const jobs = [...then.expect.jobs].filter(([path]) => !idle.some((name) => `${path}/`.startsWith(name)));
  return { ...then, expect: { ...then.expect, jobs: new Map(jobs) } };
}

const keyOf = ({ jobs, capacities }: Scenario): string =>
  JSON.stringify([capacities, jobs.map((job) => [job.enabled, whensOf(job).map(({ at, until }) => [at, until])])]);

/** Months 0 to `last`. Where nothing recurs, the scenario as a whole stands for every month. */
export function periodsOf(scenario: Scenario, last: number): StableMonths[] {
  const timetable = timetableOf(scenario);
  const asWritten = new Future(scenario, timetable);
  if (!timetable.recurs) return [{ from: 0, to: last, future: asWritten }];
  const known = new Map([[keyOf(scenario), asWritten]]);
  const periods: StableMonths[] = [];
  for (const month of range(last + 1)) {
    const then = new Month(scenario, timetable, month).scenarioThen;
    const future = known.getOrInsertComputed(keyOf(then), () => new Future(withoutIdleExpectations(then, timetable)));
    if (periods.at(-1)?.future === future) periods.at(-1)!.to = month;
    else periods.push({ from: month, to: month, future });
  }
  return periods;
}
