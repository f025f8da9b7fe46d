import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { noticesOf } from '../../scripts/notices.js';
import * as source from '../../src/index.ts';
import { folder } from '../support.js';

const read = (file) => readFileSync(file, 'utf8');

test('the library runs without process, Buffer or require', () => {
  const { code } = transformSync(read('dist/index.js'), { format: 'iife', globalName: 'fabplan' });
  const library = runInNewContext(`${code}; fabplan`, { TextEncoder, TextDecoder, structuredClone });
  const simulated = ({ parseScenario, simulate }) =>
    JSON.stringify(simulate(parseScenario(read('scenarios/nightly.yaml'), { set: ['horizon=1d', 'startEmpty=true'] })));
  expect(Object.keys(library).sort()).toEqual(Object.keys(source).sort());
  expect(simulated(library)).toBe(simulated(source));
});

test('what is bundled has its notice, and is not installed too', () => {
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  const noticed = [...notices.matchAll(/^-{80}\n\n(\S+) \d/gm)].map(([, name]) => name);
  // One each from the command, the library and the HTML report, and one that another library brings.
  expect(noticed).toEqual(expect.arrayContaining(['commander', 'zod', 'uplot', 'signal-exit']));
  expect(notices).toContain(read('node_modules/yaml/LICENSE').trim());
  const { dependencies } = JSON.parse(read('package.json'));
  expect(noticed.filter((name) => name in dependencies)).toEqual([]);
});

test('a library without a licence stops the build', () => {
  const path = folder({ 'node_modules/bare/package.json': { name: 'bare', version: '1.0.0' } });
  expect(() => noticesOf([`${path()}/node_modules/bare/index.js`])).toThrow('its licence was not found');
});
