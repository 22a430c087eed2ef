import type { SandboxDescription } from './description';

/** One way to enforce a description. Each command here is the start of one, and runs the rest. */
export interface BackEnd {
  /** Around the sandbox's owner. It sees the session's files, but stays outside its processes, network and limits. */
  aroundOwner(sandbox: SandboxDescription): string[];
  /** The owner calls it as root. */
  mountHome(sandbox: SandboxDescription): void;
  /** Around the sandbox's first process, from which all others descend. It runs as root, where the owner does. */
  aroundInit(sandbox: SandboxDescription): string[];
  /** Before `aroundInit`, for a second first process: in the network of process `pid`, with the person's whole home. */
  inPersonsHome(sandbox: SandboxDescription, pid: number): string[];
}
