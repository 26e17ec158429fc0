// A mount namespace in which /etc and /dev are the world's own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

function cannotMount() {
  try {
    execFileSync('unshare', ['-m', 'mount', '--bind', '/tmp', '/tmp'], { stdio: 'ignore' });
    return false;
  } catch {
    return 'needs root, and a mount namespace';
  }
}

export const NEEDS_MOUNTS = { skip: cannotMount() };
export const NEEDS_ROOT = { skip: process.getuid() !== 0 && 'needs root' };

// Returns a value for spawn's via. The words given are run inside it, before the program.
export function machine(w, ...inside) {
  const script =
    'PATH=/usr/bin:/bin mount --bind /dev/null "$0/dev/null" && ' +
    'for d in dev etc; do PATH=/usr/bin:/bin mount --rbind "$0/$d" /$d || exit; done && exec "$@"';

  w.write('dev/null', '');
  w.write('etc/hosts', '127.0.0.1 localhost github.localhost\n');
  fs.chmodSync(w.top, 0o755);
  return ['/usr/bin/unshare', '-m', '/bin/sh', '-c', script, w.top, ...inside];
}
