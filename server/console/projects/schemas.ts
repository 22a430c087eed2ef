import * as z from 'zod';
import { lineSchema } from '../http/schemas';

export type ProjectSource = 'empty' | 'remote' | 'local';

const SCP_ADDRESS = /^\w[\w.-]*@\w[\w.-]*:[^\s:@-][^\s@]*$/;
/** Longer than people's names: hosts take a token in the place of one. */
const TOKEN_LENGTH = 20;

function repositoryFault(repository: string): string | undefined {
  if (repository.startsWith('/') || SCP_ADDRESS.test(repository)) return undefined;
  const url = /\s/.test(repository) ? null : URL.parse(repository);
  if (!url?.hostname.match(/^[\w[]/) || !['https:', 'http:', 'ssh:', 'git:'].includes(url.protocol)) {
    return 'Must be a git URL (https://…, git@host:…) or the full path of a folder on this machine';
  }
  if (url.password || url.search || url.username.length >= TOKEN_LENGTH) {
    return 'Leave the password or token out of the URL. Each person stores their own git token';
  }
  return undefined;
}

export const newProjectSchema = z.object({
  name: lineSchema(80),
  repository: z
    .string()
    .trim()
    .max(1000)
    .regex(/^\P{Cc}*$/u, 'Must be one line')
    .transform((repository) => repository.replace(/^file:\/\//, ''))
    .superRefine((repository, context) => {
      const fault = repository && repositoryFault(repository);
      if (fault) context.addIssue(fault);
    })
    .nullish(),
});
export type NewProject = z.infer<typeof newProjectSchema>;

export interface ProjectView {
  id: string;
  name: string;
  source: ProjectSource;
  repository: string | null;
  createdAt: string;
  sessionCount: number;
}
