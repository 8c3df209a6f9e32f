import type { Cache, Progress } from '../model/hub.ts';
import { cacheFolder } from './folders.ts';
import { StatusLine } from './status-line.ts';

/** The model cache, telling stderr of long work. */
export function progressCache(): Cache & { underWay(): Progress | undefined } {
  const status = new StatusLine();
  let last: Progress | undefined;
  function onProgress({ task, done, total }: Progress): void {
    const amount = total > 0 ? `${Math.floor((100 * done) / total)}%` : `${(done / 1e6).toFixed(0)} MB`;
    status.show(`${task}: ${amount}`, task !== last?.task || done === total);
    if (done === total) status.clear();
    last = done === total ? undefined : { task, done, total };
  }
  return { folder: cacheFolder(), onProgress, underWay: () => last };
}
