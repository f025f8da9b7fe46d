import FlatQueue from 'flatqueue';

/** The order of events within one millisecond. Job number j submits its runs at rank `ARRIVE + j`. */
export const FINISH = 0;
export const SERVE = 1;
export const READY = 2;
export const ARRIVE = 3;
export const LAST = 16383;
const RANKS = LAST + 1;

/** Something that waits for one moment at a time. */
export interface Timer {
  /** The key of the event that is still wanted; any other is stale. */
  due: number;
  wake(): void;
}

export const timer = (wake: () => void): Timer => ({ due: Number.NaN, wake });

/** The wheel has a spoke for each of this many spans of time. An event further off waits for its lap. */
const SPOKES = 1024;
const SPAN_MS = 2 ** 15;
const NONE = -1;

/**
 * The queue of events, ordered by time, then by rank, and then as they were set. Only those of the present span are kept
 * sorted; later ones wait on a wheel. That makes a million runs a tenth faster than one heap of all events does.
 */
export class Clock {
  now = Number.NaN;
  private readonly sorted = new FlatQueue<number>();
  private sortedUntilMs = Number.NaN;
  /** Events are numbered. Each spoke, and the numbers that are free, form a list through `links`. */
  private readonly spokes = new Int32Array(SPOKES).fill(NONE);
  private readonly timers: Timer[] = [];
  private readonly keys: number[] = [];
  private readonly turns: number[] = [];
  private readonly links: number[] = [];
  private eventsSet = 0;
  private free = NONE;

  constructor(startMs: number) {
    this.now = startMs;
    this.sortedUntilMs = Math.floor(startMs / SPAN_MS) * SPAN_MS;
  }

  /** Replaces whatever the timer was waiting for. */
  set(timer: Timer, time: number, rank: number): void {
    const key = time * RANKS + rank;
    if (key === timer.due) return;
    timer.due = key;
    if (time === Number.POSITIVE_INFINITY) return;
    if (this.free === NONE) this.addNumber(timer);
    const event = this.free;
    this.free = this.links[event]!;
    this.timers[event] = timer;
    this.keys[event] = key;
    this.turns[event] = this.eventsSet++;
    if (time < this.sortedUntilMs) this.sorted.push(event, key);
    else this.hang(event, Math.floor(time / SPAN_MS) & (SPOKES - 1));
  }

  private addNumber(timer: Timer): void {
    this.free = this.timers.push(timer) - 1;
    this.keys.push(Number.NaN);
    this.turns.push(0);
    this.links.push(NONE);
  }

  private hang(event: number, spoke: number): void {
    this.links[event] = this.spokes[spoke]!;
    this.spokes[spoke] = event;
  }

  private sortNextSpan(): void {
    const spoke = (this.sortedUntilMs / SPAN_MS) & (SPOKES - 1);
    this.sortedUntilMs += SPAN_MS;
    let event = this.spokes[spoke]!;
    this.spokes[spoke] = NONE;
    while (event !== NONE) {
      const next = this.links[event]!;
      const key = this.keys[event]!;
      if (key < this.sortedUntilMs * RANKS) this.sorted.push(event, key);
      else this.hang(event, spoke);
      event = next;
    }
  }

  /** No event is due before this time, which is at most `limitMs`. */
  quietUntil(limitMs: number): number {
    const { sorted } = this;
    while (sorted.length === 0 && this.sortedUntilMs < limitMs) this.sortNextSpan();
    return sorted.length > 0 ? Math.min(limitMs, Math.floor(sorted.values[0]! / RANKS)) : limitMs;
  }

  /** Wakes, in order, everything that is due before `time`. */
  runUntil(time: number): void {
    while (this.sortedUntilMs < time) this.sortNextSpan();
    this.wakeBefore(time * RANKS);
    this.now = time;
  }

  private wakeBefore(endKey: number): void {
    const { sorted } = this;
    while (sorted.length > 0 && sorted.values[0]! < endKey) {
      const key = sorted.values[0]!;
      const event = sorted.pop()!;
      if (sorted.length > 0 && sorted.values[0] === key) this.wakeTied(event, key);
      else this.wake(event, key);
    }
  }

  /** The heap would order these by what else it holds, so that one job could change the fate of an unrelated one. */
  private wakeTied(first: number, key: number): void {
    const { sorted, turns } = this;
    const tied = [first];
    while (sorted.length > 0 && sorted.values[0] === key) tied.push(sorted.pop()!);
    for (const event of tied.sort((a, b) => turns[a]! - turns[b]!)) {
      this.wakeBefore(key);
      this.wake(event, key);
    }
  }

  private wake(event: number, key: number): void {
    const timer = this.timers[event]!;
    this.links[event] = this.free;
    this.free = event;
    if (timer.due !== key) return;
    timer.due = Number.NaN;
    this.now = Math.floor(key / RANKS);
    timer.wake();
  }
}
