import { createWriteStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { createAtomically } from '../model/atomic.ts';
import { InputError } from '../post/content.ts';
import { readRows } from '../post/rows.ts';
import { javaParser } from '../summary/java.ts';
import { methodCode } from '../summary/methods.ts';
import { type SummaryRow, summaryRow } from '../summary/summary-row.ts';
import { type CorpusRow, SPLITS, splitFile } from '../training/costop/corpus.ts';
import { mineProject, SeenMethods, splitOf } from '../training/costop/mine.ts';
import { makeEmptyFolder } from './folders.ts';

interface MineOptions {
  out: string;
  perProject: number;
  exclude?: string[];
}

/** So that no project or class outweighs the others in a score. */
const HELD_OUT = { perProject: 300, perClass: 3 };

export async function mine(folder: string, { out, perProject, exclude = [] }: MineOptions): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => {
    throw new InputError(`${folder} is not a folder that can be read.`);
  });
  const projects = entries
    .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
    .map(({ name }) => name)
    .sort();
  if (projects.length === 0) throw new InputError(`${folder} must hold a folder for each project.`);
  await makeEmptyFolder(out);
  const parse = await javaParser();
  const seen = new SeenMethods();
  for (const file of exclude) {
    for await (const { code, summary } of readRows(file, summaryRow)) {
      for (const method of parse(code).classes[0]?.methods ?? []) seen.add(method, summary);
    }
  }

  // Training comes first, so that a method that two projects share is never scored.
  for (const split of SPLITS) {
    const isHeldOut = split !== 'train';
    const counts = new Map<string, number>();
    async function* lines() {
      for (const project of projects.filter((name) => splitOf(name) === split)) {
        for await (const row of mineProject(
          join(folder, project),
          isHeldOut ? HELD_OUT.perProject : perProject,
          parse,
          seen,
        )) {
          const rows = isHeldOut ? scoredRows(row) : [row];
          counts.set(project, (counts.get(project) ?? 0) + (isHeldOut ? rows : row.methods).length);
          yield rows.map((each) => `${JSON.stringify(each)}\n`).join('');
        }
        console.error(`${project}: ${counts.get(project) ?? 0} methods for ${split}`);
      }
    }
    await createAtomically(join(out, splitFile(split)), (draft) =>
      pipeline(lines(), createGzip({ level: 1 }), createWriteStream(draft)),
    );
    const total = [...counts.values()].reduce((a, b) => a + b, 0);
    console.log(`${splitFile(split)}: ${total} methods of ${counts.size} projects`);
  }
}

function scoredRows({ project, code, methods }: CorpusRow): SummaryRow[] {
  const step = Math.ceil(methods.length / HELD_OUT.perClass);
  return methods
    .filter((_, i) => i % step === step >> 1)
    .map((method) => ({ project, code: methodCode(method), class: code, summary: `${method.summary}.` }));
}
