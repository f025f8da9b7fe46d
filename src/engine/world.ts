import { least, max, min } from 'd3-array';
import { InputError } from '../base/input-error.ts';
import { LIMITS } from '../base/limits.ts';
import { DAY } from '../base/time.ts';
import { TIMEPOINT_MS } from '../fabric/smoothing.ts';
import type { BookedState } from './booked-state.ts';
import { CapacityAccount } from './capacity/account.ts';
import { Capacity, Readings } from './capacity/capacity.ts';
import { ThrottleAttribution } from './capacity/throttle-attribution.ts';
import { Environment } from './kernel/environment.ts';
import { Quota } from './kernel/quota.ts';
import { Occupancy, Resource } from './kernel/resource.ts';
import type { EndedRun, NodeState, Parent, Run } from './kernel/run.ts';
import { Tally } from './kernel/tally.ts';
import { Trigger } from './kernel/trigger.ts';
import { LaunchRun } from './nodes/container.ts';
import { CrowdRun } from './nodes/crowd.ts';
import { GraphRun } from './nodes/graph.ts';
import { LoopRun } from './nodes/loop.ts';
import { childNodes, claimOfNode, type Node, type Task } from './nodes/node.ts';
import { ReplayRun, SteadyRun } from './nodes/ongoing.ts';
import { MemberRun, type SessionRun } from './nodes/session.ts';
import { EagerRun, ElasticRun, TaskRun } from './nodes/task.ts';
import type { Plan } from './plan.ts';
import type { Footprints } from './shortcut/footprint.ts';
import { Shortcuts } from './shortcut/shortcuts.ts';
import { Site } from './site.ts';

export interface WorldOptions {
  /** Without limits, timeouts or failures. */
  isUnlimited?: boolean;
  /** Whether to work out which jobs caused each spell of throttling. */
  attributes?: boolean;
  /** Called at the start of each counted timepoint, once its stage is set. */
  onTimepoint?(world: World): void;
  /** With `footprints`, the runs of one day come in any order. */
  onRunEnd?(run: EndedRun<Node>): void;
  /** With these, the peaks of draws and of sessions are too low, and those of resources can be too high. */
  footprints?: Footprints;
}

/** The work or the debt would outlast `LIMITS.drainMs`. */
export class EndlessError extends InputError {
  constructor(what: string) {
    const years = Math.round(LIMITS.drainMs / DAY / 365);
    super(`${what} ${years} years after the horizon, which is fabplan's limit. Check the CU-seconds and sizes.`);
  }
}

type RunClass = new (state: BookedState, parent: Parent, size: number) => Run;

const ONGOING_RUNS = { crowd: CrowdRun, steady: SteadyRun, replay: ReplayRun };
const RUNS = { ...ONGOING_RUNS, task: TaskRun, graph: GraphRun, loop: LoopRun, launch: LaunchRun };

/** One simulation of a plan. Read the results off it once it has run. */
export class World {
  readonly env: Environment;
  /** By id. A resource that no node claims is not there. */
  readonly capacities: Capacity[];
  readonly resources = new Map<number, Resource>();
  readonly nodes = new Map<number, BookedState>();
  /** By capacity, and then by the group of their claims. */
  readonly occupancies: Map<string | undefined, Occupancy>[];
  /** By job. */
  readonly triggers: Trigger[];
  readonly shortcuts: Shortcuts | undefined;

  private readonly sites: Site[];
  private readonly quotas = new Map<number, Quota>();
  private readonly openSessions = new Map<number, Set<SessionRun>>();
  private nextTurnMs = Number.NaN;
  /** No capacity changes before then. */
  private nextChangeMs = Number.NEGATIVE_INFINITY;

  constructor(
    readonly plan: Plan,
    private readonly options: WorldOptions = {},
  ) {
    const { footprints = [], onRunEnd } = options;
    const env = new Environment(plan.frame, options.isUnlimited ?? false);
    this.env = env;
    this.nextTurnMs = plan.frame.startMs;
    this.capacities = plan.capacities.map(
      (spec) => new Capacity(spec, env, options.attributes ? new ThrottleAttribution(plan.jobs.length) : undefined),
    );
    this.occupancies = plan.capacities.map(() => new Map());
    this.sites = this.capacities.map((capacity) => new Site(capacity));
    const triggers = plan.jobs.map(
      (job, index) =>
        new Trigger(footprints[index] ? { ...job, arrivals: [] } : job, this.addNode(job.node, index, undefined)),
    );
    for (const trigger of triggers) for (const job of trigger.spec.after) triggers[job]!.dependents.push(trigger);
    for (const site of this.sites) site.fitSku();
    this.triggers = triggers;
    if (!footprints.some(Boolean)) return;
    const { capacities, resources } = this;
    const jobs = footprints.map(
      (footprint, job) =>
        footprint && {
          footprint,
          trigger: triggers[job]!,
          arrivals: plan.jobs[job]!.arrivals,
          states: this.statesOf(job),
        },
    );
    this.shortcuts = new Shortcuts({ env, capacities, resources, onRunEnd }, jobs);
  }

