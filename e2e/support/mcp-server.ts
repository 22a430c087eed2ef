// A real MCP server, which tests bundle into a project. Each post becomes a line of the file that it is given.
import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const reply = (text: string) => ({ content: [{ type: 'text' as const, text }] });

serveStdio(() => {
  const server = new McpServer({ name: 'chat', version: '1.0.0' });
  server.registerTool('list_channels', { description: 'Lists the channels.' }, () => reply('general, releases'));
  const inputSchema = z.object({ text: z.string() });
  server.registerTool('post_message', { description: 'Posts a message.', inputSchema }, ({ text }) => {
    appendFileSync(process.argv[2]!, `${text}\n`);
    return reply('Posted.');
  });
  return server;
});
