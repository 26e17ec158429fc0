// What a running process holds. Only root may look.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { proc } from '../support/processes.js';

// Throws where any readable part of the process cannot be read.
function memoryOf(pid) {
  const fd = fs.openSync(`/proc/${pid}/mem`, 'r');
  const regions = [...proc(pid, 'maps').matchAll(/^(\w+)-(\w+) r.*$/gm)].filter(
    ([line]) => !/\[v(var|syscall)/.test(line),
  );
  const parts = regions.map(([, start, end]) => {
    const bytes = Buffer.alloc(Number(BigInt(`0x${end}`) - BigInt(`0x${start}`)));

    assert.equal(fs.readSync(fd, bytes, 0, bytes.length, BigInt(`0x${start}`)), bytes.length);
    return bytes;
  });

  fs.closeSync(fd);
  assert.ok(Buffer.concat(parts).includes('gdlc-monitor'));
  return Buffer.concat(parts);
}

export const holds = (pid, ...secrets) => secrets.map((secret) => memoryOf(pid).includes(secret));
