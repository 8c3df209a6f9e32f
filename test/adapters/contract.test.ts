/** What the bot promises on every platform. */
import { describe, expect, test, vi } from 'vitest';
import { BOT_ID, FORUM, GUILD } from '../fakes/discord/world.ts';
import { eventually } from '../fakes/eventually.ts';
import { SLUG } from '../fakes/github/world.ts';
import { logIn, newDiscord, newGitHub, startApp, storedTitles } from '../fakes/platforms.ts';

const BODY = 'The pump stalls under heavy load.';
const GOOD_TITLE = 'Pump stalls under heavy load';

async function onDiscord(options = {}) {
  const discord = await newDiscord({ hasIntent: true });
  const first = await logIn(discord, options);
  if (!options.allowed) await first.switchOn(FORUM);
  return {
    first,
    faults: discord.faults,
    ownName: `discord:${GUILD}`,
    restart: () => {
      discord.nonces.clear();
      return logIn(discord, { ...options, store: first.store });
    },
    open: async (title: string, body: string) => discord.post(title, body),
    repeat: async (id: string) => discord.deliver(discord.world.messages.get(id)),
    editBody: async (id: string, body: string) => discord.editMessage(id, body),
    editTitle: async (id: string, name: string) => void discord.changeThread(id, { name }),
    remove: async (id: string) => discord.deleteChannel(id),
    deleteReply: (id: string) => discord.deleteMessage(discord.repliesTo(id)[0].id),
    ask: async (id: string, text: string) =>
      void discord.write(text.replace('@bot', `<@${BOT_ID}>`), { channel: id }),
    replies: (id: string) =>
      [...discord.world.messages.values()].flatMap((each) =>
        each.channel_id === id && each.author.bot ? each.content : [],
      ),
  };
}

async function onGitHub(options = {}) {
  const github = await newGitHub();
  const first = await startApp(github, options);
  return {
    first,
    faults: github.faults,
    ownName: 'github:acme',
    restart: () => startApp(github, { ...options, store: first.store }),
    open: (title: string, body: string) => github.open({ title, body }),
    repeat: () => github.send('issues', github.deliveries[0].payload),
    editBody: (number: number, body: string) => github.change(number, { body }),
    editTitle: (number: number, title: string) => github.change(number, { title }),
    remove: (number: number) => github.change(number, {}, 'deleted'),
    deleteReply: (number: number) => github.deleteComment(github.repo.commentsOn(number)[0].id),
    ask: (number: number, text: string) => github.comment(number, text.replace('@bot', `@${SLUG}`)),
    replies: (number: number) => github.botComments(number),
  };
}

