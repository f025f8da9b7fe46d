// Lets Node import the source, in threads too. Its own type stripping refuses parameter properties.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { fileURLToPath } from 'node:url';
import { transformSync, version } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';

const inProject = (path) => new URL(`../${path}`, import.meta.url);
const tsconfigRaw = readFileSync(inProject('tsconfig.json'), 'utf8');
const CACHE = 'node_modules/.cache/fabplan-tests';
/** The parser that the build bundles. Node's own choice looks at `process.env` for every token. */
const YAML = inProject('node_modules/yaml/browser/index.js').href;

/** Kept under a hash of all that it is made from, so that workers, threads and later runs share it. */
function transformed(url) {
  const source = readFileSync(new URL(url), 'utf8');
  const options = { loader: 'ts', sourcemap: 'inline', tsconfigRaw, sourcefile: url };
  const kept = fileURLToPath(inProject(`${CACHE}/${hash('sha256', version + JSON.stringify(options) + source)}`));
  if (!existsSync(kept)) writeFileAtomic.sync(kept, transformSync(source, options).code, { fsync: false });
  return readFileSync(kept, 'utf8');
}

mkdirSync(inProject(CACHE), { recursive: true });
registerHooks({
  resolve: (specifier, context, next) => next(specifier === 'yaml' ? YAML : specifier, context),
  load: (url, context, next) =>
    url.endsWith('.ts') ? { format: 'module', source: transformed(url), shortCircuit: true } : next(url, context),
});
