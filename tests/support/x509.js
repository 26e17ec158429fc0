// Certificates written field by field, so that a test can make ones that no tool would.
import { generateKeyPairSync, sign } from 'node:crypto';

// Numbers are bytes, and strings are UTF-8.
export const bytes = (...parts) =>
  Buffer.concat(parts.flat(9).map((part) => Buffer.from(typeof part === 'number' ? [part] : part)));

export function der(tag, ...parts) {
  const inside = bytes(parts);
  const n = inside.length;
  return bytes(tag, n < 128 ? n : n < 256 ? [0x81, n] : [0x82, n >> 8, n & 255], inside);
}

export const sequence = (...parts) => der(0x30, parts);
export const TRUE = der(1, 255);

export function oid(text) {
  const [first, second, ...rest] = text.split('.').map(Number);
  const digits = (n, more = 0) => [n > 127 ? digits(n >> 7, 128) : [], (n & 127) | more];
  return der(
    6,
    [first * 40 + second, ...rest].map((n) => digits(n)),
  );
}

const ATTRIBUTES = { O: '2.5.4.10', CN: '2.5.4.3', email: '1.2.840.113549.1.9.1' };

// A value is UTF-8 text, or an element as it stands.
export const directory = (parts) =>
  sequence(
    Object.entries(parts).map(([type, value]) =>
      der(0x31, sequence(oid(ATTRIBUTES[type]), Buffer.isBuffer(value) ? value : der(12, value))),
    ),
  );

export const name = {
  other: (text) => der(0xa0, oid('1.3.6.1.5.5.7.8.9'), der(0xa0, der(12, text))),
  email: (text) => der(0x81, text),
  dns: (text) => der(0x82, text),
  directory: (parts) => der(0xa4, directory(parts)),
  uri: (text) => der(0x86, text),
  address: (...numbers) => der(0x87, numbers),
};

const EXTENSIONS = {
  keyId: '2.5.29.14',
  usage: '2.5.29.15',
  names: '2.5.29.17',
  basic: '2.5.29.19',
  constraints: '2.5.29.30',
  crlPoints: '2.5.29.31',
  policies: '2.5.29.32',
  authority: '2.5.29.35',
  purposes: '2.5.29.37',
  netscape: '2.16.840.1.113730.1.1',
};

export const extension = (kind, value, critical) =>
  sequence(oid(EXTENSIONS[kind] ?? kind), critical ? TRUE : [], der(4, value));

export const time = (hours) =>
  der(0x17, new Date(Date.now() + hours * 3600e3).toISOString().replace(/^..|[-T:]|\.\d+/g, ''));

export const HOST = 'api.corp.localhost';
export const SHA256 = sequence(oid('1.2.840.10045.4.3.2'));
const keys = Array.from({ length: 5 }, () => generateKeyPairSync('ec', { namedCurve: 'P-256' }));

// A good chain, to be edited and then signed: the server's certificate first, and the root last.
export function drafts(length) {
  const subject = (i) => directory({ O: 'Corp', CN: i ? `CA ${i}` : 'server' });

  return Array.from({ length }, (_, i) => {
    const above = Math.min(i + 1, length - 1);
    const role = i
      ? { basic: sequence(TRUE), usage: der(3, 1, 0x06) }
      : { names: sequence(name.dns(HOST)) };

    return {
      serial: der(2, i + 1),
      algorithm: SHA256,
      issuer: subject(above),
      dates: [time(-24.37), time(24.37)], // no one digit from now, where clocks would race
      subject: subject(i),
      key: keys[i],
      signer: keys[above],
      extensions: { ...role, keyId: der(4, i), authority: sequence(der(0x80, above)) },
      critical: ['basic'],
      more: [],
      spoil: (fields) => fields,
    };
  });
}

export function signed(draft) {
  const extensions = Object.entries(draft.extensions)
    .filter(([, value]) => value)
    .map(([kind, value]) => extension(kind, value, draft.critical.includes(kind)))
    .concat(draft.more);
  const fields = bytes(
    extensions.length ? der(0xa0, der(2, 2)) : [],
    [draft.serial, draft.algorithm, draft.issuer, sequence(draft.dates), draft.subject],
    draft.key.publicKey.export({ type: 'spki', format: 'der' }),
    extensions.length ? der(0xa3, sequence(extensions)) : [],
  );
  const body = sequence(draft.spoil(fields));

  return sequence(body, SHA256, der(3, 0, sign('sha256', body, draft.signer.privateKey)));
}

export const pem = (...certs) =>
  certs
    .map((cert) => cert.toString('base64').replace(/.{1,64}/g, '$&\n'))
    .map((text) => `-----BEGIN CERTIFICATE-----\n${text}-----END CERTIFICATE-----\n`)
    .join('');
