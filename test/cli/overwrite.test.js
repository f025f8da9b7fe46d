import { chmodSync, chownSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { replaceText } from '../../src/cli/write.ts';
import { load, repository } from '../planning/gate/check-support.js';
import { fabplan } from '../support.js';

const YAML = 'capacity: { sku: F2 }\njobs:\n  - { name: a, type: operation, cuSeconds: 1 }\n';
const RECORDING = 'fabplan_usage_version,group,start,seconds,cu_seconds,class,timepoints\n';
const ITEM = 'ws/L.DataPipeline/pipeline-content.json';
const isWindows = process.platform === 'win32';

const KEPT = {
  'a.yaml': [YAML, 'an input'],
  'b.yaml': [YAML, 'a scenario'],
  'b.json': [JSON.stringify(load()), 'a scenario'],
  'b.txt': [YAML, 'a scenario'],
  'utf16.txt': [Buffer.from(`\ufeff${YAML}`, 'utf16le'), 'a scenario'],
  'linked.txt': ['capacity:\n  sku: F2\nworkspace: ws', 'a scenario'],
  'broken.json': ['{ "capacity": { "sku": "F2" }, "jobs": [', 'a scenario'],
  'draft.yml': ['name: Nightly', 'what may be a scenario'],
  'base.json': ['{"scenarios":[{"rulesVersion":"1","jobs":[]}],"schemaVersion":1}', 'a baseline'],
  conflict: ['<<<<<<< HEAD\n{\n  "scenarios": [{\n    "rulesVersion": "1",', 'a baseline'],
  'history.usage.csv': [RECORDING, 'a recording'],
  'rows.dat': [RECORDING, 'a recording'],
  'export.csv': ['Item;CU (s)\na;1', 'what may be an export'],
  [ITEM]: ['{}', "a workspace item's file"],
};

describe.each([
  ['simulate', '--out'],
  ['simulate', '--timeline'],
  ['check', '--out'],
  ['check', '--json'],
  ['check', '--markdown'],
  ['check', '--junit'],
])('%s %s', (command, option) => {
  test('replaces nothing that is not a report, and says why', async () => {
    const files = Object.fromEntries(Object.entries(KEPT).map(([file, [content]]) => [file, content]));
    repository({ ...files, 'ws/L.DataPipeline/.platform': '{}' });
    for (const [file, [content, what]] of Object.entries(KEPT)) {
      const { code, stdout, stderr } = await fabplan([command, 'a.yaml', option, `./${file}`], { COLUMNS: '200' });
      expect([file, code, stdout, stderr]).toEqual([file, 2, '', expect.stringContaining(`would replace ${what}`)]);
      expect(readFileSync(file)).toEqual(Buffer.from(content));
    }
  });
});

test.each([
  ['simulate', '--timeline', 'r.csv'],
  ...['table', 'json', 'markdown', 'html'].map((format) => ['simulate', '--format', format, '--out', 'r.json']),
  ...['table', 'json', 'junit'].map((format) => [
    'check',
    '--baseline',
    'b',
    '--update',
    '--format',
    format,
    '--out',
    'r.json',
  ]),
])('%s %s %s replaces its earlier report', async (command, ...args) => {
  repository({ 'a.yaml': YAML, [args.at(-1)]: 'old' });
  for (const _ of ['the file that was there', 'its own'])
    expect((await fabplan([command, 'a.yaml', ...args])).code).toBe(0);
  expect(readFileSync(args.at(-1), 'utf8')).not.toBe('old');
});

test.each([
  [['simulate', 'a.yaml', '--out', 'x.csv', '--timeline', './x.csv']],
  [['check', 'a.yaml', '--markdown', 'x.csv', '--junit', 'sub/../x.csv']],
  [['check', 'a.yaml', '--baseline', 'x.csv', '--update', '--json', 'x.csv']],
])('%j names one new file twice, and writes nothing', async (args) => {
  repository({ 'a.yaml': YAML });
  expect([(await fabplan(args)).code, existsSync('x.csv')]).toEqual([2, false]);
});

test.skipIf(isWindows)('a link leads to the file that it stands for, and a device replaces nothing', async () => {
  repository({ 'a.yaml': YAML });
  symlinkSync('a.yaml', 'link.txt');
  expect((await fabplan(['simulate', 'a.yaml', '--out', 'link.txt'])).stderr).toContain('an input');
  expect((await fabplan(['check', 'a.yaml', '--json', '/dev/null', '--junit', '/dev/null'])).code).toBe(0);
});

test('a read-only file is refused before anything is written, even with --force', async () => {
  repository({ 'a.yaml': YAML, 'r.md': 'old' });
  for (const file of ['a.yaml', 'r.md']) chmodSync(file, 0o444);
  const refusal = { code: 2, stderr: expect.stringContaining('read-only') };
  expect(await fabplan(['simulate', 'a.yaml', '--timeline', 't.csv', '--out', 'r.md'])).toMatchObject(refusal);
  expect(await fabplan(['init', 'a.yaml', '--force'])).toMatchObject(refusal);
  expect([existsSync('t.csv'), readFileSync('a.yaml', 'utf8')]).toEqual([false, YAML]);
});

test.each([
  [['init', ITEM], "a workspace item's file"],
  [['import', 'workspace', 'ws', '--out', ITEM], "a workspace item's file"],
  [['import', 'workspace', 'ws', '--usage', 'x.usage.csv', '--out', 'x.usage.csv'], 'an input'],
  [['import', 'usage', 'x.usage.csv', '--out', 'x.yaml'], 'an input'],
])('%j is refused even with --force', async (args, what) => {
  repository({ [ITEM]: '{}', 'ws/L.DataPipeline/.platform': '{}', 'x.usage.csv': 'a,b' });
  expect(await fabplan([...args, '--force'], { COLUMNS: '200' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(what),
  });
});

describe('advise --write', () => {
  const slow = `rules: classic
capacity: { sku: F2 }
jobs:
  - name: ingest
    type: dataflow
    queries:
      - { name: orders, source: { connector: azure-sql, rows: 1B }, steps: [add-column], destination: lakehouse }
`;

  test('leaves a read-only file alone', async () => {
    repository({ 'a.yaml': slow });
    chmodSync('a.yaml', 0o444);
    const { code, stderr } = await fabplan(['advise', 'a.yaml', '--write']);
    expect([code, stderr, readFileSync('a.yaml', 'utf8')]).toEqual([2, expect.stringContaining('read-only'), slow]);
  });

  test.skipIf(isWindows)("keeps the file's mode and owner", async () => {
    repository({ 'a.yaml': slow });
    chmodSync('a.yaml', 0o640);
    if (process.getuid() === 0) chownSync('a.yaml', 1234, 5678);
    const { mode, uid, gid } = statSync('a.yaml');
    await fabplan(['advise', 'a.yaml', '--write']);
    expect(readFileSync('a.yaml', 'utf8')).not.toBe(slow);
    expect(statSync('a.yaml')).toMatchObject({ mode, uid, gid });
  });

  test.skipIf(isWindows)("writes into another user's file, which a new one could not be given to", () => {
    repository({});
    writeFileSync('a.yaml', 'old');
    const { ino, uid } = statSync('a.yaml');
    const user = vi.spyOn(process, 'getuid').mockReturnValue(uid + 1);
    onTestFinished(() => user.mockRestore());
    replaceText('a.yaml', 'old', 'new');
    expect([statSync('a.yaml').ino, readFileSync('a.yaml', 'utf8')]).toEqual([ino, 'new']);
  });
});
