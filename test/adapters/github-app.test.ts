import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { readCommand } from '../../adapters/github/read-command.ts';
import { readSettings, repoSettings } from '../../adapters/github/repo-settings.ts';
import { withPrefixOf } from '../../adapters/github/retitle.ts';
import { eventually } from '../fakes/eventually.ts';
import { deliver } from '../fakes/github/github.ts';
import { BYSTANDER, botUser, REPO, SLUG, TRIAGER, timestamp, WRITER } from '../fakes/github/world.ts';
import { newGitHub, startApp, storedTitles } from '../fakes/platforms.ts';
import { fill } from '../fakes/workspace.ts';

const PUMP = { title: 'Pump stalls under heavy load', body: 'The pump stalls under heavy load.' };
const WEAK = { ...PUMP, title: 'Help' };
const DISCUSSION = { category: {} };
const OLD = { created_at: '2020-01-01T00:00:00Z', updated_at: '2020-01-01T00:00:00Z' };

async function newApp(options = {}, host?: string) {
  const github = await newGitHub(host);
  const app = await startApp(github, options);
  /** Opens a topic, and returns the bot's comments on it. */
  async function commentsOn(fields, repository = github.repo, more = {}): Promise<string[]> {
    const number = await github.open(fields, repository, more);
    await app.settled();
    return github.botComments(number, repository);
  }
  const linksFor = async (repository = github.repo) =>
    (await commentsOn(WEAK, repository))[0].match(/^- .*/gm) ?? [];
  async function say(number: number, body: string, user?): Promise<string[]> {
    const before = github.botComments(number).length;
    await github.comment(number, body, user);
    await app.settled();
    return github.botComments(number).slice(before);
  }
  const stored = (titles: string[]) => eventually(() => expect(storedTitles(app).sort()).toEqual(titles));
  return { ...app, github, commentsOn, linksFor, say, stored };
}

describe('webhooks', () => {
  test('one is acknowledged once it is in the ledger, without waiting for titles', async () => {
    const { github, store, inference } = await newApp();
    inference.beforeTitles = () => new Promise(() => {});
    github.webhookUrl += '/any/path';
    await github.open(WEAK);
    expect([github.deliveries[0].status, store.ledger.unfinished('github')]).toEqual([
      'OK',
      [{ platform: 'github', id: '501/1' }],
    ]);
  });

  test('a bad signature, a huge body and a body that is no event change nothing', async () => {
    const { github, webhooks, store } = await newApp();
    const url = github.webhookUrl;
    const payload = { action: 'opened', issue: github.add(WEAK), repository: github.repo };
    expect(await deliver(url, 'issues', payload, 'another secret')).toBe(401);
    expect((await webhooks.inject({ method: 'POST', url: '/', payload })).statusCode).toBe(401);
    const huge = { ...payload, padding: 'a'.repeat(6 * 2 ** 20) };
    expect((await webhooks.inject({ method: 'POST', url: '/', payload: huge })).statusCode).toBe(413);
    expect(await deliver(url, 'issues', '{"action":')).toBe(400);
    expect(await deliver(url, 'ping', { zen: 'Ready.' })).toBe(202);
    expect([store.collections.all(), github.requests]).toEqual([[], []]);
  });

  test('those that were missed are fetched after downtime, and answered as the post is now', async () => {
    const first = await newApp();
    const { github, store } = first;
    first.watch();
    await eventually(() => expect(store.notes.get('github deliveries checked at')).toBeDefined());
    await first.commentsOn(PUMP);
    await first.stop();
    const missed = await github.open({ title: 'Help', body: 'Valves leak' });
    await github.change(missed, { body: 'Hoses burst' });

    (await startApp(github, { store })).watch();
    await eventually(() =>
      expect(github.botComments(missed)).toEqual([expect.stringContaining('About hoses')]),
    );
    await eventually(() =>
      expect(github.deliveries.map(({ status }) => status)).toEqual(['OK', 'failed', 'failed', 'OK', 'OK']),
    );
  });
});

