import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import type { ListedPost } from '../../src/bot/bot.ts';
import { NOTICES } from '../../src/bot/manners.ts';
import { RefusedError } from '../../src/bot/outlet.ts';
import { MAX_FAILURES } from '../../src/bot/replier.ts';
import { BusyError, SetAsideError } from '../../src/inference/queue.ts';
import type { Post, Reply } from '../../src/post/post.ts';
import { eventually } from '../fakes/eventually.ts';
import { fill, newBot, newStore, wordEmbedder } from '../fakes/workspace.ts';

const BODY = 'The pump stalls under heavy load.';
const GOOD_TITLE = 'Pump stalls under load';
const TITLES = ['About pump', 'About stalls', 'About under'];

function mention(body = BODY): Post {
  const source = { platform: 'test', id: 'm1', authorId: null, address: {} };
  return { ...source, kind: 'question', asked: true, title: '', body, markup: 'discord' };
}

function issue(key: string, title: string, body = BODY, updatedAt = 1): ListedPost {
  const place = { id: 'test:1', name: 'acme/widgets', tenant: 'test:1' };
  const listing = { place, key, url: `https://example.com/${key}`, state: 'open', createdAt: 1, updatedAt };
  return { ...mention(body), id: key, kind: 'issue', asked: false, title, markup: 'markdown', listing };
}

function connected(options: Parameters<typeof newBot>[0] = {}) {
  const made = newBot(options);
  const sent: Reply[] = [];
  const outlet = {
    policy: async () => ({}),
    send: vi.fn(async (_post: Post, reply: Reply) => String(sent.push(reply))),
    findReply: vi.fn(async (): Promise<string | undefined> => undefined),
  };
  made.bot.connect('test', outlet);
  const settled = () => eventually(() => expect(made.store.ledger.unfinished('test')).toEqual([]));
  async function receive(post: Post): Promise<void> {
    made.bot.receive(post);
    await settled();
  }
  return { ...made, sent, outlet, settled, receive };
}

/** Holds title jobs back until the returned function is called. */
function holdTitles({ inference }: ReturnType<typeof connected>): () => void {
  let release!: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  inference.beforeTitles = () => held;
  return release;
}

describe('asked', () => {
  test('it links only public collections, and keeps nothing of the post', async () => {
    const { store, receive, sent, logged } = connected({ publicCollections: ['faq'], mode: 'off' });
    await fill(store, 'faq', [{ id: 1, title: GOOD_TITLE }]);
    await fill(store, 'private', [{ id: 2, title: GOOD_TITLE }]);
    await receive(mention());
    expect(sent).toMatchObject([{ titles: TITLES, links: [{ url: 'https://stackoverflow.com/q/1' }] }]);
    expect(store.collections.all().map(({ id }) => store.posts.count(id))).toEqual([1, 1]);
    expect(store.ledger.entry(mention())).toBeUndefined();
    expect(JSON.stringify(logged)).not.toMatch(/pump/i);
  });

  test('an outside search gets only the first title, and adds what is related and new', async () => {
    const found = (id: number, title: string) => ({
      title,
      url: `https://stackoverflow.com/questions/${id}/slug`,
      state: null,
    });
    const search = vi.fn(async () => [
      found(1, 'Pump'),
      found(2, 'Pump'),
      found(3, 'Dark theme'),
      found(4, 'Pump'),
    ]);
    const { store, receive, sent } = connected({
      publicCollections: ['faq'],
      linkSource: { search },
      searchesOutside: true,
      mode: 'always',
    });
    await fill(store, 'faq', [{ id: 1, title: GOOD_TITLE, body: `${BODY} https stackoverflow com` }]);
    await receive(mention(`${BODY} https://stackoverflow.com/q/2`));
    await receive(issue('1', 'Help'));
    expect(search.mock.calls).toEqual([[TITLES[0]]]);
    expect(sent[0]!.links.map(({ url }) => url)).toEqual(['https://stackoverflow.com/q/1', found(4, '').url]);
  });

  test('the reply goes without an outside search that fails', async () => {
    const { receive, sent } = connected({
      searchesOutside: true,
      linkSource: { search: () => Promise.reject(new Error('down')) },
    });
    await receive(mention());
    expect(sent).toEqual([{ titles: TITLES, links: [] }]);
  });

  test.each([
    ['an empty post', '<@1> ?', undefined, NOTICES.empty],
    ['a post that gives no title', 'it is', undefined, 'Too little.'],
    ['a full queue', BODY, new BusyError('full'), NOTICES.busy],
    ['a fault', BODY, new Error('worker died'), NOTICES.failed],
  ])('it answers despite %s', async (_, body, error, notice) => {
    const { inference, receive, sent } = connected();
    if (error) inference.beforeTitles = () => Promise.reject(error);
    await receive(mention(body));
    expect(sent).toEqual([{ titles: [], links: [], notice }]);
  });
});

