import { Tensor } from 'onnxruntime-node';
import { discard } from './discard.ts';

/** The keys and values of all nodes decoded so far: a table [nodes × heads, d] by name. Node 0 is a blank. */
export interface AttentionCache {
  readonly tables: Record<string, Tensor>;
  /** Takes over a step's output, whose first new entry belongs at index `entries`. */
  extend(name: string, output: Tensor, entries: number): void;
  /** Forgets every node but the blank. */
  clear(): void;
}

/** Enough for 200 samples. Memory that is never written costs nothing. */
const FIRST_NODES = 200 * 32;

/** Appends in place to arrays that serve post after post; the runtime reads them without a copy. */
export function hostCache(names: string[], heads: number, headWidth: number): AttentionCache {
  const table = (entries: number) => new Tensor(new Float32Array(entries * headWidth), [entries, headWidth]);
  const tables = Object.fromEntries(names.map((name) => [name, table(FIRST_NODES * heads)]));
  return {
    tables,
    extend(name, output, entries) {
      const old = tables[name]!;
      const needed = entries + output.size / headWidth;
      if (needed > old.dims[0]!) {
        tables[name] = table(2 * needed);
        tables[name].data.set(old.data);
      }
      tables[name]!.data.set(output.data as Float32Array, entries * headWidth);
      discard([output]);
    },
    clear() {},
  };
}

/** Holds the device's buffers, each step's replacing the last. */
export function deviceCache(names: string[], heads: number, headWidth: number): AttentionCache {
  const blank = () => new Tensor(new Float32Array(heads * headWidth), [heads, headWidth]);
  const tables: Record<string, Tensor> = Object.fromEntries(names.map((name) => [name, blank()]));
  function replace(name: string, table: Tensor): void {
    tables[name]!.dispose();
    tables[name] = table;
  }
  return {
    tables,
    extend: replace,
    clear() {
      for (const name of names) replace(name, blank());
    },
  };
}
