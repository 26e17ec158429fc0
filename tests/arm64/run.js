// make test-arm64: the aarch64 programs under qemu-system, on a real kernel, with no network card.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { X509Certificate, createPrivateKey } from 'node:crypto';
import fs from 'node:fs';
import { assertDenials } from '../audit/denials.js';
import { failing, pull } from '../support/items.js';
import { leaf, root } from '../support/pki.js';
import { MONITORS_ON, TOP, World } from '../support/world.js';

const built = `${TOP}/build/aarch64`;
const w = await World.start();

try {
  // The guest replays the stand-in's answer to this machine's build.
  w.watch(pull(1, failing()));

  const expected = (await w.once()).out;
  const body = JSON.stringify(w.github.answer(w.github.requests[0])[1]);
  const files = {
    init: fs.readFileSync(`${built}/aids/guest`),
    denials: fs.readFileSync(`${built}/aids/denials`),
    'gdlc-hook': fs.readFileSync(`${built}/bin/gdlc-hook`),
    'gdlc-monitor': fs.readFileSync(`${built}/bin/gdlc-monitor`),
    'ca.pem': root.pem,
    cert: new X509Certificate(leaf.pem).raw,
    key: Buffer.from(createPrivateKey(leaf.key).export({ format: 'jwk' }).d, 'base64url'),
    reply: `HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    time: String(Math.ceil(Date.now() / 1000)),
    event: w.event('PostToolUse', {
      cwd: '/',
      tool_name: 'Bash',
      tool_input: { command: 'gh pr create' },
      tool_response: { stdout: 'https://localhost/acme/app/pull/1' },
    }),
    'home/.config/gdlc/config.yml': MONITORS_ON,
    'dev/.keep': '',
    'proc/.keep': '',
  };

  for (const [name, bytes] of Object.entries(files)) w.write(`guest/${name}`, bytes, 0o755);
  execFileSync('sh', ['-c', 'find . | cpio --quiet -o -H newc -R 0:0 >../initrd'], {
    cwd: `${w.top}/guest`,
  });

  const report = execFileSync(
    'qemu-system-aarch64',
    [
      ...'-M virt -cpu cortex-a72 -m 256 -nographic -no-reboot -nic none'.split(' '),
      '-kernel',
      `${built}/vmlinuz`,
      '-initrd',
      `${w.top}/initrd`,
      '-append',
      'console=ttyAMA0 loglevel=0 panic=-1',
    ],
    { timeout: 300000, stdio: 'pipe' },
  )
    .toString()
    .replaceAll('\r', '');

  console.log(report);
  assertDenials(report);
  assert.deepEqual(report.match(/^gdlc.*\n/gm), [expected]);
  console.log('aarch64: the denials hold, and the hook and two cycles gave the one expected line');
} finally {
  await w.stop();
}
