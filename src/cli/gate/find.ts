/** Turns files, folders and globs into the files that may be scenarios. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { sort } from 'd3-array';
import { globSync } from 'tinyglobby';
import { orElse, type Problem, unlessRefused } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';
import { isSomethingElse } from '../../planning/gate/is-scenario-file.ts';
import { readSource } from '../../scenario/source.ts';
import { canonical, readText, slashed, touching } from '../files.ts';

export interface FoundFile {
  file: string;
  /** Its canonical path. */
  real: string;
  /** Whether it was asked for by name, and so must be a scenario. */
  named: boolean;
  /** The arguments that led to it. */
  from: string[];
}

const SCENARIO_FILE = /\.(ya?ml|json)$/i;

/** Runs `work`. If the input is bad, that is added to `problems`, and there is no answer. */
export function collectProblems<T>(problems: Problem[], work: () => T): T | undefined {
  return orElse(work, (error) => void problems.push(...error.problems));
}

/** The part of a path that is there as it is spelt. Brackets in it are not a pattern. */
const existingPart = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : existingPart(dirname(path));

function expand(path: string, problems: Problem[]): string[] {
  if (existsSync(path) && !statSync(path).isDirectory()) return [path];
  // Left to itself, the search would pass over a folder that it cannot read.
  const list = (folder: string, how: { withFileTypes: true }): unknown[] =>
    (existsSync(folder) && collectProblems(problems, () => touching(folder, 'read', () => readdirSync(folder, how)))) ||
    [];
  const root = existingPart(path);
  const files = globSync(slashed(relative(root, path)) || '**', {
    cwd: root,
    dot: true,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**'],
    fs: { readdirSync: list as typeof readdirSync },
  });
  return files.filter((file) => SCENARIO_FILE.test(file)).map((file) => slashed(join(root, file)));
}

/** Each file once, in the order of their paths. */
export function findFiles(paths: string[], exclude: string[], problems: Problem[]): FoundFile[] {
  const excluded = new Set(exclude.flatMap((path) => expand(slashed(path), [])).map(canonical));
  const found = new Map<string, FoundFile>();
  for (const path of paths) {
    for (const file of expand(slashed(path), problems)) {
      const real = canonical(file);
      if (excluded.has(real)) continue;
      const entry = found.getOrInsertComputed(real, () => ({ file, real, named: false, from: [] }));
      entry.named ||= file === slashed(path);
      entry.from.push(path);
    }
  }
  return sort(found.values(), ({ file }) => file);
}

/** Whether a file is surely something other than a scenario; nothing, if it cannot be read. */
export function isOtherFile(file: string): boolean | undefined {
  return unlessRefused(() => {
    const text = readText(file, 2 * LIMITS.scenarioBytes);
    // `check . --format json > result.json` finds its own output, still empty.
    return (text === '' && /\.json$/i.test(file)) || isSomethingElse(readSource(text, file).data);
  });
}
