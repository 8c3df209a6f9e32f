import {
  type APIMessage,
  DiscordAPIError,
  MessageFlags,
  RESTJSONErrorCodes,
  type RESTPostAPIChannelMessageJSONBody,
  Routes,
} from 'discord.js';
import { type Outlet, RefusedError } from '../../src/bot/outlet.ts';
import type { Post, Reply } from '../../src/post/post.ts';
import { type Context, discordId, ignoring } from './context.ts';
import { buttonRow, dismissButton, moreButton, searchButton, titleMenu } from './controls.ts';
import { policyFor } from './policy.ts';
import { renderReply } from './render.ts';
import { changeSettings, isSearchUndecided, settingsOf } from './server-settings.ts';

const { CannotReplyWithoutPermissionToReadMessageHistory, UnknownChannel, UnknownMessage } =
  RESTJSONErrorCodes;
const PAGE = 100;
/** A reply follows its message closely; past a thousand messages, there is none. */
const MAX_PAGES = 10;

/** Works by ids over REST, since after a restart the client has no message cached. */
export function discordOutlet(context: Context): Outlet {
  const { client } = context;

  function messageFor({ id, address, authorId, isReplyPrivate }: Post, reply: Reply, offersSearch = false) {
    const isThread = client.channels.cache.get(address.channel!)?.isThread();
    const buttons = buttonRow(
      reply.spareTitles && moreButton(id),
      // Discord has its own for these.
      !isReplyPrivate && dismissButton(id, discordId(authorId ?? '')),
      offersSearch && searchButton(),
    );
    return {
      content: renderReply(reply),
      components: [...(isThread ? titleMenu(reply.titles) : []), ...buttons],
      allowed_mentions: { parse: [], replied_user: false },
      flags: MessageFlags.SuppressEmbeds,
    };
  }

  async function send(post: Post, reply: Reply): Promise<string> {
    const { guild, token } = post.address;
    const offersSearch = Boolean(
      guild &&
        post.asked &&
        isSearchUndecided(context, guild) &&
        !settingsOf(context, guild).wasOffered &&
        !token,
    );
    const message = messageFor(post, reply, offersSearch);
    const sent = await (token ? fillIn(token, message) : create(post, message));
    if (offersSearch) changeSettings(context, guild!, { wasOffered: true });
    return (sent as APIMessage).id;
  }

  /** Doing it twice changes nothing. */
  function fillIn(token: string, body: object): Promise<unknown> {
    return client.rest.patch(Routes.webhookMessage(client.application!.id, token), { body, auth: false });
  }

  async function create({ id, address }: Post, message: RESTPostAPIChannelMessageJSONBody): Promise<unknown> {
    // Discord gives back the first message when the same nonce is sent again within some minutes.
    const post = (more: RESTPostAPIChannelMessageJSONBody) =>
      client.rest.post(Routes.channelMessages(address.channel!), {
        body: { ...message, nonce: id, enforce_nonce: true, ...more },
      });
    // It fails if the message was deleted while the bot was down, and so it should.
    const asReply = post({ message_reference: { message_id: id, fail_if_not_exists: true } });
    return (await asReply.catch(ignoring(CannotReplyWithoutPermissionToReadMessageHistory))) ?? post({});
  }

  async function edit(post: Post, replyId: string, reply: Reply): Promise<boolean> {
    const edited = client.rest.patch(Routes.channelMessage(post.address.channel!, replyId), {
      body: messageFor(post, reply),
    });
    return (await edited.catch(ignoring(UnknownMessage, UnknownChannel))) !== undefined;
  }

  async function remove({ address }: Post, replyId: string): Promise<void> {
    await client.rest
      .delete(Routes.channelMessage(address.channel!, replyId))
      .catch(ignoring(UnknownMessage, UnknownChannel));
  }

  async function findReply({ id, address }: Post): Promise<string | undefined> {
    let after = id;
    for (let pages = 0; pages < MAX_PAGES && !address.token; pages++) {
      const query = new URLSearchParams({ after, limit: String(PAGE) });
      const page = (await client.rest.get(Routes.channelMessages(address.channel!), {
        query,
      })) as APIMessage[];
      const own = page.find((m) => m.author.id === client.user?.id && m.message_reference?.message_id === id);
      if (own || page.length < PAGE) return own?.id;
      // Pages come newest first.
      after = page[0]!.id;
    }
    return undefined;
  }

  return {
    policy: (post) => policyFor(context, post),
    send: (post, reply) => send(post, reply).catch(rethrow),
    edit: (post, replyId, reply) => edit(post, replyId, reply).catch(rethrow),
    remove: (post, replyId) => remove(post, replyId).catch(rethrow),
    findReply: (post) => findReply(post).catch(rethrow),
  };
}

/** discord.js waits out rate limits itself, so this error means a 4xx that a retry would only repeat. */
function rethrow(error: unknown): never {
  throw error instanceof DiscordAPIError
    ? new RefusedError(`Discord error ${error.code}: ${error.message}`)
    : error;
}
