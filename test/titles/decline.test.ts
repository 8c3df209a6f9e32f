import { expect, test } from 'vitest';
import { findModel } from '../../src/model/source.ts';
import { Tokenizer } from '../../src/model/tokenizer.ts';
import { readMarkdown } from '../../src/post/markdown.ts';
import { reasonToDecline, TOO_LITTLE } from '../../src/titles/decline.ts';
import { languagesAfter } from '../../src/training/languages.ts';
import { cache, tinyFolder } from '../model/tiny.ts';

const tokenizer = new Tokenizer((await findModel(tinyFolder('codet5'), cache)).tokenizerJson, 2);
const reason = (post: string, languages = ['eng']) =>
  reasonToDecline(readMarkdown(post), { tokenizer, languages });
const GERMAN = 'Mein Programm stürzt beim Start ab, wenn die Datei fehlt.';

test.each([
  'help',
  "It doesn't work, please help me!",
  'Thanks',
  '```\nx = 1\n```',
  'I get an error in Python',
])('%j is too little', (post) => expect(reason(post)).toBe(TOO_LITTLE));

test.each([
  GERMAN,
  'Hola, tengo un problema con mi programa, no compila cuando agrego la clase Usuario.\n\n```java\nclass Usuario {}\n```',
  'Meu código não funciona quando eu clico no botão de salvar',
  'Программа падает при запуске, если файла с настройками нет.',
])('%j is foreign', (post) =>
  expect(reason(post)).toBe('The post is not in a language that the model knows (English).'),
);

test.each([
  'How do I sort a list?',
  'What is a monad?',
  'How do I run a C program?',
  'Convert pandas dataframe column values into separate indicator variables',
  'Feature request: support custom certificate authorities via environment variable',
  'segfault in libfoo.so.3 after dlopen',
  'npm ERR! code ELIFECYCLE errno 1 webpack --mode production',
  '```\nSELECT nombre, apellido FROM usuarios WHERE ciudad IS NULL\n```',
])('%j is titled', (post) => expect(reason(post)).toBeUndefined());

test('a model knows the languages that are common in its training posts', () => {
  const rows = (german: number) => [
    ...Array(german).fill({ body: GERMAN }),
    ...Array(50).fill({ body: 'It hangs.' }),
  ];
  expect(languagesAfter(rows(1))).toEqual(['eng']);
  expect(reason(GERMAN, languagesAfter(rows(10)))).toBeUndefined();
});
