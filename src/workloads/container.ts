/** Fits what a pipeline, loop, branch or dataflow holds to its measured totals. Only estimates are ever scaled. */

import { sum } from 'd3-array';
import { formatNumber } from '../base/format.ts';
import type { Graph, Loop, Task } from '../engine/nodes/node.ts';
import { runIsolated } from '../engine/run-isolated.ts';
import type { Working } from '../fabric/figure.ts';
import type { Definition } from '../scenario/schema/job.ts';
import type { Context, Place } from './context.ts';
import { measuredOf, measuredWorkings, timeText } from './figures.ts';
import type { Draft, Measurable, Part } from './part.ts';

/** The Capacity Metrics app counts these in their container's row. Anything else is an item with a row of its own. */
const IN_CONTAINER_ROW = ['copy', 'activity', 'wait', 'fail', 'foreach', 'until', 'if', 'switch', 'query'];

/** What holds for a part, by its own keys or by those of the parts around it. */
interface Conditions {
  hasMeasuredTime: boolean;
  isAwaited: boolean;
  hasMeasuredCost: boolean;
  isInContainerRow: boolean;
}

interface Content extends Conditions {
  part: Part;
  /** What holds for its fee, which the part around it pays. */
  around: Conditions;
}

const DIRECTLY_INSIDE: Conditions = {
  hasMeasuredTime: false,
  isAwaited: true,
  hasMeasuredCost: false,
  isInContainerRow: true,
};

/** A placeholder is made up, and so no measurement. */
function hasMeasured({ stated, paths }: Part, key: keyof Measurable, context: Context): boolean {
  const placeholders = context.once(['placeholders'], () => new Set(context.scenario.placeholders.map(String)));
  return stated[key] !== undefined && !paths.some((path) => placeholders.has(String([...path, key])));
}

const contentsOf = (parts: Part[], context: Context, around = DIRECTLY_INSIDE): Content[] =>
  parts.flatMap((part) => {
    // A Spark job may have rows in place of a duration, at a throughput that the user measured.
    const { rows, rowsPerSecond, duration } = part.stated;
    const hasThroughput = Boolean(rows && rowsPerSecond && !duration);
    const own = {
      hasMeasuredTime: around.hasMeasuredTime || hasThroughput || hasMeasured(part, 'duration', context),
      hasMeasuredCost: around.hasMeasuredCost || hasMeasured(part, 'cuSeconds', context),
      isAwaited: around.isAwaited && part.node.kind !== 'launch',
      isInContainerRow: around.isInContainerRow && IN_CONTAINER_ROW.includes(part.type),
    };
    return [{ ...own, part, around }, ...contentsOf(part.children ?? [], context, own)];
  });

/** Gives a function that makes the estimated times that many times as long as they are now. */
function stretcherOf(contents: Content[]): (factor: number) => void {
  const estimates = contents.flatMap(({ part: { node }, hasMeasuredTime, isAwaited, hasMeasuredCost }) =>
    node.kind === 'task' && isAwaited && !hasMeasuredTime ? { task: node, was: { ...node }, hasMeasuredCost } : [],
  );
  return (factor) => {
    for (const { task, was, hasMeasuredCost } of estimates) {
      const ms = Math.round(was.ms * factor);
      const sameBill: Task['bill'] = (at) => was.bill(ms > 0 ? Math.round((at * was.ms) / ms) : was.ms);
      Object.assign(task, { ms, fixedMs: was.fixedMs * factor, bill: hasMeasuredCost ? sameBill : was.bill });
    }
  };
}

const MOST_STEPS = 12;

