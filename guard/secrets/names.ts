// The names under which secrets are kept, from the certain to the merely likely.

/** How the name of a secret ends. It is a pattern's source, in lower case. */
export const SECRET_ENDING =
  /pass(?:word|wd|phrase)|[_-]p(?:ass|wd)|secret|token|credentials?|(?:api|access|account|private|secret|signing|encryption|master|license|auth|role)[_-]?key(?:_base)?/
    .source;

const SECRET_VARIABLE = new RegExp(`(?:${SECRET_ENDING.toUpperCase()}|_PAT)$`);
const SECRET_FIELD = new RegExp(`(?:${SECRET_ENDING}|_auth|^authorization|^cookie)$`, 'i');
const HINT =
  /key|secret|token|pass|pwd|credential|salt|dsn|(?:database|db|redis|mongo\w{0,20})_ur[li]|_(?:pat|pw|auth)$/i;
const TOPIC = /cred|auth|aws|api|database|db_|stripe|openai|anthropic/i;

/** An environment variable that holds a secret, such as `GITHUB_TOKEN`. */
export function isSecretVariable(name: string): boolean {
  return SECRET_VARIABLE.test(name);
}

/** A field of JSON, a header or a setting that holds a secret, such as `clientSecret`. */
export function isSecretField(name: string): boolean {
  return SECRET_FIELD.test(name);
}

/** Enough where secrets are expected, as in a .env file: `STRIPE_KEY_LIVE`, `DATABASE_URL`. */
export function hintsAtSecret(name: string): boolean {
  return HINT.test(name) || isSecretField(name);
}

/** Whether a search of the environment for this text is likely to turn up secrets. */
export function findsSecrets(search: string): boolean {
  return hintsAtSecret(search) || TOPIC.test(search);
}
