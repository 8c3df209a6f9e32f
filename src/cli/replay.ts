import { TITLE_COUNT } from '../bot/policy.ts';
import { type PastPost, Replay, type Verdict } from '../bot/replay.ts';
import { loadModel, type Model } from '../titles/model.ts';
import { openEmbedder } from './embedder.ts';
import type { ModelSettings } from './model-options.ts';
import { pastPosts } from './past-posts.ts';
import { progressCache } from './progress.ts';
import { rowTitles } from './row-titles.ts';
import { StatusLine } from './status-line.ts';

export interface ReplayOptions extends ModelSettings {
  json?: boolean;
  titles?: boolean;
}

export async function replay(source: string, options: ReplayOptions): Promise<void> {
  let history: Replay | undefined;
  let model: Model | undefined;
  const status = new StatusLine();
  const counts = { posts: 0, replies: 0 };
  for await (const post of pastPosts(source)) {
    // Not before the first row, so that a wrong file costs no download.
    history ??= new Replay(await openEmbedder());
    const { repo, body } = post;
    const verdict = await history.next(post);
    const speaks = verdict.weakness !== undefined || verdict.similar.some(({ shown }) => shown);
    let titles: string[] | undefined;
    if (options.titles && (speaks || options.json)) {
      model ??= await loadModel(options, progressCache());
      const suggestion = await rowTitles(model, { repo, body }, { ...options, k: TITLE_COUNT, seed: 0 });
      titles = suggestion.titles.map(({ text }) => text);
    }
    counts.posts++;
    if (speaks) counts.replies++;
    if (options.json || speaks) status.clear();
    if (options.json) console.log(asJson(post, verdict, titles));
    else if (speaks) console.log(asReport(post, verdict, titles));
    status.show(`Read ${counts.posts} issues`);
  }
  status.clear();
  if (!options.json)
    console.log(`${counts.replies} of ${counts.posts} issues have a weak title or a related issue.`);
}

function asJson({ repo, number }: PastPost, { weakness, similar }: Verdict, titles?: string[]): string {
  return JSON.stringify({
    repo,
    number,
    weakTitle: weakness !== undefined,
    similar: similar.map(({ number, score, shown }) => ({ number, score, shown })),
    titles: titles?.map((text) => ({ text })),
  });
}

function asReport(
  { repo, number, title }: PastPost,
  { weakness, similar }: Verdict,
  titles: string[] = [],
): string {
  const lines = [
    `${repo}#${number} ${title}`,
    ...(weakness ? [`  Weak: ${weakness}`] : []),
    ...titles.map((text, i) => `  ${i + 1}. ${text}`),
    ...similar.filter(({ shown }) => shown).map((link) => `  Related: #${link.number} ${link.title}`),
  ];
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`).join('');
}
