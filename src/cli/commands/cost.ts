import { Option } from 'commander';
import type { CostOptions } from '../../planning/cost/index.ts';
import { GROUPINGS } from '../../result/chargeback.ts';
import { type CommandDefinition, examples, formatOption, type ScenarioFlags, withWhatIf } from '../command.ts';
import { deliver, deliverText } from '../print.ts';
import { withProgress } from '../progress.ts';

export const costCommand: CommandDefinition = (parent, host) =>
  withWhatIf(parent.command('cost <file>'))
    .description("who pays for what: the month's bill by owner, workspace, capacity or job")
    .addOption(
      new Option('--by <what>', 'what each row is; by default the owner, else the workspace, else the job').choices(
        GROUPINGS,
      ),
    )
    .addOption(
      new Option('--idle <how>', 'unused capacity as a row of its own, or shared out by use')
        .choices(['row', 'share'])
        .default('row'),
    )
    .option('--out <file>', 'write the result to a file')
    .addOption(formatOption('table', 'json', 'markdown', 'html', 'csv'))
    .addHelpText(
      'after',
      examples('cost tenant.yaml --by workspace', 'cost tenant.yaml --idle share --format csv --out bill.csv'),
    )
    .action(async (file: string, options: ScenarioFlags & CostOptions & { out?: string }) => {
      const { cost } = await import('../../planning/cost/index.ts');
      const { about, loadScenario } = await import('../load.ts');
      const { guardOutputs } = await import('../overwrite.ts');
      guardOutputs({ inputs: [file], reports: [options.out] });
      const { scenario } = await loadScenario(host, file, options);
      const result = await withProgress(host, 'Simulating', (onProgress) =>
        about(file, () => cost(scenario, { ...options, onProgress })),
      );
      if (options.format === 'csv')
        await deliverText(host, options.out, (await import('../../report/cost-csv.ts')).costCsv(result));
      else await deliver(host, options, result, (await import('../../report/views/cost.ts')).costView);
    });
