import type { Cache, Progress } from '../model/hub.ts';
import { cacheFolder } from './folders.ts';

/** The model cache, telling stderr of long work: one changing line on a terminal, a line every few seconds elsewhere. */
export function progressCache(): Cache {
  const { isTTY } = process.stderr;
  let shown = { task: '', at: 0 };
  function onProgress({ task, done, total }: Progress): void {
    const finished = done === total;
    if (task === shown.task && !finished && Date.now() - shown.at < (isTTY ? 100 : 3000)) return;
    shown = { task, at: Date.now() };
    const line = `${task}: ${total > 0 ? `${Math.floor((100 * done) / total)}%` : `${(done / 1e6).toFixed(0)} MB`}`;
    process.stderr.write(isTTY ? `\r\x1b[K${finished ? '' : line}` : `${line}\n`);
  }
  return { folder: cacheFolder(), onProgress };
}
