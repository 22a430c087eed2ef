import type { WebSocket } from 'ws';

export function shows(socket: WebSocket, text: string): Promise<void> {
  return new Promise((resolve) => {
    socket.on('message', function look(data) {
      if (!data.toString().includes(text)) return;
      socket.off('message', look);
      resolve();
    });
  });
}

export function type(socket: WebSocket, data: string): void {
  socket.send(JSON.stringify({ type: 'input', data }));
}
