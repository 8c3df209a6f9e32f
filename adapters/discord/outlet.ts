import {
  type APIMessage,
  type Client,
  DiscordAPIError,
  MessageFlags,
  RESTJSONErrorCodes,
  type RESTPostAPIChannelMessageJSONBody,
  Routes,
} from 'discord.js';
import { type Outlet, RefusedError } from '../../src/bot/outlet.ts';
import type { Post, Reply } from '../../src/post/post.ts';
import { renderReply } from './render.ts';

const PAGE = 100;
/** A reply follows its message closely; past a thousand messages, there is none. */
const MAX_PAGES = 10;

/** Works by ids over REST, since after a restart the client has no message cached. */
export function discordOutlet(client: Client): Outlet {
  async function send({ id, address }: Post, reply: Reply): Promise<string> {
    const create = (body: RESTPostAPIChannelMessageJSONBody) =>
      client.rest.post(Routes.channelMessages(address.channel!), { body }) as Promise<APIMessage>;
    const message = {
      content: renderReply(reply),
      allowed_mentions: { parse: [], replied_user: false },
      flags: MessageFlags.SuppressEmbeds,
      // Discord gives back the first message when the same one is sent again within some minutes.
      nonce: id,
      enforce_nonce: true,
    };
    const sent = await create({
      ...message,
      message_reference: { message_id: id, fail_if_not_exists: false },
    }).catch((error) => {
      if (error.code !== RESTJSONErrorCodes.CannotReplyWithoutPermissionToReadMessageHistory) throw error;
      return create(message);
    });
    return sent.id;
  }

  async function findReply({ id, address }: Post): Promise<string | undefined> {
    let after = id;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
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
    send: (post, reply) => send(post, reply).catch(rethrow),
    findReply: (post) => findReply(post).catch(rethrow),
  };
}

/** discord.js waits out rate limits itself, so this error means a 4xx that a retry would only repeat. */
function rethrow(error: unknown): never {
  throw error instanceof DiscordAPIError
    ? new RefusedError(`Discord error ${error.code}: ${error.message}`)
    : error;
}