describe('unasked', () => {
  test.each([
    ['helpful', GOOD_TITLE, BODY, 'the title is fine and no post is related'],
    ['helpful', 'Help', '', 'the body gives no title and no post is related'],
    ['off', 'Help', BODY, 'the mode is off'],
  ] as const)('%s keeps silent on "%s", says why and samples nothing', async (mode, title, body, reason) => {
    const { receive, sent, logged, inference } = connected({ mode });
    await receive(issue('1', title, body));
    expect([sent, inference.titleJobs]).toEqual([[], []]);
    expect(logged).toEqual([{ platform: 'test', post: '1', reason, message: 'Kept silent' }]);
  });

  test.each([
    ['helpful', 'Help'],
    ['always', GOOD_TITLE],
  ] as const)('%s answers "%s"', async (mode, title) => {
    const { receive, sent } = connected({ mode });
    await receive(issue('1', title));
    expect(sent).toEqual([{ titles: TITLES, links: [], ...(mode === 'always' && { isTitleFine: true }) }]);
  });

  test('a related post is reason enough, and links alone are a reply', async () => {
    const { receive, sent } = connected();
    await receive(issue('1', GOOD_TITLE));
    await receive(issue('2', GOOD_TITLE, ''));
    expect(sent).toMatchObject([
      { titles: [], links: [{ title: GOOD_TITLE, url: 'https://example.com/1' }] },
    ]);
  });

  test('a post is not linked to one that it cites', async () => {
    const { receive, sent } = connected();
    await receive(issue('1', GOOD_TITLE));
    await receive(issue('2', GOOD_TITLE, `${BODY} As in #1.`));
    expect(sent).toEqual([]);
  });

  test.each([
    ['no link', [], false, []],
    ['a link the other way', [{ from: 'acme/parts', to: 'acme/widgets' }], false, []],
    ['a link to a private one', [{ from: 'acme/widgets', to: 'acme/parts' }], true, []],
    [
      'a link',
      [{ from: 'Acme/Widgets', to: 'acme/parts' }],
      false,
      ['https://github.com/acme/parts/issues/1'],
    ],
  ])(
    "another collection's post of the same number, with %s",
    async (_, linkedCollections, isPrivate, urls) => {
      const { store, receive, sent } = connected({ linkedCollections, mode: 'always' });
      await fill(store, 'acme/parts', [{ repo: 'acme/parts', number: 1, title: GOOD_TITLE }]);
      store.collections.ensureFor({ id: 'test:2', name: 'acme/parts', tenant: 'test:1', isPrivate });
      await receive(issue('1', GOOD_TITLE));
      expect(sent[0]!.links.map(({ url }) => url)).toEqual(urls);
    },
  );

  test('a full queue only delays the reply', async () => {
    const { receive, sent, inference } = connected();
    inference.beforeTitles = vi.fn().mockRejectedValueOnce(new BusyError('full'));
    await receive(issue('1', 'Help'));
    expect(sent).toEqual([{ titles: TITLES, links: [] }]);
  });

  test('a post that is deleted while it waits gets no reply', async () => {
    const made = connected();
    const release = holdTitles(made);
    made.bot.receive(issue('1', 'Help'));
    await eventually(() => expect(made.inference.titleJobs).toHaveLength(1));
    made.bot.remove(issue('1', 'Help'), 'test:1', '1');
    release();
    await made.receive(issue('2', 'Help', 'Valves leak oil'));
    expect(made.outlet.send.mock.calls.map(([post]) => post.id)).toEqual(['2']);
  });

  test('a post whose deletion arrives first is neither kept nor answered', () => {
    const { bot, store } = connected();
    bot.places.ensure(issue('1', '').listing.place);
    bot.remove(issue('1', 'Help'), 'test:1', '1');
    bot.receive(issue('1', 'Help'));
    expect(store.ledger.unfinished('test')).toEqual([]);
    expect(store.posts.count(store.collections.byName('acme/widgets')!.id)).toBe(0);
  });
});

test("another embedder's posts are embedded again in the background, and then found", async () => {
  const store = newStore();
  const rows = Array.from({ length: 20 }, (_, i) => ({ id: i + 1, title: i === 19 ? BODY : `Topic ${i}` }));
  await fill(store, 'faq', rows, { ...wordEmbedder, name: 'earlier' });
  const { receive, sent } = connected({ store, publicCollections: ['faq'] });
  await eventually(() => expect(store.embeddings.missing('words', 1)).toEqual([]));
  await receive(mention());
  expect(sent).toMatchObject([{ links: [{ url: 'https://stackoverflow.com/q/20' }] }]);
});

test('a post that the embedder sets aside holds up no other', async () => {
  const { bot, store, inference } = connected();
  const { embed } = inference;
  inference.embed = (texts) =>
    texts.join().includes('Poison') ? Promise.reject(new SetAsideError()) : embed(texts);
  bot.update(issue('1', 'Poison'), issue('2', GOOD_TITLE));
  await bot.library.embedMissing();
  const indexed = store.embeddings
    .changedSince(1, 0, 'words', 9)
    .flatMap(({ indexed }) => indexed?.key ?? []);
  expect(indexed).toEqual(['2']);
});

