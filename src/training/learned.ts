import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { InputError } from '../post/content.ts';
import type { PostRow } from '../post/post-row.ts';

const FILE = 'learned.bin';

/** The posts that a model has learned from, each known by a checksum of its title. */
export class Learned {
  readonly #marks: Set<number>;

  constructor(marks: Iterable<number> = []) {
    this.#marks = new Set(marks);
  }

  /** A model that `train` did not write has learned from none. */
  static async of(folder: string): Promise<Learned> {
    const path = join(folder, FILE);
    if (!existsSync(path)) return new Learned();
    const bytes = await readFile(path);
    if (bytes.length % Uint32Array.BYTES_PER_ELEMENT !== 0) throw new InputError(`${path} is cut short.`);
    return new Learned(new Uint32Array(Uint8Array.from(bytes).buffer));
  }

  has(row: PostRow): boolean {
    return this.#marks.has(mark(row));
  }

  /** Writes these posts and the new `rows` into a model's folder. */
  writeWith(rows: PostRow[], folder: string): Promise<void> {
    const marks = new Set([...this.#marks, ...rows.map(mark)]);
    return writeFile(join(folder, FILE), Uint32Array.from(marks).sort());
  }
}

function mark({ title }: PostRow): number {
  return crc32(title ?? '');
}
