import { vi } from 'vitest';

/** Tries until `check` stops throwing. The limit only ends a test that would hang; it measures nothing. */
export function eventually<Result>(check: () => Result | Promise<Result>, timeout = 20_000): Promise<Result> {
  return vi.waitFor(check, { timeout, interval: 10 });
}
