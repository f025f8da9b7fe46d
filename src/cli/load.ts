import { located } from '../base/input-error.ts';
import { LIMITS } from '../base/limits.ts';
import { applyWhatIf, type WhatIf } from '../scenario/edit.ts';
import { readSource, type Source } from '../scenario/source.ts';
import { validate } from '../workloads/parse.ts';
import type { Scenario } from '../workloads/scenario.ts';
import type { ScenarioFlags } from './command.ts';
import { readText } from './files.ts';
import { followWorkspace } from './follow.ts';
import type { Host } from './host.ts';
import { guardOutputs } from './overwrite.ts';
import { type ReportProgress, withProgress } from './progress.ts';
import { loadRecordings } from './recordings.ts';

export interface Loaded {
  text: string;
  /** The data before the folders that it follows are read. */
  written: Source;
  /** The data as validated, what-ifs included. */
  source: Source;
  /** The same without `--sku`, so that another can take its place. */
  beforeSku: Source;
  scenario: Scenario;
  /** Validates an edited copy of `source`. */
  resolve(edited: Source): Scenario;
}

/** Reads a scenario file, and whatever it points at. */
export async function readScenario(file: string, whatIf: WhatIf, report: ReportProgress): Promise<Loaded> {
  const text = readText(file, 2 * LIMITS.scenarioBytes);
  // These keys decide how a workspace is read, so they are set before it is.
  const isEarly = (setting: string): boolean => /^\s*(start|timezone|workspaces?|exclude|overrides)\b/.test(setting);
  const { sku, rules, set = [] } = whatIf;
  const written = applyWhatIf(
    readSource(text, file, (share) => report(0.5 * share)),
    { set: set.filter(isEarly) },
  );
  const followed = await followWorkspace(written, () => report(0.5));
  const beforeSku = applyWhatIf(followed, { rules, set: set.filter((setting) => !isEarly(setting)) });
  const source = applyWhatIf(beforeSku, { sku });
  const scenario = validate(source);
  const attach = await loadRecordings(scenario, source, () => report(0.8));
  return {
    text,
    written,
    source,
    beforeSku,
    scenario: attach(scenario),
    resolve: (edited) => attach(validate(edited)),
  };
}

/** Runs one step of the work on a scenario, with a progress bar, and names its file in any problem. */
type Step = <T>(label: string, work: (report: ReportProgress) => T | Promise<T>) => Promise<T>;

/** The same for a command: with a progress bar, and only if it may write its reports. */
export async function loadScenario(host: Host, file: string, flags: ScenarioFlags & { timeline?: string }) {
  guardOutputs({ inputs: [file], reports: [flags.out, flags.timeline] });
  const loaded = await withProgress(host, 'Reading', (report) => readScenario(file, flags, report));
  const step: Step = (label, work) => withProgress(host, label, (report) => about(file, () => work(report)));
  return { ...loaded, step };
}

/** Names the file in problems that are found after parsing, such as a limit that the simulation meets. */
export async function about<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw located(error, file);
  }
}
