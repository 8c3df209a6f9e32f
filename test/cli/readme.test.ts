/** The README's commands as they are written, in a copy of the repository that has nothing installed. */
import { exec, execFileSync, spawn } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { eventually } from '../fakes/eventually.ts';
import { freePort } from '../fakes/free-port.ts';
import { START_TIMEOUT_MS } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

const blocksOf = (file: string, language: string) =>
  [...readFileSync(file, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, 'gs'))].map(
    ([, code]) => code,
  );
const [suggest, runTests, start, install, ...others] = blocksOf('README.md', 'sh');

test("CI runs the README's test command, and the README has no command that is not tried", () => {
  expect(readFileSync('.ci/run', 'utf8')).toContain(runTests);
  expect(others).toEqual([]);
});

// It installs every package twice, so only .ci/run asks for it.
test.runIf(process.env.TEST_INSTALL)(
  'the others work, and so does the package that they install',
  { timeout: 900_000 },
  async () => {
    const [clone, elsewhere, prefix] = [scratch(), scratch(), scratch()];
    for (const file of execFileSync('git', ['ls-files'], { encoding: 'utf8' }).trim().split('\n'))
      cpSync(file, join(clone, file));
    // `npm test` adds its own settings, and this checkout's programs.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:package|lifecycle|config_(?:local_|global_)?prefix)/.test(name),
    );
    const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
    const env = {
      ...Object.fromEntries(inherited),
      PATH: [join(prefix, 'bin'), ...path].join(delimiter),
      npm_config_prefix: prefix,
      TITLESMITH_DATA: join(elsewhere, 'data'),
      TITLESMITH_KEY_FILE: join(elsewhere, 'key'),
      PORT: '0',
    };
    const run = async (command: string, cwd: string, more = {}) =>
      (await promisify(exec)(command, { cwd, env: { ...env, ...more } })).stdout;
    async function expectPage(command: string, cwd: string) {
      const server = spawn(command, { cwd, env, shell: true, detached: true });
      const closed = new Promise((resolve) => server.on('close', resolve));
      let log = '';
      server.stderr.on('data', (chunk) => (log += chunk));
      try {
        await eventually(() => expect(log).toContain('worker ready'), START_TIMEOUT_MS);
        const url = await eventually(() => /listens on (http:[/\d.:]+)/.exec(log)[1]);
        for (const route of ['/', '/page/main.js', '/page/style.css', '/page/examples', '/healthz'])
          expect([route, (await fetch(url + route)).status]).toEqual([route, 200]);
      } finally {
        process.kill(-server.pid, 'SIGTERM');
        await closed;
      }
    }

    const titles = /^1\. .*(?:pandas|group|CSV).*\n2\. .+\n3\. .+\n$/im;
    expect(await run(suggest, clone)).toMatch(titles);
    await expectPage(start, clone);
    await run(install, clone);
    const offline = { HF_ENDPOINT: `http://127.0.0.1:${await freePort()}` };
    expect(await run(`titlesmith suggest ${join(clone, 'examples/post.md')}`, elsewhere, offline)).toMatch(
      titles,
    );
    await expectPage('titlesmith serve', elsewhere);

    symlinkSync(join(prefix, 'lib/node_modules'), join(elsewhere, 'node_modules'));
    const [example] = blocksOf('docs/library.md', 'js');
    writeFileSync(join(elsewhere, 'example.mjs'), example);
    expect(await run('node example.mjs', elsewhere)).toMatch(/sort.*\n.*empty.*\n$/is);
    const tsc = `${join(clone, 'node_modules/.bin/tsc')} --noEmit --strict --checkJs --module nodenext example.mjs`;
    expect(await run(tsc, elsewhere)).toBe('');
  },
);
