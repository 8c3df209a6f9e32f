import { existsSync } from 'node:fs';
import { createAtomically } from '../model/atomic.ts';
import { InputError } from '../post/content.ts';
import { openStore, storeExists } from '../store/store.ts';
import { storeLocation } from './store-location.ts';

export async function backup(file: string): Promise<void> {
  const location = storeLocation();
  if (!storeExists(location)) throw new InputError(`There is no store at ${location.path}.`);
  if (existsSync(file)) throw new InputError(`${file} exists; choose another name.`);
  const store = openStore(location);
  try {
    await createAtomically(file, async (draft) => store.copyTo(draft));
  } finally {
    store.close();
  }
  const key = location.key ? 'TITLESMITH_KEY' : location.keyFile;
  console.log(`Saved ${file}. It opens only with the key in ${key}; keep a copy of that elsewhere.`);
}
