import type { Bot } from '../../src/bot/bot.ts';
import { InputError } from '../../src/post/content.ts';
import type { Client, Failure } from './client.ts';
import { causeOf } from './history.ts';
import { repoParameters } from './posts.ts';
import { RepoSync, type SyncOptions } from './repo-sync.ts';

/** A repository's reading with a token. With `onlyIfPublic`, a private one is not read at all. */
export async function openRepository(
  bot: Bot,
  client: Client,
  name: string,
  options: SyncOptions & { hasToken: boolean; onlyIfPublic?: boolean },
): Promise<RepoSync> {
  const { data: repository } = await client
    .request('GET /repos/{owner}/{repo}', repoParameters(name))
    .catch((error: Failure) => {
      throw new InputError(`Cannot read ${name}: ${causeOf(error, options.hasToken)}.`);
    });
  if (repository.private && options.onlyIfPublic)
    throw new InputError(`${name} is private, so it cannot be linked.`);
  // GraphQL answers nobody without a token.
  const has_discussions = options.hasToken && repository.has_discussions;
  return new RepoSync(bot, client, { repository: { ...repository, has_discussions } }, options);
}
