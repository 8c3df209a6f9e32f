import type { Bot } from '../../src/bot/bot.ts';
import type { Link, Post } from '../../src/post/post.ts';
import { topicAt } from '../../src/post/topic-path.ts';
import { type Client, noneIfGone, noneIfRefused } from './client.ts';
import { repoParameters, storeId } from './posts.ts';

const DISCUSSION = `query Discussion($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { discussion(number: $number) { title url } }
}`;

/**
 * Asks GitHub about each of its links, since no event is sure to have told of a deletion, a transfer or a repository
 * that has become private.
 */
export async function checkLinks(
  client: Client,
  bot: Bot,
  post: Post,
  links: Link[],
  count: number,
): Promise<Link[]> {
  const { owner, repo, url: own = 'https://github.com', place = post.listing?.place.id } = post.address;
  const checked: Link[] = [];
  for (const link of links) {
    if (checked.length === count) break;
    const url = new URL(link.url);
    const { repo: name, kind, number } = (url.host === new URL(own).host && topicAt(url)) || {};
    if (!name) {
      checked.push(link);
      continue;
    }
    const isOwn = name.toLowerCase() === `${owner}/${repo}`.toLowerCase();
    if (!isOwn && !(await isPublic(client, bot, name))) continue;
    const present = await fetchTopic(client, name, kind!, Number(number)).catch(
      (error) => noneIfRefused(error) ?? null,
    );
    // A transferred issue answers from its new place.
    if (present?.url.toLowerCase() === link.url.toLowerCase())
      checked.push({ ...link, ...present, url: link.url });
    else if (present === undefined && isOwn && place) bot.library.remove(place, number!);
  }
  return checked;
}

async function isPublic(client: Client, bot: Bot, name: string): Promise<boolean> {
  const found = await client.request('GET /repos/{owner}/{repo}', repoParameters(name)).catch(noneIfRefused);
  if (found?.data.private)
    bot.places.update({
      id: storeId(found.data.id),
      name: found.data.full_name,
      tenant: '',
      isPrivate: true,
    });
  return found?.data.private === false;
}

export async function fetchTopic(
  client: Client,
  name: string,
  kind: string,
  number: number,
): Promise<Pick<Link, 'title' | 'url'> | undefined> {
  if (kind === 'discussions') {
    type Found = { repository: { discussion: Pick<Link, 'title' | 'url'> } };
    return (await client.graphql<Found>(DISCUSSION, { ...repoParameters(name), number }).catch(noneIfGone))
      ?.repository.discussion;
  }
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
  const issue = (
    await client.request(route, { ...repoParameters(name), issue_number: number }).catch(noneIfGone)
  )?.data;
  return issue && { title: issue.title, url: issue.html_url, ...{ state: issue.state } };
}
