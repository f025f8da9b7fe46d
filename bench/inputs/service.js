// The tests' stand-in for Fabric's API, on the loopback address. It has a thread of its own, since the benchmark blocks.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { randomLcg } from 'd3-random';
import { listen, service } from '../../test/import/fabric/server.js';
import * as tenant from '../../test/import/fabric/tenant.js';

export { TOKENS } from '../../test/import/fabric/server.js';

/** The workspace Sales: pipelines that copy ten tables and run a notebook, each with a week of runs. */
function workspaceOf({ pipelines, seed }) {
  const random = randomLcg(seed);
  const below = (limit) => Math.floor(random() * limit);
  const load = (_, index) => {
    const [hour, notebook] = [below(24), `transform ${index}`];
    const runs = tenant.days(7, (twoAm) => {
      const lengths = Array.from({ length: 10 }, () => 30 + below(200));
      const loop = tenant.inLanes('copy', 5, lengths, 4, (length) => tenant.copied(10_000 * length));
      const transform = tenant.did('transform', loop.end + 5, 200 + below(300), { spark: [notebook] });
      const steps = [tenant.did('each table', 4, loop.end - 2, { type: 'ForEach' }), ...loop.steps, transform];
      return tenant.run(twoAm + (hour - 2) * tenant.HOUR + index / 1000, transform.from + transform.length + 5, steps);
    });
    const activities = [
      tenant.forEach('each table', 4, [tenant.copy('copy')]),
      tenant.runsNotebook('transform', notebook, 'each table'),
    ];
    const schedules = tenant.daily(`${String(hour).padStart(2, '0')}:00`);
    return [tenant.pipeline(`load ${index}`, activities, { schedules, runs }), tenant.notebook(notebook)];
  };
  return tenant.sales(Array.from({ length: pipelines }, load).flat());
}

/** Gives the service's URL. It ends with the process. */
export async function startService(pipelines, seed) {
  const worker = new Worker(import.meta.filename, { workerData: { pipelines, seed } });
  const [url] = await once(worker, 'message');
  worker.unref();
  return url;
}

if (!isMainThread) parentPort.postMessage((await listen(service(workspaceOf(workerData)))).url);
