import { Client, Events, GatewayIntentBits, Options } from 'discord.js';
import type { Bot } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { describeApplication, type Login, restOptions } from './application.ts';
import { PLATFORM } from './context.ts';
import { handleEvents } from './events.ts';
import { takeInteraction } from './interactions.ts';
import { discordOutlet } from './outlet.ts';
import { Sync } from './sync.ts';

const { Guilds, GuildMessages, DirectMessages, MessageContent } = GatewayIntentBits;
const SYNC_EVERY_MS = 24 * 60 * 60_000;
const RETRY_EVERY_MS = 10 * 60_000;

export interface DiscordSettings extends Login {
  /** Between two requests for a channel's history. */
  pauseMs?: number;
}

/** Logs in, and answers from then on. */
export async function startDiscord(
  bot: Bot,
  settings: DiscordSettings,
  log: Log,
): Promise<{ close(): Promise<void> }> {
  // Asking for the intent without having it would close the connection.
  const { readsContent } = await describeApplication(settings);
  const client = new Client({
    intents: [Guilds, GuildMessages, DirectMessages, ...(readsContent ? [MessageContent] : [])],
    shards: 'auto',
    allowedMentions: { parse: [] },
    makeCache: Options.cacheWithLimits({
      ...Options.DefaultMakeCacheSettings,
      MessageManager: 0,
      ...onlyOwnUser,
    }),
    rest: {
      ...restOptions(settings),
      // Else a third rename would wait ten minutes in silence.
      rejectOnRateLimit: ({ method, route }) => method.toUpperCase() === 'PATCH' && route === '/channels/:id',
    },
  });
  const context = { client, bot, log, readsContent };
  const sync = new Sync(context, settings.pauseMs ?? 200);
  const ready = new Promise((resolve) => client.once(Events.ClientReady, resolve));
  handleEvents(context, sync, ready);
  client.on(Events.InteractionCreate, (interaction) => takeInteraction(context, sync, interaction));
  client.on(Events.Error, (error) => log.error({ error: messageOf(error) }, 'The Discord client failed'));
  client.on(Events.ShardDisconnect, ({ code }) => {
    if (code !== 1000)
      log.error({ code }, 'Discord closed the connection for good; check the token and restart');
  });

  await client.login(settings.token).catch((error) => {
    throw new Error(`Cannot log in to Discord: ${messageOf(error).replace(/\.$/, '')}.`);
  });
  await ready;
  bot.connect(PLATFORM, discordOutlet(context));
  log.info({ user: client.user?.username, readsContent }, 'Logged in to Discord');

  const report = (error: unknown) => log.warn({ error: messageOf(error) }, 'Could not catch up with Discord');
  sync.everything().catch(report);
  const timers = [
    setInterval(() => sync.everything().catch(report), SYNC_EVERY_MS),
    setInterval(() => sync.unfinished().catch(report), RETRY_EVERY_MS),
  ];
  return {
    close() {
      timers.forEach(clearInterval);
      return client.destroy();
    },
  };
}

const isOwn = ({ id, client }: { id: string; client: Client }) => id === client.user?.id;
/** Else everyone who ever writes a message would stay in memory. */
const onlyOwnUser = {
  UserManager: { maxSize: 100, keepOverLimit: isOwn },
  GuildMemberManager: { maxSize: 10, keepOverLimit: isOwn },
};
