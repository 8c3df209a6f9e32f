import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../adapters/github/github.ts';
import { MARKER } from '../../adapters/github/render.ts';
import { eventually } from '../fakes/eventually.ts';
import {
  APP_ID,
  deliver,
  FakeGitHub,
  INSTALLATION,
  issueEvent,
  PRIVATE_KEY,
  REPOSITORY,
  WEBHOOK_SECRET,
} from '../fakes/github.ts';
import { fill, newBot } from '../fakes/workspace.ts';

const PUMP = { number: 1, title: 'Pump stalls under load', body: 'The pump stalls under heavy load.' };

async function newApp() {
  const made = newBot({ mode: 'always', publicCollections: [REPOSITORY.full_name] });
  const github = await new FakeGitHub().start();
  const settings = {
    appId: APP_ID,
    privateKey: PRIVATE_KEY,
    webhookSecret: WEBHOOK_SECRET,
    apiUrl: github.apiUrl,
  };
  const server = startGitHub(made.bot, settings, made.log);
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(async () => void (await Promise.all([server.close(), github.close()])));

  async function send(payload: object, event = 'issues'): Promise<void> {
    expect(await deliver(url, event, payload)).toBe(202);
    await eventually(() => expect(made.store.ledger.unfinished('github')).toEqual([]));
  }
  /** Opens another issue about the pump, and returns the lines of its reply that are links. */
  async function linksForPump(repository = REPOSITORY): Promise<string[]> {
    await send(issueEvent('opened', { ...PUMP, number: 99 }, repository));
    return github.botComments(99, repository.full_name)[0]!.match(/^- .*/gm) ?? [];
  }
  return { ...made, github, server, url, send, linksForPump };
}

test('a webhook is acknowledged once it is in the ledger, without waiting for titles', async () => {
  const { url, store, inference } = await newApp();
  inference.beforeTitles = () => new Promise(() => {});
  expect(await deliver(`${url}/any/path`, 'issues', issueEvent('opened', PUMP))).toBe(202);
  expect(store.ledger.unfinished('github')).toEqual([{ platform: 'github', id: '501/1' }]);
});

test('a bad signature, a huge body and a body that is no event change nothing', async () => {
  const { url, server, store } = await newApp();
  const payload = issueEvent('opened', PUMP);
  expect(await deliver(url, 'issues', payload, 'another secret')).toBe(401);
  expect((await server.inject({ method: 'POST', url: '/', payload })).statusCode).toBe(401);
  const huge = { ...payload, padding: 'a'.repeat(6 * 2 ** 20) };
  expect((await server.inject({ method: 'POST', url: '/', payload: huge })).statusCode).toBe(413);
  expect(await deliver(url, 'issues', '{"action":')).toBe(400);
  expect(await deliver(url, 'ping', { zen: 'Keep it logically awesome.' })).toBe(202);
  expect(store.collections.all()).toEqual([]);
});

test.each([
  ['a pull request', issueEvent('opened', { ...PUMP, pull_request: {} }), 0],
  ["a bot's issue", issueEvent('opened', { ...PUMP, user: { id: 1, type: 'Bot' } }), 1],
  ['a transferred issue', { ...issueEvent('opened', PUMP), changes: { old_issue: {} } }, 1],
  ['an edit', issueEvent('edited', PUMP), 1],
])('%s gets no reply', async (_, payload, links) => {
  const { send, github, linksForPump } = await newApp();
  await send(payload);
  expect(await linksForPump()).toHaveLength(links);
  expect(github.botComments(1)).toEqual([]);
});

test('a link shows the present title and state, whatever is delivered or imported late', async () => {
  const { send, store, linksForPump } = await newApp();
  const opened = issueEvent('opened', PUMP);
  const edited = issueEvent('edited', { ...PUMP, title: 'Pump stalls' });
  await send(opened);
  await send(issueEvent('closed', { ...PUMP, title: 'Heavy load stalls the pump', state: 'closed' }));
  await send(edited);
  await send(opened);
  await fill(store, 'acme/widgets', [{ repo: 'acme/widgets', ...PUMP }]);
  expect(await linksForPump()).toEqual([
    '- [Heavy load stalls the pump](https://redirect.github.com/Acme/Widgets/issues/1) (closed)',
  ]);
});

test.each([
  ['issues', issueEvent('deleted', PUMP)],
  ['issues', issueEvent('transferred', PUMP)],
  ['repository', { action: 'deleted', repository: REPOSITORY, installation: INSTALLATION }],
  [
    'installation_repositories',
    { action: 'removed', repositories_removed: [REPOSITORY], installation: INSTALLATION },
  ],
  ['installation', { action: 'deleted', installation: INSTALLATION }],
])('an issue is no longer linked after %s $action', async (event, payload) => {
  const { send, github, linksForPump } = await newApp();
  const opened = issueEvent('opened', PUMP);
  await send(opened);
  await send(payload, event);
  await send(opened);
  expect(await linksForPump()).toEqual([]);
  expect(github.botComments(1)).toHaveLength(1);
});

test("one repository's issues are not linked from another", async () => {
  const { send, linksForPump } = await newApp();
  await send(issueEvent('opened', PUMP));
  expect(await linksForPump({ id: 502, full_name: 'Acme/Public' })).toEqual([]);
});

test.each([
  ['a 502', { status: 502 }, 1],
  ['a 502 after the comment was made', { status: 502, saves: true }, 1],
  ['a rate limit', { status: 403, headers: { 'retry-after': '0' } }, 1],
  ['a 410', { status: 410 }, 0],
])('%s ends with the right number of comments', async (_, fault, count) => {
  const { send, github } = await newApp();
  // They fill the first page, and look like the bot's.
  for (let i = 0; i < 3; i++) github.addPersonsComment(1, `${MARKER} me too`);
  github.faults.push(fault);
  await send(issueEvent('opened', PUMP));
  expect(github.botComments(1)).toHaveLength(count);
});

test('a public collection is shown to others only while its repository is public', async () => {
  const { bot, send, linksForPump } = await newApp();
  const shown = async () => (await bot.suggest({ body: PUMP.body, kind: 'question' })).links.length > 0;
  const change = (action: string) =>
    send(
      { action, repository: { ...REPOSITORY, private: action === 'privatized' }, installation: INSTALLATION },
      'repository',
    );
  await send(issueEvent('opened', PUMP));
  expect(await shown()).toBe(true);
  await change('privatized');
  expect(await shown()).toBe(false);
  await change('publicized');
  expect(await shown()).toBe(true);
  // Even if that event was missed, the next issue says so; its own repository still finds the others.
  expect(await linksForPump({ ...REPOSITORY, private: true })).toHaveLength(1);
  expect(await shown()).toBe(false);
});
