import { Replay } from '../bot/replay.ts';
import { SimilarScores } from '../eval/similar-scores.ts';
import { openEmbedder } from './embedder.ts';
import { pastPosts } from './past-posts.ts';
import { StatusLine } from './status-line.ts';

export async function evalSimilar(source: string): Promise<void> {
  const scores = new SimilarScores();
  const status = new StatusLine();
  let history: Replay | undefined;
  let count = 0;
  for await (const post of pastPosts(source)) {
    history ??= new Replay(await openEmbedder());
    const { query, similar } = await history.next(post);
    scores.add(post, query.vector, similar);
    status.show(`Issues searched: ${++count}`);
  }
  status.clear();
  console.log(scores.report());
}
