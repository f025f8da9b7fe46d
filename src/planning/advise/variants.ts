/** The scenario with edits made: the whole of it, or one job on its own, which is much quicker. */

import { unlessRefused } from '../../base/input-error.ts';
import { applyEdits, type Edit } from '../../scenario/edit.ts';
import { entriesAt, withDescendants } from '../../scenario/outline.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import type { Schedule } from '../../scenario/schedule.ts';
import type { Source } from '../../scenario/source.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type IsolatedPart, isolatedFigures } from '../explain/isolated-figures.ts';

export interface ScenarioFile {
  /** The file as it is, its data with any what-ifs, and the way from edited data to a scenario. */
  text: string;
  source: Source;
  scenario: Scenario;
  resolve(edited: Source): Scenario;
}

export class Variants {
  readonly source: Source;
  readonly scenario: Scenario;
  /** Most edits leave most schedules as they are. */
  readonly schedules = new Map<string, Schedule>();
  private readonly indexes: Map<unknown, number>;
  private readonly singles = new Map<string, Map<string, IsolatedPart> | undefined>();

  constructor(private readonly file: ScenarioFile) {
    this.source = file.source;
    this.scenario = file.scenario;
    this.indexes = new Map(file.scenario.jobs.map(({ name }, index) => [name, index]));
  }

  /** Nothing if the edits do not make a valid scenario. */
  whole(edits: Edit[]): Scenario | undefined {
    const resolve = (): Scenario => this.file.resolve(applyEdits(this.source, edits));
    return unlessRefused(resolve);
  }

  /** One run of a job with nothing in its way, by the path of each item in it. Nothing if the job is not valid. */
  alone(job: string, edits: Edit[]): Map<string, IsolatedPart> | undefined {
    const simulate = (): Map<string, IsolatedPart> => {
      const edited = applyEdits(this.source, edits);
      const jobs = this.withInvoked(job).map((index) => {
        const { after: _, model: __, ...keys } = valueAt(edited.data, ['jobs', index]) as Data;
        return keys;
      });
      const single = this.file.resolve(applyEdits(edited, [{ path: ['jobs'], value: jobs }, { path: ['expect'] }]));
      return new Map(isolatedFigures(single, 0).map((each) => [each.item.path, each]));
    };
    return this.singles.getOrInsertComputed(JSON.stringify([job, edits]), () => unlessRefused(simulate));
  }

  private withInvoked(job: string): number[] {
    const found = new Set([this.indexes.get(job)!]);
    for (const index of found) {
      const inside = entriesAt([this.scenario.jobs[index]], []).flatMap((job) => withDescendants(job));
      for (const name of inside.flatMap(({ data }) => data.job ?? data.gateway ?? []))
        found.add(this.indexes.get(name)!);
    }
    return [...found];
  }
}
