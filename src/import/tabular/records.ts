/** JSON records: flat, in an event's envelope, or in lists inside a query's result. */
import { refuse, refuseMoreThan } from '../../base/input-error.ts';
import { isMapping } from '../../scenario/path.ts';
import type { RawCell } from './column.ts';
import { findHeader } from './header.ts';
import { type DataTable, TABLE_LIMITS, type TableLayout, type TableRequest } from './layout.ts';
import { TableBuilder } from './table.ts';

/** The parser's own message is left out, since it quotes the text. */
export function parsed(text: string): { value?: unknown; linesBeforeFault?: number } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    const { message } = error as Error;
    const at = /end of/.test(message) ? text.length : /position (\d+)/.exec(message)?.[1];
    return { linesBeforeFault: at === undefined ? undefined : text.slice(0, Number(at)).split('\n').length - 1 };
  }
}

const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** Sorts records into a table for each set of keys. */
export class JsonTables<Layout extends TableLayout> {
  private readonly builders = new Map<string, TableBuilder<Layout> | undefined>();
  rows = 0;

  constructor(private readonly request: TableRequest<Layout>) {}

  add(value: unknown, line: number, depth = 0): void {
    if (depth > TABLE_LIMITS.jsonDepth)
      refuse(`Nested more than ${TABLE_LIMITS.jsonDepth} deep, which is fabplan's limit for records.`);
    if (Array.isArray(value)) for (const entry of value) this.add(entry, line, depth + 1);
    if (!isMapping(value)) return;
    const data = typeof value.data === 'string' ? parsed(value.data).value : value.data;
    const record = isMapping(data) ? data : value;
    const builder = this.builderFor(Object.keys(record));
    if (builder) {
      const cells = Object.values(record).map((cell) => (isNested(cell) ? '[...]' : (cell as RawCell)));
      builder.add(cells, line);
      this.rows++;
      return;
    }
    const inner = record === value ? Object.values(record).filter(isNested) : [];
    if (inner.length === 0) this.request.onUnknownRecord?.();
    for (const each of inner) this.add(each, line, depth + 1);
  }

  private builderFor(keys: string[]): TableBuilder<Layout> | undefined {
    const { builders, request } = this;
    const keySet = keys.join();
    if (!builders.has(keySet)) {
      if (builders.size >= TABLE_LIMITS.keySets) refuseMoreThan(TABLE_LIMITS.keySets, 'different sets of keys');
      const header = findHeader([keys], request);
      builders.set(keySet, header && new TableBuilder(request, header, 'json'));
    }
    return builders.get(keySet);
  }

  finish(): DataTable<Layout>[] {
    return [...this.builders.values()].flatMap((builder) => builder?.finish() ?? []);
  }
}
