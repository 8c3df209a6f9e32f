/** Apart from the code that runs models, so that a process can know these without loading the runtime. */
import { fileURLToPath } from 'node:url';

/** The shipped weights and the training scripts, found the same way from src/ and from dist/. */
export const MODELS_FOLDER = fileURLToPath(new URL('models', import.meta.resolve('titlesmith/package.json')));

export const EMBEDDER_BASE = 'ibm-granite/granite-embedding-30m-english';

/** Ends in the start of the adapter's SHA-256. Posts that a store has under any other name are embedded again. */
export const EMBEDDER = `${EMBEDDER_BASE}+aceaf899`;
