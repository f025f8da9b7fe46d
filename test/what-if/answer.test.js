// What a page's worker answers is what the command that it shows gives.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { emptyRecording } from '../../src/base/recording.ts';
import { answer } from '../../src/what-if/answer.ts';
import { commandsFor } from '../../src/what-if/command.ts';
import { openModel } from '../../src/what-if/model.ts';
import { pageWithWhatIf } from '../../src/what-if/page.ts';
import { interactive, notebook, operation, pipeline, readers, answer as resultOf } from '../builders.js';
import { activity, daily, item, runs, pipeline as savedPipeline } from '../import/workspace/support.js';
import { data, fabplan, folder, run } from '../support.js';

const between = (text, from, to) => text.split(from)[1].split(to)[0];
const decoded = (markup) => markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const fromHeader = (markup) => markup.slice(markup.indexOf('<header>')).split('</main>')[0];

/** The words that a real shell makes of a line's options. */
const wordsOf = (line) =>
  execFileSync('sh', ['-c', line.replace('fabplan simulate FILE', "printf '%s\\0'")], { encoding: 'utf8' })
    .split('\0')
    .slice(0, -1);

/** Writes the report of `s.yaml`. `ask` gives a reply, having checked it against the command that it shows. */
async function reportOf(files, ...options) {
  const path = folder(files);
  const pageFor = async (args) => {
    const { stdout, stderr } = await fabplan(['simulate', path('s.yaml'), '--format', 'html', ...args]);
    expect(stderr).toBe('');
    return stdout;
  };
  const page = await pageFor(options);
  const model = await openModel(JSON.parse(between(page, 'id="model">', '</script>')));
  const reply = (choices) => answer(model, { capacities: [], growthPct: 0, jobs: [], ...choices });
  async function ask(choices) {
    const { page: changed, ...rest } = reply(choices);
    expect(rest).toMatchObject({ kind: 'changed' });
    const line = decoded([...changed.main.matchAll(/^fabplan simulate FILE.*/gm)].at(-1)[0]);
    expect(fromHeader(changed.main)).toBe(fromHeader(await pageFor(wordsOf(line))));
    expect(fromHeader(changed.main)).not.toBe(fromHeader(page));
    return { ...rest, main: changed.main, options: wordsOf(line).join(' ') };
  }
  return { page, path, reply, ask };
}

const day = (capacity, jobs, rest) => ({
  's.yaml': data(capacity, jobs, { horizon: '1d', startEmpty: true, ...rest }),
});
const job = (index, keys) => ({ index, enabled: true, shiftMinutes: 0, ...keys });
const nightly = (name, keys) => operation(name, 1000, { cron: '0 2 * * *', ...keys });

