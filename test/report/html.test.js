import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ENGINE, SCRIPT, STYLE } from '../../src/report/html/assets.generated.ts';
import { html, json } from '../../src/report/html/markup.ts';
import { printHtml } from '../../src/report/html/print.ts';
import { simulateView } from '../../src/report/views/simulate.ts';
import { data, fabplan, folder, run } from '../support.js';

const simulationHtml = (result) => printHtml(simulateView(result, { tableRows: 200, listEntries: 40 }));

async function report(scenario) {
  const path = folder({ 'scenario.yaml': scenario });
  const done = await fabplan(['simulate', path('scenario.yaml'), '--format', 'html', '--out', path('report.html')]);
  expect(done).toMatchObject({ code: 0, stdout: '' });
  return readFileSync(path('report.html'), 'utf8');
}

const DATA = /(?<=<script type="application\/json" id="data">).*?(?=<\/script>)/;
const dataOf = (page) => JSON.parse(DATA.exec(page)[0]);
const withoutAssets = (page) => page.replace(SCRIPT, '…').replace(STYLE, '…').replace(ENGINE, '…');
const layoutOf = (page) =>
  withoutAssets(page)
    .replace(DATA, '…')
    .replace(/(?<=id="model">)[^<]*/, '…');
const tagsOf = (page) => withoutAssets(page).match(/<\/?[a-z!][^\s>]*/gi);

const operation = (name, rest) => ({
  name,
  type: 'operation',
  class: 'background',
  cuSeconds: 60,
  duration: '1m',
  ...rest,
});

/** Something for every section of the page. */
const troubled = ({ title, job, step, pool, query }) =>
  data(
    'F4',
    [
      {
        name: job,
        type: 'pipeline',
        activities: [
          { name: step, type: 'notebook', pool, duration: { low: '4m', likely: '6m', high: '9m' } },
          operation('refresh', { cuSeconds: 400_000, after: [step] }),
        ],
      },
      {
        name: 'ingest',
        type: 'dataflow',
        queries: [
          {
            name: query,
            source: { connector: 'adls', format: 'csv', size: '1GB' },
            steps: ['add-column'],
            destination: 'lakehouse',
          },
        ],
      },
      operation('hourly', { every: '1h' }),
      { name: 'readers', type: 'reports', users: 5, queriesPerHour: 10, cuSeconds: 2 },
    ],
    { name: title, horizon: '2d', timezone: 'Asia/Kolkata', pools: { [pool]: { size: 'small', nodes: 2 } } },
  );
const TAME = { title: 'Month end', job: 'close', step: 'clean', pool: 'etl', query: 'clicks' };

describe('the layout', () => {
  test('of a troubled scenario', async () => {
    await expect(layoutOf(await report(troubled(TAME)))).toMatchFileSnapshot('../golden/html-troubled.html');
  });

  test('of a calm one', async () => {
    const page = await report(data('F64', [operation('load')], { name: 'Calm' }));
    await expect(layoutOf(page)).toMatchFileSnapshot('../golden/html-calm.html');
  });
});

