import { basename } from 'node:path';
import type { Fitted, Job } from './fit.ts';

/** The README.md of a newly trained model. `scores` is a Markdown table. */
export function modelCard(job: Job, sources: string[], fitted: Fitted, scores: string | undefined): string {
  const { full, rank, epochs, batch, learningRate, inputTokens, codeOnly, codeOnlyShare, seed } = job.recipe;
  const prose = codeOnly ? 'All posts' : `${Math.round(100 * codeOnlyShare)}% of the posts with code`;
  return `# Title model

## Base

${basename(job.baseName)}, with ${full ? 'every weight tuned' : `a LoRA adapter of rank ${rank} or more`}.

## Data

${fitted.posts.toLocaleString('en')} posts from ${sources.map((source) => basename(source)).join(', ')}.

## Licences

Those of the base and of the posts apply. Stack Exchange posts are under CC BY-SA.

## Recipe

${fitted.steps} steps of ${batch} posts in ${Math.ceil(fitted.seconds / 60)} min; ${epochs} pass(es) at most; peak learning rate ${learningRate};
${inputTokens} input tokens; seed ${seed}. ${prose} lost their prose.

## Scores

On ${job.heldOut.length} posts that it did not learn from, the loss is ${fitted.loss.toFixed(3)} a token.
${scores ? `\n${scores}\n` : ''}
## Limits

It writes in the language and style of these posts, and may repeat their words. If they are private, keep it private.
`;
}
