// Bundles the command and the library: a few files load several times faster than a tree of modules.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCommand } from './command.js';
import { inputsOf, noticesOf } from './notices.js';
import { buildReportAssets } from './report-assets.js';

const assets = await buildReportAssets();
const [command, library] = await Promise.all([
  buildCommand(),
  build({
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    bundle: true,
    minify: true,
    metafile: true,
    // On a neutral platform, importing a Node module fails the build.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    target: 'es2023',
    logLevel: 'warning',
  }),
]);

const notices = noticesOf([...command, ...inputsOf([...assets, library])]);
writeFileSync(
  'dist/THIRD-PARTY-NOTICES.txt',
  ['The files in this folder contain the following libraries.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`),
);
