import type { Policy } from '../../src/bot/policy.ts';
import type { Post } from '../../src/post/post.ts';
import { type Client, noneIfRefused } from './client.ts';
import { fetchSettings } from './repo-settings.ts';
import { hasTriageRights } from './rights.ts';

export async function policyFor(client: Client, { address, asked }: Post): Promise<Policy> {
  const { settings, problem } = await fetchSettings(client, `${address.owner}/${address.repo}`);
  const labels: string[] = JSON.parse(address.labels ?? '[]');
  const silence =
    problem ||
    (labels.some((label) => isIn(settings.skipLabels, label)) && 'it has a label to skip') ||
    (isIn(settings.skipAuthors, address.login) && 'its author is one to skip') ||
    (address.polled &&
      !address.discussion &&
      (await wasTransferred(client, address)) &&
      'it was transferred');
  return {
    mode: settings.mode,
    titleCount: settings.titles,
    linkCount: settings.links,
    cutOff: settings.cutOff,
    linked: settings.linkedRepositories,
    // The faulty line may be the one that was meant to keep the bot quiet. Nor is a typo a reason to delete comments.
    isDryRun: settings.dryRun || Boolean(problem && !asked),
    silence: silence || undefined,
    warning: problem && `${problem} Until it is mended, I only answer when asked.`,
    // An event does not show a membership that is private.
    withoutUnaskedTitles: !asked && (Boolean(address.member) || (await hasTriageRights(client, address))),
    home: address.place ? { placeId: address.place, key: address.number! } : undefined,
    searchesPublic: false,
    searchesOutside: false,
  };
}

function isIn(list: string[] = [], name = ''): boolean {
  return list.some((each) => each.toLowerCase().replace(/^@/, '') === name.toLowerCase());
}

async function wasTransferred(client: Client, { owner, repo, number }: Post['address']): Promise<boolean> {
  const issue = { owner: owner!, repo: repo!, issue_number: Number(number), per_page: 100 };
  const events = await client
    .request('GET /repos/{owner}/{repo}/issues/{issue_number}/events', issue)
    .catch(noneIfRefused);
  return events?.data.some(({ event }) => event === 'transferred') ?? false;
}
