/** A baseline on disk. It knows scenarios by their path from its own folder. */
import { existsSync, statSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { greatest, mean } from 'd3-array';
import { refuseFile } from '../../base/input-error.ts';
import { baselineOf, parseBaseline, pathOf, type RecordedScenario } from '../../planning/gate/baseline.ts';
import { toJson } from '../../report/json.ts';
import { canonical, pathFrom, readText, slashed } from '../files.ts';
import { writeFile } from '../write.ts';

const MOST_BYTES = 200e6;

/** Puts each job on one line, so that a diff shows whose figures changed. */
const joinRows = (json: string): string => json.replace(/\n {10}|\n {8}(?=\})/g, ' ');

/** The entry of the same name, or else one that has most of the same jobs. */
function mostAlike({ name, jobs }: RecordedScenario, entries: RecordedScenario[]): RecordedScenario | undefined {
  const paths = new Set(jobs.map(pathOf));
  const likeness = (entry: RecordedScenario): number =>
    Number(entry.name === name) + mean(entry.jobs, (item) => Number(paths.has(pathOf(item))))!;
  return greatest(
    entries.filter((entry) => likeness(entry) > 0.5),
    likeness,
  );
}

export class BaselineFile {
  private readonly entries: Map<string, RecordedScenario>;
  /** Entries whose file is no longer there, or is now spelt another way. */
  private readonly gone: Set<RecordedScenario>;
  private readonly moved = new Set<RecordedScenario>();

  /** Only a baseline that is about to be recorded may be missing. */
  constructor(
    readonly file: string,
    recording: boolean,
  ) {
    if (!existsSync(file) && !recording) refuseFile(file, 'There is no such baseline. Record one with --update.');
    const isNew = recording && (!existsSync(file) || statSync(file).size === 0);
    const entries = isNew ? [] : parseBaseline(readText(file, MOST_BYTES), file);
    if (entries.length === 0 && !recording)
      refuseFile(file, 'This baseline has no scenarios. Record them with --update.');
    this.entries = new Map(entries.map((entry) => [entry.file, entry]));
    const folder = canonical(dirname(file));
    const isThere = (key: string): boolean =>
      existsSync(resolve(folder, key)) && this.keyOf(resolve(folder, key)) === key;
    this.gone = new Set(entries.filter((entry) => !isThere(entry.file)));
  }

  keyOf(scenarioFile: string): string {
    return pathFrom(dirname(this.file), scenarioFile);
  }

  has(scenarioFile: string): boolean {
    return this.entries.has(this.keyOf(scenarioFile));
  }

  /** What was recorded for a scenario. One that moved takes over the entry most like it whose file is gone. */
  claim(record: RecordedScenario): RecordedScenario | undefined {
    const { file } = record;
    const entry = this.entries.get(file) ?? mostAlike(record, [...this.gone, ...this.moved]);
    if (entry) this.gone.delete(entry);
    if (entry && entry.file !== file) this.moved.add(entry);
    return entry;
  }

  /** The scenarios that are gone, and that none has claimed. */
  get removed(): string[] {
    return [...this.gone].map(({ file }) => posix.join(slashed(dirname(this.file)), file));
  }

  /** Whether it has scenarios, and not one of them is to be found. */
  get isUnrelated(): boolean {
    return this.entries.size > 0 && this.gone.size === this.entries.size;
  }

  /** Records these, and keeps the entry of every other scenario that is still there. */
  update(entries: RecordedScenario[]): void {
    const kept = [...this.entries.values()].filter((entry) => !this.gone.has(entry) && !this.moved.has(entry));
    writeFile(this.file, joinRows(toJson(baselineOf([...kept, ...entries]))));
  }
}
