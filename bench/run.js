// npm run bench -- [simpy_baseline.py] [--python PATH] [--release CHECKOUT] [--seed N] [--only SECTION,...] [--rounds N]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { randomLcg } from 'd3-random';
import { stringify } from 'yaml';
import { estate, tenant } from './inputs/estate.js';
import { writeFactory, writeTemplate } from './inputs/factory.js';
import { writeScenarios } from './inputs/gate.js';
import { startService, TOKENS } from './inputs/service.js';
import { dataflows, manyOf, owners, SHAPES, TYPES } from './inputs/shapes.js';
import { writeOperations, writeRecords, writeWorkbook } from './inputs/usage.js';
import { writeWorkspace } from './inputs/workspace.js';
import { fabplan, megabytes, ms, node, report, run, time, timeAndMemory, times } from './measure.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string', default: 'python3' },
    // A new seed each time, so that nothing can be tuned to the inputs.
    seed: { type: 'string', default: String(Date.now() % 100_000) },
    release: { type: 'string' },
    only: { type: 'string' },
    rounds: { type: 'string', default: '3' },
  },
});
const [baseline] = positionals;
const seed = Number(values.seed);
const folder = mkdtempSync(join(tmpdir(), 'fabplan-bench-'));
const at = (name) => join(folder, name);
const BARE = node('-e', '0');
const [NIGHTLY, ESTATE, TENANT] = ['nightly', 'estate', 'tenant'].map((name) => `scenarios/${name}.yaml`);

function save(name, content) {
  writeFileSync(at(name), typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }));
  return at(name);
}

function library(file) {
  const code = `import { readFileSync } from 'node:fs'; import { parseScenario, simulate } from 'fabplan';
    simulate(parseScenario(readFileSync(${JSON.stringify(file)}, 'utf8')));`;
  return node('--input-type=module', '-e', code);
}

function startUp() {
  const small = save('small.yaml', {
    capacity: { sku: 'F2' },
    jobs: [
      { name: 'load', type: 'dataflow', duration: '30m' },
      { name: 'clean', type: 'notebook', duration: '5m', after: 'load' },
    ],
  });
  const cases = [
    ['--help', fabplan('--help'), 70],
    ['dop', fabplan('dop', '--sku', 'F64', '--nodes', '2', '--size', 'small'), 70],
    ['simulate, two jobs', fabplan('simulate', small), 70],
    ['simulate, the long run with ranges', fabplan('simulate', NIGHTLY)],
    ['the library, two jobs', library(small)],
    ['init', fabplan('init', '-')],
    ['init, from sizes', fabplan('init', '-', '--data', '400GB', '--tables', '120', '--viewers', '150')],
    ['schema', fabplan('schema')],
    ['explain', fabplan('explain', NIGHTLY, 'ingest')],
    ['recover', fabplan('recover', '--sku', 'F64', '--background-rejection', '250')],
    ['partition', fabplan('partition', '--start', '2024-01-01', '--end', '2025-01-01', '--interval', '1d')],
    ['size, two jobs', fabplan('size', small)],
    ['cost, two jobs', fabplan('cost', small)],
    ['check, two jobs', fabplan('check', small)],
    ['check, one file', fabplan('check', NIGHTLY)],
  ];
  const [bare, ...spent] = time(11, BARE, ...cases.map(([, command]) => command));
  report('node -e 0', ms(bare));
  for (const [index, [work, , goal]] of cases.entries())
    report(work, `${ms(spent[index] - bare)} more`, goal && spent[index] - bare <= goal);
}

