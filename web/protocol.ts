/** What adapters/http/page.ts answers. */

export interface Status {
  ready: boolean;
  /** The download or other long work that is under way. `total` is zero when unknown. */
  progress?: { task: string; done: number; total: number } | undefined;
  collections: string[];
}

export interface Example {
  name: string;
  body: string;
  kind: 'question' | 'issue';
  wants: 'titles' | 'summaries';
}

export interface Answer {
  titles: string[];
  links: { title: string; url: string; state: string | null }[];
  summaries?: { name: string; summary: string }[];
  notice?: string;
  /** HTML in which all that came from a post or a model is escaped. */
  previews: { github: string; discord: string };
}
