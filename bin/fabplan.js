#!/usr/bin/env node
// CommonJS, by the package.json beside it: Node starts that 8 ms sooner than a module, a tenth of `--help`.
require('node:module').enableCompileCache();
try {
  require('../dist/cli/start.cjs').start(process);
} catch (error) {
  const [cause] = error.message.split('\n');
  console.error(`error: fabplan is not built. Install it again or, in a checkout, run npm install.\n${cause}`);
  // Node's own code would be 1, which means that a check failed.
  process.exitCode = 3;
}
