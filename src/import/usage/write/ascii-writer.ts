/** Collects ASCII text as bytes. Spelling and joining a million rows as strings takes several times as long. */

const ZERO = 48;
const POWERS_OF_TEN = Float64Array.from({ length: 11 }, (_, power) => 10 ** power);
/** More than any number takes. */
const SPARE = 32;

export class AsciiWriter {
  private readonly bytes = new Uint8Array(1 << 18);
  private length = 0;

  /** `write` must be done with its bytes when it returns. */
  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  text(given: string): void {
    // Strings of many inner kinds come here. Once this says that it is a string, V8 reads it twice as fast.
    const text = `${given}`;
    const { bytes } = this;
    if (this.length + text.length + SPARE > bytes.length) this.flush();
    let { length } = this;
    for (let at = 0; at < text.length; at++) bytes[length++] = text.charCodeAt(at);
    this.length = length;
  }

  /** A whole number below 2^31, with zeros before it to fill `width`. Text must come between two numbers. */
  digits(value: number, width = 1): void {
    while (value >= POWERS_OF_TEN[width]!) width++;
    for (let at = this.length + width - 1, rest = value | 0; at >= this.length; at--, rest = (rest / 10) | 0)
      this.bytes[at] = ZERO + (rest % 10);
    this.length += width;
  }

  /** As `String` spells it. */
  number(value: number): void {
    const hundredths = Math.round(100 * value);
    if (hundredths / 100 !== value || !(hundredths >= 0 && hundredths < 1e9)) {
      this.text(String(value));
      return;
    }
    const fraction = (hundredths | 0) % 100;
    this.digits(Math.floor(value));
    if (fraction === 0) return;
    this.text('.');
    if (fraction % 10 === 0) this.digits(fraction / 10);
    else this.digits(fraction, 2);
  }

  flush(): void {
    this.write(this.bytes.subarray(0, this.length));
    this.length = 0;
  }
}
