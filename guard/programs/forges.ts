// The command lines of GitHub and GitLab.

import type { Programs } from './program';
import { each } from './touches';

const BOTH = {
  'destroy-repository': ['repo|project|release delete'],
  'print-credential': ['auth token', 'auth status -t|--show-token'],
};

export const FORGES: Programs = {
  gh: {
    options: '-R|--repo=',
    subcommands: {
      api: {
        options: `-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq= -t|--template= -p|--preview= --input=
          --hostname= --cache=`,
      },
      gist: {
        subcommands: {
          create: { options: '-d|--desc= -f|--filename=', effects: ({ options }) => each('send', options.operands) },
        },
      },
      repo: { subcommands: { sync: { options: '-b|--branch= -s|--source= --force' } }, options: '--visibility=' },
    },
    does: {
      ...BOTH,
      'publish-package': ['release create !-d|--draft', 'release edit --draft=false'],
      'make-public': [
        'repo edit --visibility=public',
        'repo create --public',
        'gist create -p|--public',
        'api -f|-F=visibility.public|private.false',
      ],
      'change-service': ['workflow run', 'secret|variable set|delete'],
      'merge-pull-request': ['pr merge !--disable-auto', 'api ... .*/pulls/[^/]+/merge --method'],
      'change-account-tools': ['extension|ext install|remove|upgrade'],
    },
  },
  glab: {
    options: '-R|--repo=',
    does: {
      ...BOTH,
      'publish-package': ['release create'],
      'make-public': ['repo create -P|--public'],
      'merge-pull-request': ['mr merge|accept'],
    },
  },
};
