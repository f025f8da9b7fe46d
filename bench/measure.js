// Times whole processes.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { median } from 'd3-array';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

export const node = (...args) => [process.execPath, ...args];
export const fabplan = (...args) => node(pathOf('../bin/fabplan.js'), ...args);

export function run([program, ...args]) {
  const began = performance.now();
  const { status, output, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const ms = performance.now() - began;
  if (status !== 0 && !(status === 1 && args.includes('check')))
    throw new Error(`${args.join(' ')}: ${error ?? output[2]}`);
  return { ms, stdout: output[1], extra: output[3] };
}

/** The median time of each command. They take turns, so that a busy moment slows them alike. */
export function time(rounds, ...commands) {
  const samples = Array.from({ length: rounds }, () => commands.map((command) => run(command).ms));
  return commands.map((_, index) => median(samples, (round) => round[index]));
}

/** The median time of a command, and its median peak of memory in megabytes. */
export function timeAndMemory(rounds, [program, ...args]) {
  const runs = Array.from({ length: rounds }, () => run([program, '--require', pathOf('peak.cjs'), ...args]));
  return [median(runs, ({ ms }) => ms), median(runs, ({ extra }) => extra / 1000)];
}

export const megabytes = (command) => timeAndMemory(1, command)[1];

/** Prints one line. `met` is whether its goal, if it has one, is met. */
export function report(work, figures, met) {
  const mark = met === undefined ? '' : met ? 'met' : 'MISSED';
  console.log(`${work.padEnd(50)}${figures.padEnd(62)}${mark}`.trimEnd());
}

export const ms = (value) => `${value.toFixed(0)} ms`;
export const times = (value) => `${value.toFixed(value < 1 ? 2 : 1)}x`;
