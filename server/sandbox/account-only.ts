import type { BackEnd } from './back-end';

/** Where the kernel gives no namespaces, the person's account is the only boundary. */
export const accountOnly: BackEnd = {
  aroundOwner: () => ['setpriv', '--no-new-privs', '--'],
  mountHome: () => {},
  aroundInit: () => [],
  inPersonsHome: () => [],
};
