import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Tries until `check` stops throwing. The limit only ends a test that would hang; it measures nothing.
 * Not vi.waitFor, because the benchmarks use the fakes outside vitest.
 */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  timeout = 20_000,
): Promise<Result> {
  for (const deadline = Date.now() + timeout; ; await sleep(10)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
