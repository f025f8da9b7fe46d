/** Turns a result into text in the format that was asked for, loading only that format's printer. */
import type { Problem } from '../base/input-error.ts';
import type { View } from '../report/document.ts';
import { toJson } from '../report/json.ts';
import { ROOMS } from '../report/rooms.ts';
import type { Display } from '../report/terminal/screen.ts';
import { displayOf, type Host } from './host.ts';

export async function render<T>(result: T, view: View<T>, format: string, display: Display): Promise<string> {
  if (format === 'json') return toJson(result);
  const document = view(result, ROOMS[format as keyof typeof ROOMS]);
  if (format === 'markdown') return (await import('../report/markdown/print.ts')).printMarkdown(document);
  if (format === 'html') return (await import('../report/html/print.ts')).printHtml(document);
  return (await import('../report/terminal/print.ts')).printTerminal(document, display);
}

export async function print<T>(host: Host, format: string, result: T, view: View<T>, to = host.stdout): Promise<void> {
  to.write(await render(result, view, format, displayOf(host, to)));
}

/** Prints a text, or writes it to the file `out`. */
export async function deliverText(host: Host, out: string | undefined, text: string): Promise<void> {
  if (out === undefined) return void host.stdout.write(text);
  (await import('./write.ts')).writeFile(out, text);
  host.stderr.write(`Wrote ${out}\n`);
}

export async function deliver<T>(
  host: Host,
  { format, out }: { format: string; out?: string },
  result: T,
  view: View<T>,
): Promise<void> {
  const display = out === undefined ? displayOf(host, host.stdout) : displayOf(host);
  await deliverText(host, out, await render(result, view, format, display));
}

export async function printProblems(host: Host, problems: readonly Problem[]): Promise<void> {
  const { problemsView } = await import('../report/views/problems.ts');
  await print(host, 'table', problems, problemsView, host.stderr);
}
