import manifest from '../../package.json' with { type: 'json' };
import { FabplanCommand } from './command.ts';
import { adviseCommand } from './commands/advise.ts';
import { checkCommand } from './commands/check.ts';
import { compareCommand } from './commands/compare.ts';
import { costCommand } from './commands/cost.ts';
import { dopCommand } from './commands/dop.ts';
import { explainCommand } from './commands/explain.ts';
import { forecastCommand } from './commands/forecast.ts';
import { importAdfCommand } from './commands/import-adf.ts';
import { importFabricCommand } from './commands/import-fabric.ts';
import { importUsageCommand } from './commands/import-usage.ts';
import { importWorkspaceCommand } from './commands/import-workspace.ts';
import { initCommand } from './commands/init.ts';
import { partitionCommand } from './commands/partition.ts';
import { recoverCommand } from './commands/recover.ts';
import { schemaCommand } from './commands/schema.ts';
import { simulateCommand } from './commands/simulate.ts';
import { sizeCommand } from './commands/size.ts';
import type { Host } from './host.ts';

export function createProgram(host: Host): FabplanCommand {
  const program = new FabplanCommand('fabplan')
    .description('Tells beforehand what a load will do to a Microsoft Fabric capacity, why, and what to change.')
    .version(manifest.version)
    .examples('init', 'simulate scenario.yaml')
    .exitOverride()
    .configureOutput({ writeOut: (text) => host.stdout.write(text), writeErr: (text) => host.stderr.write(text) });

  for (const define of [
    initCommand,
    simulateCommand,
    dopCommand,
    explainCommand,
    sizeCommand,
    forecastCommand,
    costCommand,
    compareCommand,
    adviseCommand,
    recoverCommand,
    checkCommand,
    partitionCommand,
  ])
    define(program, host);
  const importer = program
    .command('import')
    .description('write a scenario from a workspace or from real usage')
    .examples('import workspace ./workspace --sku F16 --out scenario.yaml');
  for (const define of [importWorkspaceCommand, importFabricCommand, importAdfCommand, importUsageCommand])
    define(importer, host);
  schemaCommand(program, host);
  return program;
}