function simpy() {
  if (!baseline) return report('skipped: name simpy_baseline.py as an argument', '');
  for (const [runs, days, goal, rounds] of [
    [1e5, 30, 5, 7],
    [1e6, 365, 20, 3],
  ]) {
    const file = save(
      'runs.json',
      run([values.python, join(dirname(baseline), 'make_scenario.py'), String(runs), String(days), String(seed)])
        .stdout,
    );
    const [theirs, ours] = [[values.python, baseline, file], fabplan('simulate', file, '--format', 'json')];
    const [wanted, result] = [theirs, ours].map((command) => JSON.parse(run(command).stdout));
    const total = (outcome) => result.jobs.reduce((sum, job) => sum + job.runs[outcome], 0);
    // Of runs that arrive in the same instant, the two may let a different one go first, so ok and queued count together.
    const same =
      [['ok', 'queued'], ['delayed'], ['rejected']].every(
        (group) => group.reduce((gap, outcome) => gap + total(outcome) - (wanted.runs[outcome] ?? 0), 0) === 0,
      ) && Math.abs(result.capacity.totalCuSeconds / wanted.totalCuSeconds - 1) < 1e-8;
    const spent = time(rounds, theirs, ours, fabplan('simulate', file), [values.python, '-c', ''], BARE);
    // The shorter run is compared without each runtime's bare start.
    const [slow, json, table] = [0, 1, 2].map((side) => spent[side] - (runs < 1e6 ? spent[side ? 4 : 3] : 0));
    const memory = megabytes(ours);
    const work = `${runs.toLocaleString('en')} runs, ${days} days`;
    report(
      work,
      `${ms(json)} against ${ms(slow)}: ${times(slow / json)}, ${memory.toFixed(0)} MB, ${same ? 'same' : 'DIFFERENT'} totals`,
      same && slow / json >= goal && memory < 250,
    );
    report('  as a table', `${ms(table)}: ${times(slow / table)}`, slow / table >= goal);
  }
}

function planners() {
  const cases = [
    ['size', 10, 'size'],
    ['advise', 10, 'advise'],
    ['1,000 trials', 30, 'simulate', '--trials', '1000'],
  ];
  const [one, ...spent] = time(
    3,
    fabplan('simulate', ESTATE),
    ...cases.map(([, , command, ...rest]) => fabplan(command, ESTATE, ...rest)),
  );
  report('simulate, the mid-size estate', ms(one));
  for (const [index, [work, goal]] of cases.entries())
    report(work, `${ms(spent[index])}: ${times(spent[index] / one)} one simulate`, spent[index] / one <= goal);
}

function againstRelease() {
  if (!values.release) return report('skipped: name a built checkout of 0.1.0 with --release', '');
  const jobs = save('jobs.yaml', estate(300, 1, randomLcg(seed)));
  const readers = save('readers.yaml', estate(0, 30, randomLcg(seed)));
  for (const [work, goal, ...args] of [
    ['size, 300 jobs', 6, 'size', jobs],
    ['advise, 300 jobs', 6, 'advise', jobs],
    ['advise, 300 jobs on too small a SKU', 1, 'advise', jobs, '--sku', 'F32'],
    ['size, 30 groups of readers', 15, 'size', readers],
    ['100 trials, 300 jobs', 3, 'simulate', jobs, '--trials', '100'],
    ['simulate, 300 jobs', 1, 'simulate', jobs],
    ['simulate, 30 groups of readers', 1, 'simulate', readers],
    ['size, the mid-size estate', 0.5, 'size', ESTATE],
  ]) {
    const [before, now] = time(1, node(join(values.release, 'bin/fabplan.js'), ...args), fabplan(...args));
    report(work, `${ms(now)} against ${ms(before)}: ${times(before / now)}`, before / now >= goal);
  }
}

function tenants() {
  const file = save('tenant.yaml', tenant(40, randomLcg(seed)));
  const cases = [
    ['size', undefined, 'size'],
    ['size --place', 20, 'size', '--place'],
    ['forecast, 18 months', 10, 'forecast', '--months', '18'],
    ['cost', undefined, 'cost', '--by', 'owner'],
    ['compare', undefined, 'compare', file],
  ];
  const [one, ...spent] = time(
    1,
    fabplan('simulate', file),
    ...cases.map(([, , command, ...rest]) => fabplan(command, file, ...rest)),
  );
  report('simulate, 40 workspaces on two capacities', ms(one));
  for (const [index, [work, goal]] of cases.entries())
    report(work, `${ms(spent[index])}: ${times(spent[index] / one)} one simulate`, goal && spent[index] / one <= goal);
  for (const format of ['json', 'markdown', 'html']) {
    for (const command of ['size', 'forecast', 'cost'])
      report(
        `the shipped tenant: ${command}, as ${format}`,
        ms(time(1, fabplan(command, TENANT, '--format', format))[0]),
      );
  }
}

