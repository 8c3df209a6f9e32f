import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ConfigJson, readConfig, type T5Config } from './config.ts';
import { type Cache, modelFolder } from './hub.ts';
import { type NewPiece, type TokenizerJson, withPieces } from './vocabulary.ts';

export const ADAPTER_JSON = 'adapter.json';
export const ADAPTER_WEIGHTS = 'adapter.safetensors';
export const BASE_WEIGHTS = 'model.safetensors';
const DEFAULT_INPUT_TOKENS = 256;

export interface AdapterJson {
  /** A hub name or a folder; one that starts with a dot is relative to the adapter. */
  base: string;
  inputTokens: number;
  /** ISO 639-3 codes. A model that names none is given posts in any language. */
  languages?: string[] | undefined;
  pieces: NewPiece[];
}

/** Where a model's weights are. */
export interface ModelFiles {
  baseFolder: string;
  adapter?: { folder: string; pieces: NewPiece[] } | undefined;
}

/** A model's files on this machine, and all that can be known without reading its weights. */
export interface ModelSource extends ModelFiles {
  adapter?: AdapterJson & { folder: string };
  config: T5Config;
  /** Parsed anew each time it is read. */
  readonly tokenizerJson: TokenizerJson;
  inputTokens: number;
  languages: string[] | undefined;
}

/** `name` is an adapter's folder, or a whole model's folder or hub name. Downloads what is missing. */
export async function findModel(name: string, cache: Cache): Promise<ModelSource> {
  const adapter = existsSync(join(name, ADAPTER_JSON))
    ? { ...(await readJson<AdapterJson>(name, ADAPTER_JSON)), folder: name }
    : undefined;
  if (
    adapter &&
    !(typeof adapter.base === 'string' && adapter.inputTokens > 0 && Array.isArray(adapter.pieces))
  ) {
    throw new Error(`${join(name, ADAPTER_JSON)} needs "base", "inputTokens" and "pieces".`);
  }
  const base = adapter?.base.startsWith('.') ? join(name, adapter.base) : (adapter?.base ?? name);
  // The config comes first, so that a model of the wrong kind costs no long download.
  const baseFolder = await modelFolder(base, ['config.json'], cache);
  const configJson = await readJson<ConfigJson>(baseFolder, 'config.json');
  const config = readConfig(configJson, base);
  await modelFolder(base, ['tokenizer.json', BASE_WEIGHTS], cache);
  const tokenizerBytes = await readFile(join(baseFolder, 'tokenizer.json'));
  return {
    baseFolder,
    adapter,
    config,
    // Parsed on use, so that threads can be started before that long pause.
    get tokenizerJson() {
      return withPieces(parseJson(tokenizerBytes, join(baseFolder, 'tokenizer.json')), adapter?.pieces ?? []);
    },
    inputTokens: adapter?.inputTokens ?? configJson.titlesmith_input_tokens ?? DEFAULT_INPUT_TOKENS,
    languages: adapter ? adapter.languages : configJson.titlesmith_languages,
  };
}

export async function readJson<Json>(folder: string, file: string): Promise<Json> {
  return parseJson(await readFile(join(folder, file)), join(folder, file));
}

function parseJson<Json>(bytes: Uint8Array, path: string): Json {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as Json;
  } catch {
    throw new Error(`${path} is not valid JSON.`);
  }
}
