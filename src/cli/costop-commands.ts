import type { Command } from 'commander';
import { example } from './example.ts';
import { between, listOf, parseSeed } from './flag-values.ts';
import { shippedModelOption } from './model-options.ts';

const TOPIC_COUNTS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];

/** The steps that make a summary model, in their order. */
export function addCostopCommands(program: Command): void {
  const costop = program.command('costop').description('train a model that summarises Java methods');
  const fitting = (name: string, description: string) =>
    costop
      .command(name)
      .description(description)
      .argument('<corpus>', 'a folder that `costop mine` wrote')
      .requiredOption('--out <folder>', 'where the model goes')
      .option('--seed <n>', 'picks and orders the examples', parseSeed, 1);

  costop
    .command('mine')
    .description('gather methods and their Javadoc sentences, split by project')
    .argument('<folder>', 'it holds a folder of Java sources for each project')
    .requiredOption('--out <folder>', 'where the corpus goes')
    .option('--per-project <n>', 'methods after which a project is left', between(1, 10_000_000), 6000)
    .option('--exclude <files...>', 'JSON Lines with code and summary: test methods that must stay out')
    .addHelpText('after', example('costop mine projects --out corpus'))
    .action(async (folder, options) => (await import('./costop-mine.ts')).mine(folder, options));

  fitting('topics', 'fit LDA to the classes, with the number of topics that is most coherent')
    .option('--topics <numbers>', 'the numbers of topics to try', listOf(between(2, 1000)), TOPIC_COUNTS)
    .option('--classes <n>', 'how many to learn from, at most', between(1, 10_000_000), 40_000)
    .addHelpText('after', example('costop topics corpus --out topics'))
    .action(async (corpus, options) => (await import('./costop-fit.ts')).topics(corpus, options));

  const guided = (name: string, description: string, defaults: Record<'rows' | 'batch' | 'rate', number>) =>
    fitting(name, `${description}; run it again to resume`)
      .requiredOption('--topics <folder>', 'from `costop topics`, or any summary model')
      .option(
        '--rows <n>',
        'how many methods to learn from, at most',
        between(20, 100_000_000),
        defaults.rows,
      )
      .option('--epochs <n>', 'passes over them, at most', between(1, 100), 1)
      .option('--batch <n>', 'methods in each step', between(1, 4096), defaults.batch)
      .option('--learning-rate <rate>', 'at its peak', between(1e-7, 1, 'number'), defaults.rate);

  guided('topnn', "train the CoSTop paper's network", { rows: 1_000_000, batch: 128, rate: 0.003 })
    .option('--no-pointer', 'it cannot copy words from the code')
    .option('--no-guidance', 'it has no topic encoder')
    .option('--width <n>', 'of each encoder', between(4, 2048), 256)
    .addHelpText('after', example('costop topnn corpus --topics topics --out my-topnn'))
    .action(async (corpus, options) => (await import('./costop-fit.ts')).topnn(corpus, options));

  guided('t5', 'tune a T5 adapter that is given the topics as words', {
    rows: 30_000,
    batch: 16,
    rate: 0.001,
  })
    .addOption(
      shippedModelOption('--base <name>', 'what to start from: a shipped model, a folder or a hub name'),
    )
    .option('--minutes <n>', 'fit the schedule into this much time', between(0.01, 100_000, 'number'))
    .option('--input-tokens <n>', 'how much of a method the model reads', between(32, 1024), 112)
    .addHelpText('after', example('costop t5 corpus --topics topics --out my-summaries'))
    .action(async (corpus, options) => (await import('./costop-fit.ts')).t5(corpus, options));
}
