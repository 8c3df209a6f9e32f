/** The commands as Discord is told of them. `setup discord` registers these. */
import {
  type APIApplicationCommandBasicOption,
  ApplicationCommandType,
  ChannelType,
  InteractionContextType,
  ApplicationCommandOptionType as Option,
  PermissionFlagsBits,
  type RESTPutAPIApplicationCommandsJSONBody,
} from 'discord.js';
import { MODES } from '../../src/bot/policy.ts';

export const MENU_COMMAND = 'Suggest titles';
export const SUMMARY_MENU_COMMAND = 'Summarize Java methods';
const MAX_TITLES = 10;

const file = {
  type: Option.Attachment,
  name: 'file',
  description: 'A text or source file; without one, a box opens to paste into',
} as const;
const enabled = { type: Option.Boolean, name: 'enabled', description: 'On or off', required: true } as const;

function subcommand(name: string, description: string, ...options: APIApplicationCommandBasicOption[]) {
  return { type: Option.Subcommand, name, description, options } as const;
}

export const COMMANDS: RESTPutAPIApplicationCommandsJSONBody = [
  { name: 'title', description: 'Suggest titles for a question or some code', options: [file] },
  { name: 'similar', description: 'Find posts like a question or some code', options: [file] },
  { name: 'summarize', description: 'Say in a sentence what each Java method does', options: [file] },
  { name: MENU_COMMAND, type: ApplicationCommandType.Message },
  { name: SUMMARY_MENU_COMMAND, type: ApplicationCommandType.Message },
  { name: 'help', description: 'How to use Titlesmith' },
  {
    name: 'forget',
    description: 'Delete all that Titlesmith holds of your posts, and keep new ones out',
    options: [
      { type: Option.User, name: 'member', description: "Admins: someone else's posts, in this server" },
      { type: Option.Boolean, name: 'undo', description: 'Let new posts in again' },
    ],
  },
  {
    name: 'titlesmith',
    description: "This server's settings",
    default_member_permissions: String(PermissionFlagsBits.ManageGuild),
    contexts: [InteractionContextType.Guild],
    options: [
      subcommand('status', 'Show the settings, and any permission that is missing'),
      subcommand(
        'channel',
        "Index a forum and answer its new posts, or index a text channel's public threads",
        {
          type: Option.Channel,
          name: 'channel',
          description: 'Switching it off deletes what was indexed',
          required: true,
          channel_types: [ChannelType.GuildForum, ChannelType.GuildText],
        },
        enabled,
      ),
      subcommand('mode', 'When a new forum post gets a reply', {
        type: Option.String,
        name: 'mode',
        description: 'helpful: if its title is weak or a post is related',
        required: true,
        choices: MODES.map((mode) => ({ name: mode, value: mode })),
      }),
      subcommand('titles', 'How many titles a reply shows', {
        type: Option.Integer,
        name: 'count',
        description: `From 1 to ${MAX_TITLES}`,
        required: true,
        min_value: 1,
        max_value: MAX_TITLES,
      }),
      subcommand(
        'repository',
        "Also link to a public repository's issues",
        { type: Option.String, name: 'name', description: 'owner/repo', required: true, max_length: 140 },
        enabled,
      ),
      subcommand(
        'stackoverflow',
        'Also link to Stack Overflow, by sending it the first suggested title',
        enabled,
      ),
    ],
  },
];
