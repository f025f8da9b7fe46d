import { type CommandDefinition, collect } from '../command.ts';
import { addImportOptions } from '../import-output.ts';

export const importFabricCommand: CommandDefinition = (parent, host) =>
  addImportOptions(parent.command('fabric <workspaces...>'), 'the one that it has now')
    .description(
      'write a scenario from live workspaces and their recorded runs; the only command that uses the network',
    )
    .option(
      '--folder <dir>',
      'a Git folder with the definitions, so that read scopes are enough; one for each workspace',
      collect,
    )
    .option('--runs <count>', 'how many runs of each pipeline to read the activities of', '15')
    .option('--api-url <url>', 'another address for the Fabric and Power BI APIs, ending in /v1')
    .formats('table', 'json')
    .addHelpText(
      'after',
      '\nThe token comes from FABRIC_TOKEN (POWERBI_TOKEN for model refreshes), or else from az login.',
    )
    .examples(
      'import fabric Sales --out scenario.yaml',
      'import fabric Sales Finance Lab --out tenant.yaml',
      'import fabric Sales --folder ./workspace --link --out capacity.yaml',
    )
    .action(async (names, flags) => (await import('../fabric/run.ts')).importFabric(host, names, flags));
