// What /proc says of a process and its children.
import fs from 'node:fs';

// '' where the process is gone.
export function proc(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return '';
    throw error;
  }
}

export const field = (pid, file, name) =>
  Number(proc(pid, file).match(new RegExp(`^${name}:\\s+(\\d+)`, 'm'))?.[1] ?? 0);
export const isAlive = (pid) => /^State:\s+[^ZX\s]/m.test(proc(pid, 'status'));

// The process's id and its children's, by name.
export function family(pid) {
  const children = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && field(name, 'status', 'PPid') === pid);
  return Object.fromEntries([
    ['broker', pid],
    ...children.map((child) => [proc(child, 'comm').trim().replace('gdlc-', ''), Number(child)]),
  ]);
}
