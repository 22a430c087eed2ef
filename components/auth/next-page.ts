/** Where signing in leads: the page named by `?next=`, unless that is on another site. */
export function nextPage(address: string): string {
  const here = new URL(address);
  const next = here.searchParams.get('next');
  const target = next && URL.canParse(next, here) ? new URL(next, here) : undefined;
  return target?.href.startsWith(`${here.origin}/`) ? target.href : '/sessions';
}
