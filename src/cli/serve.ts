import { renderReply } from '../../adapters/discord/render.ts';
import { renderComment } from '../../adapters/github/render.ts';
import { createApi } from '../../adapters/http/api.ts';
import { StackExchange } from '../../adapters/stackexchange/search.ts';
import { Bot } from '../bot/bot.ts';
import type { Progress } from '../model/hub.ts';
import { claimLedger } from '../store/lock.ts';
import { openStore } from '../store/store.ts';
import { startInference } from './inference.ts';
import { listen } from './listen.ts';
import { log } from './log.ts';
import { progressCache } from './progress.ts';
import { readServiceSettings, type ServiceSettings } from './service-settings.ts';
import { nextSignal } from './signals.ts';
import { storeLocation } from './store-location.ts';
import { unknownSettings } from './unknown-settings.ts';

const DRAIN_MS = 10_000;

interface Closable {
  close(): Promise<void>;
}

/** Runs the bot until SIGTERM or SIGINT. */
export async function serve(): Promise<void> {
  const settings = readServiceSettings(process.env);
  const signalled = nextSignal();
  const location = storeLocation();
  for (const warning of unknownSettings(process.env)) log.warn({}, warning);
  const store = openStore(location);
  const lock = claimLedger(location.path);
  log.info(
    { store: location.path, key: location.key ? 'TITLESMITH_KEY' : location.keyFile },
    'Opened the store',
  );
  const { publicCollections, linkedCollections } = settings.bot;
  for (const name of [...publicCollections, ...linkedCollections.map(({ to }) => to)]) {
    if (!store.collections.publicByName(name))
      log.warn({ collection: name }, 'A shared collection does not exist yet, or is private');
  }

  const linkSource = new StackExchange(settings.stackExchange);
  const cache = progressCache();
  const inference = await startInference(settings.redisUrl, cache);
  // Models that cannot be loaded end the service, rather than fail each post.
  const ending = Promise.race([signalled, inference.started.then(() => signalled)]);
  const bot = new Bot({ ...settings.bot, store, inference, log, linkSource });
  const started: Closable[] = [];
  try {
    // A login can wait for a gateway without end, and must not hold up a shutdown.
    await Promise.race([startAdapters(bot, settings, cache.underWay, started), ending]);
    log.info({ signal: await ending }, 'Shutting down');
    await bot.drain(DRAIN_MS);
  } finally {
    // Replies first, while they can still go out; events that arrive meanwhile wait in the ledger.
    await bot.stop();
    await Promise.all(started.map((adapter) => adapter.close()));
    await inference.close();
    store.close();
    lock.release();
  }
  // Such a login would also keep the process alive.
  process.exit(0);
}

/** Loads each platform's libraries only if it is configured, and adds to `started` whatever needs closing. */
async function startAdapters(
  bot: Bot,
  { api, github, discord }: ServiceSettings,
  progress: () => Progress | undefined,
  started: Closable[],
): Promise<void> {
  const renderers = { github: renderComment, discord: renderReply };
  const apiListener = await listen(
    createApi(bot, { token: api.token, renderers, progress }, log),
    api,
    'PORT',
  );
  started.push(apiListener);
  log.info({}, `The API listens on ${apiListener.url}; open that in a browser to try the bot`);

  if (github) {
    const { startGitHub } = await import('../../adapters/github/app.ts');
    const { webhooks, watch } = startGitHub(bot, github, log);
    const listener = webhooks && (await listen(webhooks, github, 'WEBHOOK_PORT'));
    if (listener) started.push(listener);
    log.info(
      {},
      listener
        ? `GitHub webhooks are taken on ${listener.url}`
        : 'Polling GitHub, since GITHUB_WEBHOOK_SECRET is not set',
    );
    watch();
  }
  if (discord) {
    const { startDiscord } = await import('../../adapters/discord/discord.ts');
    started.push(await startDiscord(bot, discord, log));
  }
}
