/** Loads, simulates and checks each file that was found. One that is bad does not stop the others. */

import { InputError } from '../../base/input-error.ts';
import { isFormat1, type RecordedScenario } from '../../planning/gate/baseline.ts';
import { asFormat1 } from '../../planning/gate/format-1.ts';
import { checkScenario, type Policy } from '../../planning/gate/gate.ts';
import { recordOf } from '../../planning/gate/record.ts';
import { wordSimulation } from '../../report/wording/simulation.ts';
import type { ScenarioCheck } from '../../result/gate.ts';
import type { WhatIf } from '../../scenario/edit.ts';
import { simulate } from '../../simulation/simulate.ts';
import { isInFabricItem } from '../files.ts';
import { about, readScenario } from '../load.ts';
import type { ReportProgress } from '../progress.ts';
import type { BaselineFile } from './baseline-file.ts';
import { type FoundFile, isOtherFile } from './find.ts';

export async function checkFiles(
  files: FoundFile[],
  whatIf: WhatIf,
  policy: Policy,
  baseline: BaselineFile | undefined,
  progress: ReportProgress,
): Promise<{ scenarios: ScenarioCheck[]; records: RecordedScenario[]; skipped: string[] }> {
  const scenarios: ScenarioCheck[] = [];
  const records: RecordedScenario[] = [];
  const [others, definitions]: [string[], string[]] = [[], []];

  const check = async (file: string, report: ReportProgress): Promise<void> => {
    const { source, scenario, resolve } = await readScenario(file, whatIf, (share) => report(0.2 * share));
    const facts = simulate(scenario, { bounds: false, onProgress: (share) => report(0.2 + 0.8 * share) });
    const record = recordOf(baseline?.keyOf(file) ?? file, scenario, facts);
    const before = baseline?.claim(record);
    const after = before && isFormat1(before) ? asFormat1(before, record, source, resolve) : record;
    const result = wordSimulation({
      ...facts,
      capacity: facts.overall.capacity,
      capacities: facts.overall.capacities,
      jobs: facts.overall.jobs,
    });
    scenarios.push(checkScenario({ source, scenario, result }, before && [before, after], policy));
    records.push(record);
  };

  for (const [done, { file, named }] of files.entries()) {
    progress(done / files.length);
    const maySkip = (): boolean => !named && !baseline?.has(file);
    try {
      // An item's definition can run to megabytes, and is not worth parsing.
      if (/\.json$/i.test(file) && isInFabricItem(file) && maySkip()) definitions.push(file);
      else await about(file, () => check(file, (share) => progress((done + share) / files.length)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (maySkip() && isOtherFile(file)) others.push(file);
      else scenarios.push({ file, status: 'error', problems: error.problems });
    }
  }
  // Definitions come last, so that they do not crowd out of a short list the files that might be meant as scenarios.
  return { scenarios, records, skipped: [...others, ...definitions] };
}
