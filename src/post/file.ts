import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { getSystemErrorMap, TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './content.ts';

/** The text of a user's file, in pieces: UTF-8, or UTF-16 with a BOM, as PowerShell writes. */
export async function* readText(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of readBytes(path)) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
    yield decoder.decode(bytes, { stream: true });
  }
}

/** The bytes of a user's file, or of stdin for "-"; unzipped if the name ends in .gz. */
async function* readBytes(path: string): AsyncGenerator<Buffer> {
  const file = path === '-' ? process.stdin : createReadStream(path);
  try {
    // A failure in the pipeline reaches the reader through its last stream.
    yield* /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => {}) : file;
  } catch (error) {
    const { syscall, errno = 0, code, message } = error as NodeJS.ErrnoException;
    const systemCause = code === 'EISDIR' ? 'it is a folder' : getSystemErrorMap().get(errno)?.[1];
    throw new InputError(
      `Cannot read ${path}: ${syscall ? systemCause : `it is no whole gzip file (${message})`}.`,
    );
  }
}
