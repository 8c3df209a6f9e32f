import { exportModel } from '../model/export.ts';
import { findModel } from '../model/source.ts';
import { requireEmptyFolder } from './folders.ts';
import { progressCache } from './progress.ts';

export async function exportTo(folder: string, { model }: { model: string }): Promise<void> {
  requireEmptyFolder(folder);
  await exportModel(await findModel(model, progressCache()), folder);
  console.log(`Wrote the merged model to ${folder}`);
}
