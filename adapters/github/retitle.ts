import type { Post } from '../../src/post/post.ts';
import { type Client, noneIfRefused } from './client.ts';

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

/** Or more. GitHub reports triage as the permission "read". */
export async function hasTriageRights(client: Client, address: Post['address']): Promise<boolean> {
  if (!address.login) return false;
  const route = 'GET /repos/{owner}/{repo}/collaborators/{username}/permission';
  const found = await client
    .request(route, { owner: address.owner!, repo: address.repo!, username: address.login! })
    .catch(noneIfRefused);
  if (!found) return false;
  const { permission, role_name, user } = found.data;
  return (
    ['admin', 'write'].includes(permission) || role_name === 'triage' || user?.permissions?.triage === true
  );
}
