// Bundles the command in chunks, so that each run reads and sets up only the code that it needs.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/**
 * Each file takes time to open, so what is needed together is one chunk: the module that is named here, and all that it
 * imports and no earlier chunk has. The bundler splits the rest.
 */
const CHUNKS = {
  program: /cli.program\.ts$/,
  terminal: /terminal.print\.ts$/,
  fabric: /src.fabric./,
  files: /cli.overwrite\.ts$/,
  load: /cli.load\.ts$/,
  simulation: /simulation.simulate\.ts$/,
  wording: /wording.simulation\.ts$/,
};

/** Returns the files that went into it. */
export async function buildCommand() {
  const { output } = await build({
    input: { start: 'src/cli/start.ts', 'trial-worker': 'src/cli/trial-worker.ts' },
    platform: 'node',
    resolve: {
      mainFields: ['module', 'main'],
      // The same parser as ES modules, which load sooner, and without a look at `process.env` for every token.
      alias: { yaml: resolve('node_modules/yaml/browser/index.js') },
    },
    transform: { inject: { 'Intl.Segmenter': resolve('scripts/late-segmenter.js') } },
    // The engine's inner loops use constants from other chunks.
    optimization: { inlineConst: { mode: 'all', pass: 5 } },
    // Whatever is installed with fabplan is not bundled: large libraries that few commands load.
    external: Object.keys(dependencies),
    output: {
      dir: 'dist/cli',
      cleanDir: true,
      // In CommonJS, one chunk reads another through getters, which slows long runs.
      format: 'esm',
      chunkFileNames: '[name].js',
      minify: true,
      codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) },
    },
  });
  return output.flatMap(({ moduleIds }) => moduleIds);
}
