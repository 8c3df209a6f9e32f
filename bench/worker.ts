import { readFileSync } from 'node:fs';
import { cacheFolder } from '../src/cli/folders.ts';
import type { ModelSettings } from '../src/cli/model-options.ts';
import type { WorkerProcess } from '../src/inference/worker-process.ts';
import type { Post } from './setup.ts';

/** The worker that `serve` runs, from the build. */
export async function startWorker(settings: ModelSettings): Promise<WorkerProcess> {
  const built = await import(new URL('../dist/src/inference/worker-process.js', import.meta.url).href);
  const worker: WorkerProcess = new built.WorkerProcess({ ...settings, cacheFolder: cacheFolder() });
  await worker.started;
  return worker;
}

/** All that the bot asks of a worker for one post. */
export async function answer(
  worker: WorkerProcess,
  { content, kind }: Post,
  seed: number,
): Promise<string[]> {
  await worker.run({ type: 'embed', texts: [[content.prose, ...content.code].join('\n')] });
  const [titles] = await worker.run({ type: 'titles', jobs: [{ content, kind, count: 5, seed }] });
  return titles!.map(({ text }) => text);
}

/** Resident memory in MB, now and at its peak. Linux only. */
export function memory({ pid }: WorkerProcess): { now: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = (name: string) =>
    Math.round(Number(status.match(new RegExp(`${name}:\\s+(\\d+)`))![1]) * 1.024e-3);
  return { now: field('VmRSS'), peak: field('VmHWM') };
}
