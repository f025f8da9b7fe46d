import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { once } from '../../src/base/once.ts';
import { InputError, parseScenario, simulate } from '../../src/index.ts';
import { data, fabplan, folder, validated } from '../support.js';

const nightly = readFileSync('scenarios/nightly.yaml', 'utf8');

function problems(text) {
  try {
    parseScenario(typeof text === 'string' ? text : JSON.stringify(text), { file: 'f.yaml' });
  } catch (error) {
    if (error instanceof InputError) return error.message.split('\n');
    throw error;
  }
  return [];
}

describe('units', () => {
  const operation = (keys) => ({ name: 'op', type: 'operation', cuSeconds: 1, ...keys });
  const holding = {
    duration: (duration) => data('F2', [operation({ duration })]),
    number: (cuSeconds) => data('F2', [operation({ cuSeconds })]),
    size: (size) => data('F2', [{ name: 'copy', type: 'copy', source: { connector: 'adls', size } }]),
    percentage: (maxUtilization) => data('F2', [operation()], { expect: { maxUtilization } }),
    date: (start) => data('F2', [operation()], { start }),
    cron: (cron) => data('F2', [operation({ cron })]),
  };
  const read = (kind, text) => validated(holding[kind](text));
  const expectSame = (kind, text, plain) => expect(read(kind, text)).toEqual(read(kind, plain));

  test.each([
    ['90s', 90],
    ['1h30m', 5400],
    ['1h 30m', 5400],
    ['10 min', 600],
    ['2 Days', 172_800],
    ['1.5h', 5400],
    ['1,5 h', 5400],
    ['00:08:15', 495],
    ['01.12:05:02', 129_902],
    ['0.1:00:00', 3600],
    ['PT5M', 300],
    ['P1DT2H', 93_600],
    [0, 0],
  ])('the duration %s is %d s', (text, seconds) => expectSame('duration', text, `${seconds}s`));

  test.each([
    ['95M', 95e6],
    ['1.5B', 1.5e9],
    ['95,000,000', 95e6],
    ['95 000 000', 95e6],
    ['1.134.720', 1_134_720],
    ['1,234.5', 1234.5],
    ['1.234,5', 1234.5],
    ['2,5', 2.5],
    ['1e6', 1e6],
    ['3 million', 3e6],
  ])('the number %s is %d', (text, value) => expectSame('number', text, value));

  test.each([
    ['100MB', 1e8],
    ['2.5 GB', 2.5e9],
    ['1GiB', 2 ** 30],
    ['1 tb', 1e12],
  ])('the size %s is %d', (text, bytes) => expectSame('size', text, `${bytes}B`));

  test.each([
    ['duration', 90, 'no unit'],
    ['duration', '08:15', 'ambiguous'],
    ['duration', 'P1M', 'not a duration'],
    ['duration', '-5m', 'negative'],
    ['size', 100, 'no unit'],
    ['percentage', 0.8, 'ambiguous'],
    ['number', 'many', 'not a number'],
    ['number', 1e300, 'limit'],
    ['date', '01/02/2027', 'day first or month first'],
    ['date', '2027-02-30', 'not a date'],
    ['cron', '0 2 * *', 'five fields'],
  ])('the %s %s is refused', (kind, text, words) => expect(() => read(kind, text)).toThrow(words));

  test('any text gives a finite value or an input error', async () => {
    const pieces = fc.constantFrom(
      ...'0 1 9 30 2027 . , : - + / * # e E L T P Z h m s d M B GB % am 1e999'.split(' '),
      ' ',
    );
    const texts = fc.oneof(
      fc.string(),
      fc.array(pieces, { maxLength: 12 }).map((list) => list.join('')),
    );
    const property = fc.property(texts, fc.constantFrom(...Object.keys(holding)), (text, kind) => {
      try {
        JSON.stringify(read(kind, text), (_, value) => (Number.isNaN(value) ? expect.fail(text) : value));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 1200 });
  });
});

describe('problems', () => {
  test('come all at once, each with its place and a suggestion', () => {
    const text = `capacity: { sku: F63 }
pools:
  etl: { size: smal, nodes: 2 }
jobs:
  - name: a
    type: notebook
    pool: elt
    duraton: 5m
  - { name: a, type: operation, cuSeconds: 1, duration: 90, after: [ingset] }
  - { name: ingest, type: dataflw }
`;
    expect(problems(text)).toEqual([
      'f.yaml:1:18: Unknown SKU "F63". Did you mean "F64"?',
      'f.yaml:3:16: Unknown node size "smal". Did you mean "small"?',
      expect.stringMatching(/^f.yaml:5:5: Missing "duration"/),
      'f.yaml:7:11: Unknown pool "elt". Did you mean "etl"?',
      'f.yaml:8:5: Unknown key "duraton". Did you mean "duration"?',
      'f.yaml:9:13: Duplicate job name "a".',
      'f.yaml:9:57: "90" has no unit. Write 90s, 90m or 90h.',
      'f.yaml:9:69: Unknown job "ingset". Did you mean "ingest"?',
      'f.yaml:10:27: Unknown job type "dataflw". Did you mean "dataflow"?',
    ]);
  });

  const op = (name, rest) => ({ name, type: 'operation', cuSeconds: 1, ...rest });
  const piped = (...activities) => data('F2', [{ name: 'p', type: 'pipeline', activities }]);
  const each = (rest) => ({ name: 'each', type: 'foreach', items: 2, activities: [], ...rest });

  test.each([
    [data('F2', [op('a', { after: 'b' }), op('b', { after: 'a' })]), 'cycle: a -> b -> a'],
    [piped({ name: 'again', type: 'invoke', job: 'p' }), 'cycle: p -> p'],
    [piped(each({ batchCount: 51 })), "Fabric's limit of 50"],
    [
      piped(each({ activities: [{ name: 'if', type: 'if', ifTrue: [each()] }] })),
      "Fabric's limit: a ForEach or Until cannot be nested",
    ],
    [piped(each({ items: 100_001 })), "Fabric's limit of 100,000"],
    [data('F2', [op('a', { timeout: '8d' })]), "Fabric's limit of 7d"],
    [data('F2', [each()]), 'can only be an activity'],
    [data('F2', [op('a', { every: '0s' })]), 'more than 0'],
    [data('F2', [op('a', { every: '1h', cron: '0 * * * *' })]), 'either every or cron'],
    [data('F2', [op('a', { duration: { low: '5m', high: '1m' } })]), 'low <= likely <= high'],
    [data('F2', [op('a', { duration: { lo: '5m', low: '1m', high: '9m' } })]), 'Unknown key "lo"'],
    [data('F2', [op('a', { duration: ['5m'] })]), 'Expected a single value'],
    [data('F2', [{ name: 'w', type: 'warehouse', duration: '1m' }]), 'Missing "cuSeconds". Give that'],
    [data('F2', [op('a')], { expect: { jobs: { b: { maxRuntime: '1m' } } } }), 'Unknown job "b"'],
    [data('F2', [op('a')], { timezone: 'Europe/Amsterdm' }), 'Did you mean "Europe/Amsterdam"'],
    [data('F2', [op('a')], { prices: { currency: 'EUR' } }), 'Give cuHour in EUR'],
    [data('F2', []), 'at least one job'],
    ['', 'not a scenario'],
    ['capacity:\njobs: 3', '"capacity" has no value'],
    ['jobs:\n  - cron: */5 * * * *', 'in quotes'],
    ['jobs:\n  - { rows: 95,000,000 }', 'a comma ends the value'],
    ['a: 1\na: 2', 'given twice'],
    ['jobs:\n\t- name: a', 'tabs'],
  ])('%j', (input, words) => expect(problems(input).join('\n')).toContain(words));

  test('the command shows the offending line, exits 2 and prints no result', async () => {
    const path = folder({ 's.yaml': nightly.replace('batchCount', 'batchcont') });
    const { code, stdout, stderr } = await fabplan(['simulate', path('s.yaml')]);
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(
      /s\.yaml:\d+:9: Unknown key "batchcont". Did you mean "batchCount"\?\n +\d+ \| {9}batchcont: 3\n +\^/,
    );
  });

  test('a mangled scenario gives a result or an input error', async () => {
    const junk = fc.constantFrom(
      '',
      '0',
      '-1',
      'null',
      '[]',
      '{}',
      'true',
      '[[1]]',
      '{ placeholder: 1 }',
      '1e99',
      'constructor',
      '__proto__',
      'ingest',
      '"',
      '*a',
      '&a',
    );
    const words = [...nightly.matchAll(/[\w.%]+/g)];
    const property = fc.property(
      fc.array(fc.tuple(fc.nat(words.length - 1), junk), { minLength: 1, maxLength: 2 }),
      (changes) => {
        const sorted = changes.toSorted((a, b) => b[0] - a[0]);
        const text = sorted.reduce(
          (whole, [at, word]) =>
            whole.slice(0, words[at].index) + word + whole.slice(words[at].index + words[at][0].length),
          nightly,
        );
        try {
          expect(
            JSON.stringify(
              simulate(parseScenario(text, { set: ['horizon=1d', 'startEmpty=true'] }), { ranges: false }),
            ),
          ).not.toContain(':null');
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 300 });
  });
});

describe('files as people save and type them', () => {
  const utf16 = Buffer.from(`\ufeff${nightly}`, 'utf16le');
  async function resultOf(content) {
    const { stdout } = await fabplan(['simulate', folder({ 's.yaml': content })('s.yaml'), '--format', 'json']);
    return { ...JSON.parse(stdout), timezone: '' };
  }
  const clean = once(() => resultOf(nightly));

  test.each([
    ['a BOM', `\ufeff${nightly}`],
    ['UTF-16', utf16],
    ['UTF-16, big-endian', Buffer.from(utf16).swap16()],
    ['no-break spaces', nightly.replaceAll('  ', '\u00a0\u00a0').replaceAll('name: ', 'name:\u00a0')],
    ['CR', nightly.replaceAll('\n', '\r')],
    ['CRLF', nightly.replaceAll('\n', '\r\n')],
    [
      'other letter case',
      nightly
        .replace('F16\n', 'f16\n')
        .replace('small', 'Small')
        .replace('type: notebook', 'type: Notebook')
        .replace('azure-sql', 'Azure SQL'),
    ],
    [
      'other units',
      nightly
        .replace('12m', '12 min')
        .replace('95M', '"95,000,000"')
        .replace('4GB', '4000 MB')
        .replace('startup: 3m', 'startup: PT3M'),
    ],
    ['a Windows zone', nightly.replace('Europe/Amsterdam', 'w. europe standard time')],
    ['anchors', nightly.replace('etl: {', 'etl: { <<: &shape { size: large },')],
  ])('%s gives the same result', async (_, content) => {
    expect(await resultOf(content)).toEqual(await clean());
  });
});

describe('what-ifs', () => {
  test('--sku, --rules and --set change the scenario, by name or by index', () => {
    const set = [
      'jobs.transform.activities.tables.batchCount=7',
      'jobs[0].cron=*/30 * * * *',
      'pools.etl.nodes={ min: 1, max: 3 }',
      'expect.maxUtilization=null',
      'capacity.overage.limitCuHours=9',
    ];
    const edited = parseDocument(nightly);
    edited.set('rules', 'classic');
    edited.setIn(['capacity', 'sku'], 'F8');
    edited.setIn(['capacity', 'overage'], { limitCuHours: 9 });
    edited.setIn(['jobs', 1, 'activities', 0, 'batchCount'], 7);
    edited.setIn(['jobs', 0, 'cron'], '*/30 * * * *');
    edited.setIn(['pools', 'etl', 'nodes'], { min: 1, max: 3 });
    edited.deleteIn(['expect', 'maxUtilization']);
    const [changed, wanted] = [
      parseScenario(nightly, { sku: 'f8', rules: 'classic', set }),
      parseScenario(String(edited)),
    ];
    expect(changed.expect).toEqual(wanted.expect);
    expect(changed.capacity).toEqual({ ...wanted.capacity, statedSku: 'F16' });
    const dayOf = (scenario) => simulate({ ...scenario, horizon: 86_400_000, startEmpty: true }, { ranges: false });
    expect(dayOf(changed)).toEqual(dayOf(wanted));
  });

  test.each([
    [{ sku: 'F63' }, '--sku: Unknown SKU "F63"'],
    [{ set: ['jobs.ingst.cron=1'] }, 'Did you mean "ingest"'],
    [{ set: ['capacty.sku=F8'] }, '--set capacty.sku=F8: Unknown key "capacty"'],
    [{ set: ['nonsense'] }, 'path=value'],
  ])('%j is refused', (whatIf, words) => expect(() => parseScenario(nightly, whatIf)).toThrow(words));
});
