import { Client, DiscordjsErrorCodes, Events, GatewayIntentBits, type Message, Options } from 'discord.js';
import type { Bot } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import type { Post } from '../../src/post/post.ts';
import { discordOutlet } from './outlet.ts';

const PLATFORM = 'discord';

export interface DiscordSettings {
  token: string;
  /** Without the version, which discord.js adds. */
  apiUrl?: string | undefined;
}

/** Logs in and answers mentions. */
export async function startDiscord(
  bot: Bot,
  settings: DiscordSettings,
  log: Log,
): Promise<{ close(): Promise<void> }> {
  const client = new Client({
    // Discord sends the text of a message that mentions the bot without the privileged intent.
    intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages],
    makeCache: Options.cacheWithLimits({ ...Options.DefaultMakeCacheSettings, MessageManager: 0 }),
    rest: settings.apiUrl ? { api: settings.apiUrl } : {},
  });
  client.on(Events.MessageCreate, (message) => {
    try {
      if (asksTheBot(message)) bot.receive(toPost(message));
    } catch (error) {
      log.error(
        { platform: PLATFORM, post: message.id, error: messageOf(error) },
        'Could not store a message',
      );
    }
  });
  client.on(Events.Error, (error) => log.error({ error: messageOf(error) }, 'The Discord client failed'));
  client.on(Events.ShardDisconnect, ({ code }) => {
    if (code !== 1000)
      log.error({ code }, 'Discord closed the connection for good; check the token and restart');
  });

  try {
    await client.login(settings.token);
  } catch (error) {
    const isBadToken = (error as { code?: unknown }).code === DiscordjsErrorCodes.TokenInvalid;
    throw new Error(
      isBadToken
        ? 'Discord refused DISCORD_TOKEN; copy a new one from the Bot page of the developer portal.'
        : `Cannot log in to Discord: ${messageOf(error).replace(/\.$/, '')}.`,
    );
  }
  bot.connect(PLATFORM, discordOutlet(client));
  log.info({ user: client.user?.username }, 'Logged in to Discord');
  return { close: () => client.destroy() };
}

/** Goes by the text: a "thanks" in reply to the bot lists it among the mentions too. */
function asksTheBot({ author, system, content, client }: Message): boolean {
  return !author.bot && !system && new RegExp(`<@!?${client.user.id}>`).test(content);
}

function toPost(message: Message): Post {
  return {
    platform: PLATFORM,
    id: message.id,
    kind: 'question',
    asked: true,
    title: '',
    body: message.content,
    markup: 'discord',
    authorId: `discord:${message.author.id}`,
    address: { channel: message.channelId, guild: message.guildId ?? '' },
  };
}
