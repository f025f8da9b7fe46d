// Phones, paper and accessibility.
import assert from 'node:assert/strict';
import axe from 'axe-core';
import { LARGE, NIGHTLY, PHONE, reading } from './support.js';

/** The text of whatever reaches out of the report's width, or does not fit in its own box. */
const cutOff = (page) =>
  page.evaluate(() => {
    const { right } = document.querySelector('main').getBoundingClientRect();
    const isCut = (each) =>
      each.getBoundingClientRect().right > right + 1 ||
      each.scrollWidth > each.clientWidth + 1 ||
      (each.matches('li') && each.scrollHeight > each.clientHeight + 1);
    const all = [...document.querySelectorAll('main :is(td, th, dd, h1, p, pre, .gantt li)')];
    return all.filter((each) => each.checkVisibility() && isCut(each)).map(({ textContent }) => textContent);
  });

/** By how many pixels the names of the runs are taller than the plots beside them. */
const mismatches = (page) =>
  page.$$eval('.gantt:has(canvas)', (figures) =>
    figures.map((each) => each.querySelector('ol').offsetHeight - each.querySelector('.u-over').offsetHeight),
  );

reading(
  'on a phone and on paper, no figure or name is cut, and names lie beside their runs',
  LARGE,
  async (page) => {
    assert.ok((await page.locator('.verdict').boundingBox()).y < 300);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.deepEqual(await cutOff(page), []);
    assert.deepEqual(await mismatches(page), [0, 0]);

    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    assert.deepEqual(await cutOff(page), []);
    // Folded rows are printed too: 120, and one for the rest, in groups of 15.
    assert.deepEqual(await mismatches(page), Array(9).fill(0));
  },
  PHONE,
);

reading(
  'on a phone, the figures of an expectation begin on a line below its name',
  NIGHTLY,
  async (page) => {
    const gaps = await page.$$eval('td[data-label=Expectation]', (names) =>
      names.map((name) => name.nextElementSibling.getBoundingClientRect().top - name.getBoundingClientRect().bottom),
    );
    assert.ok(gaps.length > 0 && gaps.every((gap) => gap >= 0), String(gaps));
  },
  PHONE,
);

async function findings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ['violations'], preload: false }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

reading('axe finds nothing in a what-if', NIGHTLY, async (page) => {
  await page.getByLabel('Overage').check();
  await page.locator('.notice').waitFor();
  assert.deepEqual(await findings(page), []);
});

reading(
  'axe finds nothing on a dark phone, where the stages of throttling differ',
  NIGHTLY,
  async (page) => {
    for (const tool of await page.locator('aside summary').all()) await tool.click();
    assert.deepEqual(await findings(page), []);
    const [delay, rejection] = await page.$$eval('.heading i[class^=interactive-]', (keys) =>
      keys.map((key) => getComputedStyle(key).color.match(/\d+/g)),
    );
    assert.ok(Math.hypot(...delay.map((value, at) => value - rejection[at])) > 60);
  },
  { ...PHONE, colorScheme: 'dark' },
);
