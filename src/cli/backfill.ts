import { openRepository } from '../../adapters/github/backfill.ts';
import { patientClient } from '../../adapters/github/client.ts';
import { announceWait, causeOf, isRepoName } from '../../adapters/github/history.ts';
import { InputError } from '../post/content.ts';
import { withOneOffBot } from './one-off-bot.ts';
import { tokenCredentials } from './repo-rows.ts';
import { StatusLine } from './status-line.ts';

const PAUSE_MS = 250;

export async function backfill(name: string): Promise<void> {
  if (!isRepoName(name)) throw new InputError('Name the repository as owner/repo.');
  const credentials = tokenCredentials();
  const hasToken = Boolean(credentials.token);
  const status = new StatusLine();
  const client = patientClient(
    credentials,
    announceWait(hasToken, (text) => status.show(text, true)),
  );
  await withOneOffBot(async (bot) => {
    const onProgress = (posts: number) => status.show(`Reading ${name}: ${posts} posts`);
    const sync = await openRepository(bot, client, name, { pauseMs: PAUSE_MS, hasToken, onProgress });
    const count = await sync.run().catch((error) => {
      throw new Error(`Cannot read all of ${name}: ${causeOf(error, hasToken)}. Run it again to resume.`);
    });
    await sync.prune();
    await bot.library.embedMissing(undefined, (done) => status.show(`Embedding: ${done} more done`));
    status.clear();
    console.log(`${name} is up to date; ${count} ${count === 1 ? 'post was' : 'posts were'} read.`);
  });
}
