/** Decides what a refusal means: the end of the import, or one thing that goes unread. */
import { InputError } from '../../base/input-error.ts';
import { Unread } from '../../import/fabric/history.ts';
import { type Connection, Refusal } from './connection.ts';

/** An id as part of a path. Dots could lead out of it. */
export const pathPart = (id: string): string => encodeURIComponent(id).replaceAll('.', '_');

export async function orUnread<T>(read: Promise<T>): Promise<T | Unread> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof Refusal) return new Unread(error.message, error.status);
    throw error;
  }
}

/** For what the import cannot do without. */
export async function required<T>(api: Connection, what: string, read: Promise<T>): Promise<T> {
  const reply = await orUnread(read);
  if (!(reply instanceof Unread)) return reply;
  throw reply.status === 401 ? await api.rejectedToken(reply.why) : new InputError(`Cannot read ${what}: ${reply.why}`);
}

/** Asks about a workspace that has been read once. */
export class Asker {
  readonly path: string;

  constructor(
    readonly api: Connection,
    readonly id: string,
  ) {
    this.path = `/workspaces/${pathPart(id)}`;
  }

  /**
   * A 401 or a fault of the service can be about this one thing, or mean that the token has run out or that the
   * service is down. Asking for the workspace again tells which.
   */
  async ask<T>(read: (api: Connection) => Promise<T>): Promise<T | Unread> {
    const reply = await orUnread(read(this.api));
    if (reply instanceof Unread && (reply.status === 401 || reply.status >= 500))
      await required(this.api, 'the workspace any more', this.api.request(this.path));
    return reply;
  }
}
