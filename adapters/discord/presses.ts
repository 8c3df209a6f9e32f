import {
  type ButtonInteraction,
  PermissionFlagsBits,
  RateLimitError,
  RESTJSONErrorCodes,
  Routes,
  type StringSelectMenuInteraction,
} from 'discord.js';
import { type Context, ignoring, PLATFORM } from './context.ts';
import { titleMenu } from './controls.ts';
import { escapeText, renderReply } from './render.ts';
import { defer, tell } from './tell.ts';
import { fetchThread } from './threads.ts';

type Press = ButtonInteraction | StringSelectMenuInteraction;

const { MissingPermissions, MissingAccess, UnknownMessage } = RESTJSONErrorCodes;
const NOT_YOURS = 'Only the author, or someone who may manage threads, can do that.';

const isManager = ({ memberPermissions }: Press) =>
  memberPermissions?.has(PermissionFlagsBits.ManageThreads) ?? false;

export async function applyTitle(context: Context, press: StringSelectMenuInteraction): Promise<void> {
  // From the menu itself, so that it is the title that the person saw.
  const name = press.component.options.find(({ value }) => value === press.values[0])!.label;
  await defer(press);
  const thread = await fetchThread(context, press.channelId);
  const isOwner = thread?.owner_id === press.user.id;
  if (!isOwner && !isManager(press)) return tell(press, NOT_YOURS);
  if (thread?.thread_metadata?.locked && !isManager(press)) return tell(press, 'This thread is locked.');
  try {
    const renamed = await context.client.rest
      .patch(Routes.channel(press.channelId), {
        body: { name, archived: false },
        reason: `Chosen by ${press.user.id}`,
      })
      .catch(ignoring(MissingPermissions, MissingAccess));
    if (renamed) context.bot.metrics.applied.inc({ platform: PLATFORM });
    await tell(
      press,
      renamed
        ? `Renamed to: ${escapeText(name)}`
        : 'To rename threads here, I need the Manage Threads permission.',
    );
  } catch (error) {
    if (!(error instanceof RateLimitError)) throw error;
    const minutes = Math.ceil(error.retryAfter / 60_000);
    await tell(press, `Discord allows about two renames in ten minutes; please try again in ${minutes} min.`);
  }
}

export function showMoreTitles({ bot }: Context, press: Press, postId: string): Promise<void> {
  const titles = bot.spareTitles({ platform: PLATFORM, id: postId });
  if (titles.length === 0)
    return tell(press, 'I no longer have more titles for this post; please ask again.');
  return tell(press, renderReply({ titles, links: [] }), press.channel?.isThread() ? titleMenu(titles) : []);
}

export async function dismiss(
  { bot, client }: Context,
  press: Press,
  postId: string,
  authorId: string,
): Promise<void> {
  if (press.user.id !== authorId && !isManager(press)) return tell(press, NOT_YOURS);
  bot.dismiss({ platform: PLATFORM, id: postId });
  await press.deferUpdate();
  await client.rest
    .delete(Routes.channelMessage(press.channelId, press.message.id))
    .catch(ignoring(UnknownMessage));
}
