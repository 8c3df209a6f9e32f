/** Apart from embedder.ts, so that a process can know the name without loading the runtime. */
export const EMBEDDER = 'Xenova/all-MiniLM-L6-v2';
