export const THEME_COOKIE = 'agent-guard-theme';

export type Theme = 'system' | 'light' | 'dark';
