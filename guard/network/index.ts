// The network list as policy. A connection is a call named `Connect`, which the engine judges as it does any other.
export { type AddressClass, classOf, isAddress, isLoopback, normalizeHost } from './address';
export { type Connection, type ConnectionKind, connectCall, connectionOf, type Endpoint } from './connection';
export { isForbidden, isTelemetry, judgeConnection, judgeWithHosts } from './judge';
export { hostsNamedIn } from './named-hosts';
export { ownHosts } from './own-hosts';
export { withNetworkRules } from './rules';
