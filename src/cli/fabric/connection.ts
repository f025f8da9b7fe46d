/** Requests to one API. They go to its own address only, whatever a reply links or redirects to. */
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { formatDuration } from '../../base/format.ts';
import { InputError } from '../../base/input-error.ts';
import { SECOND } from '../../base/time.ts';
import { textAt } from '../../import/definition/read.ts';
import { API_LIMITS } from './limits.ts';
import type { Token } from './tokens.ts';

/** One request was refused, or its reply is of no use. Any other `InputError` means that none will work. */
export class Refusal extends InputError {
  readonly status: number;

  constructor(message: string, status = 0) {
    super(message);
    this.status = status;
  }
}

export interface HttpReply {
  status: number;
  headers: Headers;
  /** Nothing if it is not JSON. */
  body: unknown;
}

interface ConnectionOptions {
  name: string;
  url: string;
  token: Token;
  /** Ends all requests and pauses. */
  signal: AbortSignal;
  say(message: string): void;
}

/** The pause that a reply asks for. The service gives seconds; HTTP allows a date too. */
export function retryAfterMs({ headers }: HttpReply): number | undefined {
  const text = headers.get('retry-after') ?? '';
  const ms = /^\d+(\.\d+)?$/.test(text) ? Number(text) * SECOND : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

const errorCodeOf = (body: unknown): string =>
  textAt(body, 'errorCode') || textAt(body, 'error', 'errorCode') || textAt(body, 'error', 'code');

async function bodyOf(response: Response, name: string): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > API_LIMITS.replyBytes)
      throw new Refusal(`${name}'s reply is larger than ${API_LIMITS.replyBytes / 1e6} MB, which is fabplan's limit.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    return undefined;
  }
}

export class Connection {
  readonly name: string;
  readonly url: string;
  private readonly limit = pLimit(API_LIMITS.requestsAtOnce);
  private token: Promise<Token>;
  /** Throttling is per caller, so every request waits when one is told to. */
  private calm: Promise<unknown> = Promise.resolve();
  private pauses = 0;

  constructor(private readonly options: ConnectionOptions) {
    this.name = options.name;
    this.url = options.url;
    this.token = Promise.resolve(options.token);
  }

  /** Throws unless the reply is a success. With `body`, it is a POST: the service takes some questions that way. */
  request(path: string, body?: object): Promise<HttpReply> {
    return this.limit(() => this.withRetries(path, body));
  }

  async pause(ms: number): Promise<void> {
    if (ms > API_LIMITS.longestPauseMs)
      throw new InputError(`${this.name} asks for a pause of ${formatDuration(ms / SECOND)}. Try again after that.`);
    await sleep(ms, undefined, { signal: this.options.signal });
  }

  /** The cause that a reply names. Only a plain word is passed on: a message can name users or repeat the request. */
  async causeIn(body: unknown): Promise<string> {
    const code = errorCodeOf(body);
    return /^[a-z]{1,60}$/i.test(code) && !code.includes((await this.token).value) ? code : '';
  }

  /** Gives the cause, as text, if the network fails. */
  private async send(path: string, body: object | undefined, token: Token): Promise<HttpReply | string> {
    const timeout = AbortSignal.timeout(API_LIMITS.replyMs);
    try {
      const hasContent = body && Object.keys(body).length > 0;
      const response = await fetch(this.url + path, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token.value}`, ...(hasContent && { 'content-type': 'application/json' }) },
        body: hasContent ? JSON.stringify(body) : undefined,
        redirect: 'manual',
        signal: AbortSignal.any([this.options.signal, timeout]),
      });
      return { status: response.status, headers: response.headers, body: await bodyOf(response, this.name) };
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (timeout.aborted) return `no reply in ${API_LIMITS.replyMs / SECOND} seconds`;
      return (error as { cause?: NodeJS.ErrnoException }).cause?.code ?? 'the connection failed';
    }
  }

  private async slowDown(ms: number): Promise<void> {
    if (this.pauses++ === 0 && ms >= 5 * SECOND && ms <= API_LIMITS.longestPauseMs)
      this.options.say(`${this.name} asks for a pause of ${formatDuration(ms / SECOND)}.`);
    this.calm = Promise.all([this.calm, this.pause(ms)]).finally(() => this.pauses--);
    await this.calm;
  }

  /** A pause can be made longer while it is waited for. */
  private async untilCalm(): Promise<void> {
    while (this.pauses > 0) await this.calm;
  }

  private async withRetries(path: string, body: object | undefined): Promise<HttpReply> {
    const { name, url } = this;
    let [faults, throttles, isRenewed] = [0, 0, false];
    for (;;) {
      await this.untilCalm();
      const held = this.token;
      const token = await held;
      const reply = await this.send(path, body, token);
      const backoffMs = API_LIMITS.firstPauseMs * 2 ** faults;
      if (typeof reply === 'string') {
        if (++faults === API_LIMITS.tries)
          throw new InputError(`Cannot reach ${name} at ${new URL(url).host}: ${reply}.`);
        await this.pause(backoffMs);
        continue;
      }
      const { status } = reply;
      if (status < 300) return reply;
      if (status < 500 && /expired/i.test(errorCodeOf(reply.body))) {
        if (isRenewed || !token.renew) throw new InputError(`The token for ${name} has expired. ${token.remedy}`);
        if (this.token === held) this.token = token.renew();
        isRenewed = true;
      } else if (status === 429) {
        if (++throttles === API_LIMITS.throttledTries)
          throw new InputError(`${name} still says that there are too many requests (429). Try again later.`);
        await this.slowDown(retryAfterMs(reply) ?? API_LIMITS.firstPauseMs * 2 ** throttles);
      } else if ((status >= 500 || status === 408) && ++faults < API_LIMITS.tries) {
        await this.pause(retryAfterMs(reply) ?? backoffMs);
      } else {
        const what =
          status < 400
            ? 'redirected the request, which fabplan does not follow'
            : status < 500
              ? 'refused it'
              : 'failed';
        throw new Refusal(`${name} ${what} (${[status, await this.causeIn(reply.body)].join(' ').trim()}).`, status);
      }
    }
  }

  /** For a request that any valid token may make. */
  async rejectedToken(why: string): Promise<InputError> {
    const { remedy } = await this.token;
    return new InputError(`The token has expired, or is not valid: ${why} ${remedy}`);
  }
}
