// The shipped program against `openssl verify -purpose sslserver`, on generated chains.
// GDLC_TEST_CHAINS sets how many random ones there are of each sort.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { halfServer, offer } from '../support/handshake.js';
import { TOP, scenario as inWorld } from '../support/world.js';
import * as x509 from '../support/x509.js';

const { HOST, TRUE, der, directory, drafts, name, oid, pem, sequence, signed, time } = x509;
const ROUNDS = Number(process.env.GDLC_TEST_CHAINS ?? 60);
const scenario = (title, body) => inWorld(title, body, { timeout: 600e3 + ROUNDS * 1e3 });
const manual = fs.readFileSync(`${TOP}/docs/tls.md`, 'utf8').replace(/\s+/g, ' ');

let seed = 20261;
const draw = (below) => (seed = (seed * 48271) % 2147483647) % below;

// An edit is a function of one draft, the chain, and the draft's place in it.
const set = (kind, value) => (draft) => (draft.extensions[kind] = value);
const field = (key, value) => (draft) => (draft[key] = value);
const critical = (kind, value) => (draft) => {
  draft.extensions[kind] = value ?? draft.extensions[kind];
  draft.critical.push(kind);
};
const subject = (parts) => (draft, chain, i) => {
  draft.subject = directory({ ...parts, CN: `${i}` });
  if (i > 0) chain[i - 1].issuer = draft.subject;
  if (i === chain.length - 1) draft.issuer = draft.subject;
};
const all =
  (...edits) =>
  (...args) =>
    edits.forEach((edit) => edit(...args));
const onServer = (edit) => (_, chain) => edit(chain[0], chain, 0);
const serves = (...names) => onServer(set('names', sequence(names)));
const alsoServes = (other) => serves(name.dns(HOST), other);
const subtrees = (tag, names) =>
  sequence(
    der(
      tag,
      names.map((base) => sequence(base)),
    ),
  );
const permit = (...names) => set('constraints', subtrees(0xa0, names));
const exclude = (...names) => set('constraints', subtrees(0xa1, names));
const purposes = (...ids) => sequence(ids.map(oid));
const [SERVER, CLIENT] = ['1.3.6.1.5.5.7.3.1', '1.3.6.1.5.5.7.3.2'];
const TEN = name.address(10, 0, 0, 0, 255, 0, 0, 0);
const POINTS = sequence(sequence(der(0xa0, der(0xa0, name.uri('http://localhost/crl')))));
const POLICIES = sequence(sequence(oid('2.5.29.32.0')));
const WILDCARD = name.dns('*.corp.localhost');

