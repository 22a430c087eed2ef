// How each API tells what a request used.
import { type Fields, fieldsOf, isRecord, textOf } from '@/guard/json';
import type { TokenCounts } from '../../protocol/models';

/** What a whole reply, or one event of a stream, says. */
export interface Reading {
  model?: string;
  /** In the API's own words. Its counts are totals so far, so they replace earlier ones. */
  usage?: unknown;
  /** Whether a stream has no later count. */
  isFinal?: boolean;
}

export interface UsageFormat {
  /** The paths at which a POST is billed. Fetching a stored reply shows its usage again, and is free. */
  path: RegExp;
  read(message: Fields): Reading;
  count(usage: Fields): TokenCounts;
}

/** The fields of a whole reply that any format reads. */
export const READ_FIELDS = ['model', 'usage', 'modelVersion', 'usageMetadata'];

const tokens = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, Number(value)) : 0);

/** Anthropic counts cached tokens apart from the input, and a compaction apart from the message. */
const anthropic: UsageFormat = {
  path: /\/messages$/,
  read(event) {
    const { model, usage } = isRecord(event.message) ? event.message : event;
    return { model: textOf(model), usage, isFinal: event.type === 'message_delta' };
  },
  count(usage) {
    const compactions = [usage.iterations].flat().map(fieldsOf);
    const parts = [usage, ...compactions.filter(({ type }) => type === 'compaction')];
    const sum = (pick: (part: Fields) => unknown): number =>
      parts.reduce((total, part) => total + tokens(pick(part)), 0);
    const cacheWriteHourTokens = sum((part) => fieldsOf(part.cache_creation).ephemeral_1h_input_tokens);
    return {
      inputTokens: sum((part) => part.input_tokens),
      cacheReadTokens: sum((part) => part.cache_read_input_tokens),
      cacheWriteTokens: sum((part) => part.cache_creation_input_tokens),
      outputTokens: sum((part) => part.output_tokens),
      ...(cacheWriteHourTokens > 0 && { cacheWriteHourTokens }),
    };
  },
};

/** OpenAI counts cached tokens inside the input, and reasoning inside the output. A stream has only a final count. */
const openai: UsageFormat = {
  path: /\/(responses|responses\/compact|completions|embeddings|images\/(generations|edits))$/,
  read(event) {
    const { model, usage } = isRecord(event.response) ? event.response : event;
    return { model: textOf(model), usage, isFinal: isRecord(usage) };
  },
  count(usage) {
    const details = fieldsOf(usage.input_tokens_details ?? usage.prompt_tokens_details);
    const [cacheReadTokens, cacheWriteTokens] = [tokens(details.cached_tokens), tokens(details.cache_write_tokens)];
    return {
      inputTokens: tokens(tokens(usage.input_tokens ?? usage.prompt_tokens) - cacheReadTokens - cacheWriteTokens),
      cacheReadTokens,
      cacheWriteTokens,
      outputTokens: tokens(usage.output_tokens ?? usage.completion_tokens),
    };
  },
};

/** Gemini counts cached tokens inside the prompt, but thoughts and the results of its own tools apart. */
const gemini: UsageFormat = {
  path: /:(generateContent|streamGenerateContent)$/,
  read: ({ modelVersion, usageMetadata, candidates, promptFeedback }) => ({
    model: textOf(modelVersion),
    usage: usageMetadata,
    isFinal:
      [candidates].flat().some((candidate) => fieldsOf(candidate).finishReason) ||
      Boolean(fieldsOf(promptFeedback).blockReason),
  }),
  count(usage) {
    const cacheReadTokens = tokens(usage.cachedContentTokenCount);
    return {
      inputTokens: tokens(tokens(usage.promptTokenCount) - cacheReadTokens) + tokens(usage.toolUsePromptTokenCount),
      cacheReadTokens,
      cacheWriteTokens: 0,
      outputTokens: tokens(usage.candidatesTokenCount) + tokens(usage.thoughtsTokenCount),
    };
  },
};

/** By the path and not the provider, because Anthropic and Google also speak OpenAI's API. */
export function usageFormatAt(path: string): UsageFormat | undefined {
  // OpenAI's threads have messages too, which cost nothing.
  return path.includes('/threads/') ? undefined : [anthropic, openai, gemini].find((each) => each.path.test(path));
}
