import { describe, expect, test } from 'vitest';
import { Meter } from './meter';
import { usageFormatAt } from './usage-formats';

const events = (...all: object[]) => all.map((event) => `event: x\r\ndata: ${JSON.stringify(event)}\r\n\r\n`).join('');
const counts = (inputTokens: number, cacheReadTokens: number, cacheWriteTokens: number, outputTokens: number) => ({
  ...{ model: 'm', inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens },
});
const cut = { incomplete: true };

const cached = { input_tokens: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 30, output_tokens: 1 };
const start = { type: 'message_start', message: { model: 'm', usage: cached } };
const delta = (usage: object) => ({ type: 'message_delta', usage });
const decoy = { type: 'content_block_delta', delta: { text: 'é "usage": {"output_tokens": 999}' } };
const response = {
  model: 'm',
  output: [{ usage: { output_tokens: 999 } }],
  usage: {
    ...{ input_tokens: 240, input_tokens_details: { cached_tokens: 200, cache_write_tokens: 30 } },
    ...{ output_tokens: 50, output_tokens_details: { reasoning_tokens: 20 } },
  },
};
const chat = { prompt_tokens: 210, prompt_tokens_details: { cached_tokens: 200 }, completion_tokens: 50 };
const thinking = { modelVersion: 'm', usageMetadata: { promptTokenCount: 205, cachedContentTokenCount: 200 } };
const answered = {
  modelVersion: 'm',
  candidates: [{ finishReason: 'STOP' }],
  usageMetadata: {
    ...thinking.usageMetadata,
    toolUsePromptTokenCount: 5,
    candidatesTokenCount: 30,
    thoughtsTokenCount: 20,
  },
};

const REPLIES: Record<string, [string, string | object, object][]> = {
  '/v1/messages': [
    ['whole', { model: 'm', usage: cached }, counts(10, 200, 30, 1)],
    [
      'counts that are totals',
      events(start, decoy, delta({ output_tokens: 20 }), delta({ output_tokens: 50 })),
      counts(10, 200, 30, 50),
    ],
    [
      'input that grew',
      events(start, delta({ input_tokens: 99, cache_read_input_tokens: null, output_tokens: 5 })),
      counts(99, 200, 30, 5),
    ],
    ['cut off', events(start, decoy), { ...counts(10, 200, 30, 1), ...cut }],
    [
      'a cache of an hour',
      {
        model: 'm',
        usage: { ...cached, cache_creation: { ephemeral_1h_input_tokens: 20, ephemeral_5m_input_tokens: 10 } },
      },
      { ...counts(10, 200, 30, 1), cacheWriteHourTokens: 20 },
    ],
    [
      'a compaction',
      {
        model: 'm',
        usage: {
          ...cached,
          iterations: [
            { type: 'compaction', input_tokens: 1000, output_tokens: 9 },
            { type: 'message', ...cached },
          ],
        },
      },
      counts(1010, 200, 30, 10),
    ],
    ['nonsense', { model: 'm', usage: { input_tokens: -5, output_tokens: '7' } }, counts(0, 0, 0, 0)],
    ['broken JSON', '{"model": "m", ]] "usage"', { ...counts(0, 0, 0, 0), ...cut }],
  ],
  '/v1/responses': [
    ['whole', `${JSON.stringify(response)}\n`, counts(10, 200, 30, 50)],
    ['streamed', events({ response: { model: 'm', usage: null } }, { response }), counts(10, 200, 30, 50)],
    ['cut off', events({ response: { model: 'm', usage: null } }), { ...counts(0, 0, 0, 0), ...cut }],
    ['in the background', { model: 'm', usage: null }, { ...counts(0, 0, 0, 0), ...cut }],
  ],
  '/v1beta/openai/chat/completions': [
    ['whole', { model: 'm', usage: chat }, counts(10, 200, 0, 50)],
    [
      'streamed',
      `${events({ model: 'm', usage: null }, { model: 'm', usage: chat })}data: [DONE]\n\n`,
      counts(10, 200, 0, 50),
    ],
  ],
  '/v1beta/models/m:streamGenerateContent': [
    ['whole', answered, counts(10, 200, 0, 50)],
    ['streamed', events(thinking, answered), counts(10, 200, 0, 50)],
    ['as an array', [thinking, answered], counts(10, 200, 0, 50)],
    ['cut off', events(thinking), { ...counts(5, 200, 0, 0), ...cut }],
  ],
};

describe.each(Object.entries(REPLIES))('%s', (path, replies) => {
  test.each(replies)('%s, however the bytes arrive', (_, reply, expected) => {
    const bytes = Buffer.from(typeof reply === 'string' ? reply : JSON.stringify(reply));
    for (const size of [1, 7, bytes.length]) {
      const meter = new Meter(usageFormatAt(path)!);
      for (let at = 0; at < bytes.length; at += size) meter.add(bytes.subarray(at, at + size));
      expect(meter.measured).toEqual(expected);
    }
  });
});

test.each([
  '/v1/messages/count_tokens',
  '/v1/responses/input_tokens',
  '/v1/threads/t/messages',
  '/v1beta/models/m:countTokens',
])('%s is free', (path) => expect(usageFormatAt(path)).toBeUndefined());
