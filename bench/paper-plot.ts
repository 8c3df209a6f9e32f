/** Draws docs/paper.svg from the output of `eval titles --methods … --json`, which it reads from stdin. */
import { json } from 'node:stream/consumers';
import { KS, type ScoreRow } from '../src/eval/title-scores.ts';

/** Tables 3 and 4 of the M3NSCT5 paper: ROUGE-L at each K, as the mean of its eight languages. */
const PAPER = { 'M3NSCT5 (paper)': [24.5, 29.2, 31.4], 'BM25 (paper)': [10.2, 17.3, 20.5] };
const COLOURS = ['#009e73', '#e69f00', '#cc79a7', '#d55e00', '#0072b2'];
const [WIDTH, HEIGHT, TOP_SCORE] = [560, 380, 35];

const rows = ((await json(process.stdin)) as (ScoreRow & { method: string })[]).filter(
  ({ language }) => language === 'all',
);
const ours = [...new Set(rows.map(({ method }) => method))].map((name, i) => ({
  name,
  scores: rows.filter(({ method }) => method === name).map(({ scores }) => scores['ROUGE-L']!.mean),
  colour: COLOURS[i % COLOURS.length]!,
  dashes: 'none',
}));
const theirs = Object.entries(PAPER).map(([name, scores]) => ({
  name,
  scores,
  colour: '#555',
  dashes: '5 4',
}));

const x = (i: number) => 70 + 160 * i;
const y = (score: number) => Math.round(HEIGHT - 40 - (score / TOP_SCORE) * (HEIGHT - 80));
const text = (left: number, top: number, words: string | number, more = '') =>
  `<text x="${left}" y="${top}" ${more}>${words}</text>`;

const parts = [text(20, 22, 'ROUGE-L from code alone, best of the first K titles', 'font-weight="bold"')];
for (let score = 0; score <= TOP_SCORE; score += 5) {
  parts.push(
    `<path d="M50 ${y(score)}H${x(2)}" stroke="#ddd"/>`,
    text(42, y(score) + 4, score, 'text-anchor="end"'),
  );
}
parts.push(...KS.map((k, i) => text(x(i), HEIGHT - 18, `K = ${k}`, 'text-anchor="middle"')));
let labelTop = 0;
for (const { name, scores, colour, dashes } of [...ours, ...theirs].sort(
  (a, b) => b.scores[2]! - a.scores[2]!,
)) {
  const points = scores.map((score, i) => `${x(i)},${y(score)}`).join(' ');
  labelTop = Math.max(labelTop + 15, y(scores[2]!) + 4);
  parts.push(
    `<polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>`,
    text(x(2) + 8, labelTop, name, `fill="${colour}"`),
  );
}
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="13">
<title>ROUGE-L of each method</title>
<rect width="100%" height="100%" fill="#fff"/>
${parts.join('\n')}
</svg>`);
