import { type APIMessage, PermissionFlagsBits as Can, ChannelType } from 'discord-api-types/v10';

export const DISCORD_TOKEN = 'fake-discord-token';
export const BOT_ID = '900000000000000001';
export const BOT_ROLE = '900000000000000009';
export const GUILD = '900000000000000002';
export const [CHAT, FORUM, STAFF_FORUM, DM] = [3, 4, 5, 6].map((n) => `90000000000000000${n}`) as [
  string,
  string,
  string,
  string,
];
export const [STAFF_ROLE, SOLVED_TAG] = ['900000000000000007', '900000000000000008'];

const user = (n: number, username: string, permissions = 0n) => ({
  id: `9000000000000001${n}0`,
  username,
  discriminator: '0',
  bot: false,
  permissions: String(permissions),
});
export const BOT = { ...user(0, 'titlesmith'), id: BOT_ID, bot: true };
export const AUTHOR = user(1, 'author');
export const BYSTANDER = user(2, 'bystander');
export const MODERATOR = user(3, 'moderator', Can.ManageThreads);
export const ADMIN = user(4, 'admin', Can.ManageGuild);
export type User = typeof AUTHOR;

export const READ_AND_WRITE =
  Can.ViewChannel | Can.SendMessages | Can.SendMessagesInThreads | Can.ReadMessageHistory;

export interface Channel {
  id: string;
  type: ChannelType;
  name?: string;
  guild_id?: string;
  parent_id?: string;
  owner_id?: string;
  permission_overwrites?: { id: string; type: number; allow: string; deny: string }[];
  thread_metadata?: {
    archived: boolean;
    locked: boolean;
    archive_timestamp: string;
    auto_archive_duration: number;
  };
  applied_tags?: string[];
  available_tags?: { id: string; name: string }[];
  recipients?: User[];
}

export const overwrite = (id: string, allow: bigint, deny = 0n, type = 0) => ({
  id,
  type,
  allow: String(allow),
  deny: String(deny),
});

/** What the fake Discord holds: one server with a chat, a forum and a forum for staff, and one direct conversation. */
export class World {
  isInGuild = true;
  botPermissions = READ_AND_WRITE | Can.ManageThreads;
  readonly channels = new Map<string, Channel>(
    [
      { id: CHAT, type: ChannelType.GuildText, name: 'chat' },
      {
        id: FORUM,
        type: ChannelType.GuildForum,
        name: 'help',
        available_tags: [{ id: SOLVED_TAG, name: 'Solved' }],
      },
      {
        id: STAFF_FORUM,
        type: ChannelType.GuildForum,
        name: 'staff',
        permission_overwrites: [
          overwrite(GUILD, 0n, Can.ViewChannel),
          overwrite(STAFF_ROLE, Can.ViewChannel),
          overwrite(BOT_ID, Can.ViewChannel, 0n, 1),
        ],
      },
    ].map((channel) => [
      channel.id,
      { guild_id: GUILD, permission_overwrites: [], available_tags: [], ...channel },
    ]),
  ).set(DM, { id: DM, type: ChannelType.DM, recipients: [AUTHOR] });
  readonly messages = new Map<string, APIMessage>();
  #lastId = 1_000_000_000_000_000_000n;

  nextId(): string {
    return String(++this.#lastId);
  }

  addMessage(channelId: string, fields: object): APIMessage {
    const defaults = {
      id: this.nextId(),
      type: 0,
      timestamp: new Date().toISOString(),
      attachments: [],
      components: [],
      mentions: [],
      embeds: [],
    };
    const message = {
      ...defaults,
      channel_id: channelId,
      guild_id: this.channels.get(channelId)!.guild_id,
      ...fields,
    } as unknown as APIMessage;
    this.messages.set(message.id, message);
    return message;
  }

  threadsOf(parentId?: string): Channel[] {
    return [...this.channels.values()].filter(
      (each) => each.thread_metadata && (!parentId || each.parent_id === parentId),
    );
  }

  guild() {
    const role = (id: string, permissions: bigint) => ({
      id,
      name: id,
      permissions: String(permissions),
      position: 0,
      colors: {},
    });
    return {
      id: GUILD,
      name: 'Help',
      unavailable: false,
      owner_id: ADMIN.id,
      roles: [
        role(GUILD, READ_AND_WRITE),
        role(STAFF_ROLE, 0n),
        { ...role(BOT_ROLE, this.botPermissions), tags: { bot_id: BOT_ID } },
      ],
      members: [{ user: BOT, roles: [BOT_ROLE] }],
      channels: [...this.channels.values()].filter((each) => each.guild_id && !each.thread_metadata),
      threads: this.threadsOf().filter((thread) => !thread.thread_metadata!.archived),
    };
  }
}