describe.each([
  ['discord', onDiscord],
  ['github', onGitHub],
])('on %s', (platform, start) => {
  async function started(options = {}) {
    const place = await start(options);
    const logged = (message: string, count = 1, bot = place.first) =>
      eventually(() => expect(bot.logged.filter((line) => line.message === message)).toHaveLength(count));
    async function answered(title = 'Help', body = BODY) {
      const id = await place.open(title, body);
      await eventually(() => expect(place.replies(id)).toHaveLength(1));
      await eventually(() => expect(place.first.store.ledger.unfinished(platform)).toEqual([]));
      return id;
    }
    return { ...place, logged, answered };
  }

  test('a good title draws silence, and its repeat a link', async () => {
    const { open, replies, logged, answered } = await started();
    const first = await open(GOOD_TITLE, BODY);
    await logged('Kept silent');
    const [reply] = replies(await answered(`${GOOD_TITLE} again`));
    expect(reply).toMatch(new RegExp(`Related posts.*${GOOD_TITLE}.*open.*1\\. About pump`, 's'));
    expect(replies(first)).toEqual([]);
  });

  test.each([
    ['a 429', { status: 429, headers: { 'retry-after': '0' } }],
    ['a 502', { status: 502 }],
    ['a 502 after the reply was made', { status: 502, saves: true }],
  ])('%s and a repeated event end with one reply', async (_, fault) => {
    const { faults, answered, repeat, replies } = await started();
    faults.push(fault);
    const id = await answered();
    await repeat(id);
    await answered('Help', 'Valves leak oil');
    expect([replies(id).length, faults]).toEqual([1, []]);
  });

  test('a reply that was sent but not recorded is found after a restart, and still follows edits', async () => {
    const { first, open, restart, replies, logged, editBody } = await started();
    const finish = vi.spyOn(first.store.ledger, 'finish').mockImplementation(() => void first.bot.stop());
    const id = await open('Help', BODY);
    await eventually(() => expect(finish).toHaveBeenCalled());
    await first.stop();
    finish.mockRestore();
    await logged('Found an earlier reply', 1, await restart());
    await editBody(id, 'Valves leak oil');
    await eventually(() => expect(replies(id)).toEqual([expect.stringContaining('About valves')]));
  });

  test('five quick edits leave one reply, about the last', async () => {
    const { open, editBody, replies, first } = await started();
    const id = await open('Help', BODY);
    for (const part of ['valve', 'hose', 'tank', 'gauge', 'nozzle'])
      await editBody(id, `The ${part} leaks oil.`);
    await eventually(() =>
      expect([replies(id), first.store.ledger.unfinished(platform)]).toEqual([
        [expect.stringContaining('About nozzle')],
        [],
      ]),
    );
  });

  test('the reply goes when nothing is left to say, and no later edit brings one', async () => {
    const { answered, editTitle, replies, logged, first } = await started();
    const id = await answered();
    await editTitle(id, GOOD_TITLE);
    await logged('Removed a reply');
    await editTitle(id, 'Bug');
    await eventually(() => expect(storedTitles(first)).toEqual(['Bug']));
    expect([replies(id), first.store.ledger.unfinished(platform)]).toEqual([[], []]);
  });

  test('a deleted reply never comes back', async () => {
    const { answered, deleteReply, editBody, replies, logged } = await started();
    const id = await answered();
    deleteReply(id);
    await editBody(id, 'Valves leak oil');
    await logged('Left a deleted reply deleted');
    expect(replies(id)).toEqual([]);
  });

  test('a deleted post is no longer stored', async () => {
    const { answered, remove, first } = await started();
    await remove(await answered());
    await eventually(() => expect(storedTitles(first)).toEqual([]));
  });

  test('a mention is answered about its snippet, or else about the post, but not from a quote or code', async () => {
    const { open, ask, replies, logged } = await started({ mode: 'off' });
    const id = await open('Help', BODY);
    for (const text of ['> @bot', '`@bot`', '```\n@bot\n```', '@bot a title for this, please'])
      await ask(id, text);
    await logged('Replied');
    await ask(id, '@bot\n```\nvalves.leak()\n```');
    await logged('Replied', 2);
    expect(replies(id).map((reply) => /1\. (.*)/.exec(reply)[1])).toEqual(['About pump', 'About valves']);
  });

  test('over the rate limit, a person is told so once', async () => {
    const { open, ask, replies, logged } = await started({ mode: 'off', userLimit: 2 });
    const id = await open('Help', BODY);
    for (let i = 0; i < 4; i++) await ask(id, '@bot');
    await Promise.all([logged('Replied', 2), logged('Kept silent', 3)]);
    expect(replies(id).filter((reply) => reply.includes('You have asked a lot just now'))).toHaveLength(1);
  });

  test('outside the allow-list, nothing is stored or answered', async () => {
    const allowed = [`${platform}:1`];
    const { open, ask, first, restart, ownName, replies, logged } = await started({ allowed });
    const id = await open('Help', BODY);
    await ask(id, '@bot valves leak oil');
    await first.stop();
    expect([storedTitles(first), replies(id), first.store.ledger.unfinished(platform)]).toEqual([[], [], []]);
    allowed.push(ownName);
    const second = await restart();
    await ask(id, '@bot valves leak oil');
    await logged('Replied', 1, second);
  });

  test('a title that holds a mention, Markdown and a link comes out as text', async () => {
    const { answered, replies } = await started({ mode: 'always' });
    const body = `${BODY} Its motor hums, gets hot, trips the breaker and smells burnt within minutes.`;
    await answered('@everyone **pump** [stalls](https://example.com) #1', body);
    const [reply] = replies(await answered(GOOD_TITLE, body));
    const shown = /^- .*/m.exec(reply)[0];
    expect(shown).toContain('everyone');
    expect(shown.replace(/\\.|`.*?`/g, '')).not.toMatch(/@|\*\*|#1\b.*#|https:\/\/example/);
  });
});
