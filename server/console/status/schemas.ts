export interface ConsoleStatus {
  /** What is wrong with this install, in words. Every page shows these. */
  problems: string[];
  canLaunch: boolean;
  /** Whether new sessions get their own mounts and processes. */
  namespaces: boolean;
  /** A newcomer's first steps. */
  checklist: { project: boolean; session: boolean; block: boolean };
}