test("one collection's backlog of embedding holds up no other's reply", async () => {
  const { bot, store, sent, inference } = connected();
  const { embed } = inference;
  inference.embed = (texts) => sleep(1).then(() => embed(texts));
  bot.update(...Array.from({ length: 800 }, (_, i) => issue(`old ${i}`, `Topic ${i}`, '')));
  for (let i = 0; i < 8; i++) bot.receive(issue(`${i}`, 'Help'));
  const other = issue('other', 'Help', 'Valves leak oil');
  other.listing.place = { id: 'test:2', name: 'other/app', tenant: 'test:2' };
  bot.receive(other);
  await bot.settled(other);
  expect([sent.length, store.embeddings.missing('words', 1).length]).toEqual([1, 1]);
});

test('the metrics count replies, and silences by reason', async () => {
  const { bot, receive } = connected();
  await receive(mention());
  await receive(issue('1', GOOD_TITLE));
  expect((await bot.metrics.registry.metrics()).match(/^\w+_(?:total|count).*/gm)).toEqual([
    'titlesmith_replies_total{platform="test",outcome="sent"} 1',
    'titlesmith_silences_total{platform="test",reason="the title is fine and no post is related"} 1',
    'titlesmith_reply_seconds_count{platform="test"} 1',
  ]);
});

test('draining finishes the post in hand, and leaves a later one for the next start', async () => {
  const made = connected();
  const release = holdTitles(made);
  made.bot.receive(mention());
  const drained = made.bot.drain(60_000);
  made.bot.receive(issue('1', 'Help'));
  release();
  await drained;
  expect([made.sent.length, made.store.ledger.unfinished('test')]).toEqual([
    1,
    [{ platform: 'test', id: '1' }],
  ]);
});

describe('the ledger', () => {
  test('drops a request after an hour, and a new post after a day', async () => {
    const { receive, outlet, logged } = connected();
    const aged = (post: Post, hours: number) => receive({ ...post, sentAt: Date.now() - hours * 3_600_000 });
    await aged(mention(), 2);
    await aged(issue('1', 'Help'), 2);
    await aged(issue('2', 'Help'), 25);
    expect(outlet.send.mock.calls.map(([post]) => post.id)).toEqual(['1']);
    expect(logged.filter(({ reason }) => reason === 'it has become stale')).toHaveLength(2);
  });

  test('drops a request that has become stale while it waited for a worker', async () => {
    const { receive, sent, inference } = connected();
    inference.beforeTitles = async () => void vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 7_200_000);
    await receive(mention()).finally(() => vi.restoreAllMocks());
    expect(sent).toEqual([]);
  });

  test('keeps for good only the rows whose reply follows a post', async () => {
    const { receive, store } = connected();
    const posts = [mention(), issue('1', 'Help'), issue('2', 'Valves leak oil', 'The valves leak oil.')];
    for (const post of posts) await receive(post);
    store.ledger.prune(Date.now() + 1);
    expect(posts.map((post) => store.ledger.has(post))).toEqual([false, true, false]);
  });

  test('lets a repeated event draw no second reply', async () => {
    const { bot, receive, sent } = connected();
    bot.receive(mention());
    await receive(mention());
    await receive(mention());
    expect(sent).toHaveLength(1);
  });

  test('carries a waiting post, as last edited, over a restart', async () => {
    const first = connected();
    const release = holdTitles(first);
    first.bot.receive(issue('1', 'Help', 'Valves leak oil'));
    await eventually(() => expect(first.inference.titleJobs).toHaveLength(1));
    first.bot.update(issue('1', 'Help', BODY, 2));
    await first.bot.stop();
    release();

    const second = connected({ store: first.store });
    await second.settled();
    expect([first.sent, second.sent]).toEqual([[], [{ titles: TITLES, links: [] }]]);
  });

  test.each([
    ['arrived', '99', 0],
    ['did not arrive', undefined, 1],
  ])('asks the platform about a reply that was being sent and %s', async (_, found, sends) => {
    const { bot, store } = newBot();
    bot.receive(mention());
    store.ledger.startSending(store.ledger.entry(mention()));
    const outlet = { policy: async () => ({}), send: vi.fn(async () => '100'), findReply: async () => found };
    bot.connect('test', outlet);
    await eventually(() => expect(store.ledger.unfinished('test')).toEqual([]));
    expect(outlet.send).toHaveBeenCalledTimes(sends);
  });

  test.each([
    ['a fault', new Error('502'), 0, MAX_FAILURES],
    ['a fault, counting those before a restart', new Error('502'), 4, MAX_FAILURES - 4],
    ['a refusal', new RefusedError('410'), 0, 1],
  ])('bounds the tries after %s', async (_, error, earlierFailures, tries) => {
    const { bot, store, logged } = newBot();
    bot.receive(mention());
    for (let i = 0; i < earlierFailures; i++) store.ledger.countFailure(mention());
    const outlet = {
      policy: async () => ({}),
      send: vi.fn().mockRejectedValue(error),
      findReply: async () => undefined,
    };
    bot.connect('test', outlet);
    await eventually(() => expect(store.ledger.unfinished('test')).toEqual([]));
    expect(outlet.send).toHaveBeenCalledTimes(tries);
    expect(logged.at(-1)).toMatchObject({ message: 'Gave up on a reply', error: error.message });
  });
});