/** Times `make(1)` and `make(10)`, which each write their input and give the command. */
function tenfold(work, make) {
  const [[small, smallMb], [large, largeMb]] = [1, 10].map((scale) =>
    timeAndMemory(Number(values.rounds), make(scale)),
  );
  report(
    work,
    `${ms(large)}, ${largeMb.toFixed(0)} MB: ${times(large / small)} and ${times(largeMb / smallMb)} those of a tenth`,
    large / small <= 12 && largeMb / smallMb <= 12,
  );
}

const shaped = (shape, scale) => save('shape.yaml', shape(scale, randomLcg(seed)));

function shapes() {
  for (const [work, shape] of Object.entries(SHAPES))
    tenfold(work, (scale) => fabplan('simulate', shaped(shape, scale)));
  tenfold('an estate of 3,000 jobs', (scale) =>
    fabplan('simulate', save('shape.yaml', estate(300 * scale, 1, randomLcg(seed)))),
  );
  for (const command of ['simulate', 'size', 'advise']) {
    tenfold(`  on eight times the SKU, ${command}`, (scale) =>
      fabplan(
        command,
        save('shape.yaml', estate(300 * scale, 1, randomLcg(seed))),
        '--sku',
        scale > 1 ? 'F4096' : 'F512',
      ),
    );
  }
  tenfold('300 groups of readers', (scale) =>
    fabplan('simulate', save('shape.yaml', estate(0, 30 * scale, randomLcg(seed)))),
  );
}

function commands() {
  const jobs = (scale) => shaped(SHAPES['2,000 jobs'], scale);
  for (const command of ['size', 'advise', 'check', 'cost', 'forecast'])
    tenfold(`2,000 jobs, ${command}`, (scale) => fabplan(command, jobs(scale)));
  tenfold('2,000 jobs, compare', (scale) => fabplan('compare', jobs(scale), jobs(scale)));
  tenfold('20 designs, compare', (scale) => fabplan('compare', ...new Array(2 * scale).fill(NIGHTLY)));
  tenfold('2,000 workspaces, cost', (scale) =>
    fabplan('cost', save('tenant.yaml', owners(200 * scale)), '--by', 'workspace', '--idle', 'share'),
  );
  tenfold('1,000 queries, explain', (scale) => fabplan('explain', save('flow.yaml', dataflows(10 * scale)), 'flows'));
  tenfold('2,000 jobs, through the library', (scale) => library(jobs(scale)));
  tenfold('2,000 jobs, explain', (scale) => fabplan('explain', jobs(scale), 'job 1'));
  tenfold('a timeline of 360 days', (scale) =>
    fabplan('simulate', NIGHTLY, '--set', `horizon=${36 * scale}d`, '--timeline', at('timeline.csv')),
  );
  tenfold('2,000 trials', (scale) => fabplan('simulate', NIGHTLY, '--trials', String(200 * scale)));
}

/** Each printer, on results that grow with the input. */
function formats() {
  const jobs = (scale) => shaped(SHAPES['2,000 jobs'], scale);
  // Every job misses its limit, so that the gate has as much to say as it can.
  const failing = ['--set', 'expect.jobs={ "*": { maxRuntime: 1s } }'];
  const days = ['--start', '2024-01-01', '--end', '2024-03-10'];
  for (const [work, names, make] of [
    ['2,000 jobs, simulate', 'table json markdown html', (scale) => ['simulate', jobs(scale)]],
    ['2,000 jobs, cost', 'table json markdown html csv', (scale) => ['cost', jobs(scale)]],
    ['2,000 misses, check', 'table json markdown junit github', (scale) => ['check', jobs(scale), ...failing]],
    ['100,000 partitions', 'table json items', (scale) => ['partition', ...days, '--interval', `${10 / scale}m`]],
  ]) {
    for (const format of names.split(' '))
      tenfold(`${work}, as ${format}`, (scale) => fabplan(...make(scale), '--format', format));
  }
}

function types() {
  for (const [type, job] of Object.entries(TYPES))
    report(`86,400 runs: ${type}`, ms(time(3, fabplan('simulate', save('type.yaml', manyOf(job))))[0]));
}

