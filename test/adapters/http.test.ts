import { expect, test } from 'vitest';
import { createApi } from '../../adapters/http/api.ts';
import { BusyError } from '../../src/inference/queue.ts';
import { fill, newBot } from '../fakes/workspace.ts';

const BODY = 'Pump stalls under load';

function newApi(token?: string) {
  const made = newBot({ publicCollections: ['faq'] });
  const api = createApi(made.bot, { token }, made.log);
  async function post(payload: object | string, headers = {}) {
    const response = await api.inject({
      method: 'POST',
      url: '/v1/suggestions',
      headers: { 'content-type': 'application/json', ...headers },
      payload,
    });
    return [response.statusCode, response.json()];
  }
  return { ...made, api, post };
}

test('it searches the named collection, or else the public ones', async () => {
  const { post, store, inference } = newApi();
  await fill(store, 'faq', [{ id: 1, title: BODY }]);
  await fill(store, 'private', [{ id: 2, title: BODY }]);
  const link = { title: BODY, state: null, score: expect.closeTo(1, 1), similarity: expect.closeTo(1) };
  expect(await post({ body: BODY, k: 1 })).toEqual([
    200,
    { titles: [{ text: 'About pump' }], similar: [{ ...link, url: 'https://stackoverflow.com/q/1' }] },
  ]);
  const [, { similar }] = await post({ body: BODY, kind: 'issue', collection: 'private' });
  expect(similar).toEqual([{ ...link, url: 'https://stackoverflow.com/q/2' }]);
  expect(inference.titleJobs.map(({ kind, count }) => [kind, count])).toEqual([
    ['question', 1],
    ['issue', 3],
  ]);
});

test.each([
  [{}, 400, '"body" must be the text of the post.'],
  [[], 400, 'Send a JSON object such as {"body":"the post"}.'],
  ['{"body":', 400, 'The request is not valid JSON.'],
  [{ body: ' ' }, 400, 'The post has no text or code to make a title from.'],
  [{ body: BODY, k: 0 }, 400, '"k" must be a whole number from 1 to 20.'],
  [{ body: BODY, kind: 'poem' }, 400, '"kind" must be "question" or "issue".'],
  [{ body: BODY, collection: 'x' }, 400, 'There is no collection named "x"; "titlesmith import" makes one.'],
])('%j is refused', async (payload, status, error) => {
  expect(await newApi().post(payload)).toEqual([status, { error }]);
});

test('so is a request that is too large, or not JSON', async () => {
  const { post } = newApi();
  expect(await post({ body: 'a'.repeat(5 * 2 ** 20) })).toEqual([
    413,
    { error: 'The request is larger than 4 MiB.' },
  ]);
  expect(await post(BODY, { 'content-type': 'text/plain' })).toEqual([
    415,
    { error: 'Send the request with "Content-Type: application/json".' },
  ]);
});

test('a full queue and a fault are told apart, and only the log has the cause', async () => {
  const { post, inference, logged } = newApi();
  inference.beforeTitles = () => Promise.reject(new BusyError('full'));
  expect(await post({ body: BODY })).toEqual([503, { error: 'The queue is full; try again shortly.' }]);
  inference.beforeTitles = () => Promise.reject(new Error('worker died'));
  expect(await post({ body: BODY })).toEqual([
    500,
    { error: "The request failed; the server's log says why." },
  ]);
  expect(logged).toEqual([{ error: 'worker died', message: 'A request failed' }]);
});

test.each([
  ['localhost:3000', 200],
  ['127.0.0.1:3000', 200],
  ['[::1]:3000', 200],
  ['example.com', 403],
  ['127.0.0.1.example.com', 403],
])('without a token, the host %s gets %i', async (host, status) => {
  expect((await newApi().post({ body: BODY }, { host }))[0]).toBe(status);
});

test('with a token, any host will do and only the health check is open', async () => {
  const { post, api, inference } = newApi('sesame');
  const statusWith = async (headers: object) =>
    (await post({ body: BODY }, { host: 'example.com', ...headers }))[0];
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusWith({ authorization: 'Bearer sesame' })).toBe(200);

  expect((await api.inject('/healthz')).statusCode).toBe(200);
  inference.ready = false;
  expect((await api.inject('/healthz')).statusCode).toBe(503);
});

test('the OpenAPI description has each route for programs, with its fields', async () => {
  const { openapi, paths, security } = (await newApi('sesame').api.inject('/openapi.json')).json();
  expect([openapi, Object.keys(paths), security]).toEqual([
    '3.1.0',
    ['/healthz', '/v1/suggestions', '/v1/summaries', '/metrics'],
    [{ token: [] }],
  ]);
  const { requestBody, responses } = paths['/v1/suggestions'].post;
  expect(requestBody.content['application/json'].schema).toMatchObject({
    required: ['body'],
    properties: { k: { maximum: 20, default: 3 } },
  });
  expect(Object.keys(responses)).toEqual(['200', '4XX', '5XX']);
});
