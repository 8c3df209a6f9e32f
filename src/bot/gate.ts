import QuickLru from 'quick-lru';
import type { Post } from '../post/post.ts';

const MINUTE_MS = 60_000;

/** What the operator lets in. */
export interface Admission {
  /** Such as "discord:123" and "github:acme". A platform that has no entry is open to all. */
  allowed: string[];
  /** Posts a minute that may draw a reply. */
  userLimit: number;
  tenantLimit: number;
}

/** The operator's allow-list and rate limits, for every platform. */
export class Gate {
  /** The times of each one's posts in the last minute. */
  readonly #recent = new QuickLru<string, number[]>({ maxSize: 100_000, maxAge: MINUTE_MS });
  readonly #told = new QuickLru<string, true>({ maxSize: 100_000, maxAge: MINUTE_MS });

  constructor(private readonly admission: Admission) {}

  allows(platform: string, name: string): boolean {
    const listed = this.admission.allowed.filter((entry) => entry.startsWith(`${platform}:`));
    return listed.length === 0 || listed.includes(`${platform}:${name.toLowerCase()}`);
  }

  /** Counts the post, or else says which limit it is over. Saying so in public more than once a minute would be the flood. */
  refusal({ authorId, tenant, isReplyPrivate }: Post): { notice: string; isRepeated: boolean } | undefined {
    const { userLimit, tenantLimit } = this.admission;
    const since = Date.now() - MINUTE_MS;
    const windows = [
      { name: authorId && `user ${authorId}`, limit: userLimit, who: 'You have' },
      { name: tenant && `tenant ${tenant}`, limit: tenantLimit, who: 'People here have' },
    ].flatMap(({ name, ...rest }) =>
      name ? { name, ...rest, times: (this.#recent.get(name) ?? []).filter((time) => time > since) } : [],
    );
    const full = windows.find(({ times, limit }) => times.length >= limit);
    if (!full) {
      for (const { name, times } of windows) this.#recent.set(name, [...times, Date.now()]);
      return undefined;
    }
    const isRepeated = !isReplyPrivate && this.#told.has(full.name);
    if (!isReplyPrivate && !isRepeated) this.#told.set(full.name, true);
    return { notice: `${full.who} asked a lot just now; please try again in a minute.`, isRepeated };
  }
}
