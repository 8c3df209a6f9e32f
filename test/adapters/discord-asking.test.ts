import { GatewayIntentBits as Intent, RESTJSONErrorCodes } from 'discord-api-types/v10';
import { expect, test, vi } from 'vitest';
import { startDiscord } from '../../adapters/discord/discord.ts';
import { NEEDS_INTENT } from '../../adapters/discord/messages.ts';
import type { FakeDiscord } from '../fakes/discord/discord.ts';
import { BOT, BOT_ID, BOT_ROLE, BYSTANDER, DM } from '../fakes/discord/world.ts';
import { eventually } from '../fakes/eventually.ts';
import { answerTo, logIn, newDiscord } from '../fakes/platforms.ts';
import { fill, newBot } from '../fakes/workspace.ts';

const MENTION = `<@${BOT_ID}>`;
const QUESTION = `${MENTION} pump stalls`;
const TITLES = '**Suggested titles**\n1. About pump\n2. About stalls';

function replyTo(discord: FakeDiscord, message) {
  return eventually(() => {
    expect(discord.repliesTo(message)).toHaveLength(1);
    return discord.repliesTo(message)[0].content;
  });
}

test('only a person who mentions the bot is answered, with no privileged intent', async () => {
  const discord = await newDiscord();
  await logIn(discord);
  const first = discord.write(QUESTION);
  expect(await replyTo(discord, first)).toBe(TITLES);
  discord.write('pump stalls');
  discord.write(QUESTION, { user: { ...BOT, id: '5' } });
  discord.write('thanks, valves leak', { replyTo: discord.repliesTo(first)[0] });
  discord.write(`>>> quoted\n${QUESTION}`);
  expect(await replyTo(discord, discord.write(`<@!${BOT_ID}> pump stalls`))).toBe(TITLES);
  expect(discord.nonces.size).toBe(2);
  expect(discord.gateway.intents).toBe(Intent.Guilds | Intent.GuildMessages | Intent.DirectMessages);
});

test('a direct message needs no mention, and gets only what the operator made public', async () => {
  const discord = await newDiscord();
  const { store } = await logIn(discord, { publicCollections: ['faq'] });
  await fill(store, 'faq', [{ id: 1, title: 'Pump stalls' }]);
  await fill(store, 'other', [{ id: 2, title: 'Pump stalls' }]);
  expect(await replyTo(discord, discord.write('pump stalls', { channel: DM }))).toBe(
    `${TITLES}\n\n**Related posts**\n- Pump stalls <https://stackoverflow.com/q/1>`,
  );
});

test.each([
  [
    'a long paste',
    { 'message.txt': 'It stalls:\n```js\npump();```' },
    { prose: 'It stalls:', code: ['pump();'] },
  ],
  ['a source file', { 'a.py': '# ```\r\npump()\r\n', 'a.png': 'x' }, { prose: '', code: ['# ```\npump()'] }],
  [
    'UTF-16',
    { 'out.log': Buffer.from('\ufeffpump stalls', 'utf16le') },
    { prose: '', code: ['pump stalls'] },
  ],
])('%s is read', async (_, files, content) => {
  const discord = await newDiscord();
  const { inference } = await logIn(discord);
  await replyTo(discord, discord.write(MENTION, { files }));
  expect(inference.titleJobs).toMatchObject([{ content }]);
});

test.each([
  [{ 'a.png': 'x' }, /not pictures or other files/],
  [{ 'a.zip': 'PK\0\0' }, /not pictures or other files/],
  [{ 'big.log': 'x'.repeat(2 ** 20 + 1) }, /up to 1 MiB/],
])('an attachment that cannot be read is named as the cause', async (files, notice) => {
  const discord = await newDiscord();
  await logIn(discord);
  expect(await replyTo(discord, discord.write(MENTION, { files }))).toMatch(notice);
});

test.each([
  [true, TITLES],
  [false, NEEDS_INTENT],
])("a mention in reply to someone's snippet, when the intent is %s", async (hasIntent, expected) => {
  const discord = await newDiscord({ hasIntent });
  await logIn(discord);
  const replyToSnippet = { replyTo: discord.write('pump stalls', { user: BYSTANDER }) };
  expect(await replyTo(discord, discord.write(`${MENTION} title this`, replyToSnippet))).toBe(expected);
});

