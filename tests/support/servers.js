// Other servers on loopback.
import { once } from 'node:events';
import net from 'node:net';
import { until } from './world.js';

export async function freePort() {
  const server = net.createServer();

  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const listening = (port, host = '127.0.0.1') =>
  until(
    () =>
      new Promise((resolve) => {
        const socket = net
          .connect(port, host, () => resolve(socket.destroy()))
          .on('error', () => resolve(false));
      }),
  );

export const hasIPv6 = await new Promise((resolve) => {
  const server = net
    .createServer()
    .on('error', () => resolve(false))
    .listen(0, '::1', () => resolve(Boolean(server.close())));
});
