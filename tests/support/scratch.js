import assert from 'node:assert/strict';
import fs from 'node:fs';

// Every file under the temp folder, but for one still being written, is whole JSON.
export function assertWhole(w) {
  for (const folder of fs.readdirSync(w.tmp)) {
    for (const name of fs
      .readdirSync(`${w.tmp}/${folder}`)
      .filter((file) => !file.endsWith('.tmp'))) {
      const text = w.scratch(`${folder}/${name}`);

      for (const part of name.endsWith('.jsonl') ? text.split('\n').filter(Boolean) : [text])
        assert.doesNotThrow(() => JSON.parse(part), name);
    }
  }
}
