/** The time from a post to its reply through each interface, over that of the bare model in the same run. */

import { ok } from 'node:assert';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { modelSettingsFromEnv } from '../src/cli/model-options.ts';
import { progressCache } from '../src/cli/progress.ts';
import { SUMMARY_DECODING } from '../src/inference/defaults.ts';
import { codeBlock, readMarkdown } from '../src/post/markdown.ts';
import { packageFile } from '../src/post/package-file.ts';
import { Summarizer } from '../src/summary/summarizer.ts';
import { loadModel } from '../src/titles/model.ts';
import { suggestTitles } from '../src/titles/suggest.ts';
import { FakeDiscord } from '../test/fakes/discord/discord.ts';
import { BOT_ID, DISCORD_TOKEN } from '../test/fakes/discord/world.ts';
import { eventually } from '../test/fakes/eventually.ts';
import { FakeGitHub } from '../test/fakes/github/github.ts';
import { APP_ID, PRIVATE_KEY, WEBHOOK_SECRET } from '../test/fakes/github/world.ts';
import { Titlesmith } from '../test/fakes/titlesmith.ts';
import { mean, seconds, setUp, spread } from './setup.ts';

const POSTS = 4;
/** The longest issue that GitHub takes is 65,536 characters. */
const LARGE = 60_000;

const { posts, settings } = await setUp();
const model = await loadModel(settings, progressCache());
const small = spread(posts, POSTS).map(({ content }) =>
  [content.prose, ...content.code.map((code) => `\`\`\`\n${code}\n\`\`\``)].join('\n\n'),
);
const log = posts
  .flatMap(({ content }) => content.code)
  .join('\n')
  .replaceAll('`', '')
  .slice(0, LARGE);
const large = small.map((body) => `${body}\n\n\`\`\`\n${log}\n\`\`\``);

const folder = await mkdtemp(join(tmpdir(), 'titlesmith-bench-'));
const [discord, github] = [new FakeDiscord(), new FakeGitHub()];
await Promise.all([discord.start(), github.start()]);
const titlesmith = new Titlesmith(folder, {
  DISCORD_TOKEN,
  DISCORD_API_URL: discord.apiUrl,
  GITHUB_APP_ID: String(APP_ID),
  GITHUB_PRIVATE_KEY: PRIVATE_KEY,
  GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET,
  GITHUB_API_URL: github.apiUrl,
  WEBHOOK_PORT: '0',
  TITLESMITH_MODE: 'always',
  TITLESMITH_USER_LIMIT: '1000',
  ...Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [
      `TITLESMITH_${name.replace(/[A-Z]/, '_$&').toUpperCase()}`,
      String(value),
    ]),
  ),
  TITLESMITH_CACHE: progressCache().folder,
});

const until = (isDone: () => boolean) => eventually(() => ok(isDone()));
const interfaces: Record<string, (body: string) => Promise<unknown>> = {
  model: (body) => suggestTitles(model, [{ content: readMarkdown(body), kind: 'issue', count: 3 }], settings),
  CLI: (body) =>
    writeFile(join(folder, 'post.md'), body).then(() =>
      titlesmith.run('suggest', 'post.md', '--kind', 'issue'),
    ),
  HTTP: (body) => titlesmith.suggest({ body, kind: 'issue' }),
  Discord(body) {
    const message = discord.write(`<@${BOT_ID}> ${body}`);
    return until(() => discord.repliesTo(message).length > 0);
  },
  async GitHub(body) {
    const number = await github.open({ title: 'Help', body });
    await until(() => github.botComments(number).length > 0);
  },
};

const summarizer = await Summarizer.open(
  { ...settings, model: modelSettingsFromEnv().summaryModel },
  progressCache(),
);
const example = await readFile(packageFile('examples/Inventory.java'), 'utf8');
const classes = (count: number) =>
  Array.from({ length: count }, (_, i) =>
    example.slice(example.indexOf('public class')).replaceAll('Inventory', `Inventory${i}`),
  ).join('');
const summaryInterfaces: typeof interfaces = {
  async model(code) {
    for (const method of summarizer.methods({ code: [code] }))
      await summarizer.summarize(method, SUMMARY_DECODING);
  },
  CLI: (code) => writeFile(join(folder, 'A.java'), code).then(() => titlesmith.run('summarize', 'A.java')),
  async HTTP(code) {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ code }),
    };
    ok((await fetch(`${titlesmith.apiUrl}/v1/summaries`, request)).ok);
  },
  Discord(code) {
    const asked = discord.command('summarize', { file: { 'A.java': code } });
    return until(() => asked.answer !== undefined);
  },
  async GitHub(code) {
    const before = github.botComments(1).length;
    await github.comment(1, `/summarize${codeBlock(code)}`);
    await until(() => github.botComments(1).length > before);
  },
};

async function compare(ways: typeof interfaces, inputs: Record<string, string[]>): Promise<void> {
  for (const ask of Object.values(ways)) await ask(Object.values(inputs)[0]![0]!);
  for (const [size, bodies] of Object.entries(inputs)) {
    const times = new Map(Object.keys(ways).map((name) => [name, [] as number[]]));
    for (const body of bodies) {
      for (const [name, ask] of Object.entries(ways)) times.get(name)!.push(await seconds(() => ask(body)));
    }
    const bare = mean(times.get('model')!);
    const ratios = [...times].slice(1).map(([name, all]) => `${name} ${(mean(all) / bare).toFixed(2)}`);
    console.log(`${size}: the model ${bare.toFixed(2)} s; ${ratios.join(', ')}`);
  }
}

try {
  await titlesmith.serve('Logged in to Discord');
  github.webhookUrl = titlesmith.webhookUrl;
  await compare(interfaces, { small, large });
  await compare(summaryInterfaces, { '3 methods': [classes(1)], '18 methods': [classes(6)] });
} finally {
  await titlesmith.stop();
  await Promise.all([discord.close(), github.close(), rm(folder, { recursive: true })]);
}
