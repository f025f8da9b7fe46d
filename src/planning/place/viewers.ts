/** How many people read from some of the workspaces. Where a scenario leaves that open, it is the most there can be. */

import { least, max, sort, sum } from 'd3-array';
import { hostOf } from '../../scenario/tenant.ts';
import { hasUncountedViewers } from '../../simulation/long-run/bill.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { indexIn, type Layout, type Mask, maskOf } from './layout.ts';

/** People who need a licence if any of these workspaces is below F64. */
interface Audience {
  count: number;
  workspaces: Mask;
  /** The most people that read from its capacity today, and from those that are no larger. */
  most: number;
}

export class Viewers {
  private readonly audiences: Audience[];
  private readonly areStated: boolean;
  /** The workspaces whose readers nobody has counted. */
  private readonly uncounted: Mask;

  constructor(scenario: Scenario, names: string[], today: Layout) {
    const { jobs, capacities } = scenario;
    const readers = jobs.flatMap((job) => {
      if (job.type !== 'reports' || !job.enabled) return [];
      const own = [job, hostOf(scenario, job)].map(({ workspace }) => names.indexOf(workspace!));
      const homes = own.map((workspace) => today[indexIn(today, workspace)]!);
      return { count: job.users * job.count, workspaces: maskOf(own), home: least(homes, ({ sku }) => sku.cu) };
    });
    const byCapacity = today.map((group, id) => {
      const own = readers.filter(({ home }) => home === group);
      const users = sum(own, ({ count }) => count);
      const viewers = capacities[id]!.viewers ?? users;
      // `viewers` beyond its readers may read whatever those do, or without any readers, any of its workspaces.
      const workspaces = own.reduce((mask, each) => mask | each.workspaces, 0n) || maskOf(group.members);
      const audiences = viewers > users ? [...own, { count: viewers - users, workspaces }] : own;
      return { cu: group.sku.cu, viewers, audiences };
    });
    this.audiences = byCapacity.flatMap(({ cu, audiences }) => {
      const most = sum(byCapacity, (other) => (other.cu <= cu ? other.viewers : 0));
      return audiences.map(({ count, workspaces }) => ({ count, workspaces, most }));
    });
    this.areStated = capacities.some(({ viewers }) => viewers !== undefined);
    this.uncounted = maskOf(today.flatMap(({ members }, id) => (hasUncountedViewers(scenario, id) ? members : [])));
  }

  of(members: number[]): number {
    const mask = maskOf(members);
    const reading = this.audiences.filter(({ workspaces }) => (workspaces & mask) !== 0n);
    const all = sum(reading, ({ count }) => count);
    return Math.min(all, max(reading, ({ most }) => most) ?? 0);
  }

  /** Each capacity's `viewers`, if the scenario uses that key. Someone who reads from several counts on the smallest. */
  stated(layout: Layout): (number | undefined)[] {
    if (!this.areStated) return layout.map(() => undefined);
    const smallestFirst = sort(layout, ({ sku }) => sku.cu);
    const onFirst = (count: number): number => this.of(smallestFirst.slice(0, count).flatMap(({ members }) => members));
    return layout.map((group) => {
      const at = smallestFirst.indexOf(group);
      const count = onFirst(at + 1) - onFirst(at);
      return count === 0 && (maskOf(group.members) & this.uncounted) !== 0n ? undefined : count;
    });
  }
}
