import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GENERATED, regenerated } from '../scripts/reference.js';
import { parseScenario, simulate } from '../src/index.ts';
import { fabplan, folder } from './support.js';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
const linesOf = (page) => blocks(page, 'sh').flatMap((block) => block.match(/^fabplan .*/gm) ?? []);
const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const commands = [...readFileSync('docs/commands.md', 'utf8').matchAll(/^### ([a-z].+)/gm)].map(([, name]) => name);
const questions = () => /## Which command[\s\S]*?\n\n`--format/.exec(readFileSync('README.md', 'utf8'))[0];
const wordsOf = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
/** The subject is that a line is accepted and runs to its end, which a few hours, trials and months show. */
function shortened(line) {
  const takesSet = /^fabplan (simulate|size|advise|forecast|cost|compare) /.test(line);
  const short =
    line.replace(/--trials \d+/, '--trials 10') + (line.startsWith('fabplan forecast') ? ' --months 2' : '');
  return short + (takesSet ? ' --set horizon=3h --set startEmpty=true --set expect.confidence=1%' : '');
}

/** Runs lines that start with `fabplan` one after another, beside copies of the shipped files that they name. */
async function runAll(lines) {
  const nightly = readFileSync('scenarios/nightly.yaml');
  const path = folder({ 'nightly.yaml': nightly, 'scenarios/nightly.yaml': nightly });
  for (const name of lines.join(' ').match(/(scenarios|test\/fixtures)\/[\w./-]+/g) ?? [])
    cpSync(name, path(name), { recursive: true });
  const before = process.cwd();
  process.chdir(path());
  try {
    for (const line of lines) {
      const { code, stderr } = await fabplan(wordsOf(shortened(line)).slice(1));
      expect(code, `${line}\n${stderr}`).toBe(0);
    }
  } finally {
    process.chdir(before);
  }
}

describe('the manual', () => {
  test.each(GENERATED)('%s is up to date; `npm run docs` makes it so', async (page) => {
    const printed = async (...args) => (await fabplan(args)).stdout;
    expect(readFileSync(page, 'utf8')).toBe(await regenerated(page, printed));
  });

  test.each(pages.filter((page) => linesOf(page).length > 0))("%s's commands run", (page) => runAll(linesOf(page)));

  test("the README's table of commands runs", async () => {
    await runAll([...questions().matchAll(/`(fabplan (?!import)[^`]*)`/g)].map(([, line]) => line));
  });

  test('its scenarios simulate', () => {
    const scenarios = pages
      .flatMap((page) => blocks(page, 'yaml'))
      .filter((text) => /^capacity:/m.test(text) && /^jobs:/m.test(text));
    expect(scenarios.length).toBeGreaterThan(1);
    for (const text of scenarios)
      expect(simulate(parseScenario(text), { ranges: false }).capacity.totalCuSeconds).toBeGreaterThan(0);
  });

  test('its library example runs', () => {
    const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', blocks('docs/commands.md', 'js')[0]], {
      encoding: 'utf8',
    });
    expect(stdout).toMatch(/\(background rejection\) for 36h.*\n13\n$/);
  });

  test.each(pages)("%s's links lead to a file, and to a heading in it", (page) => {
    const broken = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)].filter(
      ([, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  test('the README names every page and every command', () => {
    const readme = readFileSync('README.md', 'utf8');
    expect(pages.slice(1).filter((page) => !readme.includes(`](${page})`))).toEqual([]);
    expect(commands.filter((command) => !questions().includes(`\`fabplan ${command}`))).toEqual([]);
  });
});

test('every command has an example in its help', async () => {
  expect(commands.length).toBeGreaterThan(12);
  for (const command of commands)
    expect((await fabplan([...command.split(' '), '--help'])).stdout).toContain(`  fabplan ${command} `);
});
