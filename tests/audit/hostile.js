// Drives hostile.c. A script is its words with spaces between; further words are taken whole.
import { aid } from '../support/aids.js';
import { card, issue } from '../support/items.js';

export const start = (w, script, words = [], options = {}) =>
  w.spawn(aid('hostile'), [...script.split(' '), ...words], options);
export const hostile = (w, script, ...words) => start(w, script, words).done;

// The first number of each result so far.
export const firsts = ({ err }) => [...err.matchAll(/first: (-?\d+)\n/g)].map(([, n]) => Number(n));

export const REFUSED = /is refused/;
export const CRASHES = { crashes: true };

// Puts an issue on the board, and returns the message that would move it.
export function flipOf(github) {
  const { id, project } = github.put(issue(1, { projectItems: [card('Todo')] })).projectItems[0];
  return (
    `MSG_FLIP ${github.host} = ${project.id} ${id} ` +
    `${project.field.id} ${project.field.options[1].id}`
  );
}
