/** The kinds of node that a job is made of. Times are milliseconds. */
import type { Reason } from '../../base/reasons.ts';
import type { Recording } from '../../base/recording.ts';
import type { Sku } from '../../fabric/skus.ts';
import type { BillingRules } from '../capacity/account.ts';
import type { Claim } from '../kernel/resource.ts';
import type { RunRules } from '../kernel/run.ts';

export interface NodeBase extends RunRules, BillingRules {
  /** Why no run can work on this SKU. */
  cannotRun: ((sku: Sku) => Reason | undefined) | undefined;
  /** Ends a run that is at work when background rejection starts. */
  endsOnRejection: Reason | undefined;
  /** For a graph or a loop: time of its own, before its children start. */
  overheadMs: number;
  /** The uptime of a gateway that it goes through. */
  keepsUp: Task | undefined;
}

/** How a task competes for the cores of a session. */
export interface Sharing {
  /** The cores that it is served with, and the most of them that it keeps busy. */
  cores: number;
  busyCores: number;
  /** A task shorter than this keeps only that part of its cores busy. */
  fillMs: number;
  /** With a share s of the cores that the tasks would keep busy, their speed is s ** exponent. */
  exponent: number;
}

/** A cluster that outlives the tasks that it serves, as one of those tasks needs it. */
export interface SessionSpec {
  /** Tasks with the same id can use one session; without an id, none is reused. */
  id: number | undefined;
  seats: number;
  claim: Claim | undefined;
  coldStartMs: number;
  warmStartMs: number;
  /** How long it stays up after this task, if no other is left. */
  idleMs: number;
  /** Its draw while it serves this task, and while it is idle after it. */
  busyCu: number;
  idleCu: number;
  /** Set if the tasks in the session slow each other down. */
  sharing?: Sharing;
}

/** One piece of work. */
export interface Task extends NodeBase {
  kind: 'task';
  /** Unbilled time before the work. */
  startupMs: number;
  ms: number;
  /** The part of `ms` that is the same for a large loop item and a small one. */
  fixedMs: number;
  /** CU-seconds for this much work. */
  bill(ms: number): number;
  session: SessionSpec | undefined;
  /** It fails after this much work. Unlike a timeout, this leaves out the time that it waited. */
  workLimit?: { ms: number; reason: Reason };
}

export type Ending = 'succeeded' | 'failed' | 'skipped';

/** Children that start when those they need have ended in one of the ways listed. */
export interface Graph extends NodeBase {
  kind: 'graph';
  children: Node[];
  needs: { child: number; on: Ending[] }[][];
  /** The children that need each child. */
  feeds: number[][];
  /** The most children that run at once. */
  atOnce: number | undefined;
}

/** A body run once for each item, the items being dealt to the lanes in advance. */
export interface Loop extends NodeBase {
  kind: 'loop';
  body: Node;
  items: number;
  lanes: number;
  /** An item's size as a multiple of the body's, where items differ. */
  sizeOf: ((item: number) => number) | undefined;
}

/** Starts its body and does not wait for it. */
export interface Launch extends NodeBase {
  kind: 'launch';
  body: Node;
}

/** A stream of small operations, too many to run one by one, that are admitted a timepoint at a time. */
export interface Crowd extends NodeBase {
  kind: 'crowd';
  /** The rate of operations in each part of its time, in order. */
  phases: { ms: number; perSecond: number }[];
  untilMs: number;
  cuSecondsEach: number;
  msEach: number;
}

/** A constant draw that is never rejected, and stops while the capacity is paused. Without `ms`, it has no end. */
export interface Steady extends NodeBase {
  kind: 'steady';
  cu: number;
  ms: number | undefined;
  untilMs: number;
}

/** Recorded usage, sorted by `startMs` from the run's start. It happened, so throttling does not remove it. */
export interface Replay extends NodeBase, Recording {
  kind: 'replay';
}

export type Node = Task | Graph | Loop | Launch | Crowd | Steady | Replay;

export function childNodes(node: Node): Node[] {
  const inner = node.kind === 'graph' ? node.children : 'body' in node ? [node.body] : [];
  return node.keepsUp ? [...inner, node.keepsUp] : inner;
}

/** A node and all that it holds, each before its children. */
export function nodesIn(node: Node, all: Node[] = []): Node[] {
  all.push(node);
  for (const child of childNodes(node)) nodesIn(child, all);
  return all;
}

/** Whether other tasks can use the same session. */
export const sharesSession = (node: Node): boolean => node.kind === 'task' && node.session?.id !== undefined;

/** What a node's runs claim, or their sessions do. */
export const claimOfNode = (node: Node): Claim | undefined =>
  node.claim ?? (node.kind === 'task' ? node.session?.claim : undefined);

export function graphOf(base: NodeBase, children: Node[], needs: Graph['needs'], atOnce?: number): Graph {
  const feeds: number[][] = children.map(() => []);
  for (const [slot, own] of needs.entries()) for (const { child } of own) feeds[child]!.push(slot);
  return Object.assign(base, { kind: 'graph' as const, children, needs, feeds, atOnce });
}
