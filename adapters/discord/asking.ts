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
import type { Context } from './context.ts';
import { saysLittle, textOf, toRequest } from './requests.ts';
import { defer } from './tell.ts';

export const WANTS = { title: 'titles', similar: 'links' } as const;
export type Asking = keyof typeof WANTS;

const FIELD = 'post';

export async function askBySlash(
  context: Context,
  interaction: ChatInputCommandInteraction,
  command: Asking,
): Promise<void> {
  const file = interaction.options.getAttachment('file');
  if (file) return ask(context, interaction, WANTS[command], '', [file]);
  // An option cannot hold line breaks.
  await interaction.showModal({
    custom_id: command,
    title: command === 'title' ? 'Suggest titles' : 'Find similar posts',
    components: [
      {
        type: ComponentType.Label,
        label: 'Your question, code or error',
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
    WANTS[interaction.customId as Asking],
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
    undefined,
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
  if (saysLittle(text)) text.notice ??= 'There is too little text or code in that to go by.';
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
