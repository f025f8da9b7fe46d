/** Numbers as any locale writes them. */
import { refuse } from '../../base/input-error.ts';
import { LIMITS } from '../../base/limits.ts';

const WITH_POINT = /^(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)$/i;
const WITH_COMMA = /^(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?|(?:\d+(?:,\d*)?|,\d+)(?:e[+-]?\d+)?)$/i;

const [POINT, ZERO] = [46, 48];

/** The quick way for nearly every cell: 15 digits at most, which a float holds exactly, and a point if `mayHavePoint`. */
export function plainNumber(text: string, mayHavePoint: boolean): number | undefined {
  if (text.length === 0 || text.length > 15 || text === '.') return undefined;
  let digits = 0;
  let divisor = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = 10 * digits + code - ZERO;
      divisor *= 10;
    } else if (code === POINT && mayHavePoint && divisor === 0) divisor = 1;
    else return undefined;
  }
  return digits / (divisor || 1);
}

/** NaN for a cell that says there is no value. A pair has the value under each decimal mark that the text allows. */
export function readNumber(text: string): number | [point?: number, comma?: number] {
  const whole = plainNumber(text, false);
  if (whole !== undefined) return whole;
  if (/^\d{1,15}\.(\d\d?|\d{4,20})$/.test(text)) return [Number(text)];
  const digits = text.length > 60 ? 'too long' : text.replace(/^\+|[\s'’]|%$/g, '');
  if (/^(|[-–—]|null|nan|none|n\/a|\(blank\))$/i.test(digits)) return Number.NaN;
  // A sum that should be 0 can come out as -0.00 or -1E-13.
  if (/^[-−(][\d.,]/.test(digits)) return /^[^1-9]*$|e-\d\d$/i.test(digits) ? 0 : refuse('is negative');
  const point = WITH_POINT.test(digits) ? Number(digits.replaceAll(',', '')) : undefined;
  const comma = WITH_COMMA.test(digits) ? Number(digits.replaceAll('.', '').replace(',', '.')) : undefined;
  if ((point ?? comma ?? refuse('is not a number')) > LIMITS.magnitude)
    refuse("is past fabplan's limit of 1e15 on any figure");
  return [point, comma];
}
