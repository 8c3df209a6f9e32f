import { appendFileSync, readFileSync } from 'node:fs';
import { isEventRun, runAction } from '../../adapters/github/action.ts';
import { log } from './log.ts';
import { withOneOffBot } from './one-off-bot.ts';
import { tokenCredentials } from './repo-rows.ts';

const NEEDED = ['GITHUB_TOKEN', 'GITHUB_REPOSITORY', 'GITHUB_EVENT_NAME', 'GITHUB_EVENT_PATH'];

export async function action(): Promise<void> {
  const { env } = process;
  const missing = NEEDED.filter((name) => !env[name]);
  if (missing.length > 0)
    throw new Error(`This command is for a GitHub workflow, and needs ${missing.join(', ')}.`);
  const run = {
    ...tokenCredentials(),
    repository: env.GITHUB_REPOSITORY!,
    event: env.GITHUB_EVENT_NAME!,
    payload: JSON.parse(readFileSync(env.GITHUB_EVENT_PATH!, 'utf8')),
  };
  await withOneOffBot(async (bot, models) => {
    // Only these runs can save the cache, so they fetch the models for the others.
    if (!isEventRun(run)) {
      await Promise.all([models.titleModel(), models.embedder()]);
      if (env.GITHUB_OUTPUT) appendFileSync(env.GITHUB_OUTPUT, 'has-models=true\n');
    }
    await runAction(bot, run, log);
  });
}
