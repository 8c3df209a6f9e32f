import type { Database } from './database.ts';

/** A note goes when what it belongs to does. */
export interface Owner {
  tenant?: string;
  placeId?: string;
}

/** Small things that adapters keep by name, as JSON: a server's settings, how far a backfill has come. */
export class Notes {
  constructor(private readonly database: Database) {}

  get<Value>(name: string): Value | undefined {
    const row = this.database.row<{ value: string }>('SELECT value FROM notes WHERE name = :name', { name });
    return row && JSON.parse(row.value);
  }

  /** Does nothing if its place has no collection. */
  set(name: string, value: unknown, { tenant, placeId }: Owner = {}): void {
    this.database.run(
      `INSERT OR REPLACE INTO notes (name, value, tenant, collection_id)
       SELECT :name, :value, :tenant, id FROM (SELECT (SELECT id FROM collections WHERE place_id = :placeId) AS id)
       WHERE :placeId IS NULL OR id IS NOT NULL`,
      { name, value: JSON.stringify(value), tenant: tenant ?? null, placeId: placeId ?? null },
    );
  }

  remove(name: string): void {
    this.database.run('DELETE FROM notes WHERE name = :name', { name });
  }

  tenants(): string[] {
    const sql = 'SELECT DISTINCT tenant FROM notes WHERE tenant IS NOT NULL';
    return this.database.rows<{ tenant: string }>(sql).map(({ tenant }) => tenant);
  }

  removeTenant(tenant: string): void {
    this.database.run('DELETE FROM notes WHERE tenant = :tenant', { tenant });
  }
}
