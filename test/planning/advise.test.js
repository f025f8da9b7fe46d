import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseScenario } from '../../src/index.ts';
import { assessmentOf } from '../../src/planning/advise/assessment.ts';
import { withOdds } from '../../src/planning/advise/risk.ts';
import { compile, prepare } from '../../src/simulation/compile.ts';
import { evaluate } from '../../src/simulation/score.ts';
import { scenarios } from '../arbitraries.js';
import { data, fabplan, folder } from '../support.js';

const op = (cuSeconds, rest = {}) => ({ name: 'op', type: 'operation', cuSeconds, duration: '1m', ...rest });
const json = async (...args) => JSON.parse((await fabplan([...args, '--format', 'json'])).stdout);
const file = (content) => folder({ 's.yaml': content })('s.yaml');

/** What `advise` would show as a file's own figures, without its search for edits. */
function figuresIn(path) {
  const compiled = compile(prepare(parseScenario(readFileSync(path, 'utf8'))));
  return JSON.parse(JSON.stringify(withOdds(assessmentOf(compiled, evaluate(compiled))).figures));
}

describe('advise', () => {
  const billion = `# Keep this comment.
rules: classic
capacity: { sku: F2 }   # and this one
jobs:
  - name: orders
    type: dataflow
    queries:
      - name: load
        source: { connector: lakehouse, rows: 1B } # the big table
        steps: [select-columns, add-column]
        destination: lakehouse
`;
  const overflow = data(
    'F8',
    [
      {
        name: 'p',
        type: 'pipeline',
        activities: [
          {
            name: 'each',
            type: 'foreach',
            items: 60,
            batchCount: 50,
            activities: [{ name: 'nb', type: 'notebook', pool: 'p', duration: '5m' }],
          },
        ],
      },
    ],
    { pools: { p: { size: 'small', nodes: 2 } } },
  );

  test('it mends a billion rows on an F2 that an added column keeps from Fast Copy, and keeps the comments', async () => {
    const path = file(billion.replace('lakehouse, rows', 'azure-sql, rows'));
    const advice = await json('advise', path, '--write');
    expect(advice).toMatchObject({
      before: { verdict: 'fail' },
      combination: { after: { verdict: 'ok' } },
      written: true,
    });
    expect([advice.largerSku, advice.suggestions[0].kind]).toEqual([undefined, 'fast-copy']);
    expect(readFileSync(path, 'utf8')).toBe(
      `${billion.replace('lakehouse, rows', 'azure-sql, rows')}        folds: true\n`,
    );
    expect((await json('simulate', path)).verdict).toBe('ok');
  });

  test('it splits a query that cannot fold, or shows that even that is not enough', async () => {
    const half = await json('advise', file(billion.replace('1B', '500M')));
    expect(half).toMatchObject({
      before: { verdict: 'fail' },
      combination: { titles: [expect.stringContaining('Split')], after: { verdict: 'ok' } },
    });
    expect(await json('advise', file(`${billion}expect: { confidence: 40% }\n`))).toMatchObject({
      suggestions: [],
      futile: [{ title: expect.stringContaining('Split'), after: { verdict: 'fail' } }],
      largerSku: { sku: 'F4' },
    });
  });

  test('it mends a ForEach that overflows the Spark queue, and only writes when asked', async () => {
    const path = file(stringify(overflow));
    const advice = await json('advise', path);
    expect(advice).toMatchObject({
      before: { verdict: 'fail' },
      combination: { after: { verdict: 'ok', failures: 0 } },
    });
    expect(advice.suggestions.map(({ kind }) => kind)).toContain('batch-count');
    expect(readFileSync(path, 'utf8')).toBe(stringify(overflow));
  });

  test('it staggers jobs that collide, and otherwise names a larger SKU last', async () => {
    const burst = (name) => op(500, { name, class: 'interactive', count: 2, cron: '0 9 * * *' });
    expect((await json('advise', file(data('F2', [burst('a'), burst('b')])))).combination).toMatchObject({
      after: { verdict: 'ok' },
      edits: [{ value: '15 9 * * *' }],
    });
    expect(await json('advise', file(data('F2', [op(500_000)])))).toMatchObject({
      suggestions: [],
      largerSku: { sku: 'F8' },
    });
  });

  test("it says when a saving lies inside the estimate's range", async () => {
    const flow = {
      name: 'f',
      type: 'dataflow',
      queries: [
        {
          name: 'q',
          source: { connector: 'adls', format: 'csv', size: '5GB' },
          steps: ['sort'],
          destination: 'lakehouse',
          staging: true,
        },
      ],
    };
    const { suggestions } = await json('advise', file(data('F8', [flow])));
    expect(suggestions.find(({ kind }) => kind === 'staging').cautions.join()).toContain("inside the estimate's range");
  });

  test('--write keeps UTF-16 and CRLF', async () => {
    const path = file(Buffer.from(`\ufeff${billion.replace('1B', '500M').replaceAll('\n', '\r\n')}`, 'utf16le'));
    await fabplan(['advise', path, '--write']);
    const text = readFileSync(path, 'utf16le');
    expect(text).toMatch(/^\ufeff# Keep.*load raw/s);
    expect(text).not.toMatch(/[^\r]\n/);
  });

  test('written advice parses, gives the promised result, and is never worse', async () => {
    const rank = (verdict) => ['ok', 'throttled', 'fail'].indexOf(verdict);
    const styles = fc.constantFrom(
      (value) => stringify(value, { aliasDuplicateObjects: false }),
      (value) => stringify(value, { collectionStyle: 'flow', aliasDuplicateObjects: false }),
      (value) => JSON.stringify(value, null, 2),
    );
    const property = fc.property(scenarios, styles, async (given, style) => {
      const path = file(style(given));
      const { before, suggestions, combination, written } = await json('advise', path, '--write');
      for (const { after, diff, edits } of suggestions) {
        expect([rank(after.verdict) <= rank(before.verdict), typeof diff]).toEqual([true, 'string']);
        expect(edits.filter(({ path, value }) => value === undefined && /(duration|cuSeconds)$/.test(path))).toEqual(
          [],
        );
      }
      const { verdict } = await json('simulate', path);
      expect(written).toBe(combination !== undefined);
      expect(combination?.after ?? before).toMatchObject({ ...figuresIn(path), verdict });
    });
    await fc.assert(property, { seed: 10, numRuns: 12 });
  });
});