  /** The nodes of a job, each before its children. */
  statesOf(job: number): BookedState[] {
    const states: BookedState[] = [];
    const add = (state: NodeState): void => {
      states.push(state as BookedState);
      state.children.forEach(add);
    };
    add(this.triggers[job]!.state);
    return states;
  }

  /** A figure that rises with each run of the job that starts and is counted. */
  startsOf(job: number): number {
    return this.triggers[job]!.state.tally.started + (this.shortcuts?.timesTaken(job) ?? 0);
  }

  private resourceOf(id: number): Resource {
    return this.resources.getOrInsertComputed(id, () => {
      const spec = this.plan.resources[id]!;
      const resource = new Resource(id, spec, this.env.clock);
      this.sites[spec.capacity]!.resources.set(resource, spec);
      return resource;
    });
  }

  private addNode(node: Node, job: number, parent: BookedState | undefined): BookedState {
    const site = this.sites[node.capacity]!;
    const tally = new Tally(parent?.tally);
    const account = new CapacityAccount(site.capacity, node, tally, job, this.plan.jobs[job]!.whenPaused);
    const claim = claimOfNode(node);
    const pausable = account.usage.payer === 'adf' ? undefined : site.pausable;
    // A run that is stopped stops its children, but not one that it has launched.
    const isOutermost = parent?.node.capacity !== node.capacity || parent.node.kind === 'launch';
    const session = node.kind === 'task' ? node.session : undefined;
    const open =
      session?.id === undefined ? undefined : this.openSessions.getOrInsertComputed(session.id, () => new Set());
    const resource = claim && this.resourceOf(claim.resource);
    const GrowingRun = resource?.rules.growthComesFirst ? EagerRun : ElasticRun;
    const NodeRun = (node.claim?.growth ? GrowingRun : RUNS[node.kind]) as RunClass;
    const state: BookedState = {
      node,
      env: this.env,
      job,
      account,
      tally,
      children: [],
      resource,
      occupancy: claim && this.occupancies[node.capacity]!.getOrInsertComputed(claim.group, () => new Occupancy()),
      quota: node.quota && this.quotas.getOrInsertComputed(node.quota.id, () => new Quota()),
      cannotRun: undefined,
      runsUnderWay: 0,
      underWay: node.kind in ONGOING_RUNS ? site.ongoing : isOutermost ? pausable : undefined,
      atWork: node.endsOnRejection || (site.isResized && node.cannotRun) ? site.atRisk : undefined,
      onEnd: this.options.onRunEnd as BookedState['onEnd'],
      createRun: session
        ? (from, size) => new MemberRun(state as NodeState<Task>, from, size, open, pausable)
        : (from, size) => new NodeRun(state, from, size),
    };
    this.nodes.set(node.id, state);
    site.nodes.push(state);
    state.children.push(...childNodes(node).map((child) => this.addNode(child, job, state)));
    return state;
  }

  /** Warms up, simulates the counted part of the frame, and lets the work finish and the debt drain. */
  run(): this {
    this.warmUp(this.plan.frame.countFromMs);
    this.advanceTo(this.plan.frame.endMs);
    this.drain();
    this.stop();
    return this;
  }

  /** Simulates up to `ms` without counting, and counts from then on. */
  warmUp(ms: number): void {
    this.advanceTo(ms);
    this.setWeight(1);
    this.resetPeaks();
  }

  /** False if it was left because nothing but a debt of more than `mostDebtMs` remained. */
  drain(mostDebtMs = Number.POSITIVE_INFINITY): boolean {
    const isDeepInDebt = ({ ledger, budget }: Capacity): boolean =>
      ledger.booked.all === 0 && ledger.carry * TIMEPOINT_MS > budget * mostDebtMs;
    for (this.turn(); this.hasMoreToDo(); this.turn()) {
      if (this.isIdle && this.capacities.some(isDeepInDebt)) return false;
      if (this.options.onTimepoint) this.options.onTimepoint(this);
      else {
        const leftMs = this.isIdle ? TIMEPOINT_MS * max(this.capacities, ({ ledger }) => ledger.timepointsLeft)! : DAY;
        this.skipRest(this.env.clock.now + leftMs);
      }
    }
    return true;
  }

  get isIdle(): boolean {
    return this.env.runsUnderWay === 0 && this.env.pendingTriggers === 0;
  }

