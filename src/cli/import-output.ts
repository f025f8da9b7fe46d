/** What the commands that import a workspace share: the options for their scenario, and how it is handed over. */
import { dirname, relative, sep } from 'node:path';
import type { View } from '../report/document.ts';
import { collect, type FabplanCommand } from './command.ts';
import type { Host } from './host.ts';
import { print } from './print.ts';

export interface ImportFlags {
  out?: string;
  force?: boolean;
  link?: boolean;
  exclude?: string[];
  sku?: string;
  start?: string;
  timezone?: string;
  format: string;
}

export const addScenarioOptions = (command: FabplanCommand, usualSku: string): FabplanCommand =>
  command
    .option('--out <file>', 'where to write the scenario; by default it is printed')
    .option('--force', 'replace the file if it exists')
    .option('--sku <sku>', `the capacity's SKU; by default ${usualSku}`)
    .option('--start <date>', 'when the scenario starts, such as 2027-03-01; by default today')
    .option('--timezone <zone>', "the scenario's zone; by default that of most schedules");

export const addImportOptions = (command: FabplanCommand, usualSku: string): FabplanCommand =>
  addScenarioOptions(command, usualSku)
    .option('--link', 'write a scenario that follows the folder, and holds only overrides')
    .option('--exclude <folder>', 'a folder to leave out, such as archive; may be repeated', collect);

export const today = (): string => new Date().toISOString().slice(0, 10);

export const outFileOf = ({ out }: ImportFlags): string | undefined => (out === '-' ? undefined : out);

/** A folder as the scenario in `file` names it. */
export const linkTo = (dir: string, file = '.'): string => relative(dirname(file), dir).replaceAll(sep, '/') || '.';

/** A scenario that went to no file goes to standard output, and its summary then to standard error. */
export async function printImport<T extends { scenario?: string }>(
  host: Host,
  format: string,
  result: T,
  view: View<T>,
): Promise<void> {
  const scenario = format === 'json' ? undefined : result.scenario;
  if (scenario) host.stdout.write(scenario);
  await print(host, format, result, view, scenario ? host.stderr : host.stdout);
}
