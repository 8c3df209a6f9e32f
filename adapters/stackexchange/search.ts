import { decodeHTML } from 'entities';
import PQueue from 'p-queue';
import QuickLru from 'quick-lru';
import { z } from 'zod';
import type { FoundPost, LinkSource } from '../../src/bot/link-source.ts';

export interface StackExchangeSettings {
  /** Such as stackoverflow.com. */
  site: string;
  /** Raises the daily quota from 300 requests to 10,000. */
  key?: string | undefined;
  apiUrl?: string | undefined;
}

const API_URL = 'https://api.stackexchange.com';
const TIMEOUT_MS = 2000;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** The API cuts an address off at 30. */
const REQUESTS_A_SECOND = 10;
const RESULTS = 10;

const webUrl = z.url({ protocol: /^https?$/ });
const question = z.object({
  title: z.string(),
  link: webUrl,
  is_answered: z.boolean(),
  closed_date: z.number().optional(),
  owner: z.object({ display_name: z.string().optional(), link: webUrl.optional() }).optional(),
});
const wrapper = z.object({
  items: z.array(z.unknown()).default([]),
  backoff: z.number().default(0),
  quota_remaining: z.number().optional(),
  error_name: z.string().optional(),
  error_message: z.string().default(''),
});

/** Asks the Stack Exchange API for questions like a title. Its terms forbid indexing them, so none is stored. */
export class StackExchange implements LinkSource {
  /** The API asks that no query be repeated within a minute. */
  readonly #recent = new QuickLru<string, Promise<FoundPost[]>>({ maxSize: 1000, maxAge: MINUTE_MS });
  readonly #requests = new PQueue({ interval: 1000, intervalCap: REQUESTS_A_SECOND });
  #pausedUntil = 0;

  constructor(
    private readonly settings: StackExchangeSettings,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {}

  async search(title: string): Promise<FoundPost[]> {
    const recent = this.#recent.get(title);
    if (recent) return recent;
    if (this.#isPaused()) return [];
    const signal = AbortSignal.timeout(this.timeoutMs);
    const found = this.#requests
      .add(async () => (this.#isPaused() ? [] : this.#request(title, signal)), { signal })
      .catch((error) => {
        // So that an outage delays one reply a minute, not all of them.
        this.#pause(MINUTE_MS);
        throw error;
      });
    this.#recent.set(title, found);
    return found;
  }

  async #request(title: string, signal: AbortSignal): Promise<FoundPost[]> {
    const { site, key, apiUrl = API_URL } = this.settings;
    const query = { site, title, sort: 'relevance', order: 'desc', pagesize: String(RESULTS) };
    const url = `${apiUrl}/2.3/similar?${new URLSearchParams({ ...query, ...(key && { key }) })}`;
    // Neither the error nor the body is quoted: they may repeat the title or the key.
    const response = await fetch(url, { signal }).catch(() => {
      throw new Error('Stack Exchange could not be reached.');
    });
    const answer = wrapper.safeParse(await response.json().catch(() => undefined)).data;
    if (!answer) throw new Error(`Stack Exchange gave no readable answer (HTTP ${response.status}).`);

    this.#pause(1000 * answer.backoff);
    if (answer.quota_remaining === 0) this.#pause(DAY_MS - (Date.now() % DAY_MS));
    if (answer.error_name === 'throttle_violation')
      this.#pause(1000 * Number(/(\d+) seconds/.exec(answer.error_message)?.[1] ?? 0));
    if (!response.ok) throw new Error(`Stack Exchange refused (${answer.error_name ?? response.status}).`);
    return answer.items.flatMap((item) => question.safeParse(item).data ?? []).map(toFoundPost);
  }

  #isPaused(): boolean {
    return Date.now() < this.#pausedUntil;
  }

  #pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + ms);
  }
}

function toFoundPost({ title, link, is_answered, closed_date, owner }: z.infer<typeof question>): FoundPost {
  return {
    title: decodeHTML(title),
    url: link,
    state: is_answered ? 'answered' : closed_date ? 'closed' : 'open',
    credit: {
      source: 'the Stack Exchange Network',
      author: decodeHTML(owner?.display_name ?? 'a former user'),
      authorUrl: owner?.link,
    },
  };
}
