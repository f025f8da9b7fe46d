// Makes up a Capacity Metrics export of timepoint operations: 14 days of 500 items, nine rows in ten a report query.
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { createZipArchiveSync, ZipEntry } from 'node:zlib';
import { randomLcg } from 'd3-random';

const HEADER =
  'Workspace,Item kind,Item name,Operation,Start,End,Status,User,Duration (s),Total CU (s),Timepoint CU (s),Throttling (s),% Of Base Capacity,Billing type,Operation ID\n';
const BACKGROUND = [
  ['Dataset', 'Dataset Scheduled Refresh'],
  ['SynapseNotebook', 'Notebook Run'],
  ['Pipeline', 'DataMovement'],
  ['Warehouse', 'Warehouse Query'],
];
const [START, SECONDS, BUDGET] = [Date.UTC(2027, 2, 8), 14 * 86_400, 64 * 30];

/** As an American Windows machine exports it: `3/8/2027 9:05:00 AM`. */
function dateText(second) {
  const date = new Date(START + second * 1000);
  const hour = date.getUTCHours();
  const time = `${hour % 12 || 12}${date.toISOString().slice(13, 19)} ${hour < 12 ? 'AM' : 'PM'}`;
  return `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()} ${time}`;
}

/** Returns the billable CU-seconds written. A million rows load an F64 to about 60%. */
export function writeOperations(file, rows, seed) {
  const random = randomLcg(seed);
  const below = (limit) => Math.floor(random() * limit);
  const hex = (digits) =>
    below(16 ** digits)
      .toString(16)
      .padStart(digits, '0');
  const handle = openSync(file, 'w');
  let [text, total] = [HEADER, 0];
  for (let row = 0; row < rows; row++) {
    const item = Math.floor(500 * random() ** 3);
    const isQuery = random() < 0.9;
    const [kind, operation] = isQuery ? ['Dataset', 'Query'] : BACKGROUND[item % BACKGROUND.length];
    const [start, seconds] = [below(SECONDS), isQuery ? below(8) : 10 + below(900)];
    const cuSeconds = (1 + below(isQuery ? 3000 : 66_000)) / 100;
    const each = cuSeconds / (isQuery ? 10 : 2880);
    const isBillable = random() < 0.98;
    if (isBillable) total += cuSeconds;
    const id = `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${row.toString(16).padStart(12, '0')}`;
    const when = `${dateText(start)},${dateText(start + seconds)},Success,user${below(300)}@example.com,${seconds}`;
    const usage = `${cuSeconds},${each.toFixed(4)},0,${((100 * each) / BUDGET).toFixed(2)}%`;
    text += `Workspace ${item % 20},${kind},Item ${item},${operation},${when},${usage},${isBillable ? 'Billable' : 'Non-Billable'},${id}\n`;
    if (text.length < 1 << 20) continue;
    writeSync(handle, text);
    text = '';
  }
  writeSync(handle, text);
  closeSync(handle);
  return total;
}

/** The rows of such an export, each a list of its cells. */
const rowsIn = (file) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));

/** Saves such an export as Excel does: with shared texts, and dates as days since 1900. */
export function writeWorkbook(file, from) {
  const texts = new Map();
  const cellOf = (text) => {
    if (/ [AP]M$/.test(text)) return `<c s="1"><v>${Date.parse(`${text} UTC`) / 86_400_000 + 25_569}</v></c>`;
    return Number.isNaN(Number(text))
      ? `<c t="s"><v>${texts.getOrInsert(text, texts.size)}</v></c>`
      : `<c><v>${text}</v></c>`;
  };
  const rows = rowsIn(from).map((cells, at) => `<row r="${at + 1}">${cells.map(cellOf).join('')}</row>`);
  const links = ['worksheet', 'styles', 'sharedStrings'].map(
    (type) => `<Relationship Id="${type}" Type="relationships/${type}" Target="${type}.xml"/>`,
  );
  const parts = {
    '_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'workbook.xml': '<workbook><sheets><sheet r:id="worksheet"/></sheets></workbook>',
    'styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    'sharedStrings.xml': `<sst>${Array.from(texts.keys(), (text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'worksheet.xml': `<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`,
  };
  const entries = Object.entries(parts).map(([name, xml]) => ZipEntry.createSync(`xl/${name}`, Buffer.from(xml)));
  writeFileSync(file, Buffer.concat([...createZipArchiveSync(entries)]));
}

/** Saves such an export as records: a list, or in a `.jsonl` file one on each line. */
export function writeRecords(file, from) {
  const [titles, ...rows] = rowsIn(from);
  const records = rows.map((cells) =>
    JSON.stringify(Object.fromEntries(titles.map((title, at) => [title, cells[at]]))),
  );
  writeFileSync(file, file.endsWith('.jsonl') ? records.join('\n') : `[${records.join(',\n')}]`);
}
