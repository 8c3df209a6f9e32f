import type { Place } from '../post/post.ts';
import type { Database } from './database.ts';

export interface Collection {
  id: number;
  name: string;
  /** Null for an import. */
  placeId: string | null;
  tenant: string | null;
}

const SELECT = 'SELECT id, name, place_id AS placeId, tenant FROM collections';

/** Sets of posts that are searched apart. Names match in any letter case, as GitHub's do. */
export class Collections {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  all(): Collection[] {
    return this.#database.rows(`${SELECT} ORDER BY name`);
  }

  byId(id: number): Collection | undefined {
    return this.#database.row(`${SELECT} WHERE id = :id`, { id });
  }

  byName(name: string): Collection | undefined {
    return this.#database.row(`${SELECT} WHERE name = :name`, { name });
  }

  /** Not if its place is private, whatever the operator has listed: a repository can become so later. */
  publicByName(name: string): Collection | undefined {
    return this.#database.row(`${SELECT} WHERE name = :name AND NOT is_private`, { name });
  }

  byPlaceId(placeId: string): Collection | undefined {
    return this.#database.row(`${SELECT} WHERE place_id = :placeId`, { placeId });
  }

  tenants(): string[] {
    const sql = 'SELECT DISTINCT tenant FROM collections WHERE tenant IS NOT NULL';
    return this.#database.rows<{ tenant: string }>(sql).map(({ tenant }) => tenant);
  }

  byTenant(tenant: string): Collection[] {
    return this.#database.rows(`${SELECT} WHERE tenant = :tenant`, { tenant });
  }

  /** The place's own collection, or else an import of its name that belongs to no other place. */
  byPlace({ id, name }: Pick<Place, 'id' | 'name'>): Collection | undefined {
    return this.#database.row(
      `${SELECT} WHERE place_id = :id OR (name = :name AND place_id IS NULL) ORDER BY place_id IS NULL`,
      { id, name },
    );
  }

  ensureNamed(name: string): Collection {
    this.#database.run('INSERT INTO collections (name) VALUES (:name) ON CONFLICT DO NOTHING', { name });
    return this.byName(name)!;
  }

  /** Finds or makes the place's collection, and gives it the place's present name. */
  ensureFor(place: Place, { mayBecomePublic = false } = {}): Collection {
    return this.#database.transaction(() => {
      const own = this.byPlace(place);
      // A name can pass to another repository, which must not inherit the posts kept under it.
      this.#database.run("UPDATE collections SET name = name || '~' || id WHERE name = :name AND id != :id", {
        name: place.name,
        id: own?.id ?? 0,
      });
      const { id, name } = own ?? this.ensureNamed(place.name);
      if (name.toLowerCase() !== place.name.toLowerCase())
        this.#moveUrls(id, name.replace(/~\d+$/, ''), place.name);
      this.#database.run(
        `UPDATE collections SET name = :name, place_id = :placeId, tenant = coalesce(nullif(:tenant, ''), tenant),
           is_private = :isPrivate OR (is_private AND NOT :mayBecomePublic) WHERE id = :id`,
        {
          id,
          name: place.name,
          placeId: place.id,
          tenant: place.tenant,
          isPrivate: Number(place.isPrivate ?? false),
          mayBecomePublic: Number(mayBecomePublic),
        },
      );
      return this.byId(id)!;
    });
  }

  /** Its posts go with it. */
  remove(id: number): void {
    this.#database.run('DELETE FROM collections WHERE id = :id', { id });
  }

  removeIfImported(id: number): void {
    this.#database.run('DELETE FROM collections WHERE id = :id AND place_id IS NULL', { id });
  }

  /** The old name redirects only until another repository takes it. */
  #moveUrls(id: number, from: string, to: string): void {
    for (const kind of ['issues', 'discussions']) {
      const values = { id, from: `/${from}/${kind}/`, to: `/${to}/${kind}/` };
      this.#database.run('UPDATE posts SET url = replace(url, :from, :to) WHERE collection_id = :id', values);
    }
  }
}
