import type { Verdict } from '@/guard/types';
import type { EventOf } from './call-log';
import { fingerprintOf } from './waivers';

const REMEMBERED_CALLS = 8;

/** Claude Code announces a call again after tidying its input. That is no news unless another rule now fires. */
export class RepeatedCalls {
  #running: { event: EventOf<'call'>; verdict: Verdict }[] = [];

  started(event: EventOf<'call'>, verdict: Verdict): void {
    this.#running = [...this.#running.slice(-REMEMBERED_CALLS), { event, verdict }];
  }

  ended({ callId }: EventOf<'result'>): void {
    this.#running = this.#running.filter(({ event }) => event.callId !== callId);
  }

  isRepeat({ call, callId }: EventOf<'call'>, { hits }: Verdict): boolean {
    const first = this.#running.find(({ event }) => event.callId === callId);
    if (!first || first.event.call.tool !== call.tool || fingerprintOf(first.event.call) === fingerprintOf(call))
      return false;
    return (
      first.event.call.input.command === call.input.command &&
      hits.every(({ ruleId }) => first.verdict.hits.some((hit) => hit.ruleId === ruleId))
    );
  }
}
