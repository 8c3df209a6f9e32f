import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

const DUMP = `<posts>
  <row Id="1" PostTypeId="1" AnswerCount="1" OwnerUserId="8" Title="Sort a list by length" Body="&lt;p&gt;How?&lt;/p&gt;" />
  <row Id="2" PostTypeId="2" OwnerUserId="8" Body="An answer" />
  <row Id="3" PostTypeId="1" Title="Mount a disk at boot" Body="x" />
</posts>`;

test("a dump's questions are imported, found and forgotten", async () => {
  const folder = scratch();
  const titlesmith = new Titlesmith(folder, { TITLESMITH_MODEL: 'fast', TITLESMITH_SAMPLES: '10' });
  const run = async (line: string) => (await titlesmith.run(...line.split(' '))).stdout;
  const similar = async () => JSON.parse(await run('suggest post.md --collection unix --json')).similar;
  writeFileSync(join(folder, 'Posts.xml'), DUMP);
  writeFileSync(join(folder, 'post.md'), 'How do I sort a list by length?');

  await expect(run('import Posts.xml --collection unix')).rejects.toThrow(/add --site/);
  expect(await run('import Posts.xml --collection unix --site unix.stackexchange.com')).toMatch(/: 2 added/);
  expect(await similar()).toMatchObject([{ url: 'https://unix.stackexchange.com/q/1', state: 'answered' }]);
  expect(await run('forget author unix.stackexchange.com:8')).toBe('Forgot 1 post.\n');
  expect(await similar()).toEqual([]);
  await expect(run('forget post https://unix.stackexchange.com/q/1')).rejects.toThrow(/No collection has/);
});
