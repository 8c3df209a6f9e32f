import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { renderReply } from '../../adapters/discord/render.ts';
import { StackExchange } from '../../adapters/stackexchange/search.ts';

const ITEM = {
  title: 'Why can&#39;t a List&lt;T&gt; grow?',
  link: 'https://stackoverflow.com/questions/7/why',
  is_answered: true,
  owner: { display_name: '@everyone &amp; co', link: 'https://stackoverflow.com/users/9/co' },
};
const THROTTLED = {
  error_id: 502,
  error_name: 'throttle_violation',
  error_message: 'more requests available in 500 seconds',
};

/** With no `body`, the fake never answers. The clock stands an hour before midnight, UTC. */
async function fakeApi(status: number, body?: object | string) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2027, 0, 1, 23) });
  const queries: object[] = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    queries.push({ pathname, ...Object.fromEntries(searchParams) });
    if (!body) return;
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    response.writeHead(status, { 'content-encoding': 'gzip' }).end(gzipSync(text));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    vi.useRealTimers();
    server.close().closeAllConnections();
  });
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const source = new StackExchange({ site: 'stackoverflow.com', key: 'secret', apiUrl }, body ? 20_000 : 300);
  return { source, queries };
}

test('a title is asked for once a minute, and the questions come back with their credit', async () => {
  const { source, queries } = await fakeApi(200, { items: [ITEM], quota_remaining: 9 });
  const title = 'Grow a list & site=other';
  const [found, again] = await Promise.all([source.search(title), source.search(title)]);
  expect(again).toEqual(found);
  expect(queries).toEqual([
    {
      pathname: '/2.3/similar',
      site: 'stackoverflow.com',
      key: 'secret',
      title,
      sort: 'relevance',
      order: 'desc',
      pagesize: '10',
    },
  ]);
  expect(renderReply({ titles: [], links: [{ ...found[0]!, score: 1, similarity: 1 }] })).toBe(
    String.raw`**Related posts**
- Why can't a List\<T\> grow? (answered) <${ITEM.link}> by \@everyone & co <${ITEM.owner.link}> on the Stack Exchange Network`,
  );
});

test.each([
  ['a backoff', 200, { items: [{ title: 'No link' }], backoff: 10 }, 10, undefined],
  ['a used-up quota', 200, { items: [], quota_remaining: 0 }, 3600, undefined],
  ['throttling', 400, THROTTLED, 500, 'Stack Exchange refused (throttle_violation).'],
  ['an outage', 503, 'No secret for you', 60, 'Stack Exchange gave no readable answer (HTTP 503).'],
])('after %s, nothing is asked until the time is up', async (_, status, body, seconds, message) => {
  const { source, queries } = await fakeApi(status, body);
  const failure = (title: string) =>
    source.search(title).then(
      () => undefined,
      (error) => error.message,
    );
  expect(await failure('first')).toBe(message);
  vi.setSystemTime(Date.now() + 1000 * seconds - 1);
  expect(await source.search('second')).toEqual([]);
  expect(queries).toHaveLength(1);
  vi.setSystemTime(Date.now() + 1);
  await failure('third');
  expect(queries).toHaveLength(2);
});

test('an error quotes neither the title nor the key', async () => {
  const source = new StackExchange({
    site: 'stackoverflow.com',
    key: 'secret',
    apiUrl: 'http://a:b@127.0.0.1:9',
  });
  await expect(source.search('title')).rejects.toThrow(/^Stack Exchange could not be reached\.$/);
});

test('an API that does not answer holds up only the first search', async () => {
  const { source } = await fakeApi(200);
  await expect(source.search('first')).rejects.toThrow();
  expect(await source.search('second')).toEqual([]);
});
