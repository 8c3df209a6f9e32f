import type { Post } from '../../src/post/post.ts';
import type { Client } from './client.ts';
import { titlesIn } from './render.ts';
import { hasTriageRights } from './rights.ts';

const MAX_TITLE = 256;
/** "wallet:", "net/http:", "fix(ui):", "rpc, gui:" or "[Bug]", but not "TypeError:" or "Please help:". */
const PREFIX =
  /^(?:\[[^\]]{1,40}\]:? *|(?!\S*(?:error|exception):)[\w./()!*+-]{1,40}(?:, ?[\w./-]{1,40})*: +)+/i;

/** The new title, behind the old one's prefix. */
export function withPrefixOf(old: string, title: string): string {
  const prefix = PREFIX.exec(old)?.[0].trim();
  if (!prefix || title.toLowerCase().startsWith(prefix.toLowerCase())) return title;
  return `${prefix} ${title}`.slice(0, MAX_TITLE);
}

/** The title that a /retitle asks for, or why it may not have one. */
export async function askedTitle(
  { address, title }: Post,
  client: Client,
  ownComments: () => Promise<{ body: string }[]>,
): Promise<{ title: string } | { notice: string }> {
  if (!address.author && !(await hasTriageRights(client, address)))
    return { notice: 'Only the author, and people with triage rights or more, can change the title.' };
  const lists = (await ownComments()).map(({ body }) => titlesIn(body, address.login!));
  const titles = lists.findLast(({ length }) => length > 0);
  if (!titles) return { notice: 'I have suggested no titles here yet; comment /title to get some.' };
  const chosen = /^\d+$/.test(address.retitle!) && titles[Number(address.retitle) - 1];
  if (!chosen)
    return { notice: `Give /retitle the number of a suggested title, from 1 to ${titles.length}.` };
  return { title: withPrefixOf(title, chosen) };
}
