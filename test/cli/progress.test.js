import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFactory } from '../../bench/inputs/factory.js';
import { writeWorkspace } from '../../bench/inputs/workspace.js';
import { main } from '../../src/cli/main.ts';
import { cost, parseScenario } from '../../src/index.ts';
import { readSource } from '../../src/scenario/source.ts';
import { folder } from '../support.js';

const SCENARIO = `capacity: { sku: F2 }
horizon: 4d
jobs: [{ name: load, type: operation, every: 1d, duration: 5m, cuSeconds: 100 }]
`;

/** Runs a command on a terminal, with a clock that moves by `stepMs` at each look. Gives its standard error. */
async function onTerminal(command, stepMs) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += stepMs));
  onTestFinished(() => clock.mockRestore());
  const at = folder({ 'a.yaml': SCENARIO });
  if (command.includes('@workspace')) writeWorkspace(at('workspace'), 1, 1);
  if (command.includes('@factory')) writeFactory(at('factory'), 1, 1);
  const seen = { stdout: '', stderr: '' };
  const output = (name) => ({ isTTY: true, columns: 80, write: (text) => (seen[name] += text) });
  const host = { stdout: output('stdout'), stderr: output('stderr'), env: {} };
  await main(
    command.split(' ').map((word) => (word.startsWith('@') ? at(word.slice(1)) : word)),
    host,
  );
  expect(host.exitCode ?? 0).toBe(0);
  return seen.stderr;
}

test.each([
  ['cost @a.yaml', ['Reading', 'Simulating']],
  ['check @a.yaml', ['Checking']],
  ['explain @a.yaml load', ['Reading', 'Engines']],
  ['import workspace @workspace --out @b.yaml', ['Importing']],
  ['import adf @factory --out @b.yaml', ['Importing']],
])('%s shows progress only if it is slow', async (command, labels) => {
  const bars = (await onTerminal(command, 1000)).match(/[A-Z][a-z]+(?= \[)/g);
  expect([...new Set(bars)]).toEqual(labels);
  expect(await onTerminal(command, 0)).toBe('');
});

test('a simulation reports each day', () => {
  const shares = [];
  cost(parseScenario(SCENARIO), { onProgress: (share) => shares.push(share) });
  expect(shares).toEqual([0.25, 0.5, 0.75, 1]);
});

test('reading a long text reports how far it is, and keeps its lines', () => {
  const shares = [];
  const source = readSource('- 1\n'.repeat(1250), 'a.yaml', (share) => shares.push(share));
  expect(shares).toEqual([0, 0.4, 0.8]);
  expect(source.locate([1000]).line).toBe(1001);
});
