import PQueue from 'p-queue';
import type { Bot } from '../../src/bot/bot.ts';
import type { Outlet } from '../../src/bot/outlet.ts';
import type { Post, Reply } from '../../src/post/post.ts';
import { checkLinks } from './check-links.ts';
import { type Client, type Credentials, classify, type Failure, noneIfGone, plainClient } from './client.ts';
import { type FoundComment, type Thread, threadAt } from './comments.ts';
import { policyFor } from './policy.ts';
import { PLATFORM } from './posts.ts';
import { markerFor, renderComment } from './render.ts';
import { askedTitle } from './retitle.ts';

export interface OutletOptions {
  credentials: Credentials;
  /** The login that its comments appear under, without "[bot]". */
  login(): Promise<string>;
  /** GitHub asks for a second between writes. */
  pauseMs: number;
}

/** Comments on issues, pull requests and discussions. */
export function githubOutlet(bot: Bot, { credentials, login, pauseMs }: OutletOptions): Outlet {
  // A client keeps its installation's token until that expires.
  const sessions = new Map<string, { client: Client; writes: PQueue }>();

  /** Runs `work` with the post's installation, and tells the bot what kind of failure it meets. */
  async function within<Result>(
    { address }: Post,
    work: (client: Client, thread: Thread, writes: PQueue) => Promise<Result>,
  ): Promise<Result> {
    const installation = address.installation!;
    const session = sessions.get(installation) ?? {
      client: plainClient(credentials, installation),
      writes: new PQueue({ concurrency: 1, interval: pauseMs, intervalCap: 1 }),
    };
    sessions.set(installation, session);
    try {
      return await work(session.client, threadAt(session.client, address), session.writes);
    } catch (error) {
      // A token can end before its time; the next try gets a new one.
      if ((error as Failure).status === 401) sessions.delete(installation);
      throw classify(error as Failure);
    }
  }

  /** Anyone can type the marker, so the author counts too. */
  async function ownComments(thread: Thread): Promise<FoundComment[]> {
    const own = await login();
    return (await thread.comments()).filter(({ bot }) => bot === own);
  }

  async function retitle(
    post: Post,
    client: Client,
    thread: Thread,
    writes: PQueue,
  ): Promise<string | undefined> {
    const asked = await askedTitle(post, client, () => ownComments(thread));
    if ('notice' in asked) return asked.notice;
    await writes.add(() => thread.retitle(asked.title));
    bot.metrics.applied.inc({ platform: PLATFORM });
    return undefined;
  }

  async function findReply({ address }: Post, thread: Thread): Promise<string | undefined> {
    return (await ownComments(thread)).find(({ body }) => body.startsWith(markerFor(address)))?.id;
  }

  async function send(post: Post, reply: Reply, thread: Thread, writes: PQueue): Promise<string> {
    // A discussion can be an issue that was converted, or come from elsewhere, with its comments.
    const earlier = post.address.discussion && !post.asked && (await findReply(post, thread));
    return earlier || writes.add(() => thread.add(render(post, reply)));
  }

  const render = ({ address }: Post, reply: Reply) => renderComment(reply, address);

  return {
    policy: (post) => within(post, (client) => policyFor(client, post)),
    checkLinks: (post, links, count) => within(post, (client) => checkLinks(client, bot, post, links, count)),
    perform: (post) => within(post, (...means) => retitle(post, ...means)),
    send: (post, reply) => within(post, (_, thread, writes) => send(post, reply, thread, writes)),
    edit: (post, id, reply) =>
      within(post, (_, thread, writes) =>
        writes.add(async () => (await thread.edit(id, render(post, reply)).catch(noneIfGone)) !== undefined),
      ),
    async remove(post, id) {
      await within(post, (_, thread, writes) => writes.add(() => thread.remove(id).catch(noneIfGone)));
    },
    findReply: (post) => within(post, (_, thread) => findReply(post, thread)),
  };
}
