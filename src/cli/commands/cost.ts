import type { CostOptions } from '../../planning/cost/index.ts';
import { GROUPINGS } from '../../result/chargeback.ts';
import type { CommandDefinition, ScenarioFlags } from '../command.ts';
import { deliver, deliverText } from '../print.ts';

export const costCommand: CommandDefinition = (parent, host) =>
  parent
    .command('cost <file>')
    .description("who pays for what: the month's bill by owner, workspace, capacity or job")
    .whatIf()
    .choice('--by <what>', 'what each row is; by default the owner, else the workspace, else the job', GROUPINGS)
    .choice('--idle <how>', 'unused capacity as a row of its own, or shared out by use', ['row', 'share'], 'row')
    .out()
    .formats('table', 'json', 'markdown', 'html', 'csv')
    .examples('cost tenant.yaml --by workspace', 'cost tenant.yaml --idle share --format csv --out bill.csv')
    .action(async (file: string, options: ScenarioFlags & CostOptions) => {
      const { cost } = await import('../../planning/cost/index.ts');
      const { loadScenario } = await import('../load.ts');
      const { scenario, step } = await loadScenario(host, file, options);
      const result = await step('Simulating', (onProgress) => cost(scenario, { ...options, onProgress }));
      if (options.format === 'csv')
        await deliverText(host, options.out, (await import('../../report/cost-csv.ts')).costCsv(result));
      else await deliver(host, options, result, (await import('../../report/views/cost.ts')).costView);
    });
