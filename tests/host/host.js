// A real host in a world of its own, with the unpacked release and a scripted model.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { family, isAlive } from '../support/processes.js';
import { TOP, scenario, until } from '../support/world.js';
import { PLUGIN } from './agents.js';
import { Model } from './model.js';

class Host {
  // What the host is run under, such as a mount namespace.
  via = [];

  constructor(agent, w, model) {
    Object.assign(this, { agent, w, model });
    this.program = `${TOP}/build/host/node_modules/.bin/${agent.program}`;
    this.plugin = `${w.folder('a place')}/gdlc-monitor`;
    execFileSync('tar', ['-xf', process.env.ARCHIVE, '-C', `${w.top}/a place`]);
    w.repo();
    Object.assign(w.env, agent.prepare(w, model.url), {
      PATH: `${w.bin}:${process.env.PATH}`,
      SHELL: '/bin/bash',
      TERM: 'xterm',
    });
  }

  async run(...args) {
    const { status, out, err } = await this.w.spawn(this.program, args, { via: this.via }).done;

    assert.equal(status, 0, out + err);
    return out + err;
  }

  async install() {
    await this.run('plugin', 'marketplace', 'add', this.plugin);
    await this.run('plugin', this.agent.install, PLUGIN);
  }

  headless(steps, ...args) {
    this.model.steps = steps;
    return this.run(...args, ...this.agent.headless, 'Do the work.');
  }

  // A command by which the model creates this pull request. A login shell would reset PATH.
  creates(pr) {
    const url = this.w.github.url(this.w.github.put(pr));

    return `${this.w.write('bin/gh', `#!/bin/sh\necho ${url}\n`, 0o755)} pr create --fill`;
  }

  // Checks out a new branch, and pushes it to a folder that stands in for origin.
  pushable(branch) {
    const remote = this.w.folder('remote');

    this.w.git('init --bare', remote);
    for (const command of [
      `remote set-url --push origin ${remote}`,
      'config user.name test',
      'config user.email test@localhost',
      `switch -c ${branch}`,
      `push -u origin main ${branch}`,
    ]) {
      this.w.git(command);
    }
  }

  tmux(...args) {
    const { env, project: cwd, top } = this.w;

    return execFileSync('tmux', ['-S', `${top}/tmux`, ...args], { env, cwd }).toString();
  }

  // Starts an interactive session in a terminal.
  open(steps, ...args) {
    const command = [...this.via, this.program, ...this.agent.interactive, ...args];

    this.model.steps = steps;
    this.tmux('new-session', '-d', '-x', '200', '-y', '50', ...command);
    this.pid = Number(this.tmux('display-message', '-p', '#{pane_pid}'));
  }

  async type(line) {
    this.tmux('send-keys', '-l', line);
    await this.shows(line);
    this.tmux('send-keys', 'Enter');
  }

  shows(text) {
    return until(() => this.tmux('capture-pane', '-p').includes(text), `"${text}" shows`, 60000);
  }

  hears(pattern, ms = 60000) {
    return until(() => this.model.heard.match(pattern), `the model hears ${pattern}`, ms);
  }

  async close() {
    const started = Object.values(family(this.pid));

    this.pid = undefined;
    this.tmux('kill-server');
    await until(() => !started.some(isAlive), 'the monitor ends with the host');
  }
}

export function inHost(agent, name, body) {
  const staged = async (w) => {
    const host = new Host(agent, w, await Model.start());

    try {
      await body(host, w, host.model);
    } catch (error) {
      console.log(host.model.heard.match(/.*gdlc.*/g), host.pid && host.tmux('capture-pane', '-p'));
      throw error;
    } finally {
      host.model.stop();
      if (host.pid) await host.close();
    }
  };

  // A host's own messages could be taken for those of a crash.
  scenario(`${agent.name}: ${name}`, staged, { timeout: 600000, crashes: true });
}
