// Tells a secret from a plain setting, by its name and its value.
import { hintsAtSecret, namesSetting } from './names';
import { holdsSecretShape } from './shapes';

/** `unsure` has no sign of either. */
export type Guess = 'secret' | 'plain' | 'unsure';

/** Everyone knows these, so they protect nothing, and they are words in honest code. */
const WELL_KNOWN =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|elastic|minioadmin|root|admin|guest|user|pass(?:word)?|secret|change_?(?:me|it)|example|default|dummy|test(?:ing)?|dev(?:elopment)?|staging|production|local(?:host)?|true|false|yes|no|on|off|none|null|(?:en|dis)abled|verbose)$/i;
/** It says where the value is: `${TOKEN}`, `{{ vault_token }}`, `<%= ENV['TOKEN'] %>`. */
const REFERENCE =
  /^(?:\$\{[\w.]+\}|\$[A-Z_]+|\{\{.*\}\}|<%.*%>|%env\(.*\)%|(?:~|\$\{(?:HOME|user\.home)\})\/[\w./-]+)$/;
/** A region, an address of a machine or a mailbox, a version, a path, or a number too short to be a code. */
const SETTING_VALUE =
  /^(?:[a-z]{2}(?:-[a-z]+){1,2}-\d|v?\d+(?:\.\d+){1,3}(?::\d+)?|[~.]?(?:\/[\w.-]+){2,}\/?|[\w.+-]+@[\w-]+(?:\.[a-z]+)+|\d{1,3})$/;
/** Any query but a database's usual options may be what signs it. */
const ADDRESS =
  /^[a-z][\w+:]{0,30}:\/\/(?:([\w.-]*)(?::([^@/]*))?@)?([^\s?#@]*)(?:[?&](?:schema|ssl(?:mode)?|charset|pool|connection_limit|authSource)=[\w-]{1,20})*$/i;
const ADDRESS_NAME = /(?:^|_)(?:ur[li]|dsn)$/i;
const WORD =
  /^(?:(?:(?:[A-Z]?[a-z]{1,15}|[A-Z]{2,5})(?:[A-Z][a-z]{2,15}){0,3}|[A-Z]{1,12})\d{0,3}|\d{1,8}|\d{1,4}[A-Za-z]{1,3}|utf8mb4|k8s)$/;

export function guessValue(name: string, value: string): Guess {
  if (isWellKnown(value)) return 'plain';
  const [, user = '', password, place] = ADDRESS.exec(value) ?? [];
  if (place !== undefined) {
    const isOpen = (!password || isWellKnown(password)) && isWords(`${user}/${place}`);
    const isCapability = /hook/i.test(name + place) || (hintsAtSecret(name) && !ADDRESS_NAME.test(name));
    return isOpen && !isCapability ? 'plain' : 'secret';
  }
  if (holdsSecretShape(value) || !isWords(value)) return 'secret';
  if (namesSetting(name)) return 'plain';
  if (hintsAtSecret(name)) return 'secret';
  return SETTING_VALUE.test(value) ? 'plain' : 'unsure';
}

export function isWellKnown(value: string): boolean {
  return WELL_KNOWN.test(value) || REFERENCE.test(value);
}

/** Words and small numbers, as people write them. Nothing in it was generated. */
function isWords(value: string): boolean {
  const parts = value.replace(/\$\{[\w.]+\}/g, '0').split(/[ _.,:/@~*+=-]/);
  return value.length <= 200 && parts.every((part) => !part || WORD.test(part));
}
