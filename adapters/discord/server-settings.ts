import type { Mode } from '../../src/bot/policy.ts';
import { type Context, storeId } from './context.ts';

/** What `/titlesmith` sets. The store keeps it as JSON, so a new field must be optional. */
export interface ServerSettings {
  /** The forums and text channels that are switched on. */
  channels: string[];
  /** The names of linked repositories. */
  linked: string[];
  mode?: Mode;
  titles?: number;
  stackOverflow?: boolean;
  /** Whether a reply has offered the Stack Overflow search. */
  wasOffered?: boolean;
}

const noteName = (guildId: string) => `settings ${storeId(guildId)}`;

export function settingsOf({ bot }: Context, guildId: string): ServerSettings {
  return { channels: [], linked: [], ...bot.notes.get<ServerSettings>(noteName(guildId)) };
}

export function changeSettings(context: Context, guildId: string, change: Partial<ServerSettings>): void {
  const settings = { ...settingsOf(context, guildId), ...change };
  context.bot.notes.set(noteName(guildId), settings, { tenant: storeId(guildId) });
}

/** Without the intent every post would come blank. */
export function isIndexed(context: Context, guildId: string, channelId: string | null | undefined): boolean {
  return context.readsContent && settingsOf(context, guildId).channels.includes(channelId ?? '');
}

export function isSearchUndecided(context: Context, guildId: string): boolean {
  return !context.bot.defaults.searchesOutside && settingsOf(context, guildId).stackOverflow === undefined;
}
