/**
 * @param {string} version Such as `22.12.0`.
 * @param {string} range As in `engines`: alternatives such as `^20.19` and `>=24.0`, split by `||`.
 * @returns {boolean}
 */
export function isInRange(version, range) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return [...range.matchAll(/(\^|>=)(\d+)\.(\d+)/g)].some(([, operator, lowestMajor, lowestMinor]) =>
    major === Number(lowestMajor) ? minor >= Number(lowestMinor) : operator === '>=' && major > Number(lowestMajor),
  );
}