/** The largest factor at which `runtimeAt` gives `ms`. A longest path is convex, so secants from above reach it. */
function factorFor(ms: number, firstGuess: number, runtimeAt: (factor: number) => number): number {
  let [factor, over] = [firstGuess, runtimeAt(firstGuess) - ms];
  if (over <= 1) return factor;
  let [last, lastOver] = [2 * factor, runtimeAt(2 * factor) - ms];
  for (let step = 0; step < MOST_STEPS && over > 1 && over < lastOver; step++) {
    const next = factor - (over * (last - factor)) / (lastOver - over);
    [last, lastOver, factor, over] = [factor, over, next, runtimeAt(next) - ms];
  }
  return factor;
}

const fitting = (text: string): Working => ({ label: 'To match', text, basis: 'assumed' });

interface MeasuredMatch {
  /** Whether the measured total includes all that is inside. */
  coversAll: boolean;
  working: Working;
}

function fitTime(node: Graph | Loop, contents: Content[], ms: number, context: Context): MeasuredMatch {
  const stretch = stretcherOf(contents);
  const runtimeAt = (factor: number): number => {
    stretch(factor);
    return runIsolated([node], context).nodes.get(node.id)!.tally.maxRuntimeMs;
  };
  const [measuredMs, wholeMs] = [runtimeAt(0), runtimeAt(1)];
  if (ms <= measuredMs) {
    const text = `its measured parts and their start-ups take ${timeText(measuredMs)}, so nothing is scaled`;
    return { coversAll: ms === wholeMs, working: fitting(text) };
  }
  if (wholeMs === measuredMs) {
    node.overheadMs += ms - wholeMs;
    return { coversAll: true, working: fitting(`${timeText(node.overheadMs)} beyond its measured parts is its own`) };
  }
  const factor = factorFor(ms, Math.max(1, (ms - measuredMs) / (wholeMs - measuredMs)), runtimeAt);
  stretch(factor);
  return { coversAll: true, working: fitting(`estimated times inside it x ${formatNumber(factor, 3)}`) };
}

/** A part's usage or its fee, in one run of the container. */
interface PartUsage {
  cuSeconds: number;
  isFee: boolean;
  isMeasured: boolean;
  isInContainerRow: boolean;
  scale(factor: number): void;
}

function reprice(task: Task, factor: number): void {
  const { bill, session } = task;
  task.bill = (ms) => bill(ms) * factor;
  task.session = session && { ...session, busyCu: session.busyCu * factor, idleCu: session.idleCu * factor };
}

function chargesOf(container: Graph | Loop, contents: Content[], context: Context): PartUsage[] {
  const { nodes } = runIsolated([container], context);
  return contents.flatMap(({ part: { node }, around, hasMeasuredTime, hasMeasuredCost, isInContainerRow }) => {
    const account = nodes.get(node.id)?.account;
    if (!account || account.usage.payer === 'adf') return [];
    // The fee of a container holds whatever its own measured total left over.
    const fee: PartUsage = {
      cuSeconds: account.fees.cuSeconds,
      isFee: true,
      isMeasured: node.kind === 'task' ? around.hasMeasuredCost : hasMeasuredCost,
      isInContainerRow: around.isInContainerRow,
      scale: (factor) => Object.assign(node, { feeCuSeconds: node.feeCuSeconds * factor }),
    };
    if (node.kind !== 'task') return [fee];
    const usage: PartUsage = {
      cuSeconds: account.usage.cuSeconds,
      isFee: false,
      // An item's measured time, at its rate, is a measurement of its cost too.
      isMeasured: hasMeasuredCost || (hasMeasuredTime && !isInContainerRow),
      isInContainerRow,
      scale: (factor) => reprice(node, factor),
    };
    return [fee, usage];
  });
}

/** No estimate is taken to be more than this many times too high. */
const WORST_OVERESTIMATE = 10;

const total = (charges: PartUsage[]): number => sum(charges, ({ cuSeconds }) => cuSeconds);

/** The least that a total must be to include these charges. A smaller one is the container's own row in the Metrics app. */
const leastTotal = (charges: PartUsage[]): number =>
  total(charges.filter(({ isMeasured }) => isMeasured)) +
  total(charges.filter(({ isMeasured, isInContainerRow }) => !isMeasured && !isInContainerRow)) / WORST_OVERESTIMATE;

