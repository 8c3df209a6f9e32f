import { words } from '../decoding/words.ts';
import { tokens } from '../summary/tokens.ts';
import { corpusBleu } from './bleu.ts';
import { cider } from './cider.ts';
import { meteor } from './meteor.ts';
import { cocoRougeL, rougeL } from './rouge.ts';
import { markdownTable } from './table.ts';
import { type Estimate, estimate, showEstimate } from './title-scores.ts';

export interface SummaryScores {
  /** As titles are scored. */
  rougeL: Estimate;
  /** These four are the CoSTop paper's, on its tokens. */
  bleu: number;
  cocoRougeL: number;
  meteor: number;
  cider: number;
}

export function scoreSummaries(guesses: string[], references: string[]): SummaryScores {
  const pairs = guesses.map((guess, i) => ({ guess: tokens(guess), reference: tokens(references[i]!) }));
  return {
    rougeL: estimate(guesses.map((guess, i) => 100 * rougeL(words(guess), words(references[i]!)))),
    bleu: 100 * corpusBleu(pairs),
    cocoRougeL: 100 * estimate(pairs.map(({ guess, reference }) => cocoRougeL(guess, reference))).mean,
    meteor: 100 * meteor(pairs),
    cider: estimate(cider(pairs)).mean,
  };
}

export function summaryTable(rows: (SummaryScores & { method: string })[]): string {
  return markdownTable(
    ['Method', 'ROUGE-L', 'BLEU', 'ROUGE-L (COCO)', 'METEOR', 'CIDEr'],
    rows.map(({ method, rougeL, bleu, cocoRougeL, meteor, cider }) => [
      method,
      showEstimate(rougeL),
      ...[bleu, cocoRougeL, meteor].map((score) => score.toFixed(1)),
      cider.toFixed(2),
    ]),
  );
}
