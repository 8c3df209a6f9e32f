import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createAtomically } from './atomic.ts';
import type { T5Config } from './config.ts';
import type { Cache } from './hub.ts';
import { ADAPTER_WEIGHTS, BASE_WEIGHTS, type ModelFiles, type ModelSource } from './source.ts';
import type { Variant } from './variant.ts';

/** Raise it with every change to what graph/ writes, or old graphs stay in use. */
const GRAPH_FORMAT = 4;

export interface Graphs {
  folder: string;
  config: T5Config;
  variant: Variant;
}

/** A model's ONNX graphs, built on first use. Only then is the builder loaded. */
export async function cachedGraphs(source: ModelSource, variant: Variant, cache: Cache): Promise<Graphs> {
  const folder = await builtOnce(source, [variant, source.config], cache, async (draft) =>
    (await import('./graph/write.ts')).writeGraphs(source, variant, draft),
  );
  return { folder, config: source.config, variant };
}

/** Returns the graph's path. */
export async function cachedEmbedderGraph(files: ModelFiles, cache: Cache): Promise<string> {
  const name = 'embedder.onnx';
  const folder = await builtOnce(files, [], cache, async (draft) =>
    (await import('./graph/roberta.ts')).writeEmbedderGraph(files, draft, name),
  );
  return join(folder, name);
}

export async function probeGraph(cache: Cache): Promise<string> {
  const path = join(cache.folder, 'graphs', 'probe.onnx');
  await createAtomically(path, async (draft) => (await import('./graph/write.ts')).writeProbe(draft));
  return path;
}

async function builtOnce(
  { baseFolder, adapter }: ModelFiles,
  settings: object[],
  cache: Cache,
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const base = resolve(baseFolder, BASE_WEIGHTS);
  const { size, mtimeMs } = await stat(base);
  // An archive, such as the Actions cache, may keep no finer time.
  const second = Math.floor(mtimeMs / 1000);
  const hash = createHash('sha256');
  hash.update(JSON.stringify([GRAPH_FORMAT, ...settings, base, size, second, adapter?.pieces]));
  if (adapter) hash.update(await readFile(join(adapter.folder, ADAPTER_WEIGHTS)));

  const folder = join(cache.folder, 'graphs', hash.digest('hex').slice(0, 16));
  await createAtomically(folder, async (draft) => {
    const task = 'Preparing the model for this machine';
    cache.onProgress?.({ task, done: 0, total: 1 });
    await build(draft);
    cache.onProgress?.({ task, done: 1, total: 1 });
  });
  return folder;
}
