import { chmodSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { API_LIMITS } from '../../../src/cli/fabric/limits.ts';
import { parseApiUrl } from '../../../src/cli/fabric/tokens.ts';
import { folder } from '../../support.js';
import { fault, TOKENS } from './server.js';
import { imported, started, tryImport, withLimits } from './support.js';
import { activity, daily, days, did, guid, item, notebook, pipeline, refresh, run, sales } from './tenant.js';

const model = item(
  'SemanticModel',
  'Model',
  {},
  { refreshes: days(3, (start) => refresh(start, 60, 'ViaApi')), refreshSchedule: { enabled: false } },
);
const small = () => sales([notebook('Clean', { schedules: daily(), runs: days(3, (start) => run(start, 60)) }), model]);

/** Answers the first `times` requests whose path matches. */
function on(pattern, reply, times = Number.POSITIVE_INFINITY) {
  let count = 0;
  return (request) =>
    pattern.test(request.path) && count++ < times ? (reply.call?.(null, request) ?? reply) : undefined;
}
const asked = ({ server }, pattern) => server.requests.filter(({ path }) => pattern.test(path));

async function failure(options, tenant = small()) {
  const { code, stderr, stdout, text, ...rest } = await tryImport(tenant, options);
  expect({ code, stdout, text }).toEqual({ code: 2, stdout: '', text: undefined });
  return { message: stderr.replace(/\s+/g, ' '), ...rest };
}

describe('tokens', () => {
  const NONE = { FABRIC_TOKEN: undefined, POWERBI_TOKEN: undefined };

  /** A folder with a stand-in for the Azure CLI, which logs its arguments. Its first token may be a stale one. */
  function withAz(first = TOKENS.FABRIC_TOKEN) {
    const script = `
      const fs = require('node:fs');
      const [log, args] = [__dirname + '/az.log', process.argv.slice(2).join(' ')];
      const token = /powerbi/.test(args) ? '${TOKENS.POWERBI_TOKEN}' : fs.existsSync(log) ? '${TOKENS.FABRIC_TOKEN}' : '${first}';
      fs.appendFileSync(log, args + '\\n');
      console.log(JSON.stringify({ accessToken: token }));`;
    const files = {
      'az.cjs': script,
      az: `#!/bin/sh\nexec "${process.execPath}" "$0.cjs" "$@"\n`,
      'az.cmd': `@"${process.execPath}" "%~dp0az.cjs" %*`,
    };
    // A container may not run programs from memory.
    const path = folder(files, tmpdir());
    chmodSync(path('az'), 0o755);
    return path;
  }

  test('each goes to its own API, as it is pasted, and the Azure CLI is not asked', async () => {
    const result = await imported(small(), {
      path: withAz(),
      env: { FABRIC_TOKEN: ` "Bearer ${TOKENS.FABRIC_TOKEN}"\r\n` },
    });
    expect(new Set(asked(result, /^\/groups/).map(({ token }) => token))).toEqual(new Set([TOKENS.POWERBI_TOKEN]));
    expect(new Set(asked(result, /^(?!\/groups)/).map(({ token }) => token))).toEqual(new Set([TOKENS.FABRIC_TOKEN]));
    expect(readdirSync(result.path())).not.toContain('az.log');
  });

  test("without variables they are the Azure CLI's, which is asked again when one expires", async () => {
    const instead = ({ token }) => (token === 'stale' ? fault(401, 'TokenExpired') : undefined);
    const { path, job } = await imported(small(), { path: withAz('stale'), env: NONE, instead });
    const resources = ['api.fabric.microsoft.com', 'api.fabric.microsoft.com', 'analysis.windows.net/powerbi/api'];
    expect(readFileSync(path('az.log'), 'utf8')).toBe(
      resources.map((each) => `account get-access-token --resource https://${each} --output json\n`).join(''),
    );
    expect(job('Model').duration).toBe('1m');
  });

  test('with none, nothing is asked; with none for Power BI, models are not simulated', async () => {
    const { message, server } = await failure({ env: NONE });
    expect(message).toMatch(/Set FABRIC_TOKEN, or run az login/);
    expect(server.requests).toEqual([]);
    const result = await imported(small(), { env: { POWERBI_TOKEN: undefined } });
    expect(result.notes('unreadable')[0]).toMatch(/^Model: .*POWERBI_TOKEN is not set/);
    expect(result.data.notSimulated).toEqual([{ name: 'Model', type: 'SemanticModel' }]);
    expect(asked(result, /^\/groups/)).toEqual([]);
  });

  test('a variable that holds more than a token is refused without being shown', async () => {
    const env = { FABRIC_TOKEN: `{\n"accessToken": "${TOKENS.FABRIC_TOKEN}"}` };
    expect((await failure({ env })).message).toMatch(/FABRIC_TOKEN: It holds more than a token/);
  });

  test('no link or redirect takes one to another server, and no echo into a note', async () => {
    const other = await started(() => ({ body: { value: [] } }));
    const { data, notes } = await imported(small(), {
      pageSize: 1,
      instead(request, usual) {
        if (/spark\/pools/.test(request.path)) return { status: 307, headers: { location: `${other.url}/pools` } };
        if (/livySessions/.test(request.path)) return { body: { value: [], continuationUri: `${other.url}/next` } };
        if (/spark\/settings/.test(request.path))
          return { status: 403, body: { errorCode: request.token, message: request.token } };
        return JSON.parse(JSON.stringify(usual(request)).replaceAll(request.base, other.url));
      },
    });
    expect(other.requests).toEqual([]);
    expect(data.jobs.map(({ name }) => name)).toEqual(['Clean', 'Model']);
    expect(notes('unreadable')).toEqual([
      'Sales: Its Spark settings could not be read: Fabric refused it (403).',
      'Sales: Its Spark pools could not be read: Fabric redirected the request, which fabplan does not follow (307).',
      'Sales: Its Spark sessions could not be read: Fabric links to a next page on another host, which fabplan does not follow.',
    ]);
  });

  test('--api-url takes https, or http on loopback', () => {
    for (const url of [
      'https://fabric.example/v1',
      'http://localhost:1/v1',
      'http://127.0.0.1:1/v1',
      'http://[::1]:1/v1',
    ])
      expect(parseApiUrl(`${url}/`)).toBe(url);
    for (const url of [
      'http://fabric.example/v1',
      'http://127.0.0.1.example/v1',
      'http://localhost@fabric.example/v1',
      'ftp://localhost/v1',
    ])
      expect(() => parseApiUrl(url)).toThrow(/unprotected/);
    expect(() => parseApiUrl('https://me:word@fabric.example/v1')).toThrow(/^--api-url: Give it without a user name/);
    expect(() => parseApiUrl('https://fabric.example')).toThrow(/end in \/v1/);
  });
});

describe('lists', () => {
  const steps = ['a', 'b', 'c'];
  const load = () =>
    sales([
      pipeline(
        'Load',
        steps.map((name) => activity(name, 'Lookup')),
        {
          schedules: daily(),
          runs: days(3, (start) =>
            run(
              start,
              9,
              steps.map((name) => did(name, 0, 7)),
            ),
          ),
        },
      ),
      model,
    ]);

  test.each([
    ['in pages', (reply) => reply],
    [
      'with only a token',
      (reply) => (reply.body?.continuationUri ? { body: { ...reply.body, continuationUri: null } } : reply),
    ],
    [
      'with activities as a bare list',
      (reply, { body }) => (body ? { body: load().workspaces[0].items[0].runs[0].activities } : reply),
    ],
  ])('are read whole %s', async (_, change) => {
    const { report, job } = await imported(load(), {
      pageSize: 1,
      instead: (request, usual) => change(usual(request), request),
    });
    expect(report.workspaces[0]).toMatchObject({ runs: 6, activityRuns: 9 });
    expect(job('Load').activities.map(({ duration }) => duration)).toEqual(['7s', '7s', '7s']);
  });

  test.each([
    ['pages', 3, /more than 2 pages, which is fabplan's limit/],
    ['rows', 3, /more than 2 rows, which is fabplan's limit/],
  ])('may have as many %s as the limit, and no more', async (limit, count, message) => {
    const tenant = sales(steps.map((name) => pipeline(name, [])));
    withLimits({ [limit]: count });
    expect((await imported(tenant, { pageSize: 1 })).report.items).toEqual({ DataPipeline: 3 });
    API_LIMITS[limit]--;
    expect((await failure({ pageSize: 1 }, tenant)).message).toMatch(message);
  });

  test('one that goes round in a circle, or is too large, is given up', async () => {
    const circle = await failure({ instead: on(/items$/, { body: { value: [], continuationToken: 'again' } }) });
    expect(circle.message).toMatch(/same page of a list over and over/);
    expect(asked(circle, /items$/)).toHaveLength(2);
    withLimits({ replyBytes: 1e4 });
    expect((await failure({ instead: on(/items$/, { text: ' '.repeat(10_001) }) })).message).toMatch(
      /larger than 0.01 MB/,
    );
  });

  test('the manual states the limits', () => {
    const page = readFileSync('docs/import-fabric.md', 'utf8');
    const { pages, rows, replyBytes, requestsAtOnce, tries, throttledTries, polls } = API_LIMITS;
    const stated = [
      `${pages.toLocaleString('en')} pages`,
      `${rows.toLocaleString('en')} rows`,
      `${replyBytes / 1e6} MB`,
      `${requestsAtOnce} at once`,
      `${tries} tries`,
      `${throttledTries} tries`,
      `${polls} looks`,
    ];
    for (const limit of stated) expect(page).toContain(limit);
  });
});

describe('faults', () => {
  test('at most four requests are open at once, and a log shows progress', async () => {
    const lakes = Array.from({ length: 50 }, (_, at) => item(at < 12 ? 'Lakehouse' : 'Report', `Item ${at}`));
    // No item is answered before four requests wait, and each reply then leaves time for a fifth to come.
    const fourWait = Promise.withResolvers();
    let waiting = 0;
    async function instead({ path }) {
      if (!path.includes('/jobs/')) return;
      if (++waiting === 4) fourWait.resolve();
      await fourWait.promise;
      await setTimeout(3);
    }
    const { server, stderr } = await imported(sales([pipeline('Load', []), ...lakes]), { instead });
    expect(server.mostAtOnce).toBe(4);
    expect(stderr).toBe('Reading 51 items.\nRead 50 of 51.\n');
  });

  test('a request is not repeated before Retry-After has passed', async () => {
    withLimits({ firstPauseMs: 0 });
    const result = await imported(small(), {
      instead: on(/instances$/, fault(429, 'RequestBlocked', { 'retry-after': '0.25' }), 1),
    });
    const [first, second] = asked(result, /instances$/);
    expect(second.atMs - first.atMs).toBeGreaterThan(240);
    expect(result.notes('unreadable')).toEqual([]);
  });

  test.each([
    ['a fault of the service', fault(503, 'ServiceUnavailable')],
    ['a cut connection', 'drop'],
  ])('%s is tried again', async (_, reply) => {
    withLimits({ firstPauseMs: 0 });
    expect((await imported(small(), { instead: on(/instances$/, reply, 3) })).report.workspaces[0].runs).toBe(6);
  });

  test.each([
    ['an expired token', /instances$/, fault(401, 'TokenExpired'), 1, /token for Fabric has expired. Set FABRIC_TOKEN/],
    [
      'an expired Power BI token',
      /refreshes$/,
      { status: 403, body: { error: { code: 'TokenExpired' } } },
      1,
      /token for Power BI has expired/,
    ],
    ['a bad token', /workspaces$/, fault(401, 'InvalidToken'), 1, /token has expired, or is not valid/],
    ['a dead network', /instances$/, 'drop', 4, /Cannot reach Fabric at 127.0.0.1:\d+: \w+/],
    ['endless throttling', /instances$/, fault(429, 'RequestBlocked', { 'retry-after': '0' }), 10, /too many requests/],
    [
      'a long pause',
      /instances$/,
      fault(429, 'RequestBlocked', { 'retry-after': '3600' }),
      1,
      /asks for a pause of 1h/,
    ],
    ['a sign-in page', /items$/, { text: '<html>' }, 1, /not the JSON that was expected/],
  ])('%s ends the import, and writes nothing', async (_, pattern, reply, tries, message) => {
    withLimits({ firstPauseMs: 0 });
    const result = await failure({ instead: on(pattern, reply) });
    expect(result.message).toMatch(message);
    expect(asked(result, pattern)).toHaveLength(tries);
    expect(readdirSync(result.path())).toEqual([]);
  });

  test('so does a server that never answers', async () => {
    withLimits({ firstPauseMs: 0, replyMs: 20 });
    expect((await failure({ instead: () => 'hang' })).message).toMatch(
      /Cannot reach Fabric .* no reply in 0.02 seconds/,
    );
  });

  test.each([401, 503])('a %i for everything from midway on leaves an earlier file as it was', async (status) => {
    withLimits({ firstPauseMs: 0 });
    let isOver = false;
    const instead = ({ path }) => {
      isOver ||= /instances$/.test(path);
      return isOver ? fault(status, 'Unknown') : undefined;
    };
    const { code, text } = await tryImport(small(), {
      instead,
      args: ['Sales', '--force'],
      path: folder({ 'out.yaml': 'mine' }),
    });
    expect({ code, text }).toEqual({ code: 2, text: 'mine' });
  });

  const state = (status, error) => ({
    headers: { 'retry-after': '0' },
    body: { status, createdTimeUtc: '2027-03-01T00:00:00Z', lastUpdatedTimeUtc: '2027-03-01T00:00:00Z', error },
  });
  test.each([
    [/getDefinition$/, fault(403, 'InsufficientScopes'), /403 InsufficientScopes.*--folder reads them from Git/],
    [/getDefinition$/, fault(401, 'Unauthorized'), /401 Unauthorized/],
    [/getDefinition$/, fault(500, 'InternalError'), /failed \(500 InternalError\)/],
    [/operations/, state('Failed', fault(0, 'ItemHasProtectedLabel').body), /ItemHasProtectedLabel/],
    [/operations/, state('Running'), /not have it ready after 3 looks/],
    [/schedules$/, fault(403, 'InsufficientPrivileges'), /403 InsufficientPrivileges/],
  ])('an item that cannot be read is a note and a placeholder: %s %#', async (pattern, reply, message) => {
    withLimits({ firstPauseMs: 0, polls: 3 });
    const tenant = sales([notebook('Clean', { schedules: daily() })]);
    const { notes, job } = await imported(tenant, { instead: on(pattern, reply) });
    expect(notes('unreadable')).toEqual([expect.stringMatching(message)]);
    expect(job('Clean').duration).toEqual({ placeholder: '5m' });
    expect(job('Clean').enabled).toBeUndefined();
  });
});

test('a workspace is found by its id, its address or its name in any case', async () => {
  const args = [guid('Sales').toUpperCase(), `https://app.fabric.microsoft.com/groups/${guid('Sales')}/list`, 'sales'];
  expect((await imported(small(), { args })).report.workspaces).toHaveLength(1);
  expect((await failure({ args: ['Sale'] })).message).toMatch(/Did you mean .?Sales/);
  expect((await failure({ args: [guid('other')] })).message).toMatch(/404 WorkspaceNotFound/);
});

test.each([
  [['--link'], /--link needs --folder/],
  [['--runs', '0'], /--runs: Expected a whole number/],
  [['--sku', 'F3'], /--sku/],
  [['Lab', '--folder', '.'], /once for each workspace/],
  [['Lab', '--folder', '.', '--link'], /--link is for one workspace/],
])('%j is refused before any request', async (args, pattern) => {
  const { message, server } = await failure({ args: ['Sales', ...args] });
  expect(message).toMatch(pattern);
  expect(server.requests).toEqual([]);
});

test('no other code uses the network', () => {
  const usesNetwork = (file) =>
    /\bfetch\(|node:(https?|http2|net|tls|dns|dgram)\b|WebSocket/.test(readFileSync(file, 'utf8'));
  expect(globSync('src/**/*.ts').filter(usesNetwork)).toEqual([join('src', 'cli', 'fabric', 'connection.ts')]);
});
