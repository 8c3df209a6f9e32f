import type { Cache, Progress } from '../model/hub.ts';
import { cacheFolder } from './folders.ts';
import { StatusLine } from './status-line.ts';

/** The model cache, telling stderr of long work. */
export function progressCache(): Cache {
  const status = new StatusLine();
  let lastTask = '';
  function onProgress({ task, done, total }: Progress): void {
    const amount = total > 0 ? `${Math.floor((100 * done) / total)}%` : `${(done / 1e6).toFixed(0)} MB`;
    status.show(`${task}: ${amount}`, task !== lastTask || done === total);
    if (done === total) status.clear();
    lastTask = task;
  }
  return { folder: cacheFolder(), onProgress };
}