describe('unasked', () => {
  test('under a fine title, the links come first and the titles are folded away', async () => {
    const { commentsOn } = await newApp();
    await commentsOn(PUMP);
    expect((await commentsOn(PUMP))[0].replace(/titles [\da-f]+/, 'titles')).toBe(`<!-- titlesmith -->

**Related posts**

- [Pump stalls under heavy load](https://redirect.github.com/Acme/Widgets/issues/1) (open)

<details><summary>Other titles</summary>

1. About pump
2. About stalls
3. About under

<sub>To use a title, comment <code>/retitle 1</code>.</sub>
</details>

<!-- titles -->`);
  });

  test.each([
    ['a pull request', { pull_request: {} }, {}, 0],
    ["a bot's issue", { user: botUser('other') }, {}, 1],
    ["a hidden member's issue", { user: WRITER }, {}, 1],
    ['a transferred issue', {}, { changes: { old_issue: {} } }, 1],
    ["a member's issue", { author_association: 'MEMBER' }, {}, 1],
  ])('%s gets no comment', async (_, fields, more, links) => {
    const { github, commentsOn, linksFor } = await newApp({ mode: 'always' });
    expect(await commentsOn({ ...PUMP, ...fields }, github.repo, more)).toEqual([]);
    expect(await linksFor()).toHaveLength(links);
  });

  test('a member gets links, but no titles', async () => {
    const { commentsOn, inference } = await newApp();
    await commentsOn(PUMP);
    expect(await commentsOn({ ...WEAK, author_association: 'OWNER' })).toEqual([
      expect.stringMatching(/Related posts.*\(open\)$/s),
    ]);
    expect(inference.titleJobs).toEqual([]);
  });

  test.each(['github.com', 'git.example.com'])(
    'on %s, a discussion gets a comment that is edited and removed, and can be linked',
    async (host) => {
      const { github, commentsOn, settled, linksFor } = await newApp({}, host);
      expect(await commentsOn({ ...DISCUSSION, title: 'Help', body: 'Valves leak' })).toEqual([
        expect.stringContaining('About valves'),
      ]);
      await github.change(1, { body: PUMP.body }).then(settled);
      expect(github.botComments(1)).toEqual([expect.stringContaining('About pump')]);
      await github.change(1, PUMP).then(settled);
      expect(github.botComments(1)).toEqual([]);
      await github.change(1, { answer_chosen_at: timestamp() }, 'answered');
      expect(await linksFor()).toEqual([expect.stringMatching(/discussions\/1\) \(answered\)$/)]);
    },
  );

  test("on Enterprise Server, a link is not the issue's own URL, which would leave a back-reference", async () => {
    const { commentsOn, linksFor } = await newApp({}, 'git.example.com');
    await commentsOn(PUMP);
    expect(await linksFor()).toEqual([
      `- [${PUMP.title}](https://git.example.com/Acme/Widgets/issues?q=1) (open)`,
    ]);
  });

  test('a link shows the present title and state, whatever is delivered or imported late', async () => {
    const { github, store, commentsOn, linksFor, stored } = await newApp();
    await commentsOn(PUMP);
    await github.change(1, { title: 'Heavy load stalls the pump', state: 'closed' }, 'closed');
    await github.send('issues', { ...github.deliveries[0].payload, action: 'edited' });
    await fill(store, 'acme/widgets', [{ repo: 'acme/widgets', number: 1, ...PUMP }]);
    await stored(['Heavy load stalls the pump']);
    expect(await linksFor()).toEqual([
      '- [Heavy load stalls the pump](https://redirect.github.com/Acme/Widgets/issues/1) (closed)',
    ]);
  });

  test('an issue that was deleted without an event is not linked, and is dropped', async () => {
    const { github, commentsOn, linksFor, stored } = await newApp();
    await commentsOn(PUMP);
    github.repo.topics.delete(1);
    expect(await linksFor()).toEqual([]);
    await stored(['Help']);
  });

  test.each([
    [
      'a secondary rate limit',
      (github) => github.faults.push({ status: 403, headers: { 'retry-after': '0' } }),
      1,
    ],
    ['a 502 after the comment was made', (github) => github.faults.push({ status: 502, saves: true }), 1],
    [
      'a long rate limit',
      (github) => github.faults.push(...Array(9).fill({ status: 403, headers: { 'retry-after': '0' } })),
      1,
    ],
    ['a 410', (github) => github.faults.push({ status: 410 }), 0],
  ])(
    "%s ends with the right number of comments, among others' that bear the marker",
    async (_, arrange, count) => {
      const { github, settled } = await newApp();
      const issue = github.add(WEAK);
      for (const user of [BYSTANDER, BYSTANDER, botUser('other')])
        github.addComment(github.repo, 1, '<!-- titlesmith --> me too', user);
      arrange(github);
      await github.send('issues', { action: 'opened', issue, repository: github.repo }).then(settled);
      expect(github.botComments(1).slice(1)).toHaveLength(count);
    },
  );

  test('an expired token is replaced', async () => {
    const { github, commentsOn } = await newApp();
    await commentsOn(PUMP);
    github.tokens.clear();
    expect(await commentsOn(WEAK)).toHaveLength(1);
  });
});

