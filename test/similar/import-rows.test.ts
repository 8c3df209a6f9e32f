import { expect, test, vi } from 'vitest';
import { MAX_POST_LENGTH } from '../../src/post/clean-text.ts';
import { exportedPost, toStoredPost } from '../../src/similar/exported-post.ts';
import { fill, newStore, wordEmbedder } from '../fakes/workspace.ts';

const ROWS = Array.from({ length: 40 }, (_, i) => ({ id: i + 1, title: `Question ${i}`, body: 'Why?' }));

test.each([
  [{ repo: 'Acme/Widgets', number: 7 }, '7', 'https://github.com/Acme/Widgets/issues/7'],
  [
    { url: 'https://git.example.com/acme/widgets/issues/7' },
    '7',
    'https://git.example.com/acme/widgets/issues/7',
  ],
  [
    { repo: 'acme/other', number: 7 },
    'https://github.com/acme/other/issues/7',
    'https://github.com/acme/other/issues/7',
  ],
  [{ id: 7 }, 'https://stackoverflow.com/q/7', 'https://stackoverflow.com/q/7'],
  [
    { id: 'faq-7', url: 'https://example.com/faq#7' },
    'https://example.com/faq#7',
    'https://example.com/faq#7',
  ],
])('%j is keyed %s in acme/widgets', (fields, key, url) => {
  expect(toStoredPost(exportedPost.parse({ title: 'A title', ...fields }), 'acme/widgets')).toMatchObject({
    key,
    url,
  });
});

test.each([{ id: 1 }, { title: 'T', repo: 'widgets' }, { title: 'T', url: 'mailto:a@example.com' }])(
  '%j is refused',
  (row) => {
    expect(exportedPost.safeParse(row).success).toBe(false);
  },
);

test('rows that cannot be shown as links are skipped, and make no collection', async () => {
  const store = newStore();
  const rows = [
    { title: 'T', id: null },
    { title: 'T', repo: 'a/b', id: 1 },
    { title: ' ', id: 1 },
  ];
  expect(await fill(store, 'so', rows)).toEqual({ added: 0, changed: 0, unchanged: 0, skipped: 3 });
  expect(store.collections.all()).toEqual([]);
});

test('a post whose body cannot be read is kept by its title', () => {
  const row = { id: 1, title: 'Huge', body: 'a'.repeat(MAX_POST_LENGTH + 1) };
  expect(toStoredPost(row, 'so')).toMatchObject({ title: 'Huge', prose: '', code: '' });
});

test('an interrupted import resumes, and a repeated one embeds only what changed', async () => {
  const store = newStore();
  function* broken() {
    yield* ROWS.slice(0, 35);
    throw new Error('cut off');
  }
  await expect(fill(store, 'so', broken())).rejects.toThrow('cut off');

  const embed = vi.fn(wordEmbedder.embed);
  const embedder = { ...wordEmbedder, embed };
  expect(await fill(store, 'so', ROWS, embedder)).toEqual({
    added: 8,
    changed: 0,
    unchanged: 32,
    skipped: 0,
  });
  const edited = ROWS.with(3, { ...ROWS[3]!, title: 'Edited' });
  expect(await fill(store, 'SO', edited, embedder)).toEqual({
    added: 0,
    changed: 1,
    unchanged: 39,
    skipped: 0,
  });
  expect(embed.mock.calls.map(([texts]) => texts.length)).toEqual([8, 1]);
  expect(store.embeddings.missing('words', 1)).toEqual([]);
});

test('importing with another embedder embeds the posts again', async () => {
  const store = newStore();
  await fill(store, 'so', ROWS);
  expect(await fill(store, 'so', ROWS, { ...wordEmbedder, name: 'next' })).toMatchObject({ changed: 40 });
  expect(store.embeddings.missing('next', 1)).toEqual([]);
});

test.each([
  {
    url: 'https://api.github.com/repos/a/b/issues/5',
    html_url: 'https://github.com/a/b/issues/5',
    created_at: '2026-01-02',
  },
  { createdAt: '2026-01-02' },
])("GitHub's own exports link to the issue's page (%#)", (fields) => {
  const post = toStoredPost(exportedPost.parse({ title: 'Pump', id: 123456, number: 5, ...fields }), 'a/b');
  expect(post).toMatchObject({
    key: '5',
    url: 'https://github.com/a/b/issues/5',
    createdAt: Date.parse('2026-01-02'),
  });
});
