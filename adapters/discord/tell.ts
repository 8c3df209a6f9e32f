import { MessageFlags, type RepliableInteraction } from 'discord.js';
import type { Row } from './controls.ts';

/** Answers so that only the person who acted sees it. */
export async function tell(
  interaction: RepliableInteraction,
  content: string,
  components: Row[] = [],
): Promise<void> {
  if (interaction.deferred && interaction.ephemeral) await interaction.editReply({ content, components });
  else if (interaction.deferred)
    await interaction.followUp({ content, components, flags: MessageFlags.Ephemeral });
  else
    await interaction.reply({
      content,
      components,
      flags: MessageFlags.Ephemeral | MessageFlags.SuppressEmbeds,
    });
}

export async function defer(interaction: RepliableInteraction): Promise<void> {
  await interaction.deferReply({ flags: MessageFlags.Ephemeral });
}