function fitCost(
  node: Graph | Loop,
  charges: PartUsage[],
  cuSeconds: number,
  isOwnUsage: boolean | undefined,
): MeasuredMatch {
  const coversAll = !(isOwnUsage ?? cuSeconds < leastTotal(charges) * (1 - 1e-9));
  const measured = total(charges.filter(({ isMeasured }) => isMeasured));
  const left = coversAll ? Math.max(0, cuSeconds - measured) : cuSeconds;
  const estimates = charges.filter(
    ({ isMeasured, isInContainerRow }) => !isMeasured && (coversAll || isInContainerRow),
  );
  // Fees are documented, so they only give way where the total leaves no room for them.
  const fees = total(estimates.filter(({ isFee }) => isFee));
  const scaled = left < fees ? estimates : estimates.filter(({ isFee }) => !isFee);
  const [wanted, estimated] = [left < fees ? left : left - fees, total(scaled)];
  if (estimated > 0) for (const charge of scaled) charge.scale(wanted / estimated);
  else node.feeCuSeconds += wanted;

  const others = formatNumber(total(charges) - total(estimates));
  const reading = coversAll
    ? `measured parts use ${others} CU-s of it`
    : `that is too little for its parts, so it is its own usage, and their ${others} CU-s come on top`;
  const rest =
    estimated > 0
      ? `estimated usage x ${formatNumber(wanted / estimated, 3)}`
      : `${formatNumber(wanted)} CU-s are left over`;
  return { coversAll, working: fitting(coversAll && measured === 0 ? rest : `${reading}; ${rest}`) };
}

/** A total was measured along with its parts, so it is fitted to them as they were then, on the cores that they had. */
function whileAsMeasured<T>(parts: Part[], fit: () => T): T {
  const now = parts.map(({ node }) => ({ ...node }));
  for (const { node, asMeasured } of parts) Object.assign(node, asMeasured);
  const result = fit();
  for (const [at, { node }] of parts.entries()) Object.assign(node, now[at], { feeCuSeconds: node.feeCuSeconds });
  return result;
}

/** Something that holds activities or queries, and may have measured totals of its own. */
export function container(
  holder: Definition & Measurable,
  { node, children }: { node: Graph | Loop; children: Part[] },
  context: Context,
  place: Place,
  lines: () => Working[] = () => [],
): Draft {
  const measured = measuredOf(holder, context, place);
  const { ms, cuSeconds } = measured;
  const draft = { node, children, runtime: 'measured', cost: 'measured' } as const;
  if (ms === undefined && cuSeconds === undefined) return { ...draft, workings: lines };

  // What a total stands for is settled at the likely figures, so that no draw from a range turns it round.
  const isOwnUsage =
    cuSeconds === undefined || context.isLikely
      ? undefined
      : context.compile(holder, context.atLikely(), place).statesOwnUsage;
  const contents = contentsOf(children, context);
  const rescaled = contents.flatMap(({ part, hasMeasuredTime }) => (hasMeasuredTime && part.asMeasured ? part : []));
  const [time, cost] = whileAsMeasured(rescaled, () => [
    ms === undefined ? undefined : fitTime(node, contents, ms, context),
    cuSeconds === undefined ? undefined : fitCost(node, chargesOf(node, contents, context), cuSeconds, isOwnUsage),
  ]);
  const holds = (fit: MeasuredMatch | undefined): boolean => Boolean(fit?.coversAll) && rescaled.length === 0;
  return {
    ...draft,
    statesOwnUsage: cost && !cost.coversAll,
    measured: { runtime: holds(time), cost: holds(cost) },
    workings: () => [...lines(), ...measuredWorkings(measured), ...[time, cost].flatMap((fit) => fit?.working ?? [])],
  };
}
