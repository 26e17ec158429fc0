// A real host in a world of its own, with the unpacked release and a scripted model.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive, proc } from '../support/processes.js';
import { TOP, scenario, sleep, until } from '../support/world.js';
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

    const { version } = JSON.parse(fs.readFileSync(`${this.plugin}/.claude-plugin/plugin.json`));

    this.libexec = `${agent.copy?.(w, version) ?? this.plugin}/libexec`;
    this.monitor = `${this.libexec}/gdlc-monitor`;
    w.write('bin/gh', '', 0o755);
    this.permit();
  }

  // The agent may commit, push and open a pull request, and has the rules that the plugin ships.
  permit({ more = [], shipped = true } = {}) {
    const usual = [
      ['git', 'commit'],
      ['git', 'push'],
      [`${this.w.bin}/gh`, 'pr', 'create'],
    ];

    this.agent.permit(this, [...usual, ...more], shipped);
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

  // As on the set-ups where Claude Code runs none.
  dropMonitor() {
    fs.rmSync(`${this.plugin}/monitors`, { recursive: true });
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
    this.tmux('new-session', '-d', '-x', '200', '-y', '50', 'env', ...command);
    this.tmux('set-option', 'remain-on-exit', 'on');
    this.tmux('pipe-pane', `cat >>'${this.w.write('terminal', '')}'`);
    this.pid = Number(this.tmux('display-message', '-p', '#{pane_pid}'));
  }

  // The same, as a person does who then types a prompt and sees its turn end.
  async attend(steps, prompt, ...args) {
    this.open(steps, ...args);
    for (const [text, ...keys] of this.agent.opening) {
      await this.shows(text);
      await sleep(1000);
      if (keys.length > 0) this.tmux('send-keys', ...keys);
    }
    await this.type(prompt);
    await this.shows('Noted.');
  }

  // An Enter that comes with the text would be taken for a part of a paste.
  async type(line) {
    this.tmux('send-keys', '-l', line);
    await this.shows(line);
    await sleep(500);
    this.tmux('send-keys', 'Enter');
  }

  shows(text) {
    return until(() => this.tmux('capture-pane', '-p').includes(text), `"${text}" shows`, 60000);
  }

  // Whether the terminal was asked for a desktop notification of ours.
  hasRung() {
    return fs.readFileSync(`${this.w.top}/terminal`, 'utf8').includes('\x1b]9;gdlc: your turn');
  }

  hears(pattern, ms = 60000) {
    return until(() => this.model.heard.match(pattern), `the model hears ${pattern}`, ms);
  }

  // Those of these programs that this world has started, at whatever depth.
  processes(...names) {
    const words = (pid) => proc(pid, 'cmdline').split('\0').slice(0, 2);

    return fs
      .readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && isAlive(pid))
      .filter((pid) => words(pid).some((word) => names.includes(path.basename(word))))
      .filter((pid) => (words(pid) + proc(pid, 'environ')).includes(this.w.top))
      .map(Number);
  }

  // Codex's server keeps a session for a minute after its terminal has gone, and then lives on.
  async close() {
    this.pid = undefined;
    this.tmux('kill-server');
    await until(() => !this.processes('gdlc-monitor', 'wake').length, 'all ours ends', 90000);
    await this.kill();
  }

  async kill() {
    const found = () => this.processes(this.agent.program);

    spawnSync('kill', ['-KILL', ...found().map(String)]);
    await until(() => found().length === 0);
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
