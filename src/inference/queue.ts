import { type Content, InputError, type PostKind } from '../post/content.ts';
import type { Summary } from '../post/post.ts';
import type { Sources } from '../summary/find-methods.ts';

/** Who is waiting: a person who asked, the author of a new post, or nobody. Earlier ones go first. */
export const PRIORITIES = ['asked', 'unasked', 'background'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface TitleJob {
  content: Content;
  kind: PostKind;
  /** How many titles, at most. */
  count: number;
  /** Without one, the same post always gets the same titles. */
  seed?: number | undefined;
  /** The server or installation that it is for. Tenants take turns. */
  tenant?: string | undefined;
}

export interface Titles {
  /** Best first. */
  titles: { text: string }[];
  /** Why there are none, in a sentence for the post's author. */
  declined?: string | undefined;
}

export interface SummaryJob extends Sources {
  /** Which of the methods. */
  from: number;
  count: number;
  tenant?: string | undefined;
}

export interface Summaries {
  summaries: Summary[];
  /** How many methods the code has. */
  total: number;
  /** Why there are none, in a sentence for whoever asked. */
  declined?: string | undefined;
}

/** The queue holds as many jobs as it may. */
export class BusyError extends Error {
  override name = 'BusyError';
}

/** The post has killed one worker after another. */
export class SetAsideError extends InputError {
  override name = 'SetAsideError';

  constructor() {
    super('Something in this post makes my model fail, so I have set it aside.');
  }
}

/** Runs the models away from the caller's event loop. Jobs reject with InputError or BusyError, or on a fault. */
export interface InferenceQueue {
  /** A job whose caller has `left` by its turn is dropped. */
  titles(job: TitleJob, priority: Priority, left?: AbortSignal): Promise<Titles>;
  summaries(job: SummaryJob, priority: Priority, left?: AbortSignal): Promise<Summaries>;
  /** A unit vector for each text. */
  embed(texts: string[], priority: Priority): Promise<Float32Array[]>;
  /** Vectors of different embedders cannot be compared. */
  readonly embedder: string;
  /** Whether a worker has its models loaded. Jobs added earlier wait for that. */
  readonly ready: boolean;
  /** How many jobs wait or run. */
  readonly open?: Readonly<Record<Priority, number>>;
  close(): Promise<void>;
}
