const ISSUE =
  /^https?:\/\/(?:www\.|redirect\.)?([^/]+)\/([\w.-]+\/[\w.-]+)\/(?:issues|discussions|pull)\/(\d+)(?![^/?#])/i;
const QUESTION = /^https?:\/\/(?:www\.)?([^/]+)\/q(?:uestions)?\/(\d+)(?![^/?#])/i;
const LINK = /https?:\/\/[^\s<>()"\]]*[^\s<>()"\].,;:!?'*`]/gi;
const REFERENCE = /(?<![\w.&-])(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|gh-)(\d+)\b/gi;

/** One name for all the URLs of a post: with a slug or without, or pointing at one of its comments. */
export function postName(url: string): string {
  const [, ...parts] = ISSUE.exec(url) ?? QUESTION.exec(url) ?? [];
  return parts.length > 0 ? parts.join('/').toLowerCase() : url;
}

/** The repository and number in an issue's URL. */
export function issueAt(url: string): { repo: string; number: string } | undefined {
  const [, , repo, number] = ISSUE.exec(url) ?? [];
  return repo && number ? { repo, number } : undefined;
}

/**
 * The posts that a post points to, by `postName`; one of its own tracker may be "#12" instead. Short references
 * are read from the prose alone, since in code "#12" is a stack frame.
 */
export function citations(source: string, prose: string): Set<string> {
  const short = [...prose.matchAll(REFERENCE)].map(([, repo, number]) =>
    repo ? postName(`https://github.com/${repo}/issues/${number}`) : `#${number}`,
  );
  return new Set([...(source.match(LINK) ?? []).map(postName), ...short]);
}
