import { type Client, DiscordAPIError } from 'discord.js';
import type { Bot } from '../../src/bot/bot.ts';
import type { Log } from '../../src/bot/log.ts';
import type { Place } from '../../src/post/post.ts';

export const PLATFORM = 'discord';

/** What every part of this adapter works with. */
export interface Context {
  client: Client;
  bot: Bot;
  log: Log;
  /** Whether the application has the privileged Message Content intent. */
  readsContent: boolean;
}

/** A user's, a server's or a channel's name in the store. */
export const storeId = (id: string) => `${PLATFORM}:${id}`;
export const discordId = (name: string) => name.slice(PLATFORM.length + 1);

export function placeOf(guildId: string, channelId: string): Place {
  // So that no setting can show a server's posts anywhere else.
  return { id: storeId(channelId), name: storeId(channelId), tenant: storeId(guildId), isPrivate: true };
}

/** A direct message is allowed by its user's id. */
export function isAllowed({ bot }: Context, guildId: string | null | undefined, userId = ''): boolean {
  return bot.gate.allows(PLATFORM, guildId ?? userId);
}

/** For `catch`: turns these of Discord's error codes into undefined. */
export function ignoring(...codes: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof DiscordAPIError && codes.includes(Number(error.code))) return undefined;
    throw error;
  };
}