describe.skipIf(process.platform === 'win32')('a what-if equals its command', () => {
  test('with another SKU, overage, growth, a job off and a job moved', async () => {
    const { ask } = await reportOf(day('F2', [nightly('load'), nightly('old copy')]));
    const { options, main, outcome } = await ask({
      capacities: [{ sku: 'F4', overageCuHours: 24 }],
      growthPct: 35,
      jobs: [job(0, { shiftMinutes: 90 }), job(1, { enabled: false })],
    });
    expect(options.split(' --set ')).toEqual([
      '--set capacity.sku=F4',
      'capacity.overage.limitCuHours=24',
      'scale=1.35',
      'jobs.load.cron=30 3 * * *',
      'jobs.old copy.enabled=false',
    ]);
    expect(main).toContain('<li>load starts 1 hour 30 minutes later: 03:30 in place of 02:00</li>');
    // 4 CU for 730 hours at $0.18.
    expect(outcome).toBe('OK, $525.60 a month plus licences');
  });

  test('on top of the options that wrote the page', async () => {
    const capacity = {
      sku: 'F16',
      changes: [
        { at: '6h', resize: 'F4' },
        { at: '9h', resize: 'F16' },
      ],
    };
    const given = [
      '--sku',
      'F4',
      '--rules',
      'classic',
      '--seed',
      '7',
      '--set',
      'scale=2',
      '--set',
      `name=Ann's "$HOME"`,
    ];
    const { ask } = await reportOf(day(capacity, [nightly('load')]), ...given);
    const { options } = await ask({ capacities: [{ sku: 'F8' }], growthPct: 50 });
    expect(options).toBe(`--sku F8 ${given.slice(2).join(' ')} --set scale=3`);
  });

  test('where a resize returns to the SKU, and overage is turned off', async () => {
    const changes = [
      { at: '6h', resize: 'F16' },
      { at: '9h', resize: 'F2' },
    ];
    const { ask } = await reportOf(day({ sku: 'F2', changes, overage: { limitCuHours: 9 } }, [nightly('load')]));
    const { options } = await ask({ capacities: [{ sku: 'F4' }] });
    expect(options).toBe('--set capacity.sku=F4 --set capacity.changes.1.resize=F4 --set capacity.overage=null');
  });

  test.each([['F64'], [{ placeholder: 'F64' }]])('for a runtime that was measured on the SKU %j', async (sku) => {
    const jobs = [notebook('clean', { pool: 'starter', nodesUsed: 8 })];
    const { ask } = await reportOf(day({ sku }, jobs, { growth: { placeholder: '5%' } }), '--sku', 'F32');
    await ask({ capacities: [{ sku: 'F8' }] });
  });

  test('for a schedule that is a placeholder', async () => {
    const { ask } = await reportOf(day('F2', [nightly('load', { cron: { placeholder: '0 2-4 * * *' } })]));
    expect((await ask({ jobs: [job(0, { shiftMinutes: 15 })] })).options).toBe('--set jobs.load.cron=15 2-4 * * *');
  });

  test('with several capacities', async () => {
    const jobs = [nightly('a', { workspace: 'sales' }), interactive('b', 9000, { workspace: 'lab' })];
    const capacities = { prod: { sku: 'F8' }, 'dev.eu $x': { sku: 'F2' } };
    const workspaces = { sales: { capacity: 'prod' }, lab: { capacity: 'dev.eu $x' } };
    const { ask } = await reportOf({ 's.yaml': { capacities, workspaces, jobs, horizon: '1d' } });
    const { options, main } = await ask({ capacities: [{ sku: 'F8', overageCuHours: 1 }, { sku: 'F64' }] });
    const { gantts } = JSON.parse(between(main, 'id="data">', '</script>'));
    expect(gantts[0].map(({ capacity }) => capacity)).toEqual([0, 1]);
    expect(options).toBe('--set capacities.prod.overage.limitCuHours=1 --set capacities.dev.eu $x.sku=F64');
  });

  test('for names that --set or a shell would misread', async () => {
    const names = ['a=b', '0', 'a*', "$(echo it's)", 'x[1]', 'a', 'a.enabled', '<b>'];
    const { ask } = await reportOf(
      day(
        'F2',
        [...names, 'kept'].map((name) => nightly(name)),
      ),
    );
    const { main } = await ask({ jobs: names.map((_, index) => job(index, { enabled: false })) });
    expect(main).toContain('<li>&#60;b&#62; is switched off</li>');
    const { gantts } = JSON.parse(between(main, 'id="data">', '</script>'));
    expect(gantts.flat().map(({ name }) => name)).toEqual(['kept']);
  });

  test('with a followed workspace', async () => {
    const { ask } = await reportOf({
      ...savedPipeline('nightly', [runs('work', 'clean'), activity('look', 'Lookup')], daily),
      ...item('Notebook', 'clean'),
      ...day('F8', [], { start: '2027-03-01', workspace: 'ws' }),
    });
    await ask({ growthPct: 100, jobs: [job(0, { shiftMinutes: 60 })] });
  });

  const RECORDING = [
    'fabplan_usage_version,group,start,seconds,cu_seconds,class,timepoints',
    '1,1,2027-01-04T01:00:10.5Z,60,5000.123,background,0',
    '1,2,2027-01-04T09:00:00Z,2,3000,interactive,20',
    '1,2,2026-01-04T09:00:00Z,2,7,interactive,0',
  ].join('\n');
  const replays = (file) => [1, 2].map((group) => ({ name: `group ${group}`, type: 'replay', file, group }));

  test('with replays', async () => {
    const { ask } = await reportOf({ 'rows.csv': RECORDING, ...day('F2', replays('rows.csv')) });
    await ask({ growthPct: 200 });
    await ask({ jobs: [job(0, { enabled: false })] });
  });

  test('and the page has no comment, owner, or name of a file or folder', async () => {
    const scenario = data(
      'F2',
      replays('none.csv').map((each) => ({ ...each, workspace: 'own' })),
      {
        name: 'Plan',
        horizon: '1d',
        workspaces: { own: { owner: 'secret owner' }, lab: { folder: 'none' } },
      },
    );
    const files = {
      'secret/rows.csv': RECORDING,
      ...item('Notebook', 'clean', { 'notebook-content.py': '# secret code' }, 'secret/clean.Notebook'),
      's.yaml': `# secret comment\n${JSON.stringify(scenario)}`,
    };
    const sets = ['jobs.group*.file=secret/rows.csv', 'workspaces.lab.folder=ws/secret'].flatMap((each) => [
      '--set',
      each,
    ]);
    const { page, path, reply } = await reportOf(files, ...sets);
    expect(page).not.toMatch(/secret|none\.csv|s\.yaml/);
    expect(page).not.toContain(path());
    expect(reply({ growthPct: 5 }).page.main).toContain('FILE --set AS_BEFORE --set AS_BEFORE --set scale=1.05');
  });
});

