import type { Interaction } from 'discord.js';
import { messageOf } from '../../src/bot/log.ts';
import { NOTICES } from '../../src/bot/manners.ts';
import { administer, offerSearch, switchSearchOn } from './admin.ts';
import { ASKINGS, type Asking, askByMenu, askByModal, askBySlash } from './asking.ts';
import { type Context, isAllowed, PLATFORM } from './context.ts';
import { forget } from './forget.ts';
import { applyTitle, dismiss, showMoreTitles } from './presses.ts';
import type { Sync } from './sync.ts';
import { tell } from './tell.ts';

const HELP = `I suggest titles for a question or some code, and link to related posts.
- Mention me in a message, or send me a direct message. Attached text and source files work too.
- Right-click any message, and choose Apps, then **Suggest titles**.
- \`/title\` and \`/similar\` open a box to paste into, or take a file. Only you see the answer.
- \`/summarize\` says what each method of a Java class does. It is also under Apps.
- \`/forget\` deletes what I hold of your posts, and keeps new ones out.
- Admins: \`/titlesmith channel\` switches me on in a forum, and \`/titlesmith status\` shows the settings.
I keep the posts of channels that an admin switched on, to link to them, and train on nothing.`;

/** Each is acknowledged before any inference or download, well within Discord's three seconds. It never rejects. */
export async function takeInteraction(context: Context, sync: Sync, interaction: Interaction): Promise<void> {
  try {
    await route(context, sync, interaction);
  } catch (error) {
    context.log.error(
      { platform: PLATFORM, post: interaction.id, error: messageOf(error) },
      'An interaction failed',
    );
    if (interaction.isRepliable()) await tell(interaction, NOTICES.failed).catch(() => {});
  }
}

async function route(context: Context, sync: Sync, interaction: Interaction): Promise<void> {
  if (!interaction.isRepliable()) return;
  // Being forgotten needs no one's leave.
  if (interaction.isChatInputCommand() && interaction.commandName === 'forget')
    return forget(context, interaction);
  if (!isAllowed(context, interaction.guildId, interaction.user.id))
    return tell(interaction, "This bot's operator has not opened it for use here.");

  if (interaction.isMessageContextMenuCommand()) return askByMenu(context, interaction);
  if (interaction.isModalSubmit()) return askByModal(context, interaction);
  if (interaction.isStringSelectMenu()) return applyTitle(context, interaction);
  if (interaction.isChatInputCommand()) {
    const name = interaction.commandName;
    if (name in ASKINGS) return askBySlash(context, interaction, name as Asking);
    if (name === 'titlesmith') return administer(context, sync, interaction);
  }
  if (interaction.isButton()) {
    const [name, postId = '', authorId = ''] = interaction.customId.split(':');
    if (name === 'more') return showMoreTitles(context, interaction, postId);
    if (name === 'dismiss') return dismiss(context, interaction, postId, authorId);
    if (name === 'offer') return offerSearch(interaction);
    if (name === 'search') return switchSearchOn(context, interaction);
  }
  return tell(interaction, HELP);
}
