import { refuseMoreThan } from '../base/input-error.ts';
import { LIMITS } from '../base/limits.ts';
import type { Reason, Wait } from '../base/reasons.ts';
import type { CapacitySpec } from '../engine/capacity/capacity.ts';
import type { NodeBase, Task } from '../engine/nodes/node.ts';
import type { ResourceSpec } from '../engine/plan.ts';
import type { Range } from '../fabric/figure.ts';
import { RULE_SETS, type RuleSet } from '../fabric/rules.ts';
import { type Sku, skuNamed } from '../fabric/skus.ts';
import { BACKGROUND_REJECTION, INTERACTIVE_REJECTION } from '../fabric/smoothing.ts';
import type { Path } from '../scenario/path.ts';
import type { Assumptions } from '../scenario/schema/assumptions.ts';
import type { GrowthKind } from '../scenario/schema/growth.ts';
import type { Definition } from '../scenario/schema/job.ts';
import type { Settings } from '../scenario/schema/settings.ts';
import { capacityIndexOf } from '../scenario/tenant.ts';
import { capacitySpecOf } from './capacity-spec.ts';
import type { Part } from './part.ts';

/** Where in its range an uncertain input lies, from -1 (the low end) through 0 (likely) to 1 (the high end). */
export type Sampler = (input: string) => number;

/** Where a definition stands in the scenario. */
export interface Place {
  path: Path;
  /** The job that holds the definition, and `job/activity` down to it. */
  job: string;
  label: string;
  /** Ids. */
  capacity: number;
  workspace: number;
  item: number;
  /** Whether it may stand for many Fabric items, as a job with a `count` or an activity in a ForEach does. */
  standsForMany: boolean;
  /** Copies of it that a ForEach runs at once, and the share of its source that each reads. */
  concurrent: number;
  share: number;
  /** How many activities it lies within. */
  depth: number;
  /** Whether its pipeline runs in Azure Data Factory, which then bills its orchestration. */
  isInAdf?: boolean;
}

export const within = (place: Place, name: string, ...keys: Path): Place => ({
  ...place,
  path: [...place.path, ...keys],
  label: `${place.label}/${name}`,
  depth: place.depth + 1,
});

export type Key = (string | number | boolean | undefined)[];

/** What sets a node apart from plain background work that is reported when it ends. */
export type Traits = Partial<NodeBase>;
type Work = Pick<Task, 'ms' | 'bill'> & Partial<Pick<Task, 'startupMs' | 'fixedMs' | 'session'>>;

function plainNode(id: number, { item, capacity }: Pick<Place, 'item' | 'capacity'>, traits: Traits): NodeBase {
  const interactive = traits.interactive ?? false;
  return {
    id,
    item,
    capacity,
    meter: traits.meter,
    interactive,
    rejectAt: 'rejectAt' in traits ? traits.rejectAt : interactive ? INTERACTIVE_REJECTION : BACKGROUND_REJECTION,
    streams: false,
    feeCuSeconds: 0,
    timeout: traits.timeout,
    claim: traits.claim,
    quota: traits.quota,
    retry: undefined,
    overheadMs: 0,
    keepsUp: undefined,
    cannotRun: traits.cannotRun,
    endsOnRejection: traits.endsOnRejection,
  };
}

export const NEVER_REJECTED: Traits = { rejectAt: undefined };

/** What the workloads on one capacity share while a scenario is compiled. That capacity is in view in `scenario`. */
export class Context {
  readonly rules: RuleSet;
  readonly sku: Sku;
  /** By id. The capacities are without their changes. */
  readonly capacities: CapacitySpec[];
  readonly resources: ResourceSpec[];
  /** The uncertain inputs that were met, and the assumptions that were needed. */
  readonly inputs: Set<string>;
  readonly assumed: Set<keyof Assumptions>;
  private readonly shared: Map<string, unknown>;
  private readonly soFar: { nodes: number; isLikely: boolean };

  constructor(
    readonly scenario: Settings,
    private readonly sampler: Sampler,
    readonly compile: (definition: Definition, context: Context, place: Place) => Part,
    /** How many times as much there is of all data, work and use, on top of the scenario's own growth. */
    readonly scale = 1,
    /** That of another capacity of the same scenario. */
    other?: Context,
  ) {
    this.rules = RULE_SETS[scenario.rules];
    this.sku = skuNamed(scenario.capacity.sku);
    this.capacities = other?.capacities ?? scenario.capacities.map((each) => capacitySpecOf(each, scenario));
    this.resources = other?.resources ?? [];
    this.inputs = other?.inputs ?? new Set();
    this.assumed = other?.assumed ?? new Set();
    this.shared = other?.shared ?? new Map();
    this.soFar = other?.soFar ?? { nodes: 0, isLikely: true };
  }