  /** Closes the books. What is still under way stays uncounted. */
  stop(): void {
    this.setWeight(0);
    this.shortcuts?.count();
    for (const { attribution } of this.capacities) attribution?.assign(Number.POSITIVE_INFINITY);
  }

  /** Simulates all that happens before `ms`. */
  advanceTo(ms: number): void {
    const { shortcuts } = this;
    if (!shortcuts) this.turnUntil(ms);
    else {
      for (let days = Math.ceil((ms - this.env.clock.now) / DAY) - 1; days >= 0; days--) {
        shortcuts.open(ms - days * DAY);
        this.turnUntil(ms - days * DAY);
        shortcuts.closeTimepoint();
      }
    }
  }

  private turnUntil(ms: number): void {
    const { onTimepoint } = this.options;
    while (this.nextTurnMs < ms) {
      this.turn();
      if (this.env.weight > 0 && onTimepoint) onTimepoint(this);
      else this.skipRest(ms);
    }
    this.runEventsBefore(ms);
  }

  /** Brings the totals of loads that are simply there up to now. */
  catchUp(): void {
    for (const { ongoing } of this.sites) for (const run of ongoing) run.catchUp();
  }

  setWeight(weight: number): void {
    this.catchUp();
    for (const capacity of this.capacities) {
      capacity.stages.closeSpan();
      capacity.surges.closeSpan();
    }
    this.env.weight = weight;
  }

  private resetPeaks(): void {
    for (const capacity of this.capacities) {
      capacity.peaks = new Readings();
      capacity.recentUtilization = 0;
      capacity.peakCu = capacity.recentCu = capacity.cu;
    }
    for (const resource of this.resources.values()) resource.resetPeaks();
    for (const each of this.occupancies.flatMap((groups) => [...groups.values()]))
      [each.peakRunning, each.peakWaiting] = [each.running, each.waiting];
    for (const { tally } of this.nodes.values()) tally.peakCu = tally.cu;
  }

  private runEventsBefore(ms: number): void {
    while (this.nextChangeMs < ms) this.applyNextChange();
    this.env.clock.runUntil(ms);
  }

  private applyNextChange(): void {
    const { clock } = this.env;
    const first = least(this.sites, (site) => site.nextChangeMs)!;
    if (first.nextChangeMs === this.nextChangeMs) {
      clock.runUntil(Math.max(clock.now, first.nextChangeMs));
      first.assess();
    }
    this.nextChangeMs = min(this.sites, (site) => site.nextChangeMs)!;
  }

  /** Runs up to the start of the next timepoint, and opens it. */
  private turn(): void {
    const { sites, shortcuts } = this;
    this.runEventsBefore(this.nextTurnMs);
    this.nextTurnMs += TIMEPOINT_MS;
    shortcuts?.closeTimepoint();
    for (let id = 0; id < sites.length; id++) {
      sites[id]!.capacity.turn();
      sites[id]!.assess();
      shortcuts?.watch(id);
    }
  }

  /** Just after a turn: passes the turns that would show nothing new, bar the last before anything happens or `limitMs`. */
  private skipRest(limitMs: number): void {
    const { capacities, shortcuts, env } = this;
    if (!env.isUnlimited) for (let id = 0; id < capacities.length; id++) if (!capacities[id]!.isResting) return;
    const eventMs = env.clock.quietUntil(Math.min(limitMs - 1, this.nextChangeMs));
    const most = Math.floor((eventMs - this.nextTurnMs) / TIMEPOINT_MS);
    const timepoints = most > 0 && shortcuts ? shortcuts.lanes.skipEmpty(most) : most;
    if (timepoints <= 0) return;
    for (const { ledger, budget } of capacities) ledger.pass(timepoints, budget);
    this.nextTurnMs += timepoints * TIMEPOINT_MS;
  }

  /** Past the frame's end. It stops a simulation that would go on for years, at once if nothing more can happen. */
  private hasMoreToDo(): boolean {
    const { env, isIdle } = this;
    const leftMs = env.frame.endMs + LIMITS.drainMs - env.clock.now;
    if (!isIdle && leftMs < 0) throw new EndlessError('Work would still be running');
    if (!isIdle || env.isUnlimited) return !isIdle;
    for (const { capacity, nextChangeMs } of this.sites) {
      const isLeftAlone = nextChangeMs === Number.POSITIVE_INFINITY && !capacity.overage;
      const payOffMs = isLeftAlone ? (capacity.ledger.carry / capacity.budget) * TIMEPOINT_MS : 0;
      if (payOffMs > leftMs) throw new EndlessError(`${capacity.sku.name} would still be in debt`);
    }
    return this.capacities.some(({ ledger }) => !ledger.isEmpty);
  }
}
