// Bundles the HTML report's script, its style and the engine of its what-ifs into string constants.
import { writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { build } from 'esbuild';
import { inputsOf, noticesOf } from './notices.js';

const ASSETS = 'src/report/html/assets.generated.ts';
const ENTRIES = ['src/report/html/client/main.ts', 'src/report/html/client/style.css', 'src/what-if/worker.ts'];

const bundle = (entry) =>
  build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: 'es2023',
    write: false,
    metafile: true,
    logLevel: 'warning',
  });

/** Every report holds a copy of some libraries, so it carries their licences. */
const licences = (builds) => `/*!\n${noticesOf(inputsOf(builds)).join('\n').replaceAll('©', '(c)')}*/\n`;

/** Returns esbuild's results. */
export async function buildReportAssets() {
  const builds = await Promise.all(ENTRIES.map(bundle));
  const [script, style, worker] = builds.map(({ outputFiles }) => outputFiles[0].text);
  const engine = `<script type="text/plain" id="engine-licences">${licences(builds.slice(2))}</script>
<script type="text/plain" id="engine">${deflateSync(worker, { level: 9 }).toString('base64')}</script>`;
  writeFileSync(
    ASSETS,
    `// Written by scripts/report-assets.js.
export const SCRIPT: string = ${JSON.stringify(licences(builds.slice(0, 2)) + script)};
export const STYLE: string = ${JSON.stringify(style)};
export const ENGINE: string = ${JSON.stringify(engine)};
`,
  );
  return builds;
}