describe('commands', () => {
  test("/retitle does not take a title that was made for someone else's snippet", async () => {
    const { github, commentsOn, say } = await newApp({ mode: 'always' });
    await commentsOn(WEAK);
    await say(1, '/title hoses burst', TRIAGER);
    const titles = [];
    for (const user of [undefined, TRIAGER]) {
      await say(1, '/retitle 1', user);
      titles.push(github.repo.topics.get(1).title);
    }
    expect(titles).toEqual(['About pump', 'About hoses']);
  });

  test('a 502 while a link is checked only delays the answer', async () => {
    const { github, say } = await newApp({ mode: 'off' });
    for (const _ of [1, 2]) await github.open(PUMP);
    github.beforeRequest = async (route) => {
      if (!route.endsWith('/issues/:number')) return;
      github.beforeRequest = async () => {};
      throw new Error('Down');
    };
    expect(await say(2, '/similar')).toEqual([expect.stringContaining('/issues/1)')]);
  });

  test.each([
    ['an issue', {}],
    ['a pull request', { pull_request: {} }],
    ['a discussion', DISCUSSION],
  ])('work on %s', async (_, kind) => {
    const { github, say } = await newApp({ mode: 'off', userLimit: 99 });
    await github.open(PUMP);
    const number = await github.open({ ...PUMP, title: 'wallet: help', ...kind });
    const titleNow = () => github.repo.topics.get(number).title;
    expect(await say(number, '/retitle 1')).toEqual([expect.stringContaining('no titles here yet')]);
    expect(await say(number, '/title')).toEqual([expect.stringMatching(/^(?!.*Related).*1\. About pump/s)]);
    expect(await say(number, '/similar')).toEqual([expect.stringMatching(/^(?!.*About).*issues\/1\)/s)]);
    expect(await say(number, '/summarize')).toEqual([expect.stringContaining('found no code')]);
    expect(await say(number, '/Summarise\n```java\nvoid stop_all() {}\n```')).toEqual([
      expect.stringMatching(/-->\n\n\*\*Summaries\*\*\n\n- `stop_all`: Does stop\\_all\.$/),
    ]);
    expect(await say(number, `@${SLUG} hello`, botUser('other'))).toEqual([`@${SLUG} hello`]);

    expect(await say(number, '/retitle 2', BYSTANDER)).toEqual([expect.stringContaining('Only the author')]);
    expect(await say(number, '/retitle 4')).toEqual([expect.stringContaining('from 1 to 3')]);
    expect(titleNow()).toBe('wallet: help');
    for (const [i, user] of [undefined, TRIAGER, WRITER].entries()) {
      expect(await say(number, `/retitle ${i + 1}`, user)).toEqual([]);
      expect(titleNow()).toBe(`wallet: About ${['pump', 'stalls', 'under'][i]}`);
    }
  });

  test.each([
    ['Thanks!\r\n/Title', { wants: 'titles' }],
    ['@bot /similar\n```\nx\n```', { wants: 'links', snippet: '\n```\nx\n```' }],
    ['/retitle 2', { retitle: '2' }],
    ['/summarize the Parser class above', { wants: 'summaries' }],
    ['/summarize `void a() {}`', { wants: 'summaries', snippet: ' `void a() {}`' }],
    ['cc @Bot[bot], look', {}],
    ['/title valves leak', { wants: 'titles', snippet: ' valves leak' }],
    ['/similar\nI think someone reported this last week', { wants: 'links' }],
    ['> ```\n> x\n> ```\n\n/title', { wants: 'titles' }],
  ])('%j is a command', (body, command) => {
    expect(readCommand(body, 'bot')).toEqual(command);
  });

  test.each([
    '> /title',
    '> quoted\n/title',
    '    /title',
    '~~~\n/retitle 1\n~~~',
    '`/title`',
    '<!-- @bot -->',
    'Use <code>/retitle 1</code> or <code>@bot</code>',
    'see /title',
    '/titles',
    '/title/x',
    '@bot-two @bot/team me@bot',
  ])('%j is none', (body) => {
    expect(readCommand(body, 'bot')).toBeUndefined();
  });

  test.each([
    ['net/http: broken', 'net/http: New'],
    ['[Bug]: broken', '[Bug]: New'],
    ['[gui] rpc, wallet: broken', '[gui] rpc, wallet: New'],
    ['TypeError: broken', 'New'],
    ['Please help: broken', 'New'],
    ['std::vector broken', 'New'],
  ])('%j keeps its prefix as %j', (old, expected) => {
    expect(withPrefixOf(old, 'New')).toBe(expected);
  });
});

