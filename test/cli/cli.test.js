import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { displayOf } from '../../src/cli/host.ts';
import { render } from '../../src/cli/print.ts';
import { parseScenario, simulate } from '../../src/index.ts';
import { simulateView } from '../../src/report/views/simulate.ts';
import { data, fabplan, folder } from '../support.js';

const NIGHTLY = 'scenarios/nightly.yaml';
const op = (rest) => ({ name: 'op', type: 'operation', cuSeconds: 1, ...rest });
const file = (content) => folder({ 's.yaml': content })('s.yaml');
const ESCAPE = '\u001b';

describe('tables', () => {
  const cases = {
    dop: ['dop', '--sku', 'F64', '--nodes', '2', '--size', 'small', '--reserve', '3', '--want', '20'],
    'dop-grid': ['dop', '--sku', 'F16'],
    size: ['size', NIGHTLY],
    recover: ['recover', '--sku', 'F64', '--background-rejection', '250'],
  };

  async function expectLayout(text, name, width) {
    expect(text.split('\n').filter((line) => line.length > width)).toEqual([]);
    await expect(text).toMatchFileSnapshot(`../golden/terminal/${name}.txt`);
  }

  test.each(Object.entries(cases))('%s keeps its layout and its width', async (name, args) => {
    const { stdout, code } = await fabplan(args);
    expect(code).toBe(0);
    await expectLayout(stdout, name, 80);
  });

  test('simulate keeps its layout at each width', async () => {
    const estate = parseScenario(readFileSync('scenarios/estate.yaml', 'utf8'), { sku: 'F32' });
    const result = simulate(estate, { points: 1024, outline: true, remedy: true });
    for (const width of [80, 160]) {
      const display = displayOf({ env: { COLUMNS: String(width) } });
      await expectLayout(await render(result, simulateView, 'table', display), `simulate-${width}`, width);
    }
  });

  test('colour can be forced, and NO_COLOR wins', async () => {
    const path = file(data('F2', [op()]));
    const coloured = async (env) => (await fabplan(['simulate', path], env)).stdout.includes(ESCAPE);
    expect([
      await coloured({}),
      await coloured({ FORCE_COLOR: '1' }),
      await coloured({ FORCE_COLOR: '1', NO_COLOR: '1' }),
    ]).toEqual([false, true, false]);
  });

  test('names cannot act on a terminal or a CI log', async () => {
    const names = [`${ESCAPE}[2Jred`, 'two\nlines', '::error::boo', '##vso[task.complete]', '\u202ebackwards'];
    const path = file(
      data(
        'F2',
        names.map((name) => op({ name, cuSeconds: 1e5 })),
        { name: names[0] },
      ),
    );
    for (const command of ['simulate', 'size', 'advise']) {
      const { stdout } = await fabplan([command, path]);
      expect(
        [ESCAPE, 'two\nlines', ' ::error', '\n::error', '##vso[', '\u202e'].filter((text) => stdout.includes(text)),
      ).toEqual([]);
    }
  });

  test('of many jobs, those that fail are shown, and the rest are counted', async () => {
    const jobs = Array.from({ length: 260 }, (_, index) =>
      op({ name: `job ${index}`, cuSeconds: 300 - index, timeout: index === 259 ? '1s' : undefined }),
    );
    expect((await fabplan(['simulate', file(data('F2', jobs))])).stdout).toMatch(
      /\njob 259 .*failed\n\.\.\. and 60 smaller jobs/,
    );
  });
});

describe('files', () => {
  test('init writes a starter that passes its own check, and does not overwrite', async () => {
    const path = folder()('new.yaml');
    expect([(await fabplan(['init', path])).code, (await fabplan(['check', path])).code]).toEqual([0, 0]);
    expect([(await fabplan(['init', path])).code, (await fabplan(['init', path, '--force'])).code]).toEqual([2, 0]);
  });

  test('the timeline has a row for each timepoint, until the debt is gone', async () => {
    const path = folder({ 's.yaml': data('F2', [op({ cuSeconds: 345_600, duration: '1s' })]) });
    await fabplan(['simulate', path('s.yaml'), '--timeline', path('t.csv')]);
    const [head, ...rows] = readFileSync(path('t.csv'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    expect(rows.length).toBe(1 + 2 * 2880);
    expect(Object.fromEntries(head.map((name, index) => [name, rows[2][index]]))).toMatchObject({
      seconds: '60',
      utilization_pct: '200.0000',
      carryforward_cu_s: '60.0000',
      interactive_delay_pct: '205.0000',
      background_rejection_pct: (100 * (2 - 1 / 2880)).toFixed(4),
      stage: 'background-rejection',
    });
  });

  test.each([
    [(path) => ['simulate', path('none.yaml')], 'no such file'],
    [(path) => ['simulate', path()], 'it is a folder'],
    [(path) => ['simulate', path('s.yaml'), '--out', path('s.yaml')], 'would replace an input'],
    [(path) => ['simulate', path('s.yaml'), '--out', path('s.yaml/x')], 'not a folder'],
    [(path) => ['simulate', path('s.yaml'), '--format', 'xml'], 'Use one of'],
    [(path) => ['simulate', path('s.yaml'), '--trials', '0'], '--trials'],
    [() => ['simulat'], 'Did you mean simulate'],
  ])('mistake %# is exit 2, and leaves nothing behind', async (args, words) => {
    const path = folder({ 's.yaml': data('F2', [op()]) });
    expect(await fabplan(args(path))).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
    expect(readdirSync(path())).toEqual(['s.yaml']);
  });
});

describe('limits', () => {
  const laughs = Array.from(
    { length: 12 },
    (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]`,
  ).join('\n');
  const chain = (length, fanOut) =>
    Array.from({ length }, (_, index) => ({
      name: `p${index}`,
      type: 'pipeline',
      activities:
        index + 1 < length
          ? Array.from({ length: fanOut }, (_, call) => ({ name: `a${call}`, type: 'invoke', job: `p${index + 1}` }))
          : [],
    }));

  test.each([
    ['file size', `# ${'x'.repeat(6e6)}`, '5 MB'],
    ['nesting', `jobs: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'Nested more than 64'],
    ['an alias of itself', 'jobs: &a [*a]', 'Nested more than 64'],
    ['alias expansion', laughs, 'alias'],
    ['horizon', data('F2', [op()], { horizon: '100000d' }), '1830 days'],
    ['runs', data('F2', [op({ every: '1ms' })]), '20,000,000'],
    ['runs by count', data('F2', [op({ every: '1m', count: 100_000 })]), '20,000,000'],
    ['runs at once', data('F2', [op({ every: '1h', count: 100_000, duration: '1d' })]), '200,000 runs at once'],
    ['magnitude', data('F2', [op({ cuSeconds: 1e300 })]), '1e15'],
    ['centuries of debt', data('F2', [op({ cuSeconds: 1e12 })]), '10 years'],
    ['invocations that multiply', data('F2', chain(40, 2)), '100,000'],
    ['invocations that nest', data('F2', chain(300, 1)), '200 deep'],
  ])('%s', async (_, content, words) => {
    const { code, stderr } = await fabplan(['simulate', file(content)]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
    expect(stderr).toMatch(/limit/);
  });
});
