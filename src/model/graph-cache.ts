import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createAtomically } from './atomic.ts';
import type { T5Config } from './config.ts';
import type { Cache } from './hub.ts';
import { ADAPTER_WEIGHTS, BASE_WEIGHTS, type ModelSource } from './source.ts';
import type { Variant } from './variant.ts';

/** Raise it with every change to what graph/ writes, or old graphs stay in use. */
const GRAPH_FORMAT = 3;

export interface Graphs {
  folder: string;
  config: T5Config;
  variant: Variant;
}

/** A model's ONNX graphs, built on first use. Only then is the builder loaded. */
export async function cachedGraphs(source: ModelSource, variant: Variant, cache: Cache): Promise<Graphs> {
  const base = resolve(source.baseFolder, BASE_WEIGHTS);
  const { size, mtimeMs } = await stat(base);
  const hash = createHash('sha256');
  hash.update(
    JSON.stringify([GRAPH_FORMAT, variant, source.config, base, size, mtimeMs, source.adapter?.pieces]),
  );
  if (source.adapter) hash.update(await readFile(join(source.adapter.folder, ADAPTER_WEIGHTS)));

  const folder = join(cache.folder, 'graphs', hash.digest('hex').slice(0, 16));
  await createAtomically(folder, async (draft) => {
    const task = 'Preparing the model for this machine';
    cache.onProgress?.({ task, done: 0, total: 1 });
    await (await import('./graph/write.ts')).writeGraphs(source, variant, draft);
    cache.onProgress?.({ task, done: 1, total: 1 });
  });
  return { folder, config: source.config, variant };
}

export async function probeGraph(cache: Cache): Promise<string> {
  const path = join(cache.folder, 'graphs', 'probe.onnx');
  await createAtomically(path, async (draft) => (await import('./graph/write.ts')).writeProbe(draft));
  return path;
}