  /** The context of the capacity with this id. */
  on(id: number): Context {
    const { scenario, sampler, compile, scale } = this;
    const capacity = scenario.capacities[id]!;
    if (capacity === scenario.capacity) return this;
    return this.once(['context', id], () => new Context({ ...scenario, capacity }, sampler, compile, scale, this));
  }

  /** Where the job at this index stands when it runs on its own. */
  placeOfJob(index: number): Place {
    const job = this.scenario.jobs[index]!;
    return {
      path: ['jobs', index],
      job: job.name,
      label: job.name,
      capacity: capacityIndexOf(this.scenario, job),
      workspace: job.workspace === undefined ? 0 : this.idOf('workspace', job.workspace),
      item: 0,
      standsForMany: job.count > 1,
      concurrent: job.count,
      share: 1,
      depth: 0,
    };
  }

  /** Whether every value picked so far was the likely one. */
  get isLikely(): boolean {
    return this.soFar.isLikely;
  }

  /** One value from a range. `costlyEnd` is -1 where the low end is the costly one. */
  pick({ low, likely, high }: Range, input: string, costlyEnd: 1 | -1 = 1): number {
    if (low === high) return likely;
    this.inputs.add(input);
    const at = costlyEnd * this.sampler(input);
    this.soFar.isLikely &&= at === 0;
    const [end, way] = [at < 0 ? low : high, Math.abs(at)];
    return end > 0 && likely > 0 ? likely * (end / likely) ** way : likely + (end - likely) * way;
  }

  /** How many times as much data, or as many users, a job has as the scenario states. */
  growth({ job }: Pick<Place, 'job'>, kind: GrowthKind = 'data'): number {
    const { jobs, growth, monthsAhead } = this.scenario;
    if (!monthsAhead) return this.scale;
    this.soFar.isLikely = false;
    const own = this.once(['growths'], () => new Map(jobs.map((each) => [each.name, each.growth]))).get(job)?.[kind];
    const rate = own ?? growth[kind];
    return this.scale * (rate ? this.pick(rate, `${own ? `${job}: ` : ''}growth of ${kind}`) ** monthsAhead : 1);
  }

  /** A new context for the scenario as it is written, at its likely figures. */
  atLikely(): Context {
    return new Context({ ...this.scenario, monthsAhead: 0 }, () => 0, this.compile);
  }

  assume<K extends keyof Assumptions>(key: K): Assumptions[K] {
    this.assumed.add(key);
    return this.scenario.assumptions[key];
  }

  /** The one thing with this key in the scenario. */
  once<T>(key: Key, make: () => T): T {
    return this.shared.getOrInsertComputed(key.join('\0'), make) as T;
  }

  /** The same number for the same key, and another for any other. */
  idOf(...key: Key): number {
    return this.once(['id', ...key], () => this.shared.size);
  }

  /** The id of the one resource with this key. */
  resource(key: Key, make: () => ResourceSpec): number {
    return this.once(['resource', ...key], () => this.resources.push(make()) - 1);
  }

  /** The id of a limit that work waits for. `scope` tells apart the limits with one code. */
  slots(
    wait: Wait,
    scope: Key,
    { capacity }: Place,
    limit: (sku: Sku) => number,
    places = Number.POSITIVE_INFINITY,
  ): number {
    return this.resource([wait.code, ...scope], () => {
      const full: Reason = { code: 'queue-full', outcome: 'rejected', wait, places };
      const waiting: Reason = { ...wait, outcome: 'queued' };
      return {
        capacity,
        limit,
        queueLimit: () => places,
        expiryMs: Number.POSITIVE_INFINITY,
        waiting,
        full,
        expired: full,
      };
    });
  }

  /** The keys that every node has, under the scenario's assumptions. */
  node(place: Place, traits: Traits): NodeBase {
    if (this.soFar.nodes >= LIMITS.parts)
      refuseMoreThan(LIMITS.parts, 'jobs, activities and queries, with invoked ones');
    const reporting = this.assume('reporting');
    const streams = reporting === 'by-workload' ? traits.streams : reporting === 'while-running';
    const node = plainNode(this.soFar.nodes++, place, traits);
    node.streams = streams ?? false;
    if (place.isInAdf && traits.meter === 'orchestration') node.meter = 'adfRuns';
    return node;
  }

  task(place: Place, { ms, bill, startupMs = 0, fixedMs = 0, session }: Work, traits: Traits): Task {
    return Object.assign(this.node(place, traits), { kind: 'task' as const, startupMs, ms, fixedMs, bill, session });
  }
}
