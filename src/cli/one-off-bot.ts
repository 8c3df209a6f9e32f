import { Bot } from '../bot/bot.ts';
import { Models } from '../inference/models.ts';
import { inOwnProcess } from '../inference/own-process.ts';
import { openStore } from '../store/store.ts';
import { log } from './log.ts';
import { modelSettingsFromEnv } from './model-options.ts';
import { progressCache } from './progress.ts';
import { readBotSettings } from './service-settings.ts';
import { storeLocation } from './store-location.ts';

/** A bot for a command that ends, with its models in this process. */
export async function withOneOffBot(work: (bot: Bot, models: Models) => Promise<void>): Promise<void> {
  const settings = readBotSettings(process.env);
  const models = new Models(modelSettingsFromEnv(), progressCache());
  const store = openStore(storeLocation());
  const bot = new Bot({ ...settings, store, inference: inOwnProcess(models), log });
  try {
    await work(bot, models);
  } finally {
    await bot.stop();
    store.close();
  }
}
