import { type ChatInputCommandInteraction, PermissionFlagsBits, type RepliableInteraction } from 'discord.js';
import { messageOf } from '../../src/bot/log.ts';
import type { Mode } from '../../src/bot/policy.ts';
import type { Context } from './context.ts';
import { buttonRow, confirmSearchButton } from './controls.ts';
import { escapeText } from './render.ts';
import { changeSettings, isSearchUndecided, type ServerSettings, settingsOf } from './server-settings.ts';
import { describeServer, NO_INTENT } from './status.ts';
import type { Sync } from './sync.ts';
import { defer, tell } from './tell.ts';

export const NOT_ADMIN = 'Only someone who may manage this server can do that.';
const OFFER =
  'I can also link to Stack Overflow. I would send it the first title that I suggest for a post, from any channel here, and never the post or its code.';
const MAX_LINKED = 10;

/** Checked here too, since a server can open any command to anyone. */
export const isAdmin = (interaction: RepliableInteraction): interaction is RepliableInteraction<'cached'> =>
  interaction.inCachedGuild() && interaction.memberPermissions.has(PermissionFlagsBits.ManageGuild);

export async function administer(
  context: Context,
  sync: Sync,
  interaction: ChatInputCommandInteraction,
): Promise<void> {
  if (!isAdmin(interaction)) return tell(interaction, NOT_ADMIN);
  const { guild } = interaction;
  const change = changeOf(context, interaction, settingsOf(context, guild.id));
  if (typeof change === 'string') return tell(interaction, change);
  await defer(interaction);
  changeSettings(context, guild.id, change);
  sync
    .server(guild, { onlyNew: true })
    .catch((error) => context.log.error({ error: messageOf(error) }, 'Could not change a server'));
  const status = describeServer(context, sync, guild);
  if (!isSearchUndecided(context, guild.id)) return tell(interaction, status);
  return tell(interaction, `${status}\n\n${OFFER}`, buttonRow(confirmSearchButton()));
}

/** Or else why it cannot be made. */
function changeOf(
  { bot, readsContent }: Context,
  { options }: ChatInputCommandInteraction,
  { channels, linked }: ServerSettings,
): Partial<ServerSettings> | string {
  const enabled = options.getBoolean('enabled') ?? false;
  const toggled = (list: string[], item: string) => [
    ...list.filter((each) => each !== item),
    ...(enabled ? [item] : []),
  ];
  switch (options.getSubcommand()) {
    case 'channel':
      return enabled && !readsContent
        ? NO_INTENT
        : { channels: toggled(channels, options.getChannel('channel', true).id) };
    case 'mode':
      return { mode: options.getString('mode', true) as Mode };
    case 'titles':
      return { titles: options.getInteger('count', true) };
    case 'stackoverflow':
      return { stackOverflow: enabled };
    case 'repository': {
      const name = options
        .getString('name', true)
        .trim()
        .toLowerCase()
        .replace(/^https:\/\/github\.com\/|\/$/g, '');
      // The same answer for a private one, whose existence is not this server's to know.
      if (enabled && !bot.library.isLinkable(name))
        return `I know no public repository named ${escapeText(name)}. The bot's operator can add one with \`titlesmith backfill owner/repo\`.`;
      const names = toggled(linked, name);
      return names.length > MAX_LINKED
        ? `A server can link ${MAX_LINKED} repositories at most.`
        : { linked: names };
    }
    default:
      return {};
  }
}

export function offerSearch(interaction: RepliableInteraction): Promise<void> {
  return isAdmin(interaction)
    ? tell(interaction, OFFER, buttonRow(confirmSearchButton()))
    : tell(interaction, NOT_ADMIN);
}

export function switchSearchOn(context: Context, interaction: RepliableInteraction): Promise<void> {
  if (!isAdmin(interaction)) return tell(interaction, NOT_ADMIN);
  changeSettings(context, interaction.guildId, { stackOverflow: true });
  return tell(interaction, 'Stack Overflow search is on. `/titlesmith stackoverflow` switches it off.');
}
