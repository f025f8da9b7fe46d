/** The `check` command: from its arguments to its reports and exit code. */
import { round } from '../../base/format.ts';
import { InputError, type Problem, readOption } from '../../base/input-error.ts';
import { gateOf } from '../../planning/gate/gate.ts';
import { annotations } from '../../report/gate/annotations.ts';
import { checkView } from '../../report/views/check.ts';
import type { GateResult } from '../../result/gate.ts';
import { parsePercent } from '../../scenario/units.ts';
import type { ScenarioFlags } from '../command.ts';
import { canonical, pathFrom, slashed } from '../files.ts';
import { displayOf, EXIT, type Host, type Output } from '../host.ts';
import { guardOutputs } from '../overwrite.ts';
import { deliverText, printProblems, render } from '../print.ts';
import { withProgress } from '../progress.ts';
import { BaselineFile } from './baseline-file.ts';
import { checkFiles } from './check-files.ts';
import { collectProblems, findFiles } from './find.ts';

interface CheckFlags
  extends ScenarioFlags,
    Partial<Record<'baseline' | 'out' | 'json' | 'markdown' | 'junit', string>> {
  update?: boolean;
  tolerance: string;
  allowPlaceholders?: boolean;
  exclude?: string[];
}

const EXIT_CODES = { passed: EXIT.done, failed: EXIT.gateFailed, error: EXIT.badInput };

const NO_SCENARIO = 'No scenario found. Name a .yaml or .json scenario, a folder of them, or a glob.';
const UNRELATED_BASELINE =
  "None of this baseline's scenarios is there. It knows them by their path from its own folder: put it back where it was recorded, or delete it and record it again with --update.";

const reportsOf = ({ format, out, json, markdown, junit }: CheckFlags): { format: string; file: string }[] =>
  [[format, out], ...Object.entries({ json, markdown, junit })].flatMap(([format, file]) =>
    file === undefined ? [] : { format: format!, file: slashed(file) },
  );

async function publish(host: Host, gate: GateResult, options: CheckFlags): Promise<void> {
  const textOf = async (format: string, output?: Output): Promise<string> => {
    if (format === 'junit') return (await import('../../report/gate/junit.ts')).junit(gate);
    // GitHub reads an annotation's path from the repository's root, whatever the step's working directory.
    if (format === 'github') return annotations(gate, (file) => pathFrom(host.env.GITHUB_WORKSPACE ?? '.', file));
    return render(gate, checkView, format, displayOf(host, output));
  };
  if (options.out === undefined) host.stdout.write(await textOf(options.format, host.stdout));
  const problems = [...gate.scenarios, gate].flatMap((each) => ('problems' in each ? each.problems : []));
  // A bad option is the same problem in every scenario.
  const distinct = [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
  if (distinct.length > 0) await printProblems(host, distinct);
  if (options.update) host.stderr.write(`${gate.baseline?.updated ? 'Wrote' : 'Did not write'} ${options.baseline}\n`);
  for (const { format, file } of reportsOf(options)) await deliverText(host, file, await textOf(format));
}

export async function runCheck(host: Host, paths: string[], options: CheckFlags): Promise<void> {
  const { update = false, allowPlaceholders = false, exclude = [] } = options;
  const baselinePath = options.baseline && slashed(options.baseline);
  if (update && baselinePath === undefined)
    throw new InputError('--update needs --baseline FILE, the file to record in.');
  const reports = reportsOf(options).map(({ file }) => file);
  const ownFiles = reports.concat(baselinePath ?? []);
  if ([...paths, ...exclude, ...ownFiles].includes('')) throw new InputError('A path is empty. Is a variable not set?');
  const tolerance = readOption('--tolerance', options.tolerance, parsePercent);

  const problems: Problem[] = [];
  const found = findFiles(paths, exclude, problems);
  guardOutputs({ inputs: [baselinePath, ...found.filter(({ named }) => named).map(({ file }) => file)], reports });
  const own = new Set(ownFiles.map(canonical));
  const files = found.filter(({ real }) => !own.has(real));
  const baseline = baselinePath ? collectProblems(problems, () => new BaselineFile(baselinePath, update)) : undefined;

  const policy = { tolerance, allowPlaceholders, acceptRegressions: update };
  const { scenarios, records, skipped } = await withProgress(host, 'Checking', (progress) =>
    checkFiles(files, options, policy, baseline, progress),
  );
  // Every argument must lead to a scenario: a misspelt one would otherwise pass.
  const checked = new Set(scenarios.map(({ file }) => file));
  const useful = new Set(files.flatMap(({ file, from }) => (checked.has(file) ? from : [])));
  for (const file of paths) if (!useful.has(file)) problems.push({ file, message: NO_SCENARIO });
  if (baseline?.isUnrelated && records.length > 0) problems.push({ file: baseline.file, message: UNRELATED_BASELINE });

  const mayRecord = (): boolean => update && problems.length === 0 && records.length === scenarios.length;
  if (mayRecord()) collectProblems(problems, () => baseline!.update(records));
  const use = baseline && {
    file: baseline.file,
    tolerancePct: round(100 * tolerance, 6),
    updated: mayRecord(),
    added: scenarios.flatMap((each) => (each.status === 'error' || each.comparison ? [] : each.file)),
    removed: baseline.removed,
  };
  const gate = gateOf({ problems, baseline: use, scenarios, skipped });
  await publish(host, gate, options);
  host.exitCode = EXIT_CODES[gate.status];
}
