import assert from 'node:assert/strict';
import fs from 'node:fs';
import { assertWhole as assertScratchWhole } from '../support/scratch.js';

export const stateOf = (w) => `${w.home}/.local/state`;

// Scratch and the state folder, the ledger included, hold whole JSON alone.
export function assertWhole(w) {
  const state = stateOf(w);

  assertScratchWhole(w);
  for (const name of fs.existsSync(state) ? fs.readdirSync(state, { recursive: true }) : []) {
    if (!/\.jsonl?$/.test(name)) continue;

    const text = fs.readFileSync(`${state}/${name}`, 'utf8');
    for (const part of name.endsWith('.jsonl') ? text.split('\n').filter(Boolean) : [text])
      assert.doesNotThrow(() => JSON.parse(part), name);
  }
}
