// The names under which secrets are kept, from the certain to the merely likely.

/** How the name of a secret ends. It is a pattern's source, in lower case. */
export const SECRET_ENDING =
  /pass(?:word|wd|phrase)|[_-]p(?:ass|wd)|secret|token|credentials?|(?:api|access|account|private|secret|signing|encryption|master|license|auth|role)[_-]?key(?:_base)?/
    .source;

const SECRET_VARIABLE = new RegExp(`(?:${SECRET_ENDING.toUpperCase()}|_PAT)$`);
const SECRET_FIELD = new RegExp(`(?:${SECRET_ENDING}|_auth|^authorization|^cookie)$`, 'i');
const HINT =
  /secret|token|passw|credential|(?:keys?|pass(?:phrase|code)?|pwd|salt|dsn|(?:database|db|redis|mongo\w{0,20})_ur[li])(?![a-z])|_pat$/i;
/** Too short or too common to count inside another word. */
const HINTING_WORD = /(?<![a-z])(?:(?:pw|pin|otp|psk|mnemonic|bearer|pepper)(?![a-z])|(?:auth|cookie|licen[cs]e)$)/i;
/** It describes something, which may be a secret: `TOKEN_TTL`. */
const PROPERTY =
  /(?<![a-z])(?:path|dir|file|type|format|algorithm|alias|header|timeout|ttl|length|size|limit|count|expiry|expires_in|lifetime|enabled)$|(?<![a-z])(?:max|min)_/i;
/** It names a thing, unless it says whose secret this is: `PASSWORD_DB`. */
const THING =
  /(?<![a-z])(?:(?:pg)?(?:host(?:name)?|port|user(?:name)?|database)|server|domain|region|zone|location|env(?:ironment)?|stage|mode|level|id|name(?:space)?|db|schema|bucket|queue|prefix|project|profile|model|version|driver|adapter|engine|backend|provider|charset|encoding|lang|locale|tz|timezone|from|email|image|origins?|debug)$/i;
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
  return HINT.test(inWords(name)) || HINTING_WORD.test(inWords(name)) || isSecretField(name);
}

/** It ends as the name of a plain setting does: `AWS_REGION`, `TOKEN_TTL`, `dbHost`. */
export function namesSetting(name: string): boolean {
  return PROPERTY.test(inWords(name)) || (THING.test(inWords(name)) && !hintsAtSecret(name));
}

/** Whether a search of the environment for this text is likely to turn up secrets. */
export function findsSecrets(search: string): boolean {
  return hintsAtSecret(search) || TOPIC.test(search);
}

function inWords(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, '_');
}
