import type { Place } from '../post/post.ts';
import { forgetAuthor } from '../similar/forget.ts';
import type { Store } from '../store/store.ts';

const exclusion = (authorId: string, tenant = '') => `excluded ${authorId} ${tenant}`;

/** The repositories, channels, servers and installations that the store holds anything of. */
export class Places {
  constructor(
    private readonly store: Store,
    private readonly onRemoved: (collection: number) => void,
  ) {}

  /** Takes a place as its platform has just described it, and makes its collection if it has none. */
  confirm(place: Place): void {
    this.store.collections.ensureFor(place, { mayBecomePublic: true });
  }

  /** Makes its collection if it has none. */
  ensure(place: Place): void {
    this.store.collections.ensureFor(place);
  }

  /** Follows an event, which may be old: so it can make a place private, but never public. */
  update(place: Place): void {
    if (this.store.collections.byPlace(place)) this.store.collections.ensureFor(place);
  }

  exists(placeId: string): boolean {
    return this.store.collections.byPlaceId(placeId) !== undefined;
  }

  /** The ids of a tenant's places. */
  of(tenant: string): string[] {
    return this.store.collections.byTenant(tenant).map(({ placeId }) => placeId!);
  }

  /** The keys of a place's posts. */
  keys(placeId: string): string[] {
    const collection = this.store.collections.byPlaceId(placeId);
    return collection ? this.store.posts.keys(collection.id) : [];
  }

  has(placeId: string, key: string): boolean {
    const collection = this.store.collections.byPlaceId(placeId);
    return collection !== undefined && this.store.posts.byKey(collection.id, key) !== undefined;
  }

  tenants(platform: string): string[] {
    const { collections, ledger, notes } = this.store;
    const all = new Set([...collections.tenants(), ...ledger.tenants(), ...notes.tenants()]);
    return [...all].filter((tenant) => tenant.startsWith(`${platform}:`));
  }

  /** With a name, also an import of that name which no place has claimed. With a tenant, not if another has it now. */
  remove({ id, name = '', tenant }: { id: string; name?: string; tenant?: string }): void {
    const collection = this.store.collections.byPlace({ id, name });
    if (!collection || (tenant && collection.tenant && collection.tenant !== tenant)) return;
    this.store.transaction(() => {
      this.store.ledger.withdrawCollection(collection.id);
      this.store.collections.remove(collection.id);
    });
    this.onRemoved(collection.id);
  }

  removeTenant(tenant: string): void {
    for (const id of this.of(tenant)) this.remove({ id });
    this.store.ledger.withdrawTenant(tenant);
    this.store.notes.removeTenant(tenant);
  }

  /** Drops the requests that were made in a channel or thread that is gone. */
  removeRequests(tenant: string, addressPart: string): void {
    this.store.ledger.withdrawTenant(tenant, addressPart);
  }

  /** Erases a person's posts, everywhere or in one tenant, and keeps later ones out. Returns how many there were. */
  exclude(authorId: string, tenant?: string): Promise<number> {
    this.store.notes.set(exclusion(authorId, tenant), true, tenant ? { tenant } : {});
    return forgetAuthor(this.store, authorId, tenant);
  }

  readmit(authorId: string, tenant?: string): void {
    this.store.notes.remove(exclusion(authorId, tenant));
  }

  isExcluded(authorId: string, tenant: string): boolean {
    return [undefined, tenant].some((where) => this.store.notes.get(exclusion(authorId, where)));
  }
}
