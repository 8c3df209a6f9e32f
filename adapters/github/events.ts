import type { EmitterWebhookEvent, Webhooks } from '@octokit/webhooks';
import type { Bot, ListedPost } from '../../src/bot/bot.ts';
import type { Log } from '../../src/bot/log.ts';
import type { Place } from '../../src/post/post.ts';

export const PLATFORM = 'github';

type IssueEvent = EmitterWebhookEvent<'issues'>['payload'];
type Installation = { id: number | bigint } | undefined;

/** Turns GitHub's events into calls on the bot. None of them waits for inference. */
export function handleEvents(webhooks: Webhooks, bot: Bot, log: Log): void {
  webhooks.on('issues.opened', ({ payload }) => {
    if (payload.issue.pull_request) return;
    const post = toPost(payload);
    const reason = reasonToIgnore(payload);
    if (!reason) return bot.receive(post);
    bot.update(post);
    log.info({ platform: PLATFORM, post: post.id, reason }, 'Kept silent');
  });
  webhooks.on(['issues.edited', 'issues.closed', 'issues.reopened'], ({ payload }) => {
    if (!payload.issue.pull_request) bot.update(toPost(payload));
  });
  // A transferred issue joins its new repository through an "opened" event there.
  webhooks.on(['issues.deleted', 'issues.transferred'], ({ payload }) => bot.remove(toPost(payload)));

  webhooks.on(['repository.privatized', 'repository.publicized', 'repository.renamed'], ({ payload }) => {
    bot.updatePlace(toPlace(payload.repository, payload.installation));
  });
  webhooks.on('repository.deleted', ({ payload }) => {
    bot.removePlace(toPlace(payload.repository, payload.installation));
  });
  webhooks.on('installation_repositories.removed', ({ payload }) => {
    for (const repository of payload.repositories_removed)
      bot.removePlace(toPlace(repository, payload.installation));
  });
  webhooks.on('installation.deleted', ({ payload }) => {
    // By name too, for imports of repositories that never sent an event.
    for (const repository of payload.repositories ?? [])
      bot.removePlace(toPlace(repository, payload.installation));
    bot.removeTenant(tenantOf(payload.installation));
  });
}

function reasonToIgnore(payload: EmitterWebhookEvent<'issues.opened'>['payload']): string | undefined {
  if (payload.changes?.old_issue) return 'the issue was transferred';
  if (payload.issue.user?.type === 'Bot') return 'a bot opened the issue';
  if (!payload.installation) return 'the event does not come from an installation of the App';
  return undefined;
}

function toPost({ issue, repository, installation }: IssueEvent): ListedPost {
  const [owner, repo] = repository.full_name.split('/') as [string, string];
  const number = String(issue.number);
  return {
    platform: PLATFORM,
    id: `${repository.id}/${number}`,
    kind: 'issue',
    asked: false,
    title: issue.title,
    body: issue.body ?? '',
    markup: 'markdown',
    authorId: issue.user ? `github:${issue.user.id}` : null,
    address: { installation: String(installation?.id), owner, repo, number },
    listing: {
      place: toPlace(repository, installation),
      key: number,
      url: new URL(issue.html_url).href,
      state: issue.state ?? null,
      createdAt: Date.parse(issue.created_at) || null,
      updatedAt: Date.parse(issue.updated_at) || Date.now(),
    },
  };
}

function toPlace(
  repository: { id?: number | bigint; full_name?: string; private?: boolean },
  installation: Installation,
): Place {
  return {
    id: `github:${repository.id}`,
    name: repository.full_name ?? '',
    tenant: tenantOf(installation),
    isPrivate: repository.private,
  };
}

function tenantOf(installation: Installation): string {
  return `github:${installation?.id ?? 'none'}`;
}