function gate() {
  writeScenarios(at('gate'), 200, seed);
  const names = ['table', 'json', 'markdown', 'junit', 'github'];
  const [bare] = time(41, BARE);
  for (const [index, spent] of time(
    3,
    ...names.map((format) => fabplan('check', at('gate'), '--format', format)),
  ).entries()) {
    report(
      `check 200 scenarios, as ${names[index]}`,
      `${ms(spent)}: ${times(spent / (200 * bare))} 200 starts of Node`,
      spent < 40 * bare,
    );
  }
  for (const scale of [1, 10]) writeScenarios(at(`gate-${scale}`), 20 * scale, seed);
  const baselined = (scale) => ['check', at(`gate-${scale}`), '--baseline', at(`baseline-${scale}.json`)];
  tenfold('recording a baseline of 200', (scale) => fabplan(...baselined(scale), '--update'));
  tenfold('checking 200 against it', (scale) => fabplan(...baselined(scale)));
}

const imported = (...args) => fabplan('import', ...args, '--out', at('imported.yaml'), '--force');

function usage() {
  const importing = (scale) =>
    fabplan('import', 'usage', at(`usage-${scale}.csv`), '--sku', 'F64', '--out', at(`usage-${scale}.yaml`), '--force');
  for (const scale of [1, 10]) writeOperations(at(`usage-${scale}.csv`), 100_000 * scale, seed);
  const pass = `require('papaparse').parse(require('fs').createReadStream(${JSON.stringify(at('usage-10.csv'))}), { chunk() {} })`;
  const [bare, spent] = time(3, node('-e', pass), importing(10));
  const memory = megabytes(importing(10));
  report(
    'import usage, a million rows',
    `${ms(spent)}: ${times(spent / bare)} a bare papaparse pass, ${memory.toFixed(0)} MB`,
    spent / bare <= 3 && memory <= 300,
  );
  tenfold('  against a tenth', importing);
  tenfold('a replay of a million operations', (scale) => fabplan('simulate', at(`usage-${scale}.yaml`)));
}

function usageFormats() {
  for (const scale of [1, 10]) writeOperations(at(`rows-${scale}.csv`), 15_000 * scale, seed);
  for (const [format, write] of Object.entries({ xlsx: writeWorkbook, json: writeRecords, jsonl: writeRecords })) {
    tenfold(`import usage, 150,000 rows as ${format}`, (scale) => {
      write(at(`rows.${format}`), at(`rows-${scale}.csv`));
      return imported('usage', at(`rows.${format}`), '--sku', 'F64', '--allow-truncated');
    });
  }
}

/** The imports of items' definitions. */
async function definitions() {
  const [workspace, factory] = ['workspace', 'factory'].map((name) => (scale) => at(`${name}-${scale}`));
  const services = {};
  for (const scale of [1, 10]) {
    writeWorkspace(workspace(scale), 80 * scale, seed);
    writeFactory(factory(scale), 80 * scale, seed);
    writeTemplate(`${factory(scale)}.json`, 80 * scale, seed);
    writeOperations(`${workspace(scale)}.csv`, 10_000 * scale, seed);
    services[scale] = await startService(20 * scale, seed);
  }
  tenfold('import workspace, 800 pipelines', (scale) => imported('workspace', workspace(scale)));
  tenfold('  with --link', (scale) => imported('workspace', workspace(scale), '--link'));
  tenfold('  with 100,000 rows of usage', (scale) =>
    imported('workspace', workspace(scale), '--usage', `${workspace(scale)}.csv`),
  );
  tenfold('import adf, 800 pipelines', (scale) => imported('adf', factory(scale)));
  tenfold('  from an ARM template', (scale) => imported('adf', `${factory(scale)}.json`));
  tenfold('  as Fabric', (scale) => imported('adf', factory(scale), '--as', 'fabric'));
  Object.assign(process.env, TOKENS);
  tenfold('import fabric, 200 pipelines of 7 runs', (scale) =>
    imported('fabric', 'Sales', '--api-url', services[scale], '--start', '2027-03-01'),
  );
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, seed ${seed}`);
try {
  for (const section of [
    startUp,
    simpy,
    againstRelease,
    planners,
    tenants,
    gate,
    usage,
    usageFormats,
    definitions,
    shapes,
    commands,
    formats,
    types,
  ]) {
    if (values.only && !values.only.split(',').includes(section.name)) continue;
    console.log(`\n${section.name}`);
    await section();
  }
} finally {
  rmSync(folder, { recursive: true });
}
