// Writes the generated parts of the manual from the built command: `npm run docs`.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const builtCommand = (...args) =>
  execFileSync(process.execPath, ['bin/fabplan.js', ...args], {
    encoding: 'utf8',
    env: { ...process.env, COLUMNS: '80', NO_COLOR: '1' },
  });

async function scenarioKeys(fabplan) {
  const schema = JSON.parse(await fabplan('schema'));
  const resolve = ({ $ref, allOf, ...own }) => {
    const base = $ref ? schema.definitions[$ref.split('/').at(-1)] : allOf?.[0];
    return base ? { ...resolve(base), ...own } : own;
  };
  /** The shapes that a value can have. */
  const shapesOf = (node) => {
    const whole = resolve(node);
    return (whole.anyOf?.flatMap(shapesOf) ?? [whole]).filter(({ title }) => title !== 'placeholder');
  };
  const isRange = (shape) => 'likely' in (shape.properties ?? {});
  const inner = (shape) =>
    shape.items ?? (typeof shape.additionalProperties === 'object' ? shape.additionalProperties : undefined);

  function kindOf(node) {
    const kinds = shapesOf(node).map((shape) => {
      if (shape.enum) return shape.enum.map((value) => `\`${value}\``).join(', ');
      if (shape.title) return shape.title;
      return shape.type === 'array' ? 'list' : isRange(shape) ? 'range' : shape.type && 'mapping';
    });
    return [...new Set(kinds.filter(Boolean))].join(' or ');
  }

  /** A row for each key, and for the keys inside it. */
  function rowsOf(shape, prefix = '', leftOut = []) {
    return Object.entries(shape.properties ?? {})
      .filter(([key]) => !leftOut.includes(key))
      .flatMap(([key, node]) => {
        const { description, default: usual } = resolve(node);
        const isRequired = shape.required?.includes(key);
        const fallback = isRequired ? 'required' : ['object', 'undefined'].includes(typeof usual) ? '' : `\`${usual}\``;
        const nested = shapesOf(node).flatMap((each) => {
          const entries = inner(each) ? shapesOf(inner(each)) : [];
          const step = each.type === 'array' ? '[]' : '.NAME';
          return [
            ...(isRange(each) ? [] : rowsOf(each, `${prefix}${key}.`)),
            ...entries.flatMap((entry) => rowsOf(entry, `${prefix}${key}${step}.`)),
          ];
        });
        const own = `| \`${prefix}${key}\` | ${kindOf(node)} | ${fallback} | ${description} |`;
        const isListedElsewhere = ['source', 'capacities'].includes(key) || (key === 'schedules' && !prefix);
        return [own, ...(isListedElsewhere ? [] : nested)];
      });
  }

  const table = (title, rows) =>
    `### ${title}\n\n| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n${rows.join('\n')}\n`;
  const typesOf = (id) =>
    new Map(schema.definitions[id].oneOf.map(resolve).map((shape) => [shape.properties.type.const, shape]));
  const [jobs, activities] = [typesOf('job'), typesOf('activity')];
  const shared = (types) =>
    Object.keys([...types.values()][0].properties).filter((key) =>
      [...types.values()].every(({ properties }) => key in properties),
    );
  const keep = (shape, keys) =>
    rowsOf(
      shape,
      '',
      Object.keys(shape.properties).filter((key) => !keys.includes(key)),
    );
  const everyJob = shared(jobs).filter((key) => key !== 'type');
  const common = ['type', 'after', ...everyJob];
  const title = (type) =>
    `\`${type}\`${jobs.has(type) === activities.has(type) ? '' : jobs.has(type) ? ' (jobs only)' : ' (activities only)'}`;
  return [
    table('Top level', rowsOf(schema)),
    table('Every job', keep(jobs.get('operation'), everyJob)),
    'An activity takes `name`, `timeout`, `retries` and `retryInterval` too, and its own `after`:\n',
    table(
      'Every activity',
      keep(activities.get('operation'), ['after']).filter((row) => !row.includes('`after.')),
    ),
    table('`source`', rowsOf(shapesOf(jobs.get('copy').properties.source)[0])),
    ...[...new Map([...jobs, ...activities])].map(([type, shape]) => table(title(type), rowsOf(shape, '', common))),
  ].join('\n');
}

/** The help of each command under `path`. */
async function commandHelp(fabplan, path = []) {
  const help = await fabplan(...path, '--help');
  const names = [...help.matchAll(/^ {2}(?!help )([a-z]+) [^\n]* {2}\S/gm)].map(([, name]) => name);
  if (!help.includes('\nCommands:\n')) return `### ${path.join(' ')}\n\n\`\`\`text\n${help}\`\`\`\n`;
  return (await Promise.all(names.map((name) => commandHelp(fabplan, [...path, name])))).join('\n');
}

/** The output of `fabplan ARGUMENTS`, or of `fabplan ARGUMENTS, up to HEADING` the part before that heading. */
async function outputOf(fabplan, name) {
  const [command, heading] = name.split(', up to ');
  const output = await fabplan(...command.split(' ').slice(1));
  return `\`\`\`text\n${heading ? output.split(`\n${heading}\n`)[0] : output}\`\`\`\n`;
}

const BLOCK = /(<!-- generated: (.+) -->\n)[\s\S]*?(<!-- end -->)/g;

/**
 * Fills each `<!-- generated: NAME -->` block; a name that is not listed here is a command, whose output is shown.
 * `fabplan` gives what a command prints.
 */
export async function regenerated(file, fabplan) {
  const blocks = { keys: scenarioKeys, help: commandHelp };
  const page = readFileSync(file, 'utf8');
  const contents = await Promise.all(
    page.matchAll(BLOCK).map(([, , name]) => blocks[name]?.(fabplan) ?? outputOf(fabplan, name)),
  );
  return page.replace(BLOCK, (_, start, _name, end) => `${start}\n${contents.shift()}\n${end}`);
}

export const GENERATED = ['README.md', 'docs/scenario.md', 'docs/commands.md'];

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const file of GENERATED) writeFileSync(file, await regenerated(file, builtCommand));
