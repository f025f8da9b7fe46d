/** Lines today's jobs, activities and queries up with the recorded ones, in the same units. */
import { cross, group, mean, sort } from 'd3-array';
import { distance } from 'fastest-levenshtein';
import { DAY, SECOND } from '../../base/time.ts';
import { pathOf, type RecordedItem, type RecordedScenario } from './baseline.ts';

/** An item as recorded and today. A side that it is missing from has no runs. */
export interface ItemPair {
  before: RecordedItem;
  after: RecordedItem;
  presence: 'kept' | 'added' | 'removed';
  /** Whether its counts and its usage are those of a mean day. Otherwise they are totals. */
  perDay: boolean;
}

export interface JobPair extends ItemPair {
  /** Its activities and queries, at any depth. */
  parts: ItemPair[];
  /** The local times at which the two simulations start. */
  starts: [before: string, after: string];
}

type ItemMatch = [before: RecordedItem | undefined, after: RecordedItem | undefined];

/** Each removed item is compared with each added one, so many are taken a batch at a time. */
const BATCH = 200;

const figuresOf = ({ runs, cuSeconds, runtimeSeconds, days = 1 }: RecordedItem): number[] => [
  runs / days,
  cuSeconds / (runs || 1),
  runtimeSeconds,
];

/** The same figures count most, then a like name, then like figures. */
function unlikeness(a: RecordedItem, b: RecordedItem): number {
  const others = figuresOf(b);
  const figures = mean(figuresOf(a), (own, at) => Math.abs(own - others[at]!) / (own + others[at]! || 1))!;
  const [from, to] = [a.part ?? a.job, b.part ?? b.job];
  return Number(figures > 1e-3) + distance(from, to) / Math.max(from.length, to.length) + figures / 2;
}

/** Takes what was removed and what was added for renames, the most alike first. */
function renames(removed: RecordedItem[], added: RecordedItem[]): Map<RecordedItem, RecordedItem> {
  const found = new Map<RecordedItem, RecordedItem>();
  const left = new Set(sort(removed, ({ cuSeconds }) => cuSeconds));
  for (const [type, ofType] of group(added, (item) => item.type)) {
    const waiting = sort(ofType, ({ cuSeconds }) => cuSeconds);
    while (waiting.length > 0) {
      const earlier = [...left].filter((item) => (item.type ?? type) === type).slice(0, BATCH);
      const options = cross(earlier, waiting.splice(0, BATCH), (from, to) => ({ from, to, by: unlikeness(from, to) }));
      for (const { from, to } of sort(options, ({ by }) => by))
        if (!found.has(to) && left.delete(from)) found.set(to, from);
    }
  }
  return found;
}

function match(before: RecordedItem[], after: RecordedItem[]): ItemMatch[] {
  const nameOf = ({ job, part }: RecordedItem): string => part ?? job;
  const [recorded, names] = [new Map(before.map((item) => [nameOf(item), item])), new Set(after.map(nameOf))];
  const missing = before.filter((item) => !names.has(nameOf(item)));
  const added = after.filter((item) => !recorded.has(nameOf(item)));
  const renamed = renames(missing, added);
  const taken = new Set(renamed.values());
  return [
    ...after.map((item): ItemMatch => [recorded.get(nameOf(item)) ?? renamed.get(item), item]),
    ...missing.filter((item) => !taken.has(item)).map((item): ItemMatch => [item, undefined]),
  ];
}

const absent = ({ job, part }: RecordedItem): RecordedItem => ({
  job,
  part,
  verdict: 'skipped',
  schedule: 'off',
  runs: 0,
  runtimeSeconds: 0,
  maxRuntimeSeconds: 0,
  cuSeconds: 0,
});

export function divided(item: RecordedItem, days: number): RecordedItem {
  const count = (runs?: number): number | undefined => runs && (item.isAlwaysOn ? runs : runs / days);
  return {
    ...item,
    runs: count(item.runs)!,
    dueRuns: count(item.dueRuns),
    failedRuns: count(item.failedRuns),
    skippedRuns: count(item.skippedRuns),
    cuSeconds: item.cuSeconds / days,
  };
}

/** The time over which what happens once is spread, where it is compared with what repeats. */
export const spanDaysOf = (...records: RecordedScenario[]): number =>
  (Math.max(...records.map(({ horizonSeconds }) => horizonSeconds)) * SECOND) / DAY;

export function pairsOf(before: RecordedScenario, after: RecordedScenario): JobPair[] {
  const jobsIn = ({ jobs }: RecordedScenario) => jobs.filter(({ part }) => part === undefined);
  const partsIn = ({ jobs }: RecordedScenario) => jobs.filter(({ part }) => part !== undefined);
  const [recordedParts, parts] = [before, after].map((each) => group(partsIn(each), ({ job }) => job));
  return match(jobsIn(before), jobsIn(after)).map(([was, is]) => {
    const perDay = (was?.days ?? is?.days) !== undefined;
    const daysOf = (job?: RecordedItem): number => (perDay ? (job?.days ?? spanDaysOf(before, after)) : 1);
    const pairOf = ([from, to]: ItemMatch): ItemPair => ({
      before: divided(from ?? absent(to!), daysOf(was)),
      after: divided(to ?? absent(from!), daysOf(is)),
      presence: from && to ? 'kept' : to ? 'added' : 'removed',
      perDay,
    });
    const inside = match((was && recordedParts!.get(was.job)) ?? [], (is && parts!.get(is.job)) ?? []);
    return { ...pairOf([was, is]), parts: inside.map(pairOf), starts: [before.start ?? after.start!, after.start!] };
  });
}

/** An item's own name, without those of what it is in. */
export const ownName = ({ job, part }: RecordedItem): string => part?.split('/').at(-1) ?? job;

export const renamedIn = (pairs: ItemPair[]): { from: string; to: string }[] =>
  pairs
    .filter(({ before, after }) => ownName(before) !== ownName(after))
    .map(({ before, after }) => ({ from: pathOf(before), to: pathOf(after) }));
