/** Requests made by a command. Their answers are seen only by whoever asked. */
import {
  type Attachment,
  type ChatInputCommandInteraction,
  ComponentType,
  type MessageContextMenuCommandInteraction,
  type ModalSubmitInteraction,
  type RepliableInteraction,
  TextInputStyle,
} from 'discord.js';
import type { Post } from '../../src/post/post.ts';
import { SUMMARY_MENU_COMMAND } from './commands.ts';
import type { Context } from './context.ts';
import { saysLittle, textOf, toRequest } from './requests.ts';
import { defer } from './tell.ts';

const ANY_POST = 'Your question, code or error';

/** The commands that take a text, and the box that each opens. */
export const ASKINGS = {
  title: { wants: 'titles', heading: 'Suggest titles', label: ANY_POST },
  similar: { wants: 'links', heading: 'Find similar posts', label: ANY_POST },
  summarize: { wants: 'summaries', heading: SUMMARY_MENU_COMMAND, label: 'A Java method or class' },
} as const;
export type Asking = keyof typeof ASKINGS;

const FIELD = 'post';

export async function askBySlash(
  context: Context,
  interaction: ChatInputCommandInteraction,
  command: Asking,
): Promise<void> {
  const file = interaction.options.getAttachment('file');
  const { wants, heading, label } = ASKINGS[command];
  if (file) return ask(context, interaction, wants, '', [file]);
  // An option cannot hold line breaks.
  await interaction.showModal({
    custom_id: command,
    title: heading,
    components: [
      {
        type: ComponentType.Label,
        label,
        component: {
          type: ComponentType.TextInput,
          custom_id: FIELD,
          style: TextInputStyle.Paragraph,
          max_length: 4000,
        },
      },
    ],
  });
}

export function askByModal(context: Context, interaction: ModalSubmitInteraction): Promise<void> {
  return ask(
    context,
    interaction,
    ASKINGS[interaction.customId as Asking].wants,
    interaction.fields.getTextInputValue(FIELD),
    [],
  );
}

export function askByMenu(
  context: Context,
  interaction: MessageContextMenuCommandInteraction,
): Promise<void> {
  const { targetMessage } = interaction;
  const parts = [targetMessage, ...targetMessage.messageSnapshots.values()];
  const content = parts.flatMap((part) => part.content || []).join('\n');
  return ask(
    context,
    interaction,
    interaction.commandName === SUMMARY_MENU_COMMAND ? 'summaries' : undefined,
    content,
    parts.flatMap(({ attachments }) => [...attachments.values()]),
  );
}

async function ask(
  { bot }: Context,
  interaction: RepliableInteraction,
  wants: Post['wants'],
  content: string,
  files: Attachment[],
): Promise<void> {
  await defer(interaction);
  const attachments = files.map(({ name, size, url, contentType }) => ({
    filename: name,
    size,
    url,
    content_type: contentType,
  }));
  const text = await textOf({ content, attachments });
  if (wants !== 'summaries' && saysLittle(text))
    text.notice ??= 'There is too little text or code in that to go by.';
  const { id, user, channelId, guildId, token } = interaction;
  const post = toRequest(
    {
      id,
      userId: user.id,
      channelId: channelId!,
      guildId,
      isBorrowed: interaction.isMessageContextMenuCommand(),
    },
    text,
  );
  bot.receive({ ...post, wants, isReplyPrivate: true, address: { ...post.address, token } });
}
