import type { Post, Reply } from '../post/post.ts';

/** The way from the bot back to one platform. */
export interface Outlet {
  /** Returns the reply's id. */
  send(post: Post, reply: Reply): Promise<string>;
  /** Asks the platform for the id of a reply that was sent but perhaps never recorded. */
  findReply(post: Post): Promise<string | undefined>;
}

/** The platform will never take this reply: the post is gone, say, or the bot may not write there. */
export class RefusedError extends Error {
  override name = 'RefusedError';
}

/** The platform asks for a pause. */
export class RateLimitedError extends Error {
  override name = 'RateLimitedError';
  readonly waitMs: number;

  constructor(waitMs: number) {
    super(`Rate limited for ${Math.ceil(waitMs / 1000)} s.`);
    this.waitMs = waitMs;
  }
}
