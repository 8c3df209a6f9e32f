import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coverage } from '../../src/decoding/coverage.ts';
import { chooseTitles } from '../../src/titles/choose.ts';
import { PostNames } from '../../src/titles/names.ts';
import { isFlawed, repeatsWord } from '../../src/titles/tidy.ts';

const sample = (text: string, count = 1, ended = true) => ({ text, count, ended });

const POST = { prose: 'With Vue 2.7.1, sortBy throws a TypeError.', code: ['os.path.join(a, b) --force'] };
const choose = (samples, count = 3) => chooseTitles(samples, POST, coverage, count);
const texts = (samples) => choose(samples).map(({ text }) => text);

test('spellings of one title are merged under the commonest', () => {
  const samples = [sample('sort a list', 2), sample(' Sort a\nlist?', 3), sample('Read a file'), sample('')];
  expect(choose(samples)).toEqual([
    { text: 'Sort a list?', count: 5 },
    { text: 'Read a file', count: 1 },
  ]);
});

test('flawed, cut-off, vague and invented titles are not offered, however common', () => {
  const bad = [
    sample('Sort a list list', 9),
    sample('Sort a long li', 8, false),
    sample('It does not work', 9),
    sample('Sort with orderBy', 9),
  ];
  expect(texts([...bad, sample('Order a table')])).toEqual(['Order a table']);
});

test('when every sample goes wrong, what came before the fault is offered', () => {
  expect(texts([sample('Sort a list in a list'), sample('Read a file with Vue 3')])).toEqual([
    'Sort a list',
    'Read a file',
  ]);
  expect(texts([sample('error error error'), sample('Python script throws KeyError')])).toEqual([]);
});

test.each([
  'React infinite scrolling with React',
  'Nodes: make an object literal in a node',
  'How to merge a merged table?',
  'Copying the copies of a query',
  'Query two queries',
  'qt-qt needs a whole core',
  'Get the div size of the outer div',
  'vue-sortBy throws',
  'Cannot join src/lib',
])('%j is offered only if nothing else is', (title) => {
  expect(texts([sample(title, 9), sample('Order a table')])).toEqual(['Order a table']);
  expect(texts([sample(title)])).toEqual([title]);
});

test.each([
  ['How to use a TreeSet in a set?', true],
  ['Queues of java.util.PriorityQueue', true],
  ['ArrayList or LinkedList', false],
  ['Show an image in an ImageView', false],
  ['Which error is a TypeError?', false],
])('whether %j repeats the word that ends a name: %s', (title, repeats) => {
  expect(repeatsWord(title)).toBe(repeats);
});

test('a rewording takes no place, and a close title only a free one', () => {
  const samples = [
    sample('How to sort a list?', 9),
    sample('Sorting lists', 5),
    sample('How can I sort my list?', 5),
  ];
  expect(texts([...samples, sample('Sort a list by date', 3), sample('Order a table')])).toEqual([
    'How to sort a list?',
    'Order a table',
    'Sort a list by date',
  ]);
});

test('whatever the samples, the titles are sound and differ', () => {
  const word = fc.constantFrom(
    'sort',
    'list',
    'the',
    '(',
    ')',
    '"',
    'Vue',
    '2.7',
    '3',
    'KeyError',
    'file',
    'of',
  );
  const samples = fc.array(fc.tuple(fc.array(word, { maxLength: 8 }), fc.boolean()));
  const property = fc.property(samples, (drawn) => {
    const titles = texts(drawn.map(([words, ended]) => sample(words.join(' '), 1, ended)));
    expect(titles.filter((title) => isFlawed(title) || /3|KeyError/.test(title))).toEqual([]);
    expect(new Set(titles).size).toBe(titles.length);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['sortBy() throws TypeError in Vue 2.7', []],
  ['Use os.path with --force in JavaScript', []],
  ['sortByName throws KeyError in Vue 3', ['sortByName', 'KeyError', '3']],
  ['ENOENT or SIGSEGV with --force-all', ['ENOENT', 'SIGSEGV', '--force-all']],
  ['os.walk ignores --forced since 7.1', ['os.walk', '--forced', '7.1']],
])('in %j, the names that the post lacks are %j', (title, invented) => {
  expect(new PostNames([POST.prose, ...POST.code].join('\n')).invented(title)).toEqual(invented);
});

test.each([
  'Import error error',
  'vue-router with vue-router',
  'Call print( in a loop',
  'Missing "name key',
  'a[0) fails',
  "Cannot find 'name",
  'Read a file in Go or a file',
  'x'.repeat(101),
  'How to read a file in',
  'How do I sort the?',
  'How to convert a string to?',
  'Build fails with.',
  'How to use List<String',
  'Sort by “name',
  'Error 404 404',
  'Sort by by date',
  'Build fails with error:',
])('%j is flawed', (title) => expect(isFlawed(title)).toBe(true));

test.each([
  "Why can't I call 'print' in a[0]?",
  'How to add a row to a table',
  'Upgrade from 1.1 to 1.2 fails',
  'What is this flag for?',
  'Cannot log in',
  'Check whether a file exists or not',
  'C++ map::find()',
  'A many-to-many join',
  'Migrate from Vue 2 to Vue 3',
  'Put them side by side',
  'std::vector of std::string',
  "Get users' names with Python 3's print",
])('%j is sound', (title) => expect(isFlawed(title)).toBe(false));

test.each([
  ['for x in rows:\n    print(x)', 'Print rows in Python'],
  ['rows.each do |x|\n  puts x\nend', 'Print rows in Ruby'],
  ['System.out.println(rows);', 'Print rows in Java'],
  ['console.log(rows) // JavaScript', 'Print rows'],
  ['print rows', 'Print rows'],
])('for %j, a title names no language but its own', (code, expected) => {
  const samples = ['Java', 'Python', 'Ruby', 'C#', 'C'].map((name) => sample(`Print rows in ${name}`, 9));
  const titles = chooseTitles([...samples, sample('Print rows')], { prose: '', code: [code] }, coverage, 9);
  expect(new Set([...titles.map(({ text }) => text), 'Print rows'])).toEqual(
    new Set([expected, 'Print rows']),
  );
});

test('a title with three new words in a row is offered only if there is no other', () => {
  const madeUp = sample('sortBy throws on a samsung galaxy note', 9);
  expect(texts([madeUp, sample('sortBy throws on empty lists')])).toEqual(['sortBy throws on empty lists']);
  expect(texts([madeUp])).toEqual([madeUp.text]);
});
