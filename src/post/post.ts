import type { PostKind } from './content.ts';

/**
 * A message or an issue, in the one shape that all platforms share. The ledger keeps unanswered
 * posts as JSON, so a new field must be optional.
 */
export interface Post {
  platform: string;
  /** Unique on its platform, and the same in a repeated event. */
  id: string;
  kind: PostKind;
  /** Whether its author called on the bot. */
  asked: boolean;
  /** Empty where posts have none. */
  title: string;
  body: string;
  markup: 'markdown' | 'discord';
  /** Attached text files. */
  files?: { name: string; text: string }[];
  authorId: string | null;
  /** The installation or server through which it came. */
  tenant?: string | undefined;
  /** When it was written, if it may reach the bot much later. */
  sentAt?: number | undefined;
  /** Set if its author asked for one thing alone. */
  wants?: 'titles' | 'links' | 'summaries' | undefined;
  /** Set if it cannot be answered: this sentence is then the whole reply. */
  notice?: string | undefined;
  /** It asks for a deed, which the platform's outlet performs. */
  isCommand?: boolean;
  /** Only its author will see the reply. */
  isReplyPrivate?: boolean;
  /** All that is left to do is to delete the reply. */
  isDeleted?: boolean;
  /** Where a reply goes. Only the platform's adapter reads it. */
  address: Record<string, string>;
  /** Absent for a post that is dropped once it is answered. */
  listing?: Listing;
}

/** A post's place in a collection. */
export interface Listing {
  place: Place;
  /** Unique in its collection: for an issue, its number. */
  key: string;
  url: string;
  state: string | null;
  /** Milliseconds since 1970. */
  createdAt: number | null;
  /** Of two versions of a post, the later one is kept. */
  updatedAt: number;
}

/** A repository or a channel; each has a collection. */
export interface Place {
  /** Unique across platforms, and unchanged by a rename. */
  id: string;
  name: string;
  /** The installation or server through which the bot sees it; empty if it was read with a person's token. */
  tenant: string;
  isPrivate?: boolean | undefined;
}

export interface Link {
  title: string;
  url: string;
  /** Such as "open" or "closed", where that is known. */
  state: string | null;
  /** For a post whose licence asks that a reply name where it is from. */
  credit?: { source: string; author: string; authorUrl?: string | undefined };
  /** The chance that a maintainer would call the two posts related. Links are in its order. */
  score: number;
  /** The cosine of the two posts' vectors. */
  similarity: number;
}

export interface Summary {
  /** The method's, after that of its class. */
  name: string;
  /** In the file or code block that holds it. */
  line: number;
  summary: string;
}

/** All its text is plain text, which an adapter must escape. */
export interface Reply {
  /** Best first. */
  titles: string[];
  /** The next best, for someone who asks for more. */
  spareTitles?: string[];
  /** The post's own title will do, so the links matter more. */
  isTitleFine?: boolean;
  links: Link[];
  summaries?: Summary[];
  /** How many more methods there are than summaries. */
  omitted?: number;
  /** A sentence that says what is missing, and why. */
  notice?: string | undefined;
}
