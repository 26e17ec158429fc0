// Job logs for the stand-in: its API redirects to a store on another port, as GitHub's does.
import { GitHub } from './github.js';
import { check } from './items.js';

export const SIGNATURE = 'sig=theStoresOwnSecret';

export const timed = (...lines) =>
  lines.map((line) => `2026-01-02T03:04:05.1234567Z ${line}\n`).join('');

// The log of a job whose one step prints these lines, from line 5 on, and fails.
export const failedLog = (...lines) =>
  timed(
    '##[group]Run make check',
    '\x1b[36;1mmake check\x1b[0m',
    'shell: /usr/bin/bash -e {0}',
    '##[endgroup]',
    ...lines,
    '##[error]Process completed with exit code 2.',
    'Post job cleanup.',
  );

export const job = (id, name = `job ${id}`, more = {}) =>
  check(name, 'FAILURE', { databaseId: id, ...more });

// logs has, by a job's id, its text, or what the store does, as the stand-in's script has it. The
// store's `api` may have the same for the API's own answer. The store stops with the stand-in.
export async function serveLogs(github, logs, tls) {
  const store = Object.assign(await GitHub.start(tls), { api: {} });
  const play = (reply, ...args) => (typeof reply === 'function' ? reply(...args) : reply);

  store.address = (id) => `https://${store.host}/blobs/${id}.txt?${SIGNATURE}`;
  store.always = (response, record) => {
    const log = logs[record.path.match(/\d+/)[0]] ?? [404, 'BlobNotFound'];
    return typeof log === 'string' || Buffer.isBuffer(log)
      ? [200, log]
      : play(log, response, record);
  };
  github.always = (response, record) => {
    if (record.method !== 'GET') return github.answer(record);

    const id = record.path.match(/^\/api\/v3\/repos\/acme\/app\/actions\/jobs\/(\d+)\/logs$/)?.[1];

    if (!id) github.faults.push(`no route for GET ${record.path}`);
    if (record.headers.authorization !== `bearer ${github.token}`) return [401, {}];
    return play(store.api[id] ?? [302, '', { location: store.address(id) }], response, record);
  };
  github.server.on('close', () => store.stop());
  return store;
}
