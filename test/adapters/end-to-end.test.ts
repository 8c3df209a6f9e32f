import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { escapeText as escapeForDiscord } from '../../adapters/discord/render.ts';
import { escapeText as escapeForGitHub } from '../../adapters/github/render.ts';
import { FakeDiscord } from '../fakes/discord/discord.ts';
import { BOT_ID, DISCORD_TOKEN } from '../fakes/discord/world.ts';
import { eventually } from '../fakes/eventually.ts';
import { FakeGitHub } from '../fakes/github/github.ts';
import { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET } from '../fakes/github/world.ts';
import { START_TIMEOUT_MS, Titlesmith } from '../fakes/titlesmith.ts';

const REPLY_TIMEOUT_MS = 120_000;
const LOGGED_IN = 'Logged in to Discord';

const ISSUES = [
  {
    title: 'Crash when the config file is empty (@ada, #3)',
    body: 'The server crashes at startup if config.yaml is empty.\n\n```\nTypeError: config is null\n```',
    state: 'closed',
  },
  { title: 'Add a dark theme', body: 'The dashboard is too bright at night.', state: 'open' },
  { title: 'Typo in the install guide', body: 'It says "recieve" in step two.', state: 'open' },
].map((issue, i) => ({ repo: 'acme/widgets', number: i + 1, created: '2025-03-01', ...issue }));
const QUESTIONS = [
  {
    id: 101,
    title: 'How to sort a dict by value?',
    body: 'I want to sort a Python dictionary by its values.',
  },
  { id: 102, title: 'Centre a div', body: 'How do I centre a div with CSS flexbox?' },
];

const CRASH =
  'With an empty config.yaml file the server crashes at startup.\n\n```\nTypeError: config is null\n```';
const SORT =
  'I want to sort this Python dictionary by its values, highest score first, but sorted() gives only the keys.\n```python\nscores = {"a": 3, "b": 1}\n```';

const folder = mkdtempSync(join(tmpdir(), 'titlesmith-'));
const discord = new FakeDiscord();
const github = new FakeGitHub();
let titlesmith: Titlesmith;

