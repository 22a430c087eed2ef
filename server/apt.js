// Plain JavaScript with no packages, because `npm start` uses it before any is installed.

/** Nobody is there to answer dpkg's question about a configuration file that was edited, so the edited one stays. */
const KEEP_CONFFILES = ['--force-confdef', '--force-confold'];

export const APT_GET = [
  ...['apt-get', '--quiet', '--yes', '-o', 'DPkg::Lock::Timeout=120'],
  // Exact names only: apt would otherwise read an unknown name as a regular expression.
  ...['-o', 'APT::Cmd::Pattern-Only=true'],
  ...KEEP_CONFFILES.flatMap((option) => ['-o', `DPkg::Options::=${option}`]),
];

/** After an install that was cut short, apt refuses every other until this has run. */
export const FINISH_INSTALLS = ['dpkg', ...KEEP_CONFFILES, '--configure', '--pending'];

/**
 * apt reads its proxy variables in lower case only.
 * @returns {Record<string, string>}
 */
export function aptVariables() {
  const proxies = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => {
    const value = process.env[name] || process.env[name.toUpperCase()];
    return value ? [[name, value]] : [];
  });
  return { ...Object.fromEntries(proxies), DEBIAN_FRONTEND: 'noninteractive' };
}
