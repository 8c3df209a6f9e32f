import { type Guild, PermissionFlagsBits, PermissionsBitField } from 'discord.js';
import { TITLE_COUNT } from '../../src/bot/policy.ts';
import { type Context, storeId } from './context.ts';
import { escapeText } from './render.ts';
import { settingsOf } from './server-settings.ts';
import type { Sync } from './sync.ts';

const { ViewChannel, SendMessages, SendMessagesInThreads, ReadMessageHistory, ManageThreads } =
  PermissionFlagsBits;

/** All that the bot uses. The last is only for renaming. */
export const PERMISSIONS =
  ViewChannel | SendMessages | SendMessagesInThreads | ReadMessageHistory | ManageThreads;

export const NO_INTENT =
  "Forums need the Message Content intent, which the bot's operator can switch on in Discord's developer portal. Until then, right-click a post and choose Apps, then Suggest titles.";

const MAX_CONTENT = 1700;

export function describeServer(context: Context, sync: Sync, guild: Guild): string {
  const { bot, readsContent } = context;
  const { channels, linked, mode, titles, stackOverflow } = settingsOf(context, guild.id);
  const repositories = linked.map(
    (name) => `${escapeText(name)}${bot.library.isLinkable(name) ? '' : ' (no longer available)'}`,
  );
  const lines = [
    `**Mode:** ${bot.defaults.mode === 'off' ? "off, by the bot's operator" : (mode ?? bot.defaults.mode)}`,
    `**Titles:** ${titles ?? TITLE_COUNT}`,
    `**Stack Overflow:** ${(stackOverflow ?? bot.defaults.searchesOutside) ? 'on' : 'off'}`,
    `**Repositories:** ${repositories.join(', ') || 'none'}`,
    ...(readsContent ? [] : [NO_INTENT]),
    ...(bot.ready ? [] : ['The models are still loading.']),
    ...missing(guild.members.me?.permissions, PERMISSIONS, 'In this server, I lack'),
    `**Channels:**${channels.length > 0 ? '' : ' none; add one with `/titlesmith channel`'}`,
    ...channels.map((id) => {
      const count = bot.places.keys(storeId(id)).length;
      const granted = guild.channels.cache.get(id)?.permissionsFor(guild.client.user) ?? undefined;
      const facts = `${count} ${count === 1 ? 'post' : 'posts'}${sync.isReading(id) ? ', still reading' : ''}.`;
      return [`- <#${id}>: ${facts}`, ...missing(granted, PERMISSIONS & ~SendMessages, 'I lack')].join(' ');
    }),
  ];
  const text = lines.join('\n');
  return text.length <= MAX_CONTENT ? text : `${text.slice(0, text.lastIndexOf('\n', MAX_CONTENT))}\n…`;
}

export function missing(
  granted: Readonly<PermissionsBitField> | undefined,
  needed: bigint,
  lead: string,
): string[] {
  const names = (granted ?? new PermissionsBitField())
    .missing(needed)
    .map((name) => name.replace(/\B[A-Z]/g, ' $&'));
  return names.length > 0 ? [`${lead} ${names.join(', ')}.`] : [];
}
