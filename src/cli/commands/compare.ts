import { located, readOption } from '../../base/input-error.ts';
import { parseConfidence, parsePercent } from '../../scenario/units.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import { type CommandDefinition, examples, formatOption, type ScenarioFlags, withWhatIf } from '../command.ts';
import { deliver } from '../print.ts';
import { withProgress } from '../progress.ts';

interface CompareFlags extends ScenarioFlags {
  headroom: string;
  confidence?: string;
  out?: string;
}

export const compareCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('compare <files...>'))
    .description('two or more designs side by side, each on the SKU that it needs')
    .option('--headroom <percent>', 'how far each load must be able to grow', '20%')
    .option('--confidence <percent>', 'the share of sampled trials that must meet expect')
    .option('--out <file>', 'write the result to a file')
    .addOption(formatOption('table', 'json', 'markdown', 'html'))
    .addHelpText('after', examples('compare dataflows.yaml notebooks.yaml'))
    .action(async (files: string[], options: CompareFlags) => {
      const { compare } = await import('../../planning/compare/index.ts');
      const { wordComparison } = await import('../../report/wording/comparison.ts');
      const { compareView } = await import('../../report/views/compare.ts');
      const { loadScenario } = await import('../load.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      guardOutputs({ inputs: files, reports: [options.out] });
      const headroom = readOption('--headroom', options.headroom, parsePercent);
      const confidence = readOption('--confidence', options.confidence, parseConfidence);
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
          try {
            return work();
          } catch (error) {
            throw located(error, files[index]!);
          }
        };
        return compare(scenarios, { headroom, confidence, around, onProgress });
      });
      await deliver(host, options, wordComparison(result), compareView);
    });
