import { refuseFile } from '../../base/input-error.ts';
import type { AdfImport } from '../../result/adf-import.ts';
import type { CommandDefinition } from '../command.ts';
import { addScenarioOptions, type ImportFlags, outFileOf, printImport, today } from '../import-output.ts';
import { type ReportProgress, withProgress } from '../progress.ts';

export const importAdfCommand: CommandDefinition = (parent, host) =>
  addScenarioOptions(parent.command('adf <dir-or-arm-file>'), 'none for ADF, and a placeholder for Fabric')
    .description('write a scenario from an Azure Data Factory or a Synapse workspace')
    .choice('--as <service>', 'the factory as it is, or moved to Fabric', ['adf', 'fabric'], 'adf')
    .option('--start-triggers', 'take stopped triggers as started, since files may not show the live state')
    .formats('table', 'json')
    .examples('import adf ./factory --out as-is.yaml', 'import adf ./factory --as fabric --out fabric.yaml')
    .action(async (path: string, options: ImportAdfFlags) => {
      const { importAdfView } = await import('../../report/views/import-adf.ts');
      const result = await withProgress(host, 'Importing', (report) => run(path, options, report));
      await printImport(host, options.format, result, importAdfView);
    });

interface ImportAdfFlags extends ImportFlags {
  as: AdfImport['as'];
  startTriggers?: boolean;
}

async function run(path: string, options: ImportAdfFlags, report: ReportProgress): Promise<AdfImport> {
  const { readFactoryFolder, readTemplateFile } = await import('../../import/adf/files.ts');
  const { factoryScenario, importFactory, shortenHorizon } = await import('../../import/adf/index.ts');
  const { shortHorizonFor } = await import('../../planning/horizon/index.ts');
  const { readFolder, resultOf, sourceOf } = await import('../../import/workspace/index.ts');
  const { validate } = await import('../../workloads/parse.ts');
  const { readText, readTextAnd } = await import('../files.ts');
  const { writeFile } = await import('../write.ts');
  const { guardOutputs } = await import('../overwrite.ts');
  const { isFolder } = await import('../follow.ts');
  const { start = today() } = options;
  const file = outFileOf(options);
  const inputs: string[] = [];
  const read = readTextAnd((input) => {
    inputs.push(input);
    report(0);
  });
  const factory = isFolder(path) ? readFactoryFolder(path, read) : readTemplateFile(path, read);
  if (!factory)
    refuseFile(
      path,
      readFolder(path, readText).items.length > 0
        ? 'It is a Fabric workspace. Use `fabplan import workspace`.'
        : 'It holds no factory. Give the folder that has pipeline/ in it, or an ARM template.',
    );
  guardOutputs({ inputs, sources: [file], force: options.force });
  report(0.15);

  const draft = await importFactory(factory, path, { ...options, start });
  report(0.5);
  const scenario = validate(sourceOf(draft));
  const short = shortHorizonFor(scenario);
  if (short) shortenHorizon(draft, short.days, short.runsPerDay);
  const placeholders = scenario.placeholders.length + (short ? 1 : 0);
  report(0.75);
  const text = factoryScenario(draft);
  const { as, items, pools, triggers } = draft;
  const result: AdfImport = {
    ...resultOf(draft, text, { file, linked: false, placeholders }),
    as,
    items,
    pools,
    triggers,
  };
  if (file) writeFile(file, text);
  return result;
}
