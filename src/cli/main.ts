#!/usr/bin/env node
/** Names the commands. Each loads its code only when it runs, so that --help loads no runtime. */
import { Command, Option } from 'commander';
import { loadEnvFile } from './env-file.ts';
import { between, modelOption, parseSeed, withModelOptions } from './model-options.ts';

const example = (line: string) => `\nExample:\n  titlesmith ${line}`;
const program = new Command('titlesmith').description('Suggests titles for posts and links similar ones.');

function withTitleOptions(command: Command): Command {
  command
    .option('--seed <n>', 'another seed draws other samples', parseSeed, 0)
    .option('--code-only', 'ignore the prose')
    .addOption(
      new Option(
        '--kind <kind>',
        'the style of title (default: issue for rows with a repo, else question)',
      ).choices(['question', 'issue']),
    )
    .option('--json', 'print JSON');
  return withModelOptions(command);
}

withTitleOptions(
  program
    .command('suggest')
    .description('suggest titles for a Markdown post or bare code')
    .argument('[file]', 'the post; - is stdin', '-')
    .option('--k <n>', 'how many titles', between(1, 20), 3)
    .option('--collection <name>', 'also link similar posts from this collection')
    .addOption(new Option('--batch <file>', 'title each row of a JSON Lines file').conflicts('collection'))
    .option('--explain', 'also show the samples behind each title and what the model read'),
)
  .addHelpText('after', example('suggest post.md --k 5'))
  .action(async (file, options) => {
    if (!options.batch) return (await import('./suggest.ts')).suggest(file, options);
    if (file !== '-') throw new Error('Give either a file or --batch, not both.');
    return (await import('./suggest-batch.ts')).suggestBatch(options.batch, options);
  });

program
  .command('serve')
  .description('run the bot and its HTTP API; the settings are in .env.example')
  .addHelpText('after', example('serve'))
  .action(async () => (await import('./serve.ts')).serve());

program
  .command('import')
  .description('add posts to a collection, to be found as similar')
  .argument('<file>', 'JSON Lines, plain or gzipped')
  .requiredOption('--collection <name>', 'such as owner/repo')
  .addHelpText('after', example('import issues.jsonl --collection owner/repo'))
  .action(async (file, options) => (await import('./import.ts')).importPosts(file, options));

program
  .command('train')
  .description('fit an adapter to titled posts; run it again to resume')
  .argument('<files...>', 'JSON Lines with title and body; each file gets an equal share')
  .requiredOption('--out <folder>', 'where the adapter goes')
  .option('--base <name>', 'a T5-family folder or hub name', 'google/flan-t5-small')
  .option('--rows <n>', 'how many posts to learn from, at most', between(1, 1_000_000), 14_000)
  .option('--rank <n>', "the adapter's rank", between(1, 256), 16)
  .option('--learning-rate <rate>', 'at its peak', between(1e-7, 1, 'number'), 0.001)
  .option('--input-tokens <n>', 'how much of a post the model reads', between(32, 1024), 256)
  .option('--code-only-share <share>', 'posts with code that lose their prose', between(0, 1, 'number'), 0.2)
  .option('--seed <n>', 'picks and orders the rows', parseSeed, 1)
  .addHelpText('after', example('train issues.jsonl --out my-model'))
  .action(async (files, options) => (await import('./train.ts')).train(files, options));

withTitleOptions(
  program
    .command('eval')
    .description('measure quality')
    .command('titles')
    .description("score suggested titles against the authors' own")
    .argument('<file>', 'JSON Lines with title and body, or title, prose and code')
    .option('--every <n>', 'take only every nth post', between(1, 1_000_000), 1)
    .option('--field <name>', 'score the titles in this field instead of running a model'),
)
  .addHelpText('after', example('eval titles posts.jsonl.gz --every 25'))
  .action(async (file, options) => (await import('./eval-titles.ts')).evalTitles(file, options));

program
  .command('model')
  .description('work with model files')
  .command('export')
  .description("write the model, adapter merged in, in Hugging Face's layout")
  .argument('<folder>')
  .addOption(modelOption())
  .addHelpText('after', example('model export merged'))
  .action(async (folder, options) => (await import('./export-model.ts')).exportTo(folder, options));

// A reader such as `head` may leave before we are done.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  loadEnvFile();
  await program.parseAsync();
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
