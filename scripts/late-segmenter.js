/** Takes the place of `Intl.Segmenter` in the command. fast-wrap-ansi makes one as it loads, which takes 12 ms, and seldom uses it. */
export default class LateSegmenter {
  #segmenter;

  segment(text) {
    this.#segmenter ??= new globalThis.Intl.Segmenter();
    return this.#segmenter.segment(text);
  }
}