function importRows(collection: string, rows: object[]) {
  writeFileSync(join(folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  return titlesmith.run('import', 'rows.jsonl', '--collection', collection);
}

/** The model's titles change with its weights and with the CPU, so the same server is asked for them. */
async function titleLines(
  body: string,
  kind: string,
  escapeText: (text: string) => string,
): Promise<string[]> {
  const { titles } = await titlesmith.suggest({ body, kind });
  expect(titles).toHaveLength(3);
  return titles.map(({ text }, i) => `${i + 1}. ${escapeText(text)}`);
}

function replyTo(message: ReturnType<FakeDiscord['write']>) {
  return eventually(() => {
    expect(discord.repliesTo(message)).toHaveLength(1);
    return discord.repliesTo(message)[0]!;
  }, REPLY_TIMEOUT_MS);
}

async function open(issue: Parameters<FakeGitHub['open']>[0]): Promise<void> {
  github.webhookUrl = titlesmith.webhookUrl;
  await github.open(issue);
  expect(github.deliveries.at(-1)!.status).toBe('OK');
}

/** Without the lines that the renderer's own tests cover. */
const commentsOn = (number: number) =>
  github.botComments(number).map((text) => text.replace(/\n+<(?:sub|!-- titles ).*/g, ''));

function logged(line: RegExp): Promise<void> {
  return eventually(() => expect(titlesmith.log).toMatch(line), REPLY_TIMEOUT_MS);
}

beforeAll(async () => {
  await Promise.all([discord.start(), github.start()]);
  writeFileSync(join(folder, 'app.pem'), PRIVATE_KEY);
  titlesmith = new Titlesmith(folder, {
    DISCORD_TOKEN,
    DISCORD_API_URL: discord.apiUrl,
    GITHUB_APP_ID: String(APP_ID),
    GITHUB_PRIVATE_KEY_FILE: 'app.pem',
    GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
    GITHUB_API_URL: github.apiUrl,
    WEBHOOK_PORT: '0',
    TITLESMITH_PUBLIC_COLLECTIONS: 'questions',
  });
  for (const issue of ISSUES) github.add(issue);
  await importRows('acme/widgets', ISSUES);
  await titlesmith.serve(LOGGED_IN);
}, START_TIMEOUT_MS);

afterAll(async () => {
  await titlesmith.stop();
  await Promise.all([discord.close(), github.close()]);
  rmSync(folder, { recursive: true });
}, REPLY_TIMEOUT_MS);

describe('the built program, with the real models', { timeout: START_TIMEOUT_MS }, () => {
  test('answers a mention, with a link from an import made while it runs', async () => {
    const { stdout } = await importRows('questions', QUESTIONS);
    expect(stdout).toBe('Imported into questions: 2 added, 0 changed, 0 unchanged.\n');
    const message = discord.write(`<@${BOT_ID}> ${SORT}`);
    expect(await replyTo(message)).toMatchObject({
      content: [
        '**Suggested titles**',
        ...(await titleLines(SORT, 'question', escapeForDiscord)),
        '',
        '**Related posts**',
        '- How to sort a dict by value? <https://stackoverflow.com/q/101>',
      ].join('\n'),
      allowed_mentions: { parse: [], replied_user: false },
      flags: 4,
      nonce: message.id,
      message_reference: { message_id: message.id, fail_if_not_exists: true },
    });
  });

  test("shows Discord none of a repository's issues", async () => {
    const { content } = await replyTo(discord.write(`${CRASH} <@${BOT_ID}>`));
    const titles = await titleLines(CRASH, 'question', escapeForDiscord);
    expect(content).toBe(['**Suggested titles**', ...titles].join('\n'));
  });

  test('tells someone who only mentions it what to do', async () => {
    const { content } = await replyTo(discord.write(`<@${BOT_ID}>`));
    expect(content).toBe(
      'Mention me in a message that holds your question or code, and I will suggest titles for it.',
    );
  });

  test('answers a new issue with titles and the imported issue that it repeats', async () => {
    await open({ number: 10, title: 'Help', body: CRASH });
    await logged(/501\/10.*Replied|Replied.*501\/10/);
    expect(commentsOn(10)).toEqual([
      [
        '<!-- titlesmith -->',
        '',
        '**Suggested titles**',
        '',
        ...(await titleLines(CRASH, 'issue', escapeForGitHub)),
        '',
        '**Related posts**',
        '',
        '- [Crash when the config file is empty `(@ada,` `#3)`](https://redirect.github.com/Acme/Widgets/issues/1) (closed)',
      ].join('\n'),
    ]);
  });

  test('keeps silent on a well-titled new issue, which joins the collection', async () => {
    const issue = {
      number: 11,
      title: 'Export reports as CSV',
      body: 'Please let me export a report as a CSV file.',
    };
    await open(issue);
    await logged(/the title is fine and no post is related/);
    expect(github.botComments(11)).toEqual([]);
    const { similar } = await titlesmith.suggest({ body: issue.body, collection: 'ACME/widgets' });
    expect(similar).toMatchObject([{ title: issue.title, url: 'https://github.com/Acme/Widgets/issues/11' }]);
  });

  test('logs neither posts nor secrets', () => {
    expect(titlesmith.log).toContain('Replied');
    expect(titlesmith.log).not.toMatch(
      /dictionary|config\.yaml|CSV|fake-discord-token|fake-webhook-secret|ghs_/,
    );
  });

  test('comments once though it is killed before it records the comment', async () => {
    const issue = {
      number: 12,
      title: 'Help',
      body: 'When I send a large video through our nginx proxy, the progress bar freezes, and the log shows a reset connection. Small files upload fine, and so does the video without the proxy.',
    };
    const killed = new Promise((resolve) => {
      github.afterComment = async () => resolve(await titlesmith.stop('SIGKILL'));
    });
    await open(issue);
    await killed;
    github.afterComment = async () => {};

    await titlesmith.serve(LOGGED_IN);
    await logged(/Found an earlier reply/);
    await open(issue);
    const titles = await titleLines(issue.body, 'issue', escapeForGitHub);
    expect(commentsOn(12)).toEqual([
      ['<!-- titlesmith -->', '', '**Suggested titles**', '', ...titles].join('\n'),
    ]);
  });

  test('answers a mention once though it is killed before it records the reply', async () => {
    const killed = new Promise((resolve) => {
      discord.afterMessage = async () => resolve(await titlesmith.stop('SIGKILL'));
    });
    const message = discord.write(`<@${BOT_ID}> ${SORT}`);
    await killed;
    discord.afterMessage = async () => {};
    discord.nonces.clear();
    await titlesmith.serve(LOGGED_IN);
    await logged(/Found an earlier reply/);
    expect(discord.repliesTo(message)).toHaveLength(1);
  });

  test('ends cleanly on SIGTERM', async () => {
    expect(await titlesmith.stop()).toBe(0);
  });

  test('serves the API with no platform configured', async () => {
    mkdirSync(join(folder, 'bare'));
    const bare = new Titlesmith(join(folder, 'bare'));
    onTestFinished(async () => void (await bare.stop()));
    await bare.serve('The API listens');
    expect(await bare.suggest({ body: SORT, k: 1 })).toEqual({
      titles: [{ text: expect.any(String) }],
      similar: [],
    });
  });
});
