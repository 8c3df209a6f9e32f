import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { findModel } from '../../src/model/source.ts';
import { cache, open, scratch, tinyFolder } from './tiny.ts';

let cutWeights = false;
const asked = [];
const hub = createServer((request, response) => {
  asked.push(request.url);
  if (request.url.startsWith('/tiny/portal'))
    return response.writeHead(200, { 'content-type': 'text/html' }).end('Sign in');
  if (!request.url.startsWith('/tiny/t5/resolve/main/')) return response.writeHead(404).end();
  const bytes = readFileSync(join(tinyFolder('t5'), basename(request.url)));
  response.writeHead(200, { 'content-length': bytes.length });
  if (cutWeights && request.url.endsWith('.safetensors'))
    response.write(bytes.subarray(0, 1000), () => response.destroy());
  else response.end(bytes);
}).listen(0, '127.0.0.1');
await once(hub, 'listening');
vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address().port}`);
afterAll(() => hub.close());

test('an interrupted download leaves nothing behind, and a whole one is never repeated', async () => {
  const onProgress = vi.fn();
  const cache = { folder: scratch(), onProgress };
  cutWeights = true;
  await expect(findModel('tiny/t5', cache)).rejects.toThrow(
    /^Could not download model\.safetensors of the model tiny\/t5 \(.+\)\.$/,
  );
  expect(readdirSync(join(cache.folder, 'hub/tiny/t5'))).toEqual(['config.json', 'tokenizer.json']);

  cutWeights = false;
  asked.length = 0;
  const { baseFolder } = await findModel('tiny/t5', cache);
  // As a process that was killed long ago would have left it.
  const draft = join(baseFolder, 'model.safetensors.draft-1');
  writeFileSync(draft, '');
  utimesSync(draft, 0, 0);
  await findModel('tiny/t5', cache);
  expect(readdirSync(baseFolder)).toHaveLength(3);
  const weights = readFileSync(join(tinyFolder('t5'), 'model.safetensors'));
  expect(readFileSync(join(baseFolder, 'model.safetensors')).equals(weights)).toBe(true);
  expect(asked).toEqual(['/tiny/t5/resolve/main/model.safetensors']);
  expect(onProgress).toHaveBeenLastCalledWith({
    task: 'Downloading tiny/t5/model.safetensors',
    done: weights.length,
    total: weights.length,
  });
});

test('a wrong model is named as such', async () => {
  await expect(findModel('tiny/other', cache)).rejects.toThrow(
    'config.json of the model tiny/other (the hub answered 404).',
  );
  await expect(findModel('tiny/portal', cache)).rejects.toThrow('(the answer was a web page).');
  await expect(findModel('../nowhere', cache)).rejects.toThrow('neither a folder nor a hub name');
  const folder = scratch();
  await expect(findModel(folder, cache)).rejects.toThrow('has no config.json.');
  cpSync(tinyFolder('t5'), folder, { recursive: true });
  truncateSync(join(folder, 'model.safetensors'), 50_000);
  await expect(open(folder)).rejects.toThrow('model.safetensors is cut short');
  writeFileSync(join(folder, 'config.json'), '{"model_type":"bert"}');
  await expect(findModel(folder, cache)).rejects.toThrow('is not of the T5 family');
  writeFileSync(join(folder, 'adapter.json'), '{}');
  await expect(findModel(folder, cache)).rejects.toThrow('adapter.json needs');
});