// A third item marks an edit for which we may refuse what OpenSSL takes, in docs/tls.md's words.
const edits = [
  ['nothing', () => {}],
  ['serverAuth', set('purposes', purposes(CLIENT, SERVER))],
  ['a critical serverAuth', critical('purposes', purposes(SERVER))],
  ['clientAuth', set('purposes', purposes(CLIENT))],
  ['a critical clientAuth', critical('purposes', purposes(CLIENT))],
  ['any purpose', set('purposes', purposes('2.5.29.37.0'))],
  ['no purpose', set('purposes', purposes())],
  ['a purpose below serverAuth', set('purposes', purposes(`${SERVER}.1`))],
  ['Server Gated Crypto', set('purposes', purposes('2.16.840.1.113730.4.1')), 'Server Gated'],
  ['no key usage', set('usage', null)],
  ['digitalSignature', critical('usage', der(3, 7, 0x80))],
  ['nonRepudiation', set('usage', der(3, 6, 0x40))],
  ['keyCertSign', set('usage', der(3, 2, 0x04))],
  ['keyCertSign among the unused bits', set('usage', der(3, 7, 0x84))],
  ['keyAgreement', set('usage', der(3, 3, 0x08)), 'lacks `digitalSignature`'],
  ['an empty key usage', set('usage', der(3, 0))],
  ["Netscape's server type", set('netscape', der(3, 6, 0x40))],
  ["Netscape's client type", set('netscape', der(3, 7, 0x80))],
  ['no basic constraints', set('basic', null), 'root without `CA:true`'],
  ['CA:false', set('basic', sequence())],
  ['CA:true', set('basic', sequence(TRUE))],
  ['no extension', field('extensions', {}), 'root without `CA:true`'],
  ...[0, 1, 2].map((n) => [`path length ${n}`, set('basic', sequence(TRUE, der(2, n)))]),
  ['a negative path length', set('basic', sequence(TRUE, der(2, 255)))],
  ['an end an hour ago', field('dates', [time(-24), time(-1)])],
  ['a start in an hour', field('dates', [time(1), time(24)])],
  ['a four-digit year', field('dates', [time(-1), der(0x18, '21000101000000Z')])],
  ['a fraction of a second', field('dates', [time(-1), der(0x18, '21000101000000.5Z')])],
  ['a leap second', field('dates', [time(-1), der(0x18, '21001231235960Z')])],
  ['two signature algorithms', field('algorithm', sequence(oid('1.2.840.10045.4.3.3'))), 'strict'],
  ['a padded serial number', field('serial', der(2, 0, 1))],
  ['a subject that is not UTF-8', subject({ O: der(12, 0xff) })],
  ['a subject in UTF-16', subject({ O: der(0x1e, 0, 65) })],
  ['another signer', (draft) => (draft.signer = drafts(5)[4].key)],
  ["another issuer's key id", set('authority', sequence(der(0x80, 99)))],
  ["another issuer's serial", set('authority', sequence(der(0x82, 99)))],
  ["another issuer's issuer", set('authority', sequence(der(0xa1, name.directory({ O: 'x' }))))],
  ['no key id', set('keyId', null)],
  ['a critical key id', critical('keyId')],
  ['a critical authority', critical('authority')],
  ['critical policies', critical('policies', POLICIES)],
  ['critical CRL points', critical('crlPoints', POINTS)],
  ['an empty CRL point', set('crlPoints', sequence(sequence()))],
  ['an unknown extension', set('1.2.3.4', der(5))],
  ...['1.2.3.4', '2.5.29.9', '2.5.29.18', '2.5.29.46', '1.3.6.1.5.5.7.1.1'].map((id) => [
    `a critical ${id}`,
    critical(id, sequence()),
  ]),
  ['a critical policy limit', critical('2.5.29.54', der(2, 0)), 'critical policy constraint'],
  ['a proxy', set('1.3.6.1.5.5.7.1.14', sequence(sequence(oid('1.3.6.1.5.5.7.21.1'))))],
  ['AS numbers', set('1.3.6.1.5.5.7.1.8', sequence(der(0xa0, sequence(der(2, 1))))), 'RFC 3779'],
  ...['purposes', 'constraints', 'names', 'netscape', 'basic'].map((kind) => [
    `${kind} that are no DER`,
    set(kind, Buffer.from([0x30, 5])),
  ]),
  [
    'purposes twice',
    all(
      set('purposes', purposes(SERVER)),
      field('more', [x509.extension('purposes', purposes(SERVER))]),
    ),
  ],
  [
    'a common name alone',
    onServer(all(set('names', null), field('subject', directory({ CN: HOST })))),
    'common name',
  ],
  ['the name in capitals', serves(name.dns(HOST.toUpperCase()))],
  ['the name and a NUL', serves(name.dns(`${HOST}\0.test`))],
  ['the name as a URI', serves(name.uri(HOST))],
  ['a wildcard', serves(WILDCARD)],
  ['a wildcard two labels up', serves(name.dns('*.localhost'))],
  ['part of a label as a wildcard', serves(name.dns('a*.corp.localhost')), 'part of a label'],
  ...['corp.localhost', '.CORP.localhost', HOST, `.${HOST}`, 'orp.localhost', 'test', ''].flatMap(
    (base) => [
      [`"${base}" permitted`, permit(name.dns('other'), name.dns(base))],
      [
        `"${base}" excluded`,
        exclude(name.dns('other'), name.dns(base)),
        base === HOST && 'reaches',
      ],
    ],
  ),
  ['critical constraints', all(permit(name.dns('localhost')), critical('constraints'))],
  ['a second name outside', all(permit(name.dns('localhost')), alsoServes(name.dns('a.test')))],
  ['a wildcard wider than permitted', all(permit(name.dns(HOST)), serves(WILDCARD))],
  ['a wildcard within', all(permit(name.dns('corp.localhost')), serves(WILDCARD))],
  ['a subtree with a maximum', permit([name.dns('localhost'), der(0x81, 1)]), 'strict'],
  ['an address within', all(permit(TEN), alsoServes(name.address(10, 1, 2, 3)))],
  ['an address outside', all(permit(TEN), alsoServes(name.address(11, 1, 2, 3)))],
  ['an excluded address', all(exclude(TEN), alsoServes(name.address(10, 1, 2, 3)))],
  ['an IPv6 address', all(permit(TEN), alsoServes(name.address(Array(16).fill(10))))],
  ['excluded addresses, and none', exclude(name.address(Array(8).fill(0)))],
  ['its organisation permitted', permit(name.directory({ O: 'Corp' }))],
  ['another organisation permitted', permit(name.directory({ O: 'Other' }))],
  ['its organisation respelled', permit(name.directory({ O: 'CORP' })), 'byte for byte'],
  ['its organisation excluded', exclude(name.directory({ O: 'CORP' })), 'excluded directory'],
  ['another organisation excluded', exclude(name.directory({ O: 'x' })), 'excluded directory'],
  ['mailboxes permitted, and none', permit(name.email('a.test'))],
  ...[
    ['a mailbox within', alsoServes(name.email('a@a.test'))],
    ['a mailbox outside', alsoServes(name.email('a@b.test'))],
    ['a UTF-8 mailbox outside', alsoServes(name.other('é@b.test'))],
    ['a mailbox in the subject', onServer(subject({ email: der(0x16, 'a@b.test') }))],
  ].map(([what, edit]) => [what, all(permit(name.email('a.test')), edit), 'email address, URI']),
  [
    'a URI excluded',
    all(exclude(name.uri('a.test')), alsoServes(name.uri('https://a.test/'))),
    'email address, URI',
  ],
];

