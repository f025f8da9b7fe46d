/** Numbers and durations as text. None of it consults the locale, so output is the same on every machine. */

export function round(value: number, digits = 0): number {
  const factor = 10 ** digits;
  return Math.round(value * factor) / factor + 0;
}

/** `1234567.8` as `1,234,568`; without `digits`, small values keep two or three significant ones. */
export function formatNumber(
  value: number,
  digits = Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2,
): string {
  const text = String(round(value, digits));
  if (Math.abs(value) < 999) return text;
  const [whole = '', fraction] = text.split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (fraction ? `.${fraction}` : '');
}

/** A percentage that never rounds onto 100 or 0, since both sides of those lines mean different things. */
export function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.05) return '<0.1%';
  const text = formatNumber(percent, percent < 10 ? 1 : 0);
  return `${text === '100' ? formatNumber(percent, Math.abs(percent - 100) < 0.05 ? 3 : 1) : text}%`;
}

/** The two largest units: `45s`, `8m 15s`, `36h`, `3d 4h`. */
export function formatDuration(seconds: number): string {
  if (seconds < 59.5) return `${round(seconds, seconds < 10 ? 1 : 0)}s`;
  const [large, small, size, parts] =
    seconds < 3599.5 ? ['m', 's', 1, 60] : seconds < 72 * 3600 ? ['h', 'm', 60, 60] : ['d', 'h', 3600, 24];
  const count = Math.round(seconds / size);
  return `${formatNumber(Math.floor(count / parts))}${large}${count % parts ? ` ${count % parts}${small}` : ''}`;
}

export function formatMoney(amount: number, currency: string): string {
  const [whole, cents] = Math.abs(amount).toFixed(2).split('.');
  const figure = `${formatNumber(Number(whole), 0)}.${cents}`;
  return `${amount <= -0.005 ? '-' : ''}${currency === 'USD' ? `$${figure}` : `${figure} ${currency}`}`;
}

/** For a sentence: without cents, unless the amount is small. */
export const formatRoundMoney = (amount: number, currency: string): string =>
  formatMoney(Math.abs(amount) < 10 ? amount : Math.round(amount), currency).replace(/\.00\b/, '');

export const capitalised = (text: string): string => text.replace(/^./, (letter) => letter.toUpperCase());

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : many}`;

/** `a, b and c`, cut to the first few. */
export function formatList(items: readonly string[], joiner = 'and', most = Number.POSITIVE_INFINITY): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} ${joiner} ${shown.at(-1)}` : (shown[0] ?? '');
}

/** `2027-01-04T06:00:30` as `Mon 4 Jan 06:00:30`, with seconds only where there are any. */
export function formatWhen(local: string): string {
  const [weekday, day, month, , time = ''] = new Date(`${local}Z`).toUTCString().replace(',', '').split(' ');
  return `${weekday} ${Number(day)} ${month} ${time.replace(/:00$/, '')}`;
}

export const formatStage = (stage: string): string => stage.replace('-', ' ');

/** A move in time: `45 minutes earlier`, `2 hours later`. */
export function formatShift(seconds: number): string {
  const [hours, minutes] = [Math.floor(Math.abs(seconds) / 3600), (Math.abs(seconds) % 3600) / 60];
  const parts = [hours > 0 && plural(hours, 'hour'), minutes > 0 && plural(minutes, 'minute')];
  return [...parts.filter(Boolean), seconds < 0 ? 'earlier' : 'later'].join(' ');
}
