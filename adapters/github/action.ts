/** One run of the Action. It keeps no ledger between runs: what it has said, it finds again on GitHub. */
import type { Bot } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { openRepository } from './backfill.ts';
import { patientClient, type TokenCredentials } from './client.ts';
import { applyChange, COMMENT_EVENTS, changeOf, type Payload, TOPIC_EVENTS } from './events.ts';
import { githubOutlet } from './outlet.ts';
import { PLATFORM } from './posts.ts';
import { fetchSettings } from './repo-settings.ts';

/** Whoever holds a workflow's GITHUB_TOKEN writes as this. */
const LOGIN = 'github-actions';
const MENTION = 'titlesmith';
/** What an event's run may read before it replies: a few seconds of embedding for each hundred posts. */
const PROMPT_PAGES = 5;
const NEWEST_POSTS = 300;
/** Of the token's 1,000 requests an hour, this leaves some for replies. */
const INDEX_PAGES = 700;

export interface Run extends TokenCredentials {
  repository: string;
  event: string;
  payload: Payload;
  pauseMs?: number;
}

export const isEventRun = ({ event }: Pick<Run, 'event'>) =>
  [...TOPIC_EVENTS, ...COMMENT_EVENTS].includes(event);

/** Rejects if the reply could not be made, or, on a run that builds the index, if the settings file is faulty. */
export function runAction(bot: Bot, run: Run, log: Log): Promise<void> {
  return isEventRun(run) ? answer(bot, run, log) : buildIndex(bot, run, log);
}

async function buildIndex(bot: Bot, run: Run, log: Log): Promise<void> {
  const client = patientClient(run, isShort);
  const { settings, problem } = await fetchSettings(client, run.repository);
  const names = [run.repository, ...(settings.linkedRepositories ?? [])];
  const options = {
    pauseMs: run.pauseMs ?? 1000,
    hasToken: true,
    maxPages: Math.floor(INDEX_PAGES / names.length),
  };
  let failure: unknown = problem && new Error(problem);
  for (const name of names) {
    try {
      const sync = await openRepository(bot, client, name, {
        ...options,
        onlyIfPublic: name !== run.repository,
      });
      log.info({ repository: name, posts: await sync.run() }, 'Read what has changed');
      await sync.prune();
    } catch (error) {
      // What was read is still embedded and saved.
      failure ||= error;
    }
  }
  await bot.library.embedMissing();
  if (failure) throw failure;
}

async function answer(bot: Bot, run: Run, log: Log): Promise<void> {
  const change = changeOf(run.event, run.payload, { repository: run.payload.repository! }, MENTION);
  if (!change) return log.info({ reason: 'the event asks for nothing' }, 'Kept silent');
  const outlet = githubOutlet(bot, {
    credentials: run,
    login: async () => LOGIN,
    pauseMs: run.pauseMs ?? 1000,
  });
  const { post } = change;
  const replyId = change.type === 'gone' ? undefined : await outlet.findReply(post);
  if (change.type !== 'new' && !replyId)
    return applyChange(bot, { ...change, reason: change.reason ?? 'it has no comment to update' }, log);

  const needsLinks = !post.isCommand && (post.wants ?? 'links') === 'links';
  if (needsLinks)
    await catchUp(bot, run).catch((error) =>
      log.warn({ error: messageOf(error) }, 'Went without the latest issues'),
    );
  bot.receive(post, replyId);
  if (needsLinks) await bot.library.embedMissing();
  bot.connect(PLATFORM, outlet);
  if (!(await bot.settled(post))) throw new Error('Could not reply; the log above says why.');
}

async function catchUp(bot: Bot, run: Run): Promise<void> {
  const options = { pauseMs: 0, hasToken: true, maxPages: PROMPT_PAGES };
  const sync = await openRepository(bot, patientClient(run, isShort), run.repository, options);
  // A reading that is cut short ends in the past, so the newest are read in any case.
  if (sync.hasBegun) await sync.run();
  if (!sync.hasBegun || sync.wasCutShort) await sync.newest(NEWEST_POSTS);
}

const isShort = (seconds: number) => seconds <= 60;
