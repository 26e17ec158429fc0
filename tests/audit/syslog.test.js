import assert from 'node:assert/strict';
import { aid } from '../support/aids.js';
import { TOP, scenario, until } from '../support/world.js';
import { CRASHES, flipOf, start } from './hostile.js';
import { NEEDS_MOUNTS, machine } from './machine.js';

async function listen(w, ...args) {
  const syslog = w.spawn(aid('syslog'), [`${w.folder('dev')}/log`, ...args]);

  await until(() => syslog.out);
  return syslog;
}

function misbehave(w, github) {
  const query = (host) => `MSG_QUERY ${host} = query{viewer{login}}`;
  const script = [
    query(github.host),
    query('other.localhost'),
    query('other.localhost'),
    flipOf(github),
    'escape',
  ];

  return start(w, `PEER_HOOK ${script.join(' -- ')}`, [], { via: machine(w) }).done;
}

// The scenario itself checks that no child, the listener included, printed the token.
scenario(
  'syslog has a line for a refused host, a board write and a sandbox kill',
  async (w, github) => {
    const syslog = await listen(w);

    await misbehave(w, github);
    await until(() => /kill/.test(syslog.out));

    const [, , , project, item, field, option] = flipOf(github).split(' ');
    assert.deepEqual(
      syslog.out
        .replace(/hostile\[\d+\]: uid 0:/g, '')
        .trim()
        .split('\n')
        .slice(1),
      [
        '<12> refused host other.localhost: it is not configured, or GDLC_HOSTS does not list it',
        `<13> board write to ${github.host}: project ${project},` +
          ` item ${item}, field ${field}, option ${option}`,
        '<11> sandbox kill: gdlc-worker made a forbidden system call',
      ],
    );
  },
  { ...CRASHES, ...NEEDS_MOUNTS },
);

scenario(
  'a syslog that is missing or full holds nothing up',
  async (w, github) => {
    assert.match((await misbehave(w, github)).err, /forbids a call/);
    await listen(w, 'deaf');
    assert.match((await misbehave(w, github)).err, /forbids a call/);
    assert.equal(github.mutations.length, 2);
  },
  { ...CRASHES, ...NEEDS_MOUNTS },
);

scenario(
  "the tests' own records are kept from the machine's syslog",
  async (w, github) => {
    const syslog = await listen(w);
    const refuse = (host, ...inside) =>
      start(w, `PEER_RUN MSG_QUERY ${host} = query{viewer{login}}`, [], {
        via: machine(w, ...inside),
        env: { PATH: '/usr/bin:/bin' },
      }).done;

    assert.match((await refuse('hidden.localhost', `${TOP}tests/audit/unlogged`)).err, /first: 1/);
    await refuse('heard.localhost');
    await until(() => /heard/.test(syslog.out));
    assert.doesNotMatch(syslog.out, /hidden/);
    assert.equal(github.connections, 0);
  },
  NEEDS_MOUNTS,
);
