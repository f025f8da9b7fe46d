import { atPosition } from '../../base/input-error.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { CommandDefinition, ScenarioFlags } from '../command.ts';
import { deliver } from '../print.ts';
import { withProgress } from '../progress.ts';

interface CompareFlags extends ScenarioFlags {
  headroom: number;
  confidence?: number;
}

export const compareCommand: CommandDefinition = (parent, host) =>
  parent
    .command('compare <files...>')
    .description('two or more designs side by side, each on the SKU that it needs')
    .whatIf()
    .headroom('each load')
    .confidence()
    .out()
    .formats('table', 'json', 'markdown', 'html')
    .examples('compare dataflows.yaml notebooks.yaml')
    .action(async (files: string[], options: CompareFlags) => {
      const { compare } = await import('../../planning/compare/index.ts');
      const { wordComparison } = await import('../../report/wording/comparison.ts');
      const { compareView } = await import('../../report/views/compare.ts');
      const { loadScenario } = await import('../load.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      guardOutputs({ inputs: files, reports: [options.out] });
      const { headroom, confidence } = options;
      const loaded: Scenario[] = [];
      for (const file of files) loaded.push((await loadScenario(host, file, options)).scenario);
      // A design is often a copy of another, name and all.
      const scenarios = loaded.map((scenario, at) =>
        loaded.some((other) => other !== scenario && other.name === scenario.name)
          ? { ...scenario, name: files[at]! }
          : scenario,
      );
      const result = await withProgress(host, 'Designs', async (report) => {
        let current = 0;
        const onProgress = (share: number): void => report((current + share) / files.length);
        const around = <T>(index: number, work: () => T): T => {
          current = index;
          onProgress(0);
          return atPosition(files[index]!, undefined, work);
        };
        return compare(scenarios, { headroom, confidence, around, onProgress });
      });
      await deliver(host, options, wordComparison(result), compareView);
    });
