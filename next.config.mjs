/** @type {import('next').NextConfig} */
export default {
  // Pages get all their data from the API, so they are plain files and the console never loads Next.
  output: 'export',
  // `npm run typecheck` covers the whole source once.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
