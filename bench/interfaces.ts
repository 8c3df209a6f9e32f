/** The time from a post to its reply through each interface, over that of the bare model in the same run. */

import { ok } from 'node:assert';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { progressCache } from '../src/cli/progress.ts';
import { readMarkdown } from '../src/post/markdown.ts';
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

try {
  await titlesmith.serve('Logged in to Discord');
  github.webhookUrl = titlesmith.webhookUrl;
  for (const ask of Object.values(interfaces)) await ask(small[0]!);
  for (const [size, bodies] of Object.entries({ small, large })) {
    const times = new Map(Object.keys(interfaces).map((name) => [name, [] as number[]]));
    for (const body of bodies) {
      for (const [name, ask] of Object.entries(interfaces))
        times.get(name)!.push(await seconds(() => ask(body)));
    }
    const bare = mean(times.get('model')!);
    const ratios = [...times].slice(1).map(([name, all]) => `${name} ${(mean(all) / bare).toFixed(2)}`);
    console.log(`${size}: the model ${bare.toFixed(2)} s; ${ratios.join(', ')}`);
  }
} finally {
  await titlesmith.stop();
  await Promise.all([discord.close(), github.close(), rm(folder, { recursive: true })]);
}
