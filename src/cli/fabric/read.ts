/** Signs in to both APIs, and reads the workspaces. This is all of fabplan that uses the network. */

import { setMaxListeners } from 'node:events';
import { plural } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import { once } from '../../base/once.ts';
import { type LiveWorkspace, Unread } from '../../import/fabric/history.ts';
import type { Host } from '../host.ts';
import { withProgress } from '../progress.ts';
import { Connection } from './connection.ts';
import { readTenant } from './read-tenant.ts';
import { FABRIC, POWER_BI, type Service, tokenFor } from './tokens.ts';

/** A log has no progress bar, so it gets a line now and then. */
const ITEMS_PER_LINE = 50;

interface ReadOptions {
  /** Stands for both APIs. */
  apiUrl?: string;
  definitions: boolean;
  runs: number;
}

export async function readWorkspaces(
  host: Host,
  names: string[],
  { apiUrl, ...choices }: ReadOptions,
): Promise<LiveWorkspace[]> {
  const ended = new AbortController();
  const { signal } = ended;
  setMaxListeners(0, signal);
  // On a terminal, a message takes the line of the progress bar.
  const say = (message: string): unknown => host.stderr.write(`${host.stderr.isTTY ? '\r\x1b[K' : ''}${message}\n`);
  const connect = async (service: Service): Promise<Connection> =>
    new Connection({
      name: service.name,
      url: apiUrl ?? service.url,
      token: await tokenFor(service, host.env),
      signal,
      say,
    });
  const powerBi = once(() =>
    connect(POWER_BI).catch((error) => {
      if (error instanceof InputError) return new Unread(error.message);
      throw error;
    }),
  );
  const api = await connect(FABRIC);
  try {
    return await withProgress(host, 'Reading', (report) => {
      const onProgress = (done: number, total: number): void => {
        report(done / total);
        if (done === 0) say(`Reading ${plural(total, 'item')}.`);
        else if (!host.stderr.isTTY && done % ITEMS_PER_LINE === 0) say(`Read ${done} of ${total}.`);
      };
      return readTenant(api, names, { ...choices, powerBi, onProgress });
    });
  } finally {
    ended.abort();
  }
}
