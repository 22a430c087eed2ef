export const PROVIDER_IDS = ['anthropic', 'openai', 'google'] as const;
export type ProviderId = (typeof PROVIDER_IDS)[number];

/** A model API, by the variables that its SDKs and its agent CLI read. */
export interface ModelProvider {
  name: string;
  /** Each variable that holds a key, with the header in which that key is sent. */
  keys: Record<string, string>;
  baseUrlVariable: string;
  defaultBaseUrl: string;
}

export const PROVIDERS: Record<ProviderId, ModelProvider> = {
  anthropic: {
    name: 'Anthropic',
    keys: { ANTHROPIC_API_KEY: 'x-api-key', ANTHROPIC_AUTH_TOKEN: 'authorization' },
    baseUrlVariable: 'ANTHROPIC_BASE_URL',
    defaultBaseUrl: 'https://api.anthropic.com',
  },
  openai: {
    name: 'OpenAI',
    keys: { OPENAI_API_KEY: 'authorization', CODEX_API_KEY: 'authorization' },
    baseUrlVariable: 'OPENAI_BASE_URL',
    defaultBaseUrl: 'https://api.openai.com/v1',
  },
  google: {
    name: 'Google',
    keys: { GEMINI_API_KEY: 'x-goog-api-key' },
    baseUrlVariable: 'GOOGLE_GEMINI_BASE_URL',
    defaultBaseUrl: 'https://generativelanguage.googleapis.com',
  },
};

export const MODEL_KEY_VARIABLES = Object.values(PROVIDERS).flatMap(({ keys }) => Object.keys(keys));
export const BASE_URL_VARIABLES = Object.values(PROVIDERS).map(({ baseUrlVariable }) => baseUrlVariable);

export function isModelVariable(name: string): boolean {
  return MODEL_KEY_VARIABLES.includes(name) || BASE_URL_VARIABLES.includes(name);
}
