const ISSUE = String.raw`([\w.:-]+)/([\w.-]+/[\w.-]+)/(?:issues|discussions|pull)`;
const STACK_SITE = String.raw`(?:\w+\.)*(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu|stackapps)\.com|mathoverflow\.net`;
const POST_URL = new RegExp(
  String.raw`https?://(?:www\.|redirect\.)?(?:${ISSUE}|(${STACK_SITE})/q(?:uestions)?)/(\d+)(?![a-z\d])`,
  'gi',
);
const ANY_URL = /https?:\/\/[^\s<>()"\]|]*[^\s<>()"\]|.,;:!?'*`]/gi;
const REFERENCE = /(?:(?<![\w.-])([\w.-]{1,100}\/[\w.-]{1,100})#|(?<![\w&])(?:#|gh-))(\d+)\b/gi;
/** A thread's id comes first in a link to it or to any of its messages. */
const DISCORD_THREAD = /https:\/\/(?:\w+\.)?discord(?:app)?\.com\/channels\/(\d+\/\d+)/g;
const COMMENT = /<!--.*?(?:-->|$)/gs;

/** One name for all the URLs of a post: with a slug or without, or pointing at one of its comments. */
export function postName(url: string): string {
  const [match] = url.matchAll(POST_URL);
  return match?.index === 0 ? nameOf(match) : url;
}

/** A comment that was stored as a post of its own is not the post that it stands under. */
export function storedName(url: string): string {
  return url.includes('#') ? url : postName(url);
}

/**
 * The posts that a post points to, by `storedName`; one of its own tracker may be "#12" instead. Short references
 * are read from the prose alone, since in code "#12" is a stack frame.
 */
export function citations(source: string, prose: string): Set<string> {
  const visible = source.replace(COMMENT, ' ');
  return new Set([
    ...[...visible.matchAll(POST_URL)].map(nameOf),
    ...(visible.match(ANY_URL) ?? []),
    ...[...visible.matchAll(DISCORD_THREAD)].map(([, path]) => `https://discord.com/channels/${path}`),
    ...[...prose.matchAll(REFERENCE)].map(([, repo, number]) =>
      repo ? postName(`https://github.com/${repo}/issues/${number}`) : `#${number}`,
    ),
  ]);
}

function nameOf([, ...parts]: RegExpExecArray): string {
  return parts.filter(Boolean).join('/').toLowerCase();
}
