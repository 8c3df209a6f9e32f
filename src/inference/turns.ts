/** Lets tenants take turns: a job goes behind the first job of every other tenant, a second job behind every second. */
export class Turns {
  readonly #open = new Map<string, number>();

  /** How many jobs the tenant has that have not ended. */
  of(tenant: string): number {
    return this.#open.get(tenant) ?? 0;
  }

  /** `start` gets the job's round, from 0. */
  async take<Result>(tenant: string, start: (round: number) => Promise<Result>): Promise<Result> {
    const round = this.of(tenant);
    this.#open.set(tenant, round + 1);
    try {
      return await start(round);
    } finally {
      if (this.of(tenant) > 1) this.#open.set(tenant, this.of(tenant) - 1);
      else this.#open.delete(tenant);
    }
  }
}
