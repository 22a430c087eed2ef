import { createHmac, hash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

export function sha256(text: string): string {
  return hash('sha256', text);
}

/** Start `parts` with the signature's purpose, so that one kind cannot pass for another. */
export function sign(secret: string, parts: unknown[]): string {
  return createHmac('sha256', secret).update(JSON.stringify(parts)).digest('base64url');
}
