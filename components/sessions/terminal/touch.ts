import type { Terminal } from '@xterm/xterm';

/** xterm.js scrolls only by wheel. Past either end of the scrollback, the page scrolls as usual. */
export function scrollByTouch(terminal: Terminal): void {
  const element = terminal.element as HTMLElement;
  let lastY = 0;
  element.addEventListener('touchstart', ({ touches }) => {
    lastY = touches[0]?.clientY ?? 0;
  });
  element.addEventListener('touchmove', (event) => {
    const { viewportY, baseY } = terminal.buffer.active;
    const moved = lastY - (event.touches[0]?.clientY ?? lastY);
    if (moved < 0 ? viewportY === 0 : viewportY === baseY) return;
    event.preventDefault();
    const lineHeight = element.clientHeight / terminal.rows;
    const lines = Math.trunc(moved / lineHeight);
    terminal.scrollLines(lines);
    lastY -= lines * lineHeight;
  });
}
