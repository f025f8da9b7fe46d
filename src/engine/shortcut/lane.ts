/** Amounts that footprints add to the coming timepoints, of one kind. */
export class Lane {
  /** The timepoints for which it has anything, from the present one on. */
  left = 0;
  /** A ring, in which the present timepoint is at `head`. */
  private ring = new Float64Array(1);
  private head = 0;

  constructor(
    /** Called as each of those timepoints closes. */
    private readonly use: (amount: number) => void,
    readonly onOpen?: () => void,
  ) {}

  /** Must be called before anything is added. */
  makeRoom(timepoints: number): void {
    if (timepoints > this.ring.length) this.ring = new Float64Array(2 ** Math.ceil(Math.log2(timepoints)));
  }

  get present(): number {
    return this.ring[this.head]!;
  }

  add(amounts: number[]): void {
    const { ring, head } = this;
    const mask = ring.length - 1;
    for (let at = 0; at < amounts.length; at++) ring[(head + at) & mask]! += amounts[at]!;
    if (amounts.length > this.left) this.left = amounts.length;
  }

  turn(): void {
    const { ring, head } = this;
    this.use(ring[head]!);
    ring[head] = 0;
    this.head = (head + 1) & (ring.length - 1);
    this.left--;
  }
}
