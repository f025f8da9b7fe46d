/** `import fabric`, from its options to its file. Nothing is written until all has been read. */

import { existsSync } from 'node:fs';
import { sum } from 'd3-array';
import { InputError, orElse, readOption, refuse, refuseFile } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { SECOND } from '../../base/time.ts';
import { countOf, type ReadText, textAt } from '../../import/definition/read.ts';
import type { LiveWorkspace } from '../../import/fabric/history.ts';
import { importLive } from '../../import/fabric/import.ts';
import { updated, withChecksums } from '../../import/fabric/update.ts';
import { linkedText, wholeText } from '../../import/fabric/write.ts';
import { calendarOf, headOf, importWorkspace, readFolder, resultOf, sourceOf } from '../../import/workspace/index.ts';
import { ItemCatalog } from '../../import/workspace/items.ts';
import { importFabricView } from '../../report/views/import-fabric.ts';
import type { FabricImport } from '../../result/fabric-import.ts';
import { type Data, valueAt } from '../../scenario/path.ts';
import { readSource } from '../../scenario/source.ts';
import { formatWall, toWall } from '../../scenario/time.ts';
import { simulate } from '../../simulation/simulate.ts';
import { validate } from '../../workloads/parse.ts';
import { pathFrom, pathIn, readText, slashed } from '../files.ts';
import { followWorkspace, isFolder } from '../follow.ts';
import type { Host } from '../host.ts';
import { type ImportFlags, linkTo, outFileOf, printImport, today } from '../import-output.ts';
import { measuredFastCopies } from '../measured-fast-copies.ts';
import { guardOutputs } from '../overwrite.ts';
import { type ReportProgress, withProgress } from '../progress.ts';
import { replaceText, writeFile } from '../write.ts';
import { readWorkspaces } from './read.ts';
import { parseApiUrl } from './tokens.ts';

export interface ImportFabricFlags extends ImportFlags {
  apiUrl?: string;
  folder?: string[];
  runs: string;
}

function runtimesOf(data: Data, onProgress: ReportProgress): Map<unknown, number> {
  const run = () =>
    simulate(validate({ file: '', data, locate: () => ({ file: '' }) }), { ranges: false, onProgress }).jobs;
  const ended = orElse(run, () => []).filter(({ verdict }) => ['ok', 'delayed', 'queued'].includes(verdict));
  return new Map(ended.map(({ name, runtimeSeconds }) => [name, runtimeSeconds.mean * SECOND]));
}

/** The file that `--link` wrote before, if it follows this folder. Its own keys say how the folder is read. */
function earlierFile(file: string, folder: string) {
  const text = readText(file, 2 * LIMITS.scenarioBytes);
  const { data } = readSource(text, file);
  const followed = slashed(textAt(data, 'workspace'));
  if (!followed || pathFrom(folder, pathIn(file, followed)) !== '')
    refuseFile(file, 'It exists already, and does not follow this folder. Use --force to replace it.');
  const { startMs, zone } = calendarOf(data as Data);
  const exclude = [valueAt(data, ['exclude']) ?? []].flat().map(String);
  return { text, keys: { start: formatWall(toWall(startMs, zone)), timezone: zone, exclude } };
}

const countsOf = ({ name, capacity, items, sessions }: LiveWorkspace): FabricImport['workspaces'][number] => ({
  name,
  sku: /^\w{1,10}$/.exec(capacity.sku)?.[0],
  runs: sum(items, ({ runs }) => runs?.length),
  activityRuns: sum(items, ({ runs = [] }) => sum(runs, ({ activities }) => activities?.length)),
  sessions: sessions.length,
});

function checkFolders(names: string[], { folder: dirs = [], link, exclude }: ImportFabricFlags): void {
  if (dirs.length === 0 && (link || exclude))
    throw new InputError(
      `${link ? '--link' : '--exclude'} needs --folder, the Git folder that the workspace syncs to.`,
    );
  if (names.length > 1 && (link || exclude))
    throw new InputError(`${link ? '--link' : '--exclude'} is for one workspace. Import each to a file of its own.`);
  if (dirs.length > 0 && dirs.length !== names.length)
    throw new InputError('Give --folder once for each workspace, in the same order. A name with spaces needs quotes.');
  for (const dir of dirs)
    if (!isFolder(dir)) refuseFile(dir, 'There is no such folder. Give the folder that the workspace syncs to.');
}

export async function importFabric(host: Host, names: string[], flags: ImportFabricFlags): Promise<void> {
  const { folder: dirs = [], link = false, force, format } = flags;
  const file = outFileOf(flags);
  const apiUrl = flags.apiUrl === undefined ? undefined : parseApiUrl(flags.apiUrl);
  const runs = readOption(
    '--runs',
    flags.runs,
    (typed) => countOf(typed) || refuse('Expected a whole number, from 1 up.'),
  );
  checkFolders(names, flags);
  const isUpdate = link && !force && file !== undefined && existsSync(file);
  guardOutputs({ sources: [file], force: force || isUpdate });
  const earlier = isUpdate ? earlierFile(file, dirs[0]!) : undefined;
  const options = { ...flags, start: flags.start ?? today(), ...earlier?.keys };
  const readFolders = (read: ReadText): ItemCatalog[] => dirs.map((dir) => readFolder(dir, read, options.exclude));
  // Bad options are refused before the first request.
  headOf(readFolders(readText)[0] ?? new ItemCatalog('', []), options);

  const workspaces = await readWorkspaces(host, names, { apiUrl, runs, definitions: dirs.length === 0 });
  if (workspaces.length < dirs.length)
    throw new InputError('A workspace is named twice. Give each once, with its folder.');
  const draft = await withProgress(host, 'Importing', (report) =>
    importLive(workspaces, {
      ...options,
      link,
      readFolders,
      readFile: readText,
      simulate: (data) => runtimesOf(data, report),
    }),
  );
  let scenario = validate(sourceOf(draft));
  let text: string;
  let update: FabricImport['update'];
  if (link) {
    const fromGit = await importWorkspace(readFolders(readText)[0]!, draft.imported.calendar);
    text = linkedText(
      draft,
      fromGit,
      { workspace: linkTo(dirs[0]!, file), exclude: flags.exclude },
      measuredFastCopies(scenario),
    );
    if (earlier) ({ text, ...update } = updated(earlier.text, text, file!, draft.imported));
    else text = withChecksums(text);
    scenario = validate(await followWorkspace(readSource(text, file ?? 'scenario')));
  } else text = wholeText(draft);
  const result = resultOf(draft, text, { file, linked: link, placeholders: scenario.placeholders.length });
  if (earlier) replaceText(file!, earlier.text, text);
  else if (file) {
    // Reading can take minutes, in which the file may have appeared.
    guardOutputs({ sources: [file], force });
    writeFile(file, text);
  }
  await printImport(host, format, { ...result, workspaces: workspaces.map(countsOf), update }, importFabricView);
}
