import type { ReportOf } from '../protocol/reports';
import type { Reporter } from './reporter';

type State = ReportOf<'state'>['state'];

/** Works out the session's state from hooks and the process, and reports each change. */
export class Status {
  #base: State = 'starting';
  #step?: string;
  #held = 0;
  #paused = false;
  #reported = '';
  #begun = false;
  #inTurn = false;

  constructor(private readonly reporter: Reporter) {}

  /** `step` says in words what the keeper is doing, or what the agent waits for. */
  set(state: State, step?: string): void {
    this.#begun ||= state === 'working';
    this.#base = state;
    this.#step = step;
    this.#report();
  }

  work({ delegated }: { delegated: boolean }): void {
    this.#inTurn ||= !delegated;
    this.set('working');
  }

  endTurn(): void {
    this.#inTurn = false;
    this.set('idle');
  }

  /** An agent that has gone quiet is not working, but may still need someone. */
  settle(): void {
    if (this.#base === 'working') this.endTurn();
  }

  /** A sub-agent that outlasted its parent's turn was all that was still working. */
  endSubagent(): void {
    if (!this.#inTurn) this.set('idle');
  }

  /** While any request is open, the session needs someone whatever else the agent does. */
  setHeld(count: number): void {
    this.#held = count;
    this.#report();
  }

  /** So does an agent that has been paused. */
  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#report();
  }

  /** What the agent waited for in its terminal has been answered. */
  resume(): void {
    if (this.#base === 'needs_you') this.set('working');
  }

  /** Sets the state only while no hook has: before the agent's first step. */
  setInitial(state: State, step?: string): void {
    if (!this.#begun) this.set(state, step);
  }

  #report(): void {
    const needsSomeone = this.#held > 0 || this.#paused;
    const state = needsSomeone ? 'needs_you' : this.#base;
    const step = needsSomeone ? undefined : this.#step;
    if (this.#reported === `${state} ${step}`) return;
    this.#reported = `${state} ${step}`;
    this.reporter.report({ type: 'state', state, step });
  }
}