test.each([
  [true, /About pump/],
  [false, /^That mentions my role/],
])("a mention of the bot's role, when the intent is %s", async (hasIntent, expected) => {
  const discord = await newDiscord({ hasIntent });
  await logIn(discord);
  expect(await replyTo(discord, discord.write(`<@&${BOT_ROLE}> pump stalls`))).toMatch(expected);
});

test('a forwarded message is read', async () => {
  const discord = await newDiscord();
  await logIn(discord);
  const message_snapshots = [{ message: { content: 'pump stalls', attachments: [] } }];
  const forwarded = discord.world.addMessage(DM, { author: BYSTANDER, content: '', message_snapshots });
  discord.deliver(forwarded);
  expect(await replyTo(discord, forwarded)).toBe(TITLES);
});

test('a mention that was deleted while the bot was down is not answered', async () => {
  const discord = await newDiscord();
  const first = await logIn(discord);
  first.inference.beforeTitles = () => new Promise(() => {});
  const { id } = discord.write(QUESTION);
  await eventually(() => expect(first.inference.titleJobs).toHaveLength(1));
  await first.stop();
  discord.deleteMessage(id);
  const { store } = await logIn(discord, { store: first.store });
  await eventually(() => expect(store.ledger.unfinished('discord')).toEqual([]));
  expect(discord.repliesTo(id)).toEqual([]);
});

test('the commands take a modal, a file or a message, and answer only whoever asked', async () => {
  const discord = await newDiscord();
  const { store, logged } = await logIn(discord, { publicCollections: ['faq'] });
  await fill(store, 'faq', [{ id: 1, title: 'Pump stalls' }]);
  const links = '**Related posts**\n- Pump stalls <https://stackoverflow.com/q/1>';
  async function byModal(command: string, text: string) {
    const opened = discord.command(command);
    await eventually(() => expect(opened.modal).toBeDefined());
    return discord.submit(opened, text);
  }
  const asked = [
    await byModal('title', 'pump\nstalls'),
    await byModal('similar', 'pump\nstalls'),
    await byModal('similar', 'valves leak'),
    discord.command('title', { file: { 'a.js': 'pump.stalls()' } }),
    discord.useMenu('Suggest titles', discord.write('pump stalls', { user: BYSTANDER })),
    discord.command('help'),
  ];
  expect((await Promise.all(asked.map(answerTo))).map(({ content }) => content)).toEqual([
    TITLES,
    links,
    'I found no related post.',
    TITLES,
    `${TITLES}\n\n${links}`,
    expect.stringContaining('`/forget`'),
  ]);
  expect(asked.every(({ isEphemeral }) => isEphemeral)).toBe(true);
  expect(JSON.stringify(logged)).not.toContain('token');
});

test('Java is summarised on request, and a long class as far as a message goes', async () => {
  const discord = await newDiscord();
  await logIn(discord);
  const methods = (name: string) => Array.from({ length: 30 }, (_, i) => `void ${name}${i}() {}`).join('\n');
  const opened = discord.command('summarize');
  await eventually(() => expect(opened.callbackType).toBe(9));
  const asked = [
    discord.submit(opened, 'void stop_all() {}'),
    discord.useMenu(
      'Summarize Java methods',
      discord.write('```java\nvoid go() {}\n```', { user: BYSTANDER }),
    ),
    discord.command('summarize', { file: { 'pump.py': 'def go(): pass' } }),
    discord.command('summarize', { file: { 'Pump.java': methods('go') } }),
    discord.command('summarize', { file: { 'Pump.java': methods('x'.repeat(100)) } }),
  ];
  expect((await Promise.all(asked.map(answerTo))).map(({ content }) => content)).toEqual([
    '**Summaries**\n- **stop\\_all**: Does stop\\_all.',
    '**Summaries**\n- **go**: Does go.',
    'I summarise Java only, and this is another language.',
    expect.stringMatching(/Does go19\.\nAnd 10 more; send the rest on their own\.$/),
    expect.stringMatching(/x7\.\nAnd 22 more/),
  ]);
});

