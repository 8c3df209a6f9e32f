import { expect, test } from 'vitest';
import { scoreSummaries } from '../../src/eval/summary-scores.ts';
import { scoreTitles } from '../../src/eval/title-scores.ts';

const means = (titles: string[], reference: string, row = 0) =>
  Object.values(scoreTitles([{ titles, reference }])[row].scores).map(({ mean }) => mean / 100);

// BLEUS-4 from NLTK, and ROUGE-1, -2 and -L from the PyPI package rouge 1.0.1.
test.each([
  ['How to sort a list in Python?', 'Sort a Python list by value', [0.2336, 0.5714, 0.1667, 0.4286]],
  ['np.array is slow... why?', 'Why is np.array() slow in v1.2?', [0.2117, 0.6667, 0.1176, 0.6667]],
  ['a b a b c', 'b a c a b', [0.4729, 1.0, 0.5714, 0.6667]],
  ['Crash', 'Crash on start', [0.0805, 0.5, 0.0, 0.5]],
  ['the the the', 'The end.', [0.4082, 0.6667, 0.0, 0.6667]],
  ['read file', 'write socket', [0, 0.0, 0.0, 0.0]],
])('%j against %j scores as in Python', (title, reference, scores) => {
  expect(means([title], reference)).toEqual(scores.map((score) => expect.closeTo(score, 3)));
});

test('a metric at K is the best of the first K titles, and a declined post scores 0', () => {
  const titles = ['no', 'no', 'a b x y', 'no', 'a b c d'];
  expect([0, 1, 2].map((row) => means(titles, 'a b c d', row)[1])).toEqual([0, 0.5, 1]);
  expect(means([], 'a b c d')).toEqual([0, 0, 0, 0]);
});

// BLEU from NLTK's corpus_bleu, and the others from pycocoevalcap 1.2, its METEOR with `-m "exact stem"`.
test('summaries score as in the reference implementations', () => {
  const guesses = [
    'Returns the size of the list.',
    'Opens a valve',
    'Closing the files that the pump has opened.',
    'Sets it.',
  ];
  const references = [
    'Return the size of the list of pumps.',
    'opens a valve',
    'Closes every file which was opened by the pump.',
    'Throws if the tank is empty.',
  ];
  expect(scoreSummaries(guesses, references)).toMatchObject({
    bleu: expect.closeTo(25.34, 1),
    cocoRougeL: expect.closeTo(48.23, 1),
    meteor: expect.closeTo(28.08, 1),
    cider: expect.closeTo(3.6256, 3),
  });
  expect(scoreSummaries([''], ['Opens it.'])).toEqual({
    rougeL: { mean: 0, error: 0 },
    bleu: 0,
    cocoRougeL: 0,
    meteor: 0,
    cider: 0,
  });
});
