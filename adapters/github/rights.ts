import type { Post } from '../../src/post/post.ts';
import { type Client, noneIfRefused } from './client.ts';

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