test('a command is acknowledged without waiting for titles, and is answered after a restart', async () => {
  const discord = await newDiscord();
  const first = await logIn(discord);
  first.inference.beforeTitles = () => new Promise(() => {});
  const asked = discord.command('title', { file: { 'a.js': 'pump.stalls()' } });
  await eventually(() => expect([asked.callbackType, first.inference.titleJobs.length]).toEqual([5, 1]));
  await first.stop();
  await logIn(discord, { store: first.store });
  expect((await answerTo(asked)).content).toBe(TITLES);
});

test('a server over its limit is told so at each command, and one that is not allowed is told that', async () => {
  const discord = await newDiscord();
  const allowed: string[] = [];
  await logIn(discord, { tenantLimit: 1, allowed });
  const ask = async () =>
    (await answerTo(discord.command('title', { file: { 'a.js': 'pump.stalls()' } }))).content;
  const busy = 'People here have asked a lot just now; please try again in a minute.';
  expect([await ask(), await ask(), await ask()]).toEqual([TITLES, busy, busy]);
  allowed.push('discord:1');
  expect(await ask()).toMatch(/has not opened it for use here/);
});

test('a resumed session answers what it missed, and nothing twice', async () => {
  const discord = await newDiscord();
  const { logged } = await logIn(discord);
  const before = discord.write(QUESTION);
  await replyTo(discord, before);
  discord.nonces.clear();
  discord.gateway.drop();
  discord.deliver(before);
  await replyTo(discord, discord.write(QUESTION));
  await eventually(() => expect(logged.filter(({ message }) => message === 'Replied')).toHaveLength(2));
  expect([discord.gateway.resumes, discord.repliesTo(before).length]).toEqual([1, 1]);
});

test('it opens as many shards as Discord asks for', async () => {
  const discord = await newDiscord({ shardCount: 2 });
  await logIn(discord);
  expect(discord.gateway.shards.map(String).sort()).toEqual(['0,2', '1,2']);
  expect(await replyTo(discord, discord.write(QUESTION))).toBe(TITLES);
});

test('a reply that was sent but not recorded is found, pages later and with its nonce forgotten', async () => {
  const discord = await newDiscord();
  const first = await logIn(discord);
  const finish = vi.spyOn(first.store.ledger, 'finish').mockImplementation(() => void first.bot.stop());
  const question = discord.write(QUESTION);
  for (let i = 0; i < 150; i++) discord.write('chatter');
  await eventually(() => expect(finish).toHaveBeenCalled());
  await first.stop();
  finish.mockRestore();
  discord.nonces.clear();

  const { logged } = await logIn(discord, { store: first.store });
  await eventually(() => expect(logged.at(-1)).toMatchObject({ message: 'Found an earlier reply' }));
  expect(discord.repliesTo(question)).toHaveLength(1);
});

test('where it may not read the history, it answers with a plain message', async () => {
  const discord = await newDiscord();
  await logIn(discord);
  discord.faults.push({
    status: 400,
    code: RESTJSONErrorCodes.CannotReplyWithoutPermissionToReadMessageHistory,
  });
  const question = discord.write(QUESTION);
  await replyTo(discord, question);
  expect(discord.repliesTo(question)[0].message_reference).toBeUndefined();
});

test('where it may not write, it tries once and logs the code', async () => {
  const discord = await newDiscord();
  const { logged } = await logIn(discord);
  discord.faults.push({ status: 403, code: RESTJSONErrorCodes.MissingPermissions });
  const question = discord.write(QUESTION);
  await eventually(() => expect(logged.at(-1)).toMatchObject({ error: 'Discord error 50013: Refused' }));
  expect(discord.repliesTo(question)).toEqual([]);
});

test('a wrong token is one sentence', async () => {
  const { apiUrl } = await newDiscord();
  const { bot, log } = newBot();
  await expect(startDiscord(bot, { token: 'wrong', apiUrl }, log)).rejects.toThrow(
    /^Discord refused DISCORD_TOKEN;/,
  );
});
