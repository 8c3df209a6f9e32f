import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeHTML } from 'entities';
import { expect, onTestFinished, test } from 'vitest';
import { DISCORD_TOKEN } from '../fakes/discord/world.ts';
import { eventually } from '../fakes/eventually.ts';
import { freePort } from '../fakes/free-port.ts';
import { newDiscord, newGitHub } from '../fakes/platforms.ts';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

function typeInto(titlesmith: Titlesmith, platform: string, line: string) {
  const child = titlesmith.start('setup', platform);
  onTestFinished(() => void child.kill());
  const output = { text: '', ended: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => Object.assign(output, { text: output.text + chunk }));
  child.stdin.end(`${line}\n`);
  return output;
}

test('setup discord checks the token, saves it, registers the commands and prints the invite link', async () => {
  const [discord, folder] = [await newDiscord(), scratch()];
  const titlesmith = new Titlesmith(folder, { DISCORD_API_URL: discord.apiUrl });
  writeFileSync(join(folder, '.env'), Buffer.from('\ufeffPORT=0\r\nDISCORD_TOKEN=\r\n', 'utf16le'));
  const refused = typeInto(titlesmith, 'discord', 'wrong');
  expect([await refused.ended, refused.text]).toEqual([1, expect.stringContaining('Discord refused')]);

  const output = typeInto(titlesmith, 'discord', DISCORD_TOKEN);
  expect(await output.ended).toBe(0);
  expect(output.text).toMatch(
    /Message Content Intent.*scope=bot\+applications.commands&permissions=292057844736\n$/s,
  );
  expect(output.text).not.toContain(DISCORD_TOKEN);
  expect(readFileSync(join(folder, '.env'), 'utf8')).toBe(`PORT=0\nDISCORD_TOKEN='${DISCORD_TOKEN}'\n`);
  expect(statSync(join(folder, '.env')).mode & 0o777).toBe(0o600);
  const registered = discord.requests.find(({ method }) => method === 'PUT').body.map(({ name }) => name);
  expect(registered).toEqual([
    'title',
    'similar',
    'summarize',
    'Suggest titles',
    'Summarize Java methods',
    'help',
    'forget',
    'titlesmith',
  ]);
});

test.each([
  [true, 'A test event arrived', 'webhooks are taken on'],
  [false, 'it will poll', 'Polling GitHub'],
])('setup github, with a webhook: %s, makes an App that serve can use', async (hasWebhook, said, logged) => {
  const [github, port] = [await newGitHub('git.example.com'), await freePort()];
  const titlesmith = new Titlesmith(scratch(), {
    GITHUB_API_URL: github.apiUrl,
    WEBHOOK_PORT: String(port),
    TITLESMITH_MODEL: 'fast',
  });
  const output = typeInto(titlesmith, 'github', hasWebhook ? `http://127.0.0.1:${port}/hook` : '');

  const url = await eventually(() => /^http:.*/m.exec(output.text)[0]);
  expect((await fetch(new URL('/created?code=fake-code&state=guessed', url))).status).toBe(400);
  const page = await (await fetch(url)).text();
  const [action, manifest] = [/action="(.*?)"/, /value="(.*?)"/].map((field) =>
    decodeHTML(field.exec(page)[1]),
  );
  const last = await fetch(action, { method: 'POST', body: new URLSearchParams({ manifest }) });
  expect(await last.text()).toMatch(/^The App is created/);
  expect(await output.ended).toBe(0);
  expect(output.text).toMatch(new RegExp(`${said}.*/installations/new\\n$`, 's'));
  expect(output.text).not.toMatch(/PRIVATE KEY|fake-webhook-secret/);
  await expect(titlesmith.run('setup', 'github', '--poll')).rejects.toThrow(/is set already/);

  github.add({ title: 'Old' });
  onTestFinished(async () => void (await titlesmith.stop()));
  await titlesmith.serve(logged);
  await eventually(() => expect(github.requests.join()).toContain('/repos/Acme/Widgets/issues?'));
});
