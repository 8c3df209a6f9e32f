import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Cache } from '../model/hub.ts';
import { MODELS_FOLDER } from '../model/shipped.ts';
import { fingerprint } from './fingerprint.ts';
import { type RunScript, scriptRunner } from './python.ts';

/** Where fitting happens. */
export interface Trainer {
  cache: Cache;
  runScript: RunScript;
}

export function trainer(cache: Cache): Trainer {
  return { cache, runScript: scriptRunner(join(MODELS_FOLDER, 'training'), join(cache.folder, 'python')) };
}

/** Runs `script` on a folder whose job.jsonl holds the rows. `collect` takes the results from there. */
export async function runJob<Result>(
  { cache, runScript }: Trainer,
  script: string,
  rows: () => Iterable<unknown>,
  collect: (work: string) => Promise<Result>,
): Promise<Result> {
  function* lines() {
    for (const row of rows()) yield `${JSON.stringify(row)}\n`;
  }
  // The same command makes the same job, and so finds its checkpoint.
  const work = join(cache.folder, 'training', fingerprint(lines()));
  await mkdir(work, { recursive: true });
  await pipeline(lines(), createWriteStream(join(work, 'job.jsonl')));
  await runScript(script, work);
  const result = await collect(work);
  await rm(work, { recursive: true });
  return result;
}