describe('installations', () => {
  test('installing indexes the whole history, closed issues and discussions too, without a comment', async () => {
    const { github, stored } = await newApp();
    github.add({ title: 'Closed', state: 'closed', user: null });
    github.add({ title: 'Pull', pull_request: {} });
    github.add({ title: 'Talk', ...DISCUSSION });
    await github.send('installation', { action: 'created' });
    await stored(['Closed', 'Talk']);
    expect(github.repo.comments.size).toBe(0);
  });

  test.each([
    ['issues', 'transferred', (github) => ({ issue: github.repo.topics.get(1), repository: github.repo })],
    ['repository', 'deleted', (github) => ({ repository: github.repo })],
    ['installation_repositories', 'removed', (github) => ({ repositories_removed: [github.repo] })],
    ['installation', 'deleted', () => ({})],
  ])('nothing is kept after %s %s', async (event, action, fields) => {
    const { github, commentsOn, stored } = await newApp();
    await commentsOn(PUMP);
    github.repo.isInstalled = false;
    await github.send(event, { action, ...fields(github) });
    await github.send('issues', github.deliveries[0].payload);
    await stored([]);
  });

  test.each([
    ['was uninstalled', (github) => Object.assign(github, { isInstalled: false }), []],
    ['lost a repository', (github) => Object.assign(github.repo, { isInstalled: false }), []],
    ['was suspended', (github) => Object.assign(github, { suspendedAt: timestamp() }), [PUMP.title]],
  ])('at the start it finds that it %s', async (_, change, titles) => {
    const { github, commentsOn, stored, watch, logged } = await newApp();
    await commentsOn(PUMP);
    change(github);
    watch();
    await eventually(() => expect(github.requests.join()).toContain('/app/installations?'));
    await stored(titles);
    expect(logged.filter(({ error }) => error)).toEqual([]);
  });

  test("an earlier installation's uninstall, delivered late, deletes nothing of the present one", async () => {
    const { github, commentsOn, store } = await newApp();
    await commentsOn(PUMP);
    await github.send('installation', {
      action: 'deleted',
      installation: { id: 1 },
      repositories: [github.repo],
    });
    expect(store.posts.count(1)).toBe(1);
  });

  test('a rename is followed', async () => {
    const { github, commentsOn, linksFor } = await newApp();
    await commentsOn(PUMP);
    github.repo.full_name = 'Acme/Gadgets';
    github.repo.topics.get(1).html_url = 'https://github.com/Acme/Gadgets/issues/1';
    await github.send('repository', { action: 'renamed', repository: github.repo });
    expect(await linksFor()).toEqual([expect.stringContaining('/Acme/Gadgets/issues/1')]);
  });

  test('a public collection is shown to others only while GitHub says that it is public', async () => {
    const { bot, github, commentsOn, linksFor } = await newApp({ publicCollections: [REPO] });
    const shown = async () =>
      (await bot.desk.suggest({ body: PUMP.body, kind: 'question' })).links.length > 0;
    const change = (action: string) => {
      github.repo.private = action === 'privatized';
      return github.send('repository', { action, repository: github.repo });
    };
    await commentsOn(PUMP);
    expect(await shown()).toBe(true);
    await change('privatized');
    // An old event, delivered again, still calls it public.
    await github.send('issues', { ...github.deliveries[0].payload, action: 'edited' });
    expect(await shown()).toBe(false);
    expect(await linksFor()).toHaveLength(1);
    await change('publicized');
    await eventually(async () => expect(await shown()).toBe(true));
  });

  test('with no webhook, it polls: new posts, edits and commands are answered, and old ones are not', async () => {
    const github = await newGitHub();
    const old = github.add({ ...WEAK, ...OLD }).number;
    const app = await startApp(github, {}, { webhookSecret: undefined, pollMs: 20 });
    app.watch();
    await eventually(() => expect(storedTitles(app)).toEqual(['Help']));
    const has = (number: number, ...texts: string[]) =>
      eventually(() =>
        expect(github.botComments(number)).toEqual(texts.map((text) => expect.stringContaining(text))),
      );
    const [issue, discussion] = [await github.open(WEAK), await github.open({ ...WEAK, ...DISCUSSION })];
    await Promise.all([has(issue, 'About pump'), has(discussion, 'About pump')]);
    const moved = await github.open({ ...WEAK, events: [{ event: 'transferred' }] });
    await eventually(() =>
      expect(app.logged).toContainEqual(
        expect.objectContaining({ post: `501/${moved}`, message: 'Kept silent' }),
      ),
    );
    await github.change(issue, { body: 'Valves leak' });
    for (const number of [old, discussion]) await github.comment(number, '/title hoses burst');
    await Promise.all([
      has(issue, 'About valves'),
      has(old, 'About hoses'),
      has(discussion, 'About pump', 'About hoses'),
    ]);
  });
});

