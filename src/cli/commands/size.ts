import { Option } from 'commander';
import { readOption } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { parseConfidence, parsePercent } from '../../scenario/units.ts';
import {
  type CommandDefinition,
  collect,
  examples,
  formatOption,
  type ScenarioFlags,
  upTo,
  withWhatIf,
} from '../command.ts';
import { deliver } from '../print.ts';
import { withProgress } from '../progress.ts';

interface SizeFlags extends ScenarioFlags {
  headroom: string;
  confidence?: string;
  place?: boolean;
  maxCapacities?: string;
  isolate?: string[];
  out?: string;
}

const placeOption = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ place: true });

export const sizeCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('size <file>'))
    .description('which SKU, at what price, with how much headroom')
    .option('--headroom <percent>', 'how far the load must be able to grow', '20%')
    .option('--confidence <percent>', 'the share of sampled trials that must meet expect')
    .option('--place', 'find the cheapest way to put the workspaces on capacities')
    .addOption(placeOption('--max-capacities <count>', 'place them on at most this many; 3 unless given'))
    .addOption(
      placeOption('--isolate <workspace>', 'place it on a capacity of its own; may be repeated').argParser(collect),
    )
    .option('--out <file>', 'write the result to a file')
    .addOption(formatOption('table', 'json', 'markdown', 'html'))
    .addHelpText('after', examples('size nightly.yaml --headroom 30%', 'size tenant.yaml --place --isolate finance'))
    .action(async (file: string, options: SizeFlags) => {
      const { about, loadScenario } = await import('../load.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      guardOutputs({ inputs: [file], reports: [options.out] });
      const headroom = readOption('--headroom', options.headroom, parsePercent);
      const confidence = readOption('--confidence', options.confidence, parseConfidence);
      const maxCapacities = readOption('--max-capacities', options.maxCapacities, upTo(LIMITS.placedCapacities));
      const loaded = await loadScenario(host, file, options);
      if (options.place) {
        const { place } = await import('../../planning/place/index.ts');
        const { wordPlacement } = await import('../../report/wording/placement.ts');
        const { placeView } = await import('../../report/views/place.ts');
        const question = { headroom, confidence, maxCapacities, isolate: options.isolate };
        const facts = await withProgress(host, 'Layouts', (onProgress) =>
          about(file, () => place(loaded, { ...question, onProgress })),
        );
        await deliver(host, options, wordPlacement(facts), placeView);
      } else {
        const { size } = await import('../../library/size.ts');
        const { sizeView } = await import('../../report/views/size.ts');
        await deliver(
          host,
          options,
          await withProgress(host, 'SKUs', (onProgress) =>
            about(file, () => size(loaded.scenario, { headroom, confidence, onProgress })),
          ),
          sizeView,
        );
      }
    });
