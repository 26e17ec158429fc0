// Throw-away certificates, made by openssl.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gdlc-pki-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));

const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
let serial = 0;

// With no issuer it signs itself. The key is a curve's name or a number of RSA bits.
export function certificate({
  issuer,
  ca = !issuer,
  key = 'P-256',
  digest = 'sha256',
  days = 2,
  extensions = [],
  signing = [],
  names = 'DNS:localhost,DNS:github.localhost',
  commonName = `test ${process.pid} ${serial + 1}`,
} = {}) {
  const name = path.join(folder, String(++serial));
  const [file, keyFile] = [`${name}.pem`, `${name}.key`];
  const kind =
    typeof key === 'number' ? [`rsa:${key}`] : ['ec', '-pkeyopt', `ec_paramgen_curve:${key}`];
  const usage = ca
    ? ['basicConstraints=critical,CA:true', 'keyUsage=keyCertSign']
    : [names && `subjectAltName=${names}`];

  fs.writeFileSync(`${name}.ext`, [...usage, ...extensions].join('\n'));
  openssl(
    'req',
    '-new',
    '-newkey',
    ...kind,
    '-nodes',
    '-keyout',
    keyFile,
    '-out',
    `${name}.csr`,
    '-subj',
    `/CN=${commonName}`,
  );
  openssl(
    'x509',
    '-req',
    '-in',
    `${name}.csr`,
    '-out',
    file,
    '-days',
    String(days),
    `-${digest}`,
    '-extfile',
    `${name}.ext`,
    '-set_serial',
    String(serial),
    ...signing,
    ...(issuer ? ['-CA', issuer.file, '-CAkey', issuer.keyFile] : ['-signkey', keyFile]),
  );
  return {
    file,
    keyFile,
    pem: fs.readFileSync(file, 'utf8'),
    key: fs.readFileSync(keyFile, 'utf8'),
  };
}

export const root = certificate();
export const leaf = certificate({ issuer: root });
