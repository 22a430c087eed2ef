/**
 * What changed, as the start of a react-query key: `['sessions']`, `['inbox']`, `['session', id]`.
 * It carries no data, so pages learn everything through routes that check permissions.
 */
export type LiveKey = [topic: string, ...rest: string[]];
