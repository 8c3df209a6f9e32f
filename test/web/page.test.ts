/** The page in Chromium, before the real API with fake models. */
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { renderReply } from '../../adapters/discord/render.ts';
import { renderComment } from '../../adapters/github/render.ts';
import { createApi } from '../../adapters/http/api.ts';
import { eventually } from '../fakes/eventually.ts';
import { fill, newBot } from '../fakes/workspace.ts';

/** The path of Chromium; .ci/run installs it. */
const { TEST_BROWSER } = process.env;

describe.runIf(TEST_BROWSER)('the web page', () => {
  let browser: Browser;
  beforeAll(async () => {
    // Chromium has no sandbox for root.
    browser = await chromium.launch({
      executablePath: TEST_BROWSER,
      chromiumSandbox: process.getuid?.() !== 0,
    });
  });
  afterAll(() => browser.close());

  async function visit({ token, ...device }: BrowserContextOptions & { token?: string } = {}) {
    const made = newBot();
    const state = { progress: undefined };
    const renderers = { github: renderComment, discord: renderReply };
    const api = createApi(made.bot, { token, renderers, progress: () => state.progress }, made.log);
    const url = await api.listen({ host: '127.0.0.1', port: 0 });
    const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'], ...device });
    const strays: string[] = [];
    page.on('request', (request) => request.url().startsWith(url) || strays.push(request.url()));
    page.on('pageerror', ({ message }) => strays.push(message));
    onTestFinished(async () => {
      await page.close();
      await api.close();
      expect(strays).toEqual([]);
    });
    const open = () => page.goto(url).then(() => page.getByText('A Java class').waitFor());
    const shows = (selector: string, text: RegExp) =>
      eventually(async () => expect(await page.innerText(selector)).toMatch(text));
    return { ...made, page, state, open, shows };
  }

  test('by keyboard alone, an example gets titles to copy, a related post and both previews', async () => {
    const { page, open, shows } = await visit();
    await open();
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await shows('#links', /^Dark theme is reset to light after a restart \(open\)/);
    await shows('#github', /Suggested titles\s+About happened.*Related posts\s+Dark theme.*\/retitle 1\.$/s);
    await shows('#discord', /Related posts\s+Dark theme.*https:\/\/example\.com\/posts\/1/s);
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await shows('#titles', /Copied/);
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe('About happened');
  });

  test('on a phone, Java is summarised, a fault is named, and nothing is wider than the screen', async () => {
    const { page, open, shows } = await visit({
      viewport: { width: 320, height: 640 },
      isMobile: true,
      hasTouch: true,
    });
    await open();
    await page.getByText('A Java class').tap();
    await shows('#summaries', /isAvailable\s+Does isAvailable\./);
    await page.fill('#post', `void ${'x'.repeat(300)}() {}`);
    await page.getByText('Summarise Java').tap();
    await shows('#summaries', /xxx/);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
    await page.fill('#post', 'No code here');
    await page.getByText('Summarise Java').tap();
    await shows('#answer', /^I summarise Java methods, and found no code\. Send a whole method or class\.$/);
  });

  test("a stored post's title stays text", async () => {
    const { page, open, shows, store } = await visit();
    const title = 'Pump stalls <img src=x> **under** [load](y)';
    await fill(store, 'own', [{ id: 1, title }]);
    await open();
    await page.selectOption('#collection', 'own');
    await page.fill('#post', 'Pump stalls img src under load');
    await page.press('#post', 'Control+Enter');
    await shows('#links', /Pump/);
    for (const part of ['#links', '#github', '#discord']) expect(await page.innerText(part)).toContain(title);
  });

  test('it shows a download until the model is ready', async () => {
    const { page, open, shows, state, inference } = await visit();
    inference.ready = false;
    state.progress = { task: 'Downloading the model', done: 250e6, total: 1000e6 };
    await open();
    await shows('#status', /^Downloading the model \(1000 MB\)/);
    expect(await page.getAttribute('#progress', 'value')).toBe('0.25');
    inference.ready = true;
    await page.locator('#progress').waitFor({ state: 'hidden' });
  });

  test('with a token, it asks for that before it shows anything of the server', async () => {
    const { page, open, shows, store } = await visit({ token: 'sesame' });
    await fill(store, 'private', [{ id: 1, title: 'Pump' }]);
    await open();
    await shows('#status', /TITLESMITH_API_TOKEN/);
    expect(await page.innerText('#collection')).not.toContain('private');
    await page.fill('#token', 'sesame');
    await page.getByText('A question', { exact: true }).first().click();
    await shows('#titles', /About read/);
    await shows('#collection', /private/);
  });
});
