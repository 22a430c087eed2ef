/** The console's server sends `/` on to the sessions, or to signing in. */
export default function Home(): null {
  return null;
}
