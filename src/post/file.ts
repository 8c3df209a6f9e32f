import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import { InputError } from './content.ts';

/** The bytes of a user's file, or of stdin for "-"; unzipped if the name ends in .gz. */
export async function* readBytes(path: string): AsyncGenerator<Buffer> {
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
