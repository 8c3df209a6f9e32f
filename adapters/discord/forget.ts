import type { ChatInputCommandInteraction } from 'discord.js';
import { isAdmin, NOT_ADMIN } from './admin.ts';
import { type Context, storeId } from './context.ts';
import { defer, tell } from './tell.ts';

/** Anyone can be forgotten everywhere; an admin can have another person forgotten in their own server. */
export async function forget({ bot }: Context, interaction: ChatInputCommandInteraction): Promise<void> {
  const { options, user, guildId } = interaction;
  const person = options.getUser('member') ?? user;
  const isOther = person.id !== user.id;
  if (isOther && !isAdmin(interaction)) return tell(interaction, NOT_ADMIN);
  const tenant = isOther ? storeId(guildId!) : undefined;
  const whose = isOther ? 'their' : 'your';
  await defer(interaction);
  if (options.getBoolean('undo')) {
    bot.places.readmit(storeId(person.id), tenant);
    return tell(interaction, `I will take in ${whose} new posts again.`);
  }
  const count = await bot.places.exclude(storeId(person.id), tenant);
  return tell(
    interaction,
    `I have deleted ${count} of ${whose} posts, which is all that I held, and will keep new ones out.`,
  );
}
