import { createWriteStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createAtomically } from './atomic.ts';

export interface Progress {
  /** Such as "Downloading google/flan-t5-small/model.safetensors". */
  task: string;
  done: number;
  /** Zero when unknown. */
  total: number;
}

/** Where downloads and built graphs go, and who hears of long work. */
export interface Cache {
  folder: string;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const STALL_MS = 60_000;

/** The folder that holds `files` of a model: `name` itself, or else a cached download from the hub. */
export async function modelFolder(name: string, files: string[], cache: Cache): Promise<string> {
  if (existsSync(name)) {
    const missing = files.find((file) => !existsSync(join(name, file)));
    if (missing) throw new Error(`The model folder ${name} has no ${missing}.`);
    return name;
  }
  if (!HUB_NAME.test(name))
    throw new Error(`The model "${name}" is neither a folder nor a hub name like owner/model.`);
  const folder = join(cache.folder, 'hub', name);
  for (const file of files) {
    try {
      await createAtomically(join(folder, file), (draft) => download(name, file, draft, cache));
    } catch (error) {
      const { message } = ((error as Error).cause ?? error) as Error;
      throw new Error(`Could not download ${file} of the model ${name} (${message}).`);
    }
  }
  return folder;
}

async function download(name: string, file: string, path: string, { onProgress }: Cache): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('the hub stopped answering')), STALL_MS);
  try {
    const response = await fetch(`${HF_ENDPOINT || 'https://huggingface.co'}/${name}/resolve/main/${file}`, {
      headers: { 'accept-encoding': 'identity', ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) },
      signal: stalled.signal,
    });
    if (!response.ok || !response.body) throw new Error(`the hub answered ${response.status}`);
    // Kept in the cache, a proxy's sign-in page would break every later run.
    if (response.headers.get('content-type')?.includes('text/html'))
      throw new Error('the answer was a web page');
    const task = `Downloading ${name}/${file}`;
    const total = Number(response.headers.get('content-length'));
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      let done = 0;
      for await (const chunk of chunks) {
        timer.refresh();
        done += chunk.length;
        onProgress?.({ task, done, total });
        yield chunk;
      }
    }
    await pipeline(counted(response.body), createWriteStream(path));
  } finally {
    clearTimeout(timer);
  }
}
