import type { Policy } from '../../src/bot/policy.ts';
import type { Post } from '../../src/post/post.ts';
import { canRead, isReadableWherever } from './audience.ts';
import { type Context, storeId } from './context.ts';
import { settingsOf } from './server-settings.ts';

const SPARE_TITLES = 5;
/** About as many as fit in a message. */
const SUMMARIES = 20;

/** A server's settings, and the channels that every reader of this reply can read. */
export async function policyFor(context: Context, { address, authorId, tenant = '' }: Post): Promise<Policy> {
  // These are stored, and must not outlive another message's deletion, or a wish to be forgotten.
  const mayKeep = !address.borrowed && !context.bot.places.isExcluded(authorId ?? '', tenant);
  const everywhere = {
    spareTitles: mayKeep ? SPARE_TITLES : 0,
    searchesPublic: true,
    summaryCount: SUMMARIES,
  };
  if (!address.guild) return everywhere;
  const { channels, linked, mode, titles, stackOverflow } = settingsOf(context, address.guild);
  const policy = {
    ...everywhere,
    mode,
    titleCount: titles,
    linked,
    searchesOutside: stackOverflow ?? context.bot.defaults.searchesOutside,
  };

  // A command can come from a channel that the bot cannot see.
  const here = await context.client.channels.fetch(address.channel!).catch(() => null);
  // Whoever reads a thread, even a private one, can see its channel.
  const source = here?.isThread() ? here.parent : here;
  if (!source || source.isDMBased() || source.isThread()) return policy;
  const readable = channels.filter((id) => {
    const target = source.guild.channels.cache.get(id);
    return target && !target.isThread() && canRead(target) && isReadableWherever(source, target);
  });
  const home =
    here?.isThread() && readable.includes(source.id)
      ? { placeId: storeId(source.id), key: here.id }
      : undefined;
  return { ...policy, places: readable.map(storeId), home };
}
