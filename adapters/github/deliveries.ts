import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client.ts';

/** GitHub lists a delivery a little after it was made, and clocks differ. */
const OVERLAP_MS = 5 * 60_000;

/**
 * Has GitHub send again, oldest first, each event whose every attempt since `checkedAt` has failed. It never does so
 * by itself. Returns how many there were.
 */
export async function redeliverMissed(
  app: Client,
  checkedAt: number,
  pauseMs: number,
  signal?: AbortSignal,
): Promise<number> {
  const delivered = new Set<string>();
  const failed = new Map<string, string>();
  for await (const { data } of app.paginate.iterator('GET /app/hook/deliveries', { per_page: 100 })) {
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= checkedAt - OVERLAP_MS);
    for (const { id, guid, status } of recent) {
      if (status === 'OK') delivered.add(guid);
      // As a string: an id can be too large for a number.
      else failed.set(guid, String(id));
    }
    if (recent.length < data.length) break;
  }
  const missed = [...failed].filter(([guid]) => !delivered.has(guid)).reverse();
  for (const [, id] of missed) {
    await app.request(`POST /app/hook/deliveries/${id}/attempts`);
    await sleep(pauseMs, undefined, { signal });
  }
  return missed.length;
}