test('choices that change nothing say so', async () => {
  const { reply } = await reportOf(day('F2', [nightly('load')]));
  expect(reply({ capacities: [{ sku: 'F2' }], jobs: [job(0)] })).toEqual({ kind: 'unchanged' });
});

test('the jobs that stop with one are named, and a missed expectation is not called plain OK', async () => {
  const jobs = [nightly('load'), operation('clean', 1, { after: 'load' }), operation('serve', 1, { after: 'clean' })];
  const { reply } = await reportOf(day('F2', [...jobs, nightly('other')], { expect: { maxUtilization: '0.1%' } }));
  const { page, outcome } = reply({ jobs: [job(0, { enabled: false })] });
  expect(page.main).toContain('load is switched off, and with it what comes after it: clean and serve</li>');
  expect(outcome).toBe('OK but for 1 missed expectation, $262.80 a month plus licences');
});

test('a move that no schedule can say is refused', async () => {
  const { reply } = await reportOf(day('F2', [nightly('close', { cron: '0 2 1 * *' })]));
  expect(reply({ jobs: [job(0, { shiftMinutes: -180 })] }).message).toMatch(/cannot be written for 3 hours earlier/);
});

test('only jobs that run on their own are offered, and only those with a schedule can move', async () => {
  const caller = pipeline('caller', [{ name: 'call', type: 'invoke', job: 'called' }], { cron: '0 2 * * *' });
  const jobs = [operation('called', 1), caller, operation('next', 1, { after: 'caller' }), readers({ enabled: false })];
  const { page } = await reportOf(day('F2', jobs));
  expect(between(page, '<select name="job">', '</select>').split('</option>')).toEqual([
    '<option value="1">caller',
    '<option value="2" data-fixed>next',
    '<option value="3" data-off data-fixed>readers',
    '',
  ]);
});

test('a recording that is too large to carry is left out, and the page says so', async () => {
  const scenario = { jobs: [{ type: 'replay', rows: emptyRecording(500_001) }] };
  const page = await pageWithWhatIf(run('F2', [operation('load', 1)]), { scenario });
  expect(page).toContain('500,001 rows, and a page carries at most 500,000');
  expect(page).not.toContain('id="model"');
});

test('PowerShell and sh each get their own quotes, but only where they need them', () => {
  expect(commandsFor({ set: ['jobs.a b.cron=0,30 2 * * *'] })).toEqual([
    { line: 'fabplan simulate FILE --set "jobs.a b.cron=0,30 2 * * *"' },
  ]);
  expect(commandsFor({ set: ['name=$a`b'] })).toEqual([{ line: "fabplan simulate FILE --set 'name=$a`b'" }]);
  expect(commandsFor({ set: ["name=a'b’c"] })).toEqual([
    { shell: 'PowerShell', line: "fabplan simulate FILE --set 'name=a''b’’c'" },
    { shell: 'sh', line: "fabplan simulate FILE --set 'name=a'\\''b’c'" },
  ]);
});

test('scale multiplies work, readers and their licences', async () => {
  const scenario = data('F8', [operation('load', 1000), readers({ users: 10 })], { horizon: '1d', scale: 1.5 });
  const { jobs, cost } = await resultOf('simulate', scenario);
  // 15 readers send 60 queries an hour, of 1 CU-s each, for 10 hours.
  expect(jobs.map(({ cuSeconds }) => cuSeconds)).toEqual([1500, 9000]);
  expect(cost.monthly.licences).toBe(15 * 14);
});
