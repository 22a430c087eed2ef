import { commandCheck } from '../check';

/** A registry on this machine, or one that is made for trying a release out. */
const TRIAL_REGISTRY = /(?:^|[/=])(?:localhost|127\.0\.0\.1)[:/]|\btest\.?pypi\b/;

export const publishPackage = commandCheck(
  'publish-package',
  'Publishes a package, an image or a release',
  (command) =>
    command.does('publish-package') &&
    !command.argv.some((arg) => TRIAL_REGISTRY.test(arg)) &&
    'It publishes a release, which others can fetch at once.',
);
