import { describe, expect, test } from 'vitest';
import { findModel } from '../../src/model/source.ts';
import { Tokenizer } from '../../src/model/tokenizer.ts';
import { missingPieces, withPieces } from '../../src/model/vocabulary.ts';
import { cache, expected, SHAPES, tinyFolder } from './tiny.ts';

describe.each(SHAPES)("a tiny %s's tokenizer", async (shape) => {
  const { tokenizerJson, config } = await findModel(tinyFolder(shape), cache);
  const plain = new Tokenizer(tokenizerJson, config.endToken);
  const extended = new Tokenizer(withPieces(tokenizerJson, missingPieces(tokenizerJson)), config.endToken);

  test("gives Python's ids", () => {
    const { text, ids } = expected(shape);
    expect([...plain.opening, ...plain.encode(text), plain.end]).toEqual(ids);
  });

  test('once extended, loses no ASCII character', () => {
    const ascii = String.fromCharCode(...Array.from({ length: 94 }, (_, i) => 33 + i));
    const text = `${ascii} ${[...ascii].join(' ')}\nend`;
    expect(extended.decode(extended.encode(text))).toBe(text);
  });

  test('with loans, loses no other character either', () => {
    const loans = [];
    const text = 'a → b 😀 → c';
    const ids = extended.encode(text, loans);
    expect(extended.decode(ids, loans)).toBe(text);
    expect(extended.decode(extended.encode('b 😀 a', loans), loans)).toBe('b 😀 a');
  });

  test("takes a post's control tokens for text", () => {
    const text = '<s>old</s> <pad> <extra_id_19>';
    expect(plain.encode(text)).not.toContain(plain.end);
    expect(extended.decode(extended.encode(text))).toBe(text);
  });
});
