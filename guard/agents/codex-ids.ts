/** When a conversation began. Its id is a UUIDv7, which starts with that time. */
export function beganAt(conversationId: string): number {
  return Number.parseInt(conversationId.replace('-', '').slice(0, 12), 16);
}
