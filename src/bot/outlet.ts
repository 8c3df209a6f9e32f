import type { Link, Post, Reply } from '../post/post.ts';
import type { Policy } from './policy.ts';

/** The way from the bot back to one platform. */
export interface Outlet {
  /** Asked at the post's turn, since settings and permissions can change while it waits. */
  policy(post: Post): Promise<Policy>;
  /** Returns the first `count` of the links that may still be shown. */
  checkLinks?(post: Post, links: Link[], count: number): Promise<Link[]>;
  /** Carries out a post that `isCommand`, and returns what to tell its author, if anything. */
  perform?(post: Post): Promise<string | undefined>;
  /** Returns the reply's id. */
  send(post: Post, reply: Reply): Promise<string>;
  /** False if someone has deleted the reply. */
  edit(post: Post, replyId: string, reply: Reply): Promise<boolean>;
  /** A reply that is gone already is no error. */
  remove(post: Post, replyId: string): Promise<void>;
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
