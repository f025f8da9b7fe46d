#!/usr/bin/env node
// CommonJS, by the package.json beside it, so that the compile cache is on before any module loads.
require('node:module').enableCompileCache();
try {
  require('../dist/cli/start.js').start(process);
} catch (error) {
  const [cause] = error.message.split('\n');
  console.error(`error: fabplan is not built. Install it again or, in a checkout, run npm install.\n${cause}`);
  // Node's own code would be 1, which means that a check failed.
  process.exitCode = 3;
}
