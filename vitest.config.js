import { defineConfig } from 'vitest/config';

/** Each worker loads all of the source and simulates without pause, and the other cores have workers of their own. */
const ROOMY_HEAP = [
  '--min-semi-space-size=64',
  '--max-semi-space-size=64',
  '--initial-old-space-size=512',
  '--single-threaded-gc',
];

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    testTimeout: 60_000,
    expect: { requireAssertions: true },
    // Processes, since some tests change folder. Each loads the source once, and vitest would leave a core idle.
    pool: 'forks',
    isolate: false,
    maxWorkers: '100%',
    // Node runs the source itself: through Vite's runner, each use of an import is a call, which slows simulations.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: [...ROOMY_HEAP, '--import', new URL('test/load-typescript.js', import.meta.url).href],
  },
});
