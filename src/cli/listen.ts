import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Address } from './service-settings.ts';

/** How long a shutdown waits for requests that are being answered. */
const GRACE_MS = 10_000;

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/** `portSetting` is the variable to name if the port is taken. */
export async function listen(
  server: FastifyInstance,
  { host, port }: Address,
  portSetting: string,
): Promise<Listener> {
  let isClosing = false;
  // Or a client's kept-alive connection would hold up the shutdown after its last answer.
  server.addHook('onSend', async (_request, reply) => {
    if (isClosing) reply.header('connection', 'close');
  });
  try {
    await server.listen({ host, port });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(
      code === 'EADDRINUSE'
        ? `Port ${port} is in use; set ${portSetting} to another.`
        : `Cannot listen on ${host}, port ${port}: ${message}.`,
    );
  }
  const bound = server.server.address() as AddressInfo;
  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async close() {
      isClosing = true;
      const deadline = setTimeout(() => server.server.closeAllConnections(), GRACE_MS);
      await server.close();
      clearTimeout(deadline);
    },
  };
}
