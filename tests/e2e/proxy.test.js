import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { pull } from '../support/items.js';
import { freePort, hasIPv6, listening } from '../support/servers.js';
import { scenario } from '../support/world.js';

// Loopback is never proxied, so the host is github.localhost. tinyproxy passes each tunnel on to a
// relay that leads to the stand-in, so no name is ever looked up.
async function tinyproxy(w, t, settings = '', address = '127.0.0.1') {
  const proxy = { port: await freePort(), tunnels: [] };
  const relay = http.createServer().on('connect', (request, socket) => {
    const server = net.connect(w.github.port, '127.0.0.1').on('error', () => socket.destroy());

    proxy.tunnels.push(request.url);
    socket.on('error', () => server.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(server).pipe(socket);
  });

  await once(relay.listen(0, '127.0.0.1'), 'listening');
  t.after(() => relay.close());

  const file = w.write(
    'tinyproxy.conf',
    `Port ${proxy.port}\nListen ${address}\nLogLevel Critical\n` +
      `Upstream http 127.0.0.1:${relay.address().port}\n${settings}\n`,
  );
  w.spawn('/usr/bin/tinyproxy', ['-d', '-c', file]);
  await listening(proxy.port, address);
  w.env.GH_HOST = `github.localhost:${w.github.port}`;
  w.github.put(pull(1));
  return proxy;
}

const check = (w, env) => w.monitor('check acme/app#1', { env });

scenario('HTTPS_PROXY is used, in either case, with or without a scheme', async (w, _, t) => {
  const { port, tunnels } = await tinyproxy(w, t);

  for (const env of [
    { HTTPS_PROXY: `http://127.0.0.1:${port}/`, https_proxy: 'localhost:1' },
    { https_proxy: `localhost:${port}` },
  ]) {
    assert.equal((await check(w, env)).status, 0);
  }
  assert.deepEqual(tunnels, [w.env.GH_HOST, w.env.GH_HOST]);
});

scenario('NO_PROXY and loopback go direct', async (w, github, t) => {
  const { port, tunnels } = await tinyproxy(w, t);

  w.env.HTTPS_PROXY = `127.0.0.1:${port}`;
  for (const env of [
    { NO_PROXY: 'a.example, .localhost' },
    { no_proxy: '*' },
    { GH_HOST: github.host },
  ])
    assert.equal((await check(w, env)).status, 0);
  assert.deepEqual(tunnels, []);
  await check(w, { NO_PROXY: 'hub.localhost' });
  assert.equal(tunnels.length, 1);
});

scenario("a proxy's login is sent, goes no further, and is never shown", async (w, github, t) => {
  const { port } = await tinyproxy(w, t, 'BasicAuth me pass-word');

  assert.equal(
    (await check(w, { HTTPS_PROXY: `http://me:pass%2Dword@127.0.0.1:${port}` })).status,
    0,
  );
  assert.equal(github.requests[0].headers['proxy-authorization'], undefined);
  w.watch(pull(1));
  for (const login of ['', 'me:wrong-word@']) {
    w.session += 'x';
    w.watch(pull(1));
    w.env.HTTPS_PROXY = `http://${login}127.0.0.1:${port}`;
    assert.match((await w.once()).out, /proxy.*login.*HTTPS_PROXY/);
    assert.match((await w.monitor('doctor')).out, /^fail {2}proxy/m);
  }
  assert.doesNotMatch(w.children.map(({ out, err }) => out + err).join(), /-word/);
});

scenario('a proxy that refuses, is down or is of a kind we lack is named', async (w, github, t) => {
  const { port } = await tinyproxy(w, t, 'ConnectPort 443');

  for (const [url, cause] of [
    [`127.0.0.1:${port}`, /proxy.*403/],
    [`127.0.0.1:${await freePort()}`, /proxy/],
    ['https://u:secret@localhost:1', /https:\/\//],
    ['socks5://localhost:1', /SOCKS|http:\/\//],
  ]) {
    const { status, out } = await check(w, { HTTPS_PROXY: url });
    assert.equal(status, 3);
    assert.match(out, cause);
    assert.doesNotMatch(out, /secret/);
  }
  assert.equal(github.connections, 0);
});

scenario(
  'a proxy on IPv6',
  async (w, _, t) => {
    const { port, tunnels } = await tinyproxy(w, t, '', '::1');

    assert.deepEqual(
      [(await check(w, { HTTPS_PROXY: `http://[::1]:${port}` })).status, tunnels.length],
      [0, 1],
    );
  },
  { skip: !hasIPv6 && 'no IPv6 on loopback' },
);

scenario(
  'a server on IPv6',
  async (w, github) => {
    github.put(pull(1));
    assert.equal((await check(w)).status, 0);
  },
  { tls: { address: '::1' }, skip: !hasIPv6 && 'no IPv6 on loopback' },
);
