import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeFile, writeSlowly, writeWhole } from '../../src/cli/write.ts';
import { folder } from '../support.js';

describe.each([
  ['writeWhole', writeWhole],
  ['writeSlowly', writeSlowly],
])('%s', (_, writeWith) => {
  test('keeps texts and bytes in order, however many, and makes the folder', () => {
    const file = folder()('new/out.txt');
    const parts = Array.from({ length: 40_000 }, (_, index) => `${index} é\n`);
    writeWith(file, (write) => {
      for (const [index, part] of parts.entries()) write(index % 30_000 === 7 ? Buffer.from(part) : part);
    });
    expect(readFileSync(file, 'utf8')).toBe(parts.join(''));
  });

  test('leaves the old file, and nothing else, if the content cannot be finished', () => {
    const path = folder({ 'out.txt': 'old' });
    const produce = (write) => {
      write(Buffer.from('new'));
      throw new Error('halfway');
    };
    expect(() => writeWith(path('out.txt'), produce)).toThrow('halfway');
    expect([readdirSync(path()), readFileSync(path('out.txt'), 'utf8')]).toEqual([['out.txt'], 'old']);
  });
});

test.skipIf(process.platform === 'win32')('a link stays a link, and its target keeps its mode', () => {
  const path = folder({ target: 'old' });
  chmodSync(path('target'), 0o660);
  symlinkSync(path('target'), path('link'));
  writeFile(path('link'), 'new');
  expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
  expect([readFileSync(path('target'), 'utf8'), statSync(path('target')).mode & 0o777]).toEqual(['new', 0o660]);
});

test('a new file has the mode that any other would', () => {
  const path = folder({ other: '' });
  writeFile(path('new'), '');
  expect(statSync(path('new')).mode).toBe(statSync(path('other')).mode);
});

test.runIf(existsSync('/dev/full'))("a device is written to, and its error is in a user's words", () => {
  expect(() => writeFile('/dev/full', 'text')).toThrow('the disk is full');
});
