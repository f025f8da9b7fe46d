/** A zip archive of XML files, as a workbook is. Each file is read as a stream. */

import { type Attributes, type Decode, Parser } from 'saxen';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { formatNumber } from '../../base/format.ts';
import { refuse } from '../../base/input-error.ts';

export const refuseWorkbook = (): never =>
  refuse('This is not a workbook that can be read. Save it again as .xlsx or CSV.');

/** Names have no prefix. `text` is what came since the last tag opened, with its entities still to `decode`. */
export interface XmlVisitor {
  open(name: string, attributes: () => Attributes, decode: Decode): void;
  close?(name: string, text: string, decode: Decode): void;
}

/** Far more than the 32,767 characters that a cell can hold. */
const MOST_BETWEEN_TAGS = 1e6;

const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

export class XmlArchive implements Disposable {
  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(file: string): Promise<XmlArchive> {
    const zip = await openPromise(file, { autoClose: false }).catch(refuseWorkbook);
    const entries = await Array.fromAsync(zip.eachEntry()).catch(() => []);
    return new XmlArchive(zip, new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry])));
  }

  [Symbol.dispose](): void {
    this.zip.close();
  }

  /** Once it is unpacked. */
  bytesOf(path: string): number {
    return this.entries.get(path.toLowerCase())?.uncompressedSize ?? 0;
  }

  private async *chunksOf(path: string): AsyncGenerator<string> {
    try {
      yield* (await this.zip.openReadStreamPromise(this.entries.get(path.toLowerCase())!)).setEncoding('utf8');
    } catch {
      refuseWorkbook();
    }
  }

  /** `onShare` is told how much more of the file has been read. */
  async read(path: string, mostBytes: number, visitor: XmlVisitor, onShare?: (share: number) => void): Promise<void> {
    const bytes = this.bytesOf(path);
    if (bytes > mostBytes)
      refuse(
        `A part of it unpacks to more than ${formatNumber(mostBytes / 1e6)} MB, which is fabplan's limit. Save it as CSV.`,
      );
    let [text, sinceTag] = ['', 0];
    const parser = new Parser()
      .on('openTag', (name, attributes, decode) => {
        text = '';
        sinceTag = 0;
        visitor.open(withoutPrefix(name), attributes, decode);
      })
      .on('text', (more) => {
        text += more;
      })
      .on('closeTag', (name, decode) => visitor.close?.(withoutPrefix(name), text, decode))
      .on('error', refuseWorkbook);
    for await (const chunk of this.chunksOf(path)) {
      sinceTag += chunk.length;
      if (sinceTag > MOST_BETWEEN_TAGS) refuseWorkbook();
      parser.write(chunk);
      onShare?.(chunk.length / bytes);
    }
    parser.end();
  }

  /** Every tag of a small file, in order. */
  async tagsOf(path: string, mostBytes: number): Promise<{ name: string; attributes: Attributes }[]> {
    const tags: { name: string; attributes: Attributes }[] = [];
    await this.read(path, mostBytes, {
      open(name, attributes, decode) {
        const pairs = Object.entries(attributes()).map(([key, value]) => [withoutPrefix(key), decode(value!)]);
        tags.push({ name, attributes: Object.fromEntries(pairs) });
      },
    });
    return tags;
  }
}
