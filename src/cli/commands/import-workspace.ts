import { refuseFile } from '../../base/input-error.ts';
import type { UsageOptions } from '../../import/usage/item-usage.ts';
import type { UsageChoices } from '../../import/workspace/measurements.ts';
import type { WorkspaceImport } from '../../result/workspace-import.ts';
import { type CommandDefinition, collect } from '../command.ts';
import { addImportOptions, type ImportFlags, linkTo, outFileOf, printImport, today } from '../import-output.ts';
import { type ReportProgress, withProgress } from '../progress.ts';
import { addUsageOptions } from '../usage-options.ts';

export const importWorkspaceCommand: CommandDefinition = (parent, host) =>
  addUsageOptions(
    addImportOptions(parent.command('workspace <dir>'), 'a placeholder')
      .description('write a scenario from a Git-synced workspace')
      .option('--usage <file>', 'an export to take measured durations and CU from; may be repeated', collect)
      .option('--usage-workspace <name>', "the workspace to read, if the usage has an item's name in several"),
  )
    .formats('table', 'json')
    .examples(
      'import workspace ./workspace --sku F16 --out scenario.yaml',
      'import workspace ./workspace --sku F16 --usage data.csv --link --out capacity.yaml',
    )
    .action(async (dir: string, options: ImportWorkspaceFlags) => {
      const { importWorkspaceView } = await import('../../report/views/import-workspace.ts');
      const result = await withProgress(host, 'Importing', (report) => run(dir, options, report));
      await printImport(host, options.format, result, importWorkspaceView);
    });

interface ImportWorkspaceFlags extends ImportFlags, UsageChoices, UsageOptions {
  usage?: string[];
}

async function run(dir: string, options: ImportWorkspaceFlags, report: ReportProgress): Promise<WorkspaceImport> {
  const importer = await import('../../import/workspace/index.ts');
  const { validate } = await import('../../workloads/parse.ts');
  const { readTextAnd } = await import('../files.ts');
  const { writeFile } = await import('../write.ts');
  const { guardOutputs } = await import('../overwrite.ts');
  const { isFolder } = await import('../follow.ts');
  const { measuredFastCopies } = await import('../measured-fast-copies.ts');
  const { exclude, link = false, start = today() } = options;
  const file = outFileOf(options);
  if (!isFolder(dir) && /\.json$/i.test(dir))
    refuseFile(dir, 'It is no folder. For an ARM template, use `fabplan import adf`.');
  if (!isFolder(dir)) refuseFile(dir, 'There is no such folder. Give the folder that the workspace syncs to.');
  guardOutputs({ inputs: options.usage, sources: [file], force: options.force });

  const catalog = importer.readFolder(
    dir,
    readTextAnd(() => report(0.1)),
    exclude,
  );
  report(0.2);
  const { findFactories } = await import('../../import/adf/files.ts');
  if (catalog.items.length === 0 && findFactories(dir).length > 0)
    refuseFile(dir, 'It holds an Azure Data Factory or a Synapse workspace. Use `fabplan import adf`.');
  const head = importer.headOf(catalog, { ...options, start });
  const imported = await importer.importWorkspace(catalog, importer.calendarOf(head));
  report(0.5);
  if (options.usage) {
    const { readItemUsage } = await import('../../import/usage/item-usage.ts');
    importer.applyUsage(
      imported,
      catalog,
      await readItemUsage(options.usage, { ...options, onProgress: (share) => report(0.5 + 0.2 * share) }),
      options,
    );
  }
  importer.spreadSchedules(imported.jobs, imported.calendar);
  const draft = { catalog, head, imported };
  const scenario = validate(importer.sourceOf(draft));
  report(0.8);

  const fastCopies = link && options.usage ? measuredFastCopies(scenario) : [];
  const text = link
    ? importer.linkedScenario({ ...head, workspace: linkTo(dir, file), exclude }, imported, fastCopies)
    : importer.wholeScenario(head, imported);
  const result = importer.resultOf(draft, text, { file, linked: link, placeholders: scenario.placeholders.length });
  if (file) writeFile(file, text);
  return result;
}
