import { expect, test } from 'vitest';
import { readServiceSettings } from '../../src/cli/service-settings.ts';
import { PRIVATE_KEY } from '../fakes/github/world.ts';

const APP = { GITHUB_APP_ID: '1', GITHUB_WEBHOOK_SECRET: 'secret' };

test('with nothing set, or set to nothing, only the API runs, on loopback', () => {
  expect(
    readServiceSettings({ PORT: '', DISCORD_TOKEN: '', GITHUB_API_URL: 'https://api.github.com' }),
  ).toEqual({
    api: { host: '127.0.0.1', port: 3000 },
    bot: {
      mode: 'helpful',
      publicCollections: [],
      linkedCollections: [],
      allowed: [],
      userLimit: 10,
      tenantLimit: 120,
      searchesOutside: false,
    },
    stackExchange: { site: 'stackoverflow.com' },
  });
});

test('links between collections are read with any spacing', () => {
  expect(
    readServiceSettings({ TITLESMITH_LINKED_COLLECTIONS: 'a/b>faq, a/c > a/b,' }).bot.linkedCollections,
  ).toEqual([
    { from: 'a/b', to: 'faq' },
    { from: 'a/c', to: 'a/b' },
  ]);
});

test('a private key may be written on one line', () => {
  const { github } = readServiceSettings({ ...APP, GITHUB_PRIVATE_KEY: PRIVATE_KEY.replaceAll('\n', '\\n') });
  expect(github).toMatchObject({ appId: 1, port: 3001, privateKey: expect.stringMatching(/^-----BEGIN/) });
});

test.each([
  [{ TITLESMITH_ALLOWED: 'acme' }, 'TITLESMITH_ALLOWED must list entries such as'],
  [{ PORT: 'http' }, 'PORT must be a port number from 0 to 65535.'],
  [{ TITLESMITH_LINKED_COLLECTIONS: 'a/b,faq' }, 'TITLESMITH_LINKED_COLLECTIONS must list pairs'],
  [{ TITLESMITH_MODE: 'loud' }, 'TITLESMITH_MODE must be one of helpful, always, off.'],
  [{ DISCORD_API_URL: 'localhost:1' }, 'DISCORD_API_URL must be an http or https URL.'],
  [
    { TITLESMITH_HOST: '0.0.0.0' },
    'Other machines could reach the API on 0.0.0.0, so set TITLESMITH_API_TOKEN.',
  ],
  [APP, 'The GitHub App also needs GITHUB_PRIVATE_KEY (or GITHUB_PRIVATE_KEY_FILE).'],
  [{ ...APP, GITHUB_PRIVATE_KEY: 'nonsense' }, 'GITHUB_PRIVATE_KEY does not hold a private key;'],
  [
    { ...APP, GITHUB_PRIVATE_KEY_FILE: 'absent.pem' },
    'Cannot read the file that GITHUB_PRIVATE_KEY_FILE names (ENOENT).',
  ],
])('%j is refused', (environment, message) => {
  expect(() => readServiceSettings(environment)).toThrow(message);
});
