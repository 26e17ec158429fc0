import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { TOKEN } from '../support/github.js';
import { failing, pull } from '../support/items.js';
import { family, proc } from '../support/processes.js';
import { scenario, until } from '../support/world.js';
import { NEEDS_ROOT } from './machine.js';
import { holds } from './memory.js';

const PIECE = TOKEN.slice(20); // a freed copy loses its first bytes to the allocator
const OTHER = 'ghp_anotherHostsToken0123456789';
const API_KEY = 'sk-theHostsOwnKey0123456789';

const sources = {
  'the environment': (w) => {
    w.env.GH_ENTERPRISE_TOKEN = TOKEN;
    return 'user: me';
  },
  'hosts.yml': () => `oauth_token: ${TOKEN}`,
  'the keyring': (w) => {
    w.write('bin/gh', `#!/bin/sh\necho ${TOKEN}\n`, 0o755);
    return 'user: me';
  },
};

for (const [source, keep] of Object.entries(sources)) {
  const prepare = (w, name) => {
    Object.assign(w.env, {
      GH_ENTERPRISE_TOKEN: '',
      ANTHROPIC_API_KEY: API_KEY,
      GH_HOST: `${name}:${w.github.port}`,
    });
    w.write(
      'home/.config/gh/hosts.yml',
      `${name}:\n  ${keep(w)}\nother.localhost:\n  oauth_token: ${OTHER}\n`,
    );
    w.watch(pull(1, { ...failing(), baseRefName: TOKEN }));
  };

  scenario(
    `a token from ${source} is in net, and in no output, scratch, argv, environ or worker`,
    async (w) => {
      prepare(w, 'localhost');

      const monitor = w.loop('--interval 1h');
      await until(() => w.scratch('gdlc-monitor-scratch/s1-pr-settlement.json'));

      const { broker, worker, net: netProcess } = family(monitor.pid);
      assert.deepEqual(holds(netProcess, PIECE, OTHER, API_KEY), [true, false, false]);
      assert.deepEqual(holds(worker, PIECE, OTHER, API_KEY), [false, false, false]);
      assert.deepEqual(holds(broker, PIECE, OTHER, API_KEY), [
        source === 'the environment',
        false,
        false,
      ]);
      for (const pid of [broker, worker, netProcess]) {
        assert.match(proc(pid, 'cmdline'), /run/);
        assert.ok(
          !(proc(pid, 'cmdline') + fs.readFileSync(`/proc/${pid}/environ`)).includes(PIECE),
        );
      }
      assert.equal((await w.spawn('/bin/grep', ['-r', PIECE, w.tmp]).done).status, 1);
    },
    NEEDS_ROOT,
  );

  scenario(
    `a token from ${source} is not in dial, nor a proxy's password in net`,
    async (w, _, t) => {
      const proxy = net.createServer((socket) => socket.on('error', () => {}));

      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      t.after(() => proxy.close());
      prepare(w, 'github.localhost');

      const monitor = w.loop('--interval 1h', {
        env: { HTTPS_PROXY: `me:theProxysPassword@127.0.0.1:${proxy.address().port}` },
      });
      await once(proxy, 'connection');

      const { dial, worker, net: netProcess } = family(monitor.pid);
      assert.deepEqual(holds(dial, PIECE, OTHER, 'theProxysPassword'), [false, false, true]);
      assert.deepEqual(
        [worker, netProcess].flatMap((pid) => holds(pid, 'theProxysPassword')),
        [false, false],
      );
    },
    NEEDS_ROOT,
  );
}

scenario(
  'gh and git are started with no secret',
  async (w) => {
    const via = [
      '/usr/bin/strace',
      '-f',
      '-v',
      '-s',
      '500',
      '-e',
      'trace=execve',
      '-o',
      `${w.top}/trace`,
    ];
    const env = {
      GH_ENTERPRISE_TOKEN: '',
      GH_TOKEN: 'SECRET',
      ANTHROPIC_API_KEY: 'SECRET',
      HTTPS_PROXY: 'u:SECRET@localhost:1',
    };

    w.repo();
    w.watch(pull(1));
    w.write('bin/gh', `#!/bin/sh\necho ${TOKEN}\n`, 0o755);
    await w.monitor('doctor', { via, env });

    const started = [
      ...fs
        .readFileSync(`${w.top}/trace`, 'utf8')
        .matchAll(/execve\("[^"]*\/([\w-]+)"(.*HOME=.*)/g),
    ];
    assert.deepEqual(
      new Set(started.map(([, name, rest]) => `${name} ${rest.includes('SECRET')}`)),
      new Set(['gdlc-monitor true', 'gh false', 'git false']),
    );
  },
  NEEDS_ROOT,
);