test('the page refers to nothing outside itself, and carries the licences of its libraries', async () => {
  const page = await report(troubled(TAME));
  expect(layoutOf(page).match(/\b(src|href)="[^#"][^"]*"/g)).toEqual(['href="data:,"']);
  expect(STYLE).not.toMatch(/url\(|@import/);
  expect(SCRIPT).not.toMatch(/<\/script|<!--/i);
  expect(page).toMatch(/Copyright \(c\) \d+ Leon Sorokin/);
  expect(page).toMatch(/^zod \d/m);
});

describe('names stay text', () => {
  test.each([
    '<script>alert(1)</script>',
    '"><img src=x onerror=alert(1)>',
    '<!--',
    '$& &amp;',
    'a\u001b[31m\nb\u202e',
  ])('%j adds no tag, attribute or control character', async (name) => {
    const page = await report(
      troubled({ title: `</title></script>${name}`, job: name, step: name, pool: name, query: name }),
    );
    const tame = await report(troubled(TAME));
    expect(tagsOf(page)).toEqual(tagsOf(tame));
    expect(layoutOf(page).split('"').length).toBe(layoutOf(tame).split('"').length);
    expect(withoutAssets(page).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(dataOf(page).gantts[0][0].title).toBe(
      name.replace('\u001b', '\\u001b').replace('\n', '\\n').replace('\u202e', '\\u202e'),
    );
  });

  test('whatever they hold', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'<>&"\'/\\!-#;$ aé', '</script>', '&lt;') });
    const property = fc.property(text, (name) => {
      const { markup } = html`${name}`;
      expect(markup).not.toMatch(/[<>"]|&(?!#\d+;)/);
      expect(markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(name);
      expect(json(name).markup).not.toContain('<');
      expect(JSON.parse(json(name).markup)).toBe(name);
    });
    await fc.assert(property, { seed: 4 });
  });
});

test('an estimate is marked, and a measured figure is not', async () => {
  const rows = (await report(troubled(TAME))).split('<h2>Jobs</h2>')[1].split('\n');
  expect(rows.find((row) => row.includes('>clicks'))).toContain('<span class="toned estimate">~');
  expect(rows.find((row) => row.includes('>hourly<'))).not.toMatch(/estimate|~/);
});

test('warnings come before the charts', async () => {
  const page = await report(data('F2', [operation('load', { cuSeconds: { placeholder: 2000 } })]));
  expect(page.split('</header>')[0]).toMatch(/verdict good.*But:<\/span><\/b> 100% of the usage/s);
});

test('odds are shown when the result has them, the riskiest job first', () => {
  const result = run('F64', [operation('safe'), operation('risky')]);
  const odds = {
    trials: 200,
    seed: '7',
    verdictPct: { ok: 75, throttled: 0, fail: 25 },
    throttlingPct: 10,
    meetsExpectPct: 70,
    missed: [{ key: 'maxRuntime', item: 'risky', pct: 30 }],
    peakUtilizationPct: { p50: 60, p95: 120 },
    jobs: [
      { name: 'safe', failPct: 0, runtimeSeconds: { p50: 60, p95: 70 } },
      { name: 'risky', failPct: 25, latePct: 30, runtimeSeconds: { p50: 90, p95: 600 } },
    ],
    inputs: [],
  };
  const text = simulationHtml({ ...result, odds }).replace(/(<[^>]*>|\n)+/g, '|');
  expect(text).toContain('|It throttles in 1 of 10 likely cases, and a job fails in 3 of 10.|');
  expect(text).toContain('From 200 trials (seed 7)');
  expect(text).toContain('|risky|3 of 10|3 of 10|1m 30s|10m|safe|no case|1m|1m 10s|');
  expect(simulationHtml(result)).not.toContain('<h2>Odds');
});

describe('a large scenario', () => {
  const month = (jobs, runs, extra = []) => {
    const period = (30 * 86_400 * jobs) / runs;
    const all = Array.from({ length: jobs }, (_, at) => ({
      name: `job-${at}`,
      type: 'notebook',
      pool: 'etl',
      at: `${at * 7}s`,
      every: `${Math.floor(period * (1 - (at % 10) / 100))}s`,
      duration: `${Math.ceil((period * 9) / jobs) + (at % 7)}s`,
    }));
    const pools = { etl: { size: 'medium', nodes: 2, startup: '11s' } };
    return data('F128', [...all, ...extra], { horizon: '30d', pools });
  };

  test.each([
    [100, 50_000],
    // Past 120,000 runs, spans are also thinned while it runs.
    [2000, 125_000],
  ])('of %i jobs and %i runs in 30 days is under 2.5 MB, with every run counted', async (jobs, runs) => {
    const page = await report(month(jobs, runs));
    expect(Buffer.byteLength(page)).toBeLessThan(2.5e6);
    const bars = dataOf(page).gantts.flatMap((rows) => rows.flatMap((row) => row.bars));
    const due = month(jobs, runs).jobs.map(({ at, every }) =>
      Math.ceil((30 * 86_400 - parseInt(at, 10)) / parseInt(every, 10)),
    );
    expect(bars.reduce((sum, bar) => sum + bar[5], 0)).toBe(due.reduce((sum, count) => sum + count));
  });

  test('keeps a peak that lasts a second', async () => {
    const spike = operation('spike', { class: 'interactive', at: '1234567s', duration: '1s', cuSeconds: 600 });
    const [series] = dataOf(await report(data('F64', [spike], { horizon: '30d' }))).series;
    expect(series.stepSeconds).toBeGreaterThan(300);
    expect(series.rawCu[Math.floor(1_234_567 / series.stepSeconds)]).toBe(600);
    // Smoothed over five minutes.
    expect(Math.max(...series.interactiveCu)).toBe(600 / 300);
  });
});
