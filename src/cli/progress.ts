import type { Host } from './host.ts';

const QUIET_MS = 300;

/** When each command began its first step, so that after a slow step the next one's bar shows at once. */
const beginnings = new WeakMap<Host, number>();

/** Takes the share that is done, from 0 to 1. The bar never goes back, so 0 only says that work goes on. */
export type ReportProgress = (share: number) => void;

/** Shows a progress bar on standard error once the command has run for a moment, if that is a terminal. */
export async function withProgress<T>(
  host: Host,
  label: string,
  work: (report: ReportProgress) => Promise<T>,
): Promise<T> {
  if (!host.stderr.isTTY) return work(() => {});
  const { SingleBar } = await import('cli-progress');
  const stream = host.stderr as NodeJS.WriteStream;
  // Wrapping is left on, since Ctrl-C would leave the terminal without it.
  const bar = new SingleBar({
    format: `${label} [{bar}] {percentage}%`,
    stream,
    clearOnComplete: true,
    barsize: 30,
    linewrap: true,
  });
  const began = beginnings.getOrInsert(host, performance.now());
  let done = 0;
  const report: ReportProgress = (share) => {
    done = Math.min(1, Math.max(done, share));
    if (bar.isActive) bar.update(done);
    else if (performance.now() - began > QUIET_MS) bar.start(1, done);
  };
  try {
    report(0);
    return await work(report);
  } finally {
    bar.stop();
  }
}
