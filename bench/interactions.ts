/** How soon Discord's interactions are acknowledged while 200 title jobs wait: interactions.js POSTS_FILE. */
import { ok } from 'node:assert';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cacheFolder } from '../src/cli/folders.ts';
import { wholeText } from '../src/post/content.ts';
import { FakeDiscord, type Interaction } from '../test/fakes/discord/discord.ts';
import { ADMIN, BOT_ID, DISCORD_TOKEN } from '../test/fakes/discord/world.ts';
import { eventually } from '../test/fakes/eventually.ts';
import { Titlesmith } from '../test/fakes/titlesmith.ts';
import { median, setUp, spread } from './setup.ts';

const WAITING = 200;
const ROUNDS = 25;
const LIMIT_MS = 3000;

const texts = spread((await setUp()).posts, WAITING + 20).map(({ content }) =>
  wholeText(content).slice(0, 1900),
);
const folder = await mkdtemp(join(tmpdir(), 'titlesmith-bench-'));
const discord = await new FakeDiscord().start();
const titlesmith = new Titlesmith(folder, {
  DISCORD_TOKEN,
  DISCORD_API_URL: discord.apiUrl,
  TITLESMITH_USER_LIMIT: '1000',
  TITLESMITH_SERVER_LIMIT: '1000',
  TITLESMITH_CACHE: cacheFolder(),
});
try {
  await titlesmith.serve('Logged in to Discord');
  // All at once, and the first interactions right behind them.
  const messages = texts.map((text) => discord.write(`<@${BOT_ID}> ${text}`));
  const sent: Interaction[] = [];
  for (let i = 0; i < ROUNDS; i++) {
    sent.push(
      discord.command('title'),
      discord.command('similar', { file: { 'post.md': texts[i]! } }),
      discord.useMenu('Suggest titles', messages[i]!),
      discord.command('titlesmith status', {}, { user: ADMIN }),
    );
    await sleep(400);
  }
  await eventually(() => ok(sent.every(({ acknowledgedAt }) => acknowledgedAt)));
  const waits = sent.map(({ sentAt, acknowledgedAt }) => acknowledgedAt! - sentAt);
  const share = (ms: number) => `${ms.toFixed(0)} ms (${((100 * ms) / LIMIT_MS).toFixed(1)}% of the limit)`;
  console.log(
    `${sent.length} interactions, with at least ${texts.length - discord.nonces.size} jobs waiting`,
  );
  console.log(`Median ${share(median(waits))}, slowest ${share(Math.max(...waits))}`);
} finally {
  await titlesmith.stop();
  await Promise.all([discord.close(), rm(folder, { recursive: true })]);
}
