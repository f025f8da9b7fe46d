import { Option } from 'commander';
import { readOption } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { type CommandDefinition, collect, type ScenarioFlags, upTo } from '../command.ts';
import { deliver } from '../print.ts';

interface SizeFlags extends ScenarioFlags {
  headroom: number;
  confidence?: number;
  place?: boolean;
  maxCapacities?: string;
  isolate?: string[];
}

const placeOption = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ place: true });

export const sizeCommand: CommandDefinition = (parent, host) =>
  parent
    .command('size <file>')
    .description('which SKU, at what price, with how much headroom')
    .whatIf()
    .headroom('the load')
    .confidence()
    .option('--place', 'find the cheapest way to put the workspaces on capacities')
    .addOption(placeOption('--max-capacities <count>', 'place them on at most this many; 3 unless given'))
    .addOption(
      placeOption('--isolate <workspace>', 'place it on a capacity of its own; may be repeated').argParser(collect),
    )
    .out()
    .formats('table', 'json', 'markdown', 'html')
    .examples('size nightly.yaml --headroom 30%', 'size tenant.yaml --place --isolate finance')
    .action(async (file: string, options: SizeFlags) => {
      const { loadScenario } = await import('../load.ts');
      const { headroom, confidence, isolate } = options;
      const maxCapacities = readOption('--max-capacities', options.maxCapacities, upTo(LIMITS.placedCapacities));
      const loaded = await loadScenario(host, file, options);
      if (options.place) {
        const { place } = await import('../../planning/place/index.ts');
        const { wordPlacement } = await import('../../report/wording/placement.ts');
        const { placeView } = await import('../../report/views/place.ts');
        const question = { headroom, confidence, maxCapacities, isolate };
        const facts = await loaded.step('Layouts', (onProgress) => place(loaded, { ...question, onProgress }));
        return deliver(host, options, wordPlacement(facts), placeView);
      }
      const { size } = await import('../../library/size.ts');
      const { sizeView } = await import('../../report/views/size.ts');
      const sizing = await loaded.step('SKUs', (onProgress) =>
        size(loaded.scenario, { headroom, confidence, onProgress }),
      );
      await deliver(host, options, sizing, sizeView);
    });
