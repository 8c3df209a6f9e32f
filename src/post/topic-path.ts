const TOPIC_PATH = /^\/([\w.-]+\/[\w.-]+)\/(issues|discussions)\/(\d+)$/;

/** The parts of the address of a GitHub issue or discussion, on any host. */
export function topicAt({ pathname }: URL): { repo: string; kind: string; number: string } | undefined {
  const [, repo, kind, number] = TOPIC_PATH.exec(pathname) ?? [];
  return repo && kind && number ? { repo, kind, number } : undefined;
}
