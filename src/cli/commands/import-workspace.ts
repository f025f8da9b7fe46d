import { refuseFile } from '../../base/input-error.ts';
import type { UsageOptions } from '../../import/usage/item-usage.ts';
import type { UsageChoices } from '../../import/workspace/measurements.ts';
import { type CommandDefinition, collect, examples, formatOption } from '../command.ts';
import type { Host } from '../host.ts';
import { addImportOptions, type ImportFlags, linkTo, outFileOf, printImport, today } from '../import-output.ts';
import { addUsageOptions } from '../usage-options.ts';

export const importWorkspaceCommand: CommandDefinition = (parent, host) =>
  addUsageOptions(
    addImportOptions(parent.command('workspace <dir>'), 'a placeholder')
      .description('write a scenario from a Git-synced workspace')
      .option('--usage <file>', 'an export to take measured durations and CU from; may be repeated', collect)
      .option('--usage-workspace <name>', "the workspace to read, if the usage has an item's name in several"),
  )
    .addOption(formatOption('table', 'json'))
    .addHelpText(
      'after',
      examples(
        'import workspace ./workspace --sku F16 --out scenario.yaml',
        'import workspace ./workspace --sku F16 --usage data.csv --link --out capacity.yaml',
      ),
    )
    .action((dir, options) => run(host, dir, options));

interface ImportWorkspaceFlags extends ImportFlags, UsageChoices, UsageOptions {
  usage?: string[];
}

async function run(host: Host, dir: string, options: ImportWorkspaceFlags): Promise<void> {
  const importer = await import('../../import/workspace/index.ts');
  const { importWorkspaceView } = await import('../../report/views/import-workspace.ts');
  const { validate } = await import('../../workloads/parse.ts');
  const { readText } = await import('../files.ts');
  const { writeFile } = await import('../write.ts');
  const { guardOutputs } = await import('../overwrite.ts');
  const { isFolder } = await import('../follow.ts');
  const { measuredFastCopies } = await import('../measured-fast-copies.ts');
  const { exclude, link = false, format, start = today() } = options;
  const file = outFileOf(options);
  if (!isFolder(dir) && /\.json$/i.test(dir))
    refuseFile(dir, 'It is no folder. For an ARM template, use `fabplan import adf`.');
  if (!isFolder(dir)) refuseFile(dir, 'There is no such folder. Give the folder that the workspace syncs to.');
  guardOutputs({ inputs: options.usage, sources: [file], force: options.force });

  const catalog = importer.readFolder(dir, readText, exclude);
  const { findFactories } = await import('../../import/adf/files.ts');
  if (catalog.items.length === 0 && findFactories(dir).length > 0)
    refuseFile(dir, 'It holds an Azure Data Factory or a Synapse workspace. Use `fabplan import adf`.');
  const head = importer.headOf(catalog, { ...options, start });
  const imported = await importer.importWorkspace(catalog, importer.calendarOf(head));
  if (options.usage) {
    const { readItemUsage } = await import('../../import/usage/item-usage.ts');
    importer.applyUsage(imported, catalog, await readItemUsage(options.usage, options), options);
  }
  importer.spreadSchedules(imported.jobs, imported.calendar);
  const draft = { catalog, head, imported };
  const scenario = validate(importer.sourceOf(draft));

  const fastCopies = link && options.usage ? measuredFastCopies(scenario) : [];
  const text = link
    ? importer.linkedScenario({ ...head, workspace: linkTo(dir, file), exclude }, imported, fastCopies)
    : importer.wholeScenario(head, imported);
  const result = importer.resultOf(draft, text, { file, linked: link, placeholders: scenario.placeholders.length });
  if (file) writeFile(file, text);
  await printImport(host, format, result, importWorkspaceView);
}
