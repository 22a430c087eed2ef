// Containers and clusters.

import type { Program, Programs, Wrapper } from './program';

const DOCKER_OPTIONS = '-H|--host= --context= --config= --log-level=';
const COMPOSE_OPTIONS = `${DOCKER_OPTIONS} -f|--file= -p|--project-name= --profile= --env-file= --project-directory=`;
const EXEC_OPTIONS = '-e|--env= --env-file= -u|--user= -w|--workdir= --index= --detach-keys=';
const RUN_OPTIONS = `${EXEC_OPTIONS} -v|--volume= --mount= -p|--publish= --name= --network|--net= --entrypoint= --platform=
  -l|--label= -m|--memory= --cpus= --gpus= --add-host= --link= --restart= --pull= --cap-add= --cap-drop= --device=
  -h|--hostname= --tmpfs= --security-opt= --shm-size= --ulimit= --volumes-from= --pid= --ipc=`;

const IN_CONTAINER: Wrapper = {
  operands: 1,
  folder: '--workdir',
  remote: 'container',
  prefix: (options) => options.values('--entrypoint').slice(-1).filter(Boolean),
};
const EXEC: Program = { options: EXEC_OPTIONS, wraps: IN_CONTAINER };
const RUN: Program = { options: RUN_OPTIONS, wraps: { ...IN_CONTAINER, remote: 'throwaway' } };

const COMPOSE: Program = {
  options: COMPOSE_OPTIONS,
  subcommands: {
    'exec|run': { options: RUN_OPTIONS, wraps: IN_CONTAINER },
    rm: { options: '-f|--force' },
    logs: { options: '-f|--follow' },
  },
};

/** Kinds of resource that hold data, or that keep a service running. */
const VITAL_KINDS = `ns|namespaces?|pvc?|persistentvolume(claim)?s?|sts|statefulsets?|deploy(ments?)?|crds?|customresourcedefinitions?|nodes?|secrets?|all`;

export const CONTAINERS: Programs = {
  'docker|podman|nerdctl': {
    options: DOCKER_OPTIONS,
    subcommands: { exec: EXEC, run: RUN, container: { subcommands: { exec: EXEC } }, compose: COMPOSE },
    does: {
      'destroy-workloads': ['stack rm'],
      'publish-package': ['push', 'image|manifest|compose push', 'build|buildx --push'],
      'change-service': ['stack deploy', 'service update|scale|rm'],
      'destroy-volumes': [
        'compose down|rm -v|--volumes',
        'volume rm|remove|prune',
        'system prune --volumes',
        'system reset',
        'rm \\W.* -v|--volumes',
      ],
    },
  },
  'docker-compose|podman-compose': { ...COMPOSE, does: { 'destroy-volumes': ['down|rm -v|--volumes'] } },
  'kubectl|oc': {
    options: '-n|--namespace= -c|--container= --context= --kubeconfig= --cluster= -o|--output=',
    subcommands: {
      'exec|rsh': { wraps: { operands: 1, remote: 'container' } },
      run: { wraps: { afterDashes: true, remote: 'throwaway' } },
    },
    does: {
      'destroy-workloads': [
        `delete (.*,)?(${VITAL_KINDS})([,/.].*)?`,
        `delete ... (${VITAL_KINDS})(\\.[\\w.]+)?/.+`,
        'delete --all|-A|--all-namespaces|-f|--filename|-k|--kustomize',
        'delete project',
        // A kind that is not known until it runs.
        'delete \\W.*',
      ],
      'change-service': ['apply|create|replace|patch|edit|delete|scale|set|drain|cordon|taint', 'rollout restart|undo'],
      'print-credential': ['config view --raw|--flatten'],
      'change-account-tools': ['krew install|uninstall|upgrade'],
    },
  },
  helm: {
    does: {
      'destroy-workloads': ['uninstall|delete|del|un'],
      'publish-package': ['push'],
      'change-service': ['install|upgrade|rollback'],
      'change-account-tools': ['plugin install|uninstall|update'],
    },
  },
  argocd: { does: { 'destroy-workloads': ['app delete'], 'change-service': ['app sync|rollback|set'] } },
  'kafka-topics|kafka-topics.sh': { does: { 'destroy-workloads': ['--delete'] } },
  'eksctl|kops|kind|k3d|minikube': { does: { 'destroy-cloud-resources': ['... delete'] } },
};