// Returns a function that gives both verdicts on a chain, having checked the one rule.
async function judges(w, t) {
  const server = await halfServer(t);
  const env = { GH_HOST: `${HOST}:${server.address().port}`, SSL_CERT_DIR: w.folder('no CAs') };

  return async (what, chain, { sent = Math.max(chain.length - 1, 1), stored = [-1] } = {}) => {
    const certs = chain.map(signed);
    const store = w.write('store.pem', pem(...stored.map((i) => certs.at(i))));
    const file = w.write('chain.pem', pem(...certs.slice(0, sent)));
    const flags = `verify -purpose sslserver -verify_hostname ${HOST} -no-CApath -no-CAstore`;

    server.believed = false;
    server.first = offer(certs.slice(0, sent), chain[0].key.privateKey);

    const [theirs, ours] = await Promise.all([
      w.spawn('/usr/bin/openssl', [...flags.split(' '), '-CAfile', store, '-untrusted', file, file])
        .done,
      w.monitor('doctor', { env: { ...env, SSL_CERT_FILE: store } }),
    ]);
    const verdicts = { we: server.believed, openssl: theirs.status === 0 };

    // Error 27 is a bad signature on the handshake, where the server's own key was spoiled.
    if (!verdicts.we) assert.match(ours.out, /server's certificate|error 27/, what + ours.err);
    assert.ok(verdicts.openssl || !verdicts.we, `${what}: ${theirs.err}${pem(...certs)}`);
    return verdicts;
  };
}

// Each pick is an edit and its place.
async function compare(judge, length, picks) {
  const chain = drafts(length);
  const what = picks.map(([[label], i]) => `${label} in ${i + 1} of ${length}`).join(', ');

  for (const [[, edit], i] of picks) edit(chain[i], chain, i);

  const { we, openssl } = await judge(what, chain);
  assert.ok(we === openssl || picks.some(([[, , reason]]) => reason), `we alone refuse ${what}`);
  return we;
}

scenario('each edit, at each place, is judged as OpenSSL judges it', async (w, _, t) => {
  const judge = await judges(w, t);

  for (const edit of edits) {
    assert.ok(manual.includes(edit[2] || ''), `docs/tls.md does not list: ${edit[2]}`);
    for (const place of [0, 1, 2]) await compare(judge, 3, [[edit, place]]);
  }
});

scenario('so are edits together, in chains of one to four', async (w, _, t) => {
  const judge = await judges(w, t);
  let accepted = 0;

  for (let round = 0; round < ROUNDS; round++) {
    const length = 1 + draw(4);
    const pick = () => [edits[draw(edits.length)], draw(length)];

    accepted += await compare(judge, length, [pick(), pick()]);
  }
  assert.ok(accepted > ROUNDS / 10 && accepted < ROUNDS);
});

scenario('a byte that is changed before signing gets nothing past us alone', async (w, _, t) => {
  const judge = await judges(w, t);
  const enrich = all(
    set('purposes', purposes(SERVER, CLIENT)),
    set('netscape', der(3, 2, 0x44)),
    set('crlPoints', POINTS),
    set('policies', POLICIES),
    permit(name.dns('localhost'), TEN, name.directory({ O: 'Corp' })),
    serves(name.dns(HOST), name.address(10, 0, 0, 1), name.other('a'), name.uri('a://b')),
  );

  for (let round = 0; round <= ROUNDS; round++) {
    const chain = drafts(3);
    const [place, offset, change] = [draw(3), draw(1000), draw(2) ? 1 << draw(8) : draw(256)];

    for (const draft of chain) enrich(draft, chain);
    chain[place].spoil = (fields) => {
      fields[offset % fields.length] ^= round && change;
      return fields;
    };

    const { we } = await judge(`round ${round}`, chain);
    assert.ok(we || round > 0);
  }
});

scenario('a path ends only at a root, and may pass through the store', async (w, _, t) => {
  const judge = await judges(w, t);
  const accepts = async (chain, options) => (await judge('the store', chain, options)).we;
  const constrained = drafts(3);

  assert.equal(await accepts(drafts(1)), true);
  assert.equal(await accepts(drafts(4), { sent: 1, stored: [1, 2, 3] }), true);
  assert.equal(await accepts(drafts(3), { stored: [0] }), false);
  assert.equal(await accepts(drafts(3), { sent: 3, stored: [1] }), false);
  permit(name.dns('test'))(constrained[2]);
  assert.equal(await accepts(constrained, { stored: [1, 2] }), false);
});

scenario('a wildcard does not reach an excluded name, though OpenSSL lets it', async (w, _, t) => {
  const judge = await judges(w, t);

  for (const excluded of [HOST, 'www.corp.localhost']) {
    const chain = drafts(2);

    all(exclude(name.dns(excluded)), serves(WILDCARD))(chain[1], chain);
    assert.equal((await judge(excluded, chain)).we, excluded !== HOST);
  }
});
