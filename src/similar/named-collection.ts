import { InputError } from '../post/content.ts';
import type { Store } from '../store/store.ts';

/** The id of a collection that a person named. */
export function namedCollection(store: Store, name: string): number {
  const collection = store.collections.byName(name);
  if (collection) return collection.id;
  throw unknownCollection(
    name,
    store.collections.all().map((known) => known.name),
  );
}

export function unknownCollection(name: string, known: string[]): InputError {
  const advice =
    known.length > 0 ? `the collections are ${known.join(', ')}` : '"titlesmith import" makes one';
  return new InputError(`There is no collection named ${JSON.stringify(name)}; ${advice}.`);
}
