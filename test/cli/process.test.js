// What only a process of its own can show. Each costs a start of Node, so other tests run commands in-process.
import { spawn, spawnSync } from 'node:child_process';
import { on, once } from 'node:events';
import { cpSync, existsSync, openSync, readdirSync, readFileSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { fabplan, folder } from '../support.js';

const BIN = 'bin/fabplan.js';
const NIGHTLY = 'scenarios/nightly.yaml';
const ONE_DAY = ['--set', 'horizon=1d', '--set', 'startEmpty=true'];
const exec = (args, options = {}) => spawnSync(process.execPath, args, { encoding: 'utf8', ...options });
const onUnix = test.skipIf(process.platform === 'win32');

test('the bytes are the same in any locale and zone, and with any number of threads', async () => {
  // Enough trials that some are left when the second thread is ready.
  const args = ['simulate', NIGHTLY, '--trials', '150', ...ONE_DAY, '--format', 'json'];
  const plain = await fabplan([...args, '--workers', '1']);
  const env = { ...process.env, TZ: 'Pacific/Chatham', LC_ALL: 'tr_TR.UTF-8' };
  expect(JSON.parse(plain.stdout).odds.trials).toBe(150);
  expect(exec([BIN, ...args, '--workers', '2'], { env }).stdout).toBe(plain.stdout);
});

test("a missing build says so, and does not exit with the gate's code", () => {
  const path = folder();
  cpSync('bin', path('bin'), { recursive: true });
  expect(exec([path(BIN), 'check'])).toMatchObject({ status: 3, stderr: expect.stringContaining('npm install') });
});

test('a closed pipe is no error', async () => {
  const child = spawn(process.execPath, [BIN, '--help']);
  child.stdout.destroy();
  const [errors, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([code, errors]).toEqual([0, []]);
});

test.runIf(existsSync('/dev/full'))('a full disk under standard output is exit 2 in one line', () => {
  const { status, stderr } = exec([BIN, '--help'], { stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: .*the disk is full\.\n$/)]);
});

onUnix('a pipe can be named as the output', () => {
  const command = [process.execPath, BIN, 'simulate', NIGHTLY, ...ONE_DAY, '--format', 'json', '--out', '/dev/stdout'];
  const { stdout } = spawnSync('sh', ['-c', '"$@" | cat', 'sh', ...command], { encoding: 'utf8' });
  expect(JSON.parse(stdout)).toHaveProperty('verdict');
});

onUnix('a write that is cut short leaves the old file, and nothing else', () => {
  const path = folder({ 's.yaml': 'old' });
  const command = [process.execPath, BIN, 'init', path('s.yaml'), '--force'];
  // Files may hold one block of 512 bytes, which Node's own cache would pass too.
  const env = { ...process.env, NODE_DISABLE_COMPILE_CACHE: '1' };
  const { status } = spawnSync('sh', ['-c', 'ulimit -f 1 && exec "$@"', 'sh', ...command], { env });
  expect([status, readdirSync(path()), readFileSync(path('s.yaml'), 'utf8')]).toEqual([2, ['s.yaml'], 'old']);
});

onUnix('Ctrl-C leaves the old file, and nothing else', async () => {
  const path = folder({ 't.csv': 'old' });
  const args = ['simulate', NIGHTLY, '--set', 'horizon=1800d', '--timeline', path('t.csv')];
  const temporary = folder()();
  const watcher = watch(temporary);
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...process.env, TMPDIR: temporary } });
  // It has begun to write once its temporary file is there.
  for await (const [, name] of on(watcher, 'change')) if (name.startsWith('fabplan-')) break;
  watcher.close();
  child.kill('SIGINT');
  const [errors, [, signal]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([signal, errors]).toEqual(['SIGINT', []]);
  expect([readdirSync(path()), readFileSync(path('t.csv'), 'utf8')]).toEqual([['t.csv'], 'old']);
});

test('a file of too many entries is refused before it fills the memory', () => {
  const file = folder({ 's.yaml': `jobs: [${'1,'.repeat(2e6)}]` })('s.yaml');
  const { status, stderr } = exec(['--max-old-space-size=400', BIN, 'simulate', file]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('300,000')]);
});
