/** The resources of a factory in an ARM template. */
import { type Data, isMapping, valueAt } from '../../scenario/path.ts';
import { listAt, mappingAt, textAt, wordAt } from '../definition/read.ts';
import { type FactoryResource, kindNamed } from './factory.ts';

const PARENT = /^microsoft\.(datafactory\/factories|synapse\/workspaces)(\/|$)/;
const TOKEN = /'(?:[^']|'')*'|\w+\s*\(|[^\s,]/g;
/** Of values within values, and of expressions that name one another. */
const MOST_DEPTH = 100;
const MOST_NAME_LENGTH = 1000;

const entryNamed = (entries: unknown, name: unknown): unknown =>
  Object.entries(mappingAt(entries)).find(([key]) => key.toLowerCase() === wordAt(name))?.[1];

/** Evaluates the functions that exported templates use for names and settings. Any other expression stays as it is. */
class Template {
  private readonly known = new Map<string, unknown>();

  constructor(
    private readonly template: Data,
    private readonly values: unknown,
  ) {}

  /** A secret is never looked at. */
  private parameter(name: unknown): unknown {
    const declared = entryNamed(this.template.parameters, name);
    if (wordAt(declared, 'type').startsWith('secure')) return undefined;
    return valueAt(entryNamed(this.values, name), ['value']) ?? valueAt(declared, ['defaultValue']);
  }

  private call(name: string, inputs: unknown[], depth: number): unknown {
    if (inputs.includes(undefined)) return undefined;
    if (name === 'parameters') return this.resolve(this.parameter(inputs[0]), depth);
    if (name === 'variables') return this.resolve(entryNamed(this.template.variables, inputs[0]), depth);
    const [pattern = '', ...texts] = inputs.map((input) => textAt(input).slice(0, MOST_NAME_LENGTH));
    if (name === 'concat') return pattern + texts.join('');
    return name === 'format' ? pattern.replace(/\{(\d+)\}/g, (_, index) => texts[index] ?? '') : undefined;
  }

  /** Takes one value from the end of `tokens`, which are in reverse. */
  private evaluate(tokens: string[], depth: number): unknown {
    const token = tokens.pop() ?? '';
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (!token.endsWith('(') || depth > MOST_DEPTH) return undefined;
    const inputs: unknown[] = [];
    while (tokens.length > 0 && tokens.at(-1) !== ')') inputs.push(this.evaluate(tokens, depth + 1));
    tokens.pop();
    return this.call(token.slice(0, -1).trim().toLowerCase(), inputs, depth + 1);
  }

  resolve(value: unknown, depth = 0): unknown {
    if (depth > MOST_DEPTH) return value;
    if (Array.isArray(value)) return value.map((each) => this.resolve(each, depth + 1));
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.resolve(each, depth + 1)]));
    if (typeof value !== 'string' || !/^\[\s*(parameters|variables|concat|format)\s*\(/i.test(value)) return value;
    if (!this.known.has(value)) {
      this.known.set(value, value);
      const tokens = (value.slice(1, -1).match(TOKEN) ?? []).reverse();
      const result = this.evaluate(tokens, depth);
      if (tokens.length === 0) this.known.set(value, result ?? value);
    }
    return this.known.get(value);
  }
}

/** A resource's name follows the factory's and a slash, also in an expression that could not be evaluated. */
const ownName = (name: string): string =>
  name.startsWith('[') ? (/\/([^'/]+)'[^']*$/.exec(name)?.[1] ?? '') : name.slice(name.lastIndexOf('/') + 1);

/** `values` are the `parameters` of the template's parameter file. `name` is the factory's, if the template tells it. */
export function readTemplate(
  data: unknown,
  values: unknown,
  file: string,
): { name: string; resources: FactoryResource[] } {
  const resources: FactoryResource[] = [];
  let name = '';
  const pending = [{ holder: data, template: new Template(mappingAt(data), values), isInFactory: false }];
  for (const { holder, template, isInFactory } of pending) {
    const given = valueAt(holder, ['resources']);
    for (const entry of isMapping(given) ? Object.values(given) : listAt(given)) {
      const [type, inner] = [wordAt(entry, 'type'), valueAt(entry, ['properties', 'template'])];
      if (isMapping(inner)) {
        const outer = mappingAt(holder, 'parameters');
        const own = { parameters: outer, variables: valueAt(holder, ['variables']), ...inner };
        const passed = template.resolve(valueAt(entry, ['properties', 'parameters'])) ?? values;
        pending.push({ holder: inner, template: new Template(own, passed), isInFactory: false });
      }
      if (!isInFactory && !PARENT.test(type)) continue;
      pending.push({ holder: entry, template, isInFactory: true });
      const [kind, fullName] = [kindNamed(type.replace(PARENT, '')), textAt(template.resolve(textAt(entry, 'name')))];
      name ||= /^([\w-]+)(\/|$)/.exec(isInFactory ? '' : fullName)?.[1] ?? '';
      if (!kind || template.resolve(valueAt(entry, ['condition'])) === false) continue;
      const properties = mappingAt(template.resolve(valueAt(entry, ['properties'])));
      resources.push({ kind, name: ownName(fullName) || `${kind} ${resources.length + 1}`, file, properties });
    }
  }
  return { name, resources };
}
