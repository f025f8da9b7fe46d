import { basename } from 'node:path';
import { SKU_NAMES } from '../../fabric/skus.ts';
import type { UsageOptions } from '../../import/usage/options.ts';
import type { TenantHistory } from '../../import/usage/reconcile/tenant.ts';
import type { Accuracy } from '../../result/usage-import.ts';
import { chosen } from '../../scenario/suggest.ts';
import type { Scenario } from '../../workloads/scenario.ts';
import type { CommandDefinition } from '../command.ts';
import type { Host } from '../host.ts';
import { print } from '../print.ts';
import { withProgress } from '../progress.ts';
import { addUsageOptions } from '../usage-options.ts';

export const importUsageCommand: CommandDefinition = (parent, host) =>
  addUsageOptions(
    parent
      .command('usage <files...>')
      .description('write a scenario that replays exported usage')
      .option('--out <file>', 'the scenario to write; its rows go in a .usage.csv file beside it', 'history.yaml')
      .option('--sku <sku>', "each capacity's SKU; by default the one in the data, or else a placeholder")
      .option('--timezone <zone>', "the zone of times that name none, or the app's UTC offset, such as +2", 'UTC')
      .option('--force', 'replace the files if they exist'),
  )
    .formats('table', 'json')
    .examples(
      'import usage background.csv interactive.csv --sku F64 --out history.yaml',
      'import usage events.jsonl --out history.yaml',
    )
    .action((files, options) => run(host, files, options));

interface ImportUsageFlags extends UsageOptions {
  out: string;
  sku?: string;
  timezone: string;
  force?: boolean;
  format: string;
}

/** The app shifts its times by a fixed number of hours. The zones for those have the opposite sign in their names. */
function zoneOf(typed: string): string {
  const [, sign, hours] = /^(?:utc|gmt)?\s?([+-]?)(\d\d?)(?::00)?$/i.exec(typed.trim()) ?? [];
  if (hours === undefined) return typed;
  return Number(hours) === 0 ? 'UTC' : `Etc/GMT${sign === '-' ? '+' : '-'}${Number(hours)}`;
}

/** Simulates each capacity's rows as they were written, on the SKU that they were recorded on. Their one file is read once. */
async function accuraciesOf(tenant: TenantHistory, out: string, sideFile: string, sku?: string) {
  const { scenarioText } = await import('../../import/usage/write/scenario-text.ts');
  const accuracies: (Accuracy | undefined)[] = tenant.capacities.map(() => undefined);
  let withRows: ((scenario: Scenario) => Scenario) | undefined;
  for (const [id, history] of tenant.capacities.entries()) {
    const recorded = history.sizes[0]?.sku ?? sku;
    if (!history.series || !recorded || history.jobs.length === 0) continue;
    const { gaugeError } = await import('../../simulation/gauge-error.ts');
    const { validate } = await import('../../workloads/parse.ts');
    const { readSource } = await import('../../scenario/source.ts');
    const { loadRecordings } = await import('../recordings.ts');
    const source = readSource(scenarioText({ ...history, capacities: [history] }, recorded, basename(sideFile)), out);
    const scenario = validate(source);
    withRows ??= await loadRecordings(scenario, source);
    accuracies[id] = gaugeError(withRows(scenario), history.series);
  }
  return accuracies;
}

async function run(host: Host, files: string[], options: ImportUsageFlags): Promise<void> {
  const { historyOf } = await import('../../import/usage/reconcile/history.ts');
  const { tenantOf } = await import('../../import/usage/reconcile/tenant.ts');
  const { scenarioText } = await import('../../import/usage/write/scenario-text.ts');
  const { writeRecordingFile } = await import('../../import/usage/write/recording-file.ts');
  const { summaryOf } = await import('../../import/usage/write/summary.ts');
  const { periodOf } = await import('../../import/usage/read/totals.ts');
  const { readUsage } = await import('../../import/usage/read/usage.ts');
  const { importUsageView } = await import('../../report/views/import-usage.ts');
  const { parseZone } = await import('../../scenario/time.ts');
  const { writeFile, writeWhole } = await import('../write.ts');
  const { guardOutputs } = await import('../overwrite.ts');
  const { out } = options;
  const sku = options.sku === undefined ? undefined : chosen('SKU', options.sku, SKU_NAMES);
  const setting = { sku, timezone: parseZone(zoneOf(options.timezone)), periodMs: periodOf(options) };
  const sideFile = `${out.replace(/\.ya?ml$/i, '')}.usage.csv`;
  guardOutputs({ inputs: files, sources: [out, sideFile], force: options.force });

  const usages = await withProgress(host, 'Reading', (onProgress) =>
    readUsage(files, { ...options, timezone: setting.timezone, onProgress }),
  );
  const result = await withProgress(host, 'Writing', async (report) => {
    const histories = usages.map((usage) => historyOf(usage, setting));
    const tenant = tenantOf(histories, usages[0]!.files[0]!.file);
    report(0.2);
    // The scenario lands first: if it cannot, the rows that the old one needs stay as they are.
    writeWhole(sideFile, (write) => {
      writeRecordingFile(
        histories.flatMap(({ parts }) => parts),
        write,
      );
      writeFile(out, scenarioText(tenant, sku, basename(sideFile)));
    });

    report(0.6);
    const accuracies = await accuraciesOf(tenant, out, sideFile, sku);
    return summaryOf(usages, tenant, sku, { scenario: out, sideFile, accuracies });
  });
  await print(host, options.format, result, importUsageView);
}