describe('the settings file', () => {
  test.each([
    ['mode: off', WEAK],
    ['Mode: Off', WEAK],
    ['\ufeffskipLabels:\r\n  - Security\r\n', { ...WEAK, labels: [{ name: 'security' }] }],
    ['skipAuthors: [Author]', WEAK],
    ['dryRun: true', WEAK],
    ['dry_run: true', WEAK],
  ])('%j keeps it quiet', async (settings, issue) => {
    const { github, commentsOn, logged } = await newApp();
    github.repo.settings = settings;
    expect(await commentsOn(issue)).toEqual([]);
    expect(logged).toMatchObject([{ post: '501/1', reason: expect.any(String) }]);
  });

  test('a typo in it removes no comment', async () => {
    const { github, commentsOn, settled } = await newApp();
    const before = await commentsOn(WEAK);
    github.repo.settings = 'titels: 2';
    await github.change(1, { body: 'Valves leak' }).then(settled);
    expect(github.botComments(1)).toEqual(before);
  });

  test('a dry run changes no title either', async () => {
    const { github, commentsOn, say } = await newApp();
    await commentsOn(WEAK);
    github.repo.settings = 'dryRun: true';
    expect([await say(1, '/retitle 1'), await say(1, '/title'), github.repo.topics.get(1).title]).toEqual([
      [],
      [],
      'Help',
    ]);
  });

  test('it sets the counts and the cut-off', async () => {
    const { github, commentsOn } = await newApp();
    for (const title of ['Dark theme', 'Readme typo']) await commentsOn({ title, body: title });
    github.repo.settings = 'titles: 1\nlinks: 1\ncutOff: 0';
    expect((await commentsOn(WEAK))[0].match(/^(?:\d\.|-) /gm)).toEqual(['1. ', '- ']);
  });

  test('someone who asks is told of an unknown key, with the nearest right one', async () => {
    const { github, say } = await newApp();
    github.repo.settings = 'skiplabel: [a]\ntitles: 1';
    const [answer] = await say(await github.open(WEAK), '/title');
    expect(answer).toContain('"skiplabel" is no setting; the nearest is "skipLabels"');
    expect(answer).not.toContain('2. ');
  });

  test.each([
    ['titles: 30', '"titles": expected number to be <=10'],
    ['mode: [', 'line 1 is not valid YAML'],
    ['- a', 'it must hold lines such as'],
    ['mode: *a', 'not valid YAML'],
  ])('%j is faulty', (text, cause) => {
    expect(readSettings(text).problem).toContain(cause);
  });

  test.each([
    ['a public one', false, false, 1],
    ['a private one', true, true, 0],
    ['one that became private without an event', false, true, 0],
  ])('linking to %s', async (_, wasPrivate, isPrivate, count) => {
    const { github, commentsOn, linksFor } = await newApp();
    const other = github.addRepository('Acme/Parts', { private: wasPrivate });
    await commentsOn(PUMP, other);
    other.private = isPrivate;
    const linking = github.addRepository('Acme/Docs', {
      private: true,
      settings: 'linkedRepositories: [acme/parts]',
    });
    expect([await linksFor(), await linksFor(linking)].map(({ length }) => length)).toEqual([0, count]);
  });

  test('the published schema is that of the settings', () => {
    expect(JSON.parse(readFileSync('docs/titlesmith.schema.json', 'utf8'))).toEqual(
      z.toJSONSchema(repoSettings),
    );
  });
});
