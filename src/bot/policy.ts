/** When the bot speaks without being asked. */
export const MODES = ['helpful', 'always', 'off'] as const;
export type Mode = (typeof MODES)[number];

export const TITLE_COUNT = 3;
/** The most that a program may ask for. */
export const MAX_TITLES = 20;
export const SUMMARY_COUNT = 100;

/** What a server or a repository wants for one post. Whatever it leaves out is the operator's choice. */
export interface Policy {
  mode?: Mode | undefined;
  titleCount?: number | undefined;
  /** How many more titles to keep for someone who asks for them. */
  spareTitles?: number;
  /** How many methods a reply has room for. */
  summaryCount?: number;
  linkCount?: number | undefined;
  /** For an unasked reply. */
  cutOff?: number | undefined;
  /** Why the post gets no unasked reply. */
  silence?: string | undefined;
  /** Its author is not to be told how to title it. */
  withoutUnaskedTitles?: boolean;
  /** The reply is logged, and not sent. */
  isDryRun?: boolean | undefined;
  /** A sentence to add to an answer, such as that a settings file is faulty. */
  warning?: string | undefined;

  /** The post that a request was made under, which is searched from but never found. */
  home?: { placeId: string; key: string } | undefined;
  /** The ids of other places that all the reply's readers can read. */
  places?: string[];
  /** Collections by name, of which only those known to be public are searched. */
  linked?: string[] | undefined;
  /** Whether the operator's public collections are searched. By default, for a post that has no home. */
  searchesPublic?: boolean;
  searchesOutside?: boolean | undefined;
}
