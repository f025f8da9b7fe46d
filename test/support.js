import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { main } from '../src/cli/main.ts';
import { simulate } from '../src/index.ts';
import { validate } from '../src/workloads/parse.ts';

/** Runs the command line in this process. */
export async function fabplan(args, env = {}) {
  const seen = { stdout: '', stderr: '' };
  const output = (name) => ({
    write(text) {
      seen[name] += text;
    },
  });
  const host = { stdout: output('stdout'), stderr: output('stderr'), env };
  await main(args, host);
  return { ...seen, code: host.exitCode ?? 0 };
}

/** Memory where Linux offers it, since fabplan waits for each file that it writes to reach the disk. */
const QUICK_PLACE = existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

/** Writes files into a folder that lasts for one test, and returns a function from a name to its path. */
export function folder(files = {}, parent = QUICK_PLACE) {
  const root = mkdtempSync(join(parent, 'fabplan-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const isData = typeof content === 'object' && !(content instanceof Uint8Array);
    writeFileSync(join(root, name), isData ? JSON.stringify(content, null, 1) : content);
  }
  return (name = '') => join(root, name);
}

/** A scenario's data: `capacity` is a SKU or the whole mapping. */
export const data = (capacity, jobs, rest = {}) => ({
  capacity: typeof capacity === 'string' ? { sku: capacity } : capacity,
  jobs,
  ...rest,
});

/** Validates a scenario's data as it would be read from a file, without the time that parsing YAML takes. */
export const validated = (given) =>
  validate({ file: 'scenario', data: JSON.parse(JSON.stringify(given)), locate: () => ({ file: 'scenario' }) });

export const scenario = (...args) => validated(data(...args));

export const run = (...args) => simulate(scenario(...args));
