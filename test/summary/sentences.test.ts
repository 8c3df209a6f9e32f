import { expect, test } from 'vitest';
import { coverage } from '../../src/decoding/coverage.ts';
import { chooseSummary } from '../../src/summary/choose.ts';
import { respeller } from '../../src/summary/t5-writer.ts';
import { speller } from '../../src/summary/topnn/spelling.ts';
import { PostNames } from '../../src/titles/names.ts';

test.each([
  ['reads a zorb packet from the input stream', 'reads a ZorbPacket from the input stream'],
  ['returns the url s zorb', "returns the URL's zorb"],
  ['throws an illegal state exception if it isn t open', "throws an IllegalStateException if it isn't open"],
  ['read zorb in t', 'read zorb in t'],
])("ToPNN's %j is spelt as in the code", (words, sentence) => {
  const method = {
    name: 'readZorb',
    owner: '',
    modifiers: '',
    signature: 'ZorbPacket readZorb(InputStream in, String baseURL)',
    body: '{ throw new IllegalStateException(); }',
  };
  expect(speller(method, ['zorb'])(words.split(' '))).toBe(sentence);
});

test("T5's names are spelt as in the code, and its plain words left alone", () => {
  const respell = respeller('XMLReader reader, int MAX_SIZE, String fileName');
  expect(respell('Gives the XmlReader a maxSize and a filename.')).toBe(
    'Gives the XMLReader a MAX_SIZE and a filename.',
  );
});

test('a summary is a whole sentence that invents no name, however many samples do', () => {
  const samples = [
    { text: 'opens the PumpFactory', count: 9, ended: true },
    { text: 'opens the the valve', count: 9, ended: true },
    { text: 'opens the valve of', count: 9, ended: true },
    { text: 'opens the valve', count: 9, ended: false },
    { text: 'opens a PumpValve', count: 1, ended: true },
  ];
  const names = new PostNames('PumpValve open()');
  expect(chooseSummary(samples, names, coverage)).toBe('Opens a PumpValve.');
  expect(
    chooseSummary([{ text: 'opens a inlet to a unit or a and b', count: 1, ended: true }], names, coverage),
  ).toBe('Opens an inlet to a unit or a and b.');
  const repeating = [{ text: 'turns a list of ids to a list of names', count: 9, ended: true }, samples[4]];
  expect(chooseSummary(repeating, names, coverage)).toMatch(/^Turns a list/);
  expect(chooseSummary([{ text: 'isOpen is true', count: 1, ended: true }], names, coverage)).toBe(
    'isOpen is true.',
  );
});
