// The keyboard and the wheel, on a fixed clock that never waits for the page.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from '@playwright/test';

export const KEY_MS = 120;
const HOLD_MS = 40;
const WHEEL_MS = 1000 / 30;

export const CLEAR = Symbol('select all and delete');
export type Key = string | typeof CLEAR;

/** When to send an event, and how, given the time at which it is sent. */
type Step = [ms: number, send: (timestamp: number) => Promise<unknown>];

async function play(steps: Step[]) {
  const tick = Date.now();
  while (Date.now() === tick); // the edge of a millisecond ties the fine clock to the wall clock
  const start = performance.now();
  const sent = [];
  for (const [ms, send] of steps) {
    await sleep(Math.max(0, start + ms - performance.now()));
    const event = send((tick + 1 + performance.now() - start) / 1000);
    event.catch(() => {}); // reported below
    sent.push(event);
  }
  await Promise.all(sent);
}

export function press(cdp: CDPSession, keys: Key[]) {
  return play(keys.flatMap((key, n): Step[] => {
    const name = key === CLEAR ? { key: 'Backspace', windowsVirtualKeyCode: 8 } : { key };
    const down = key === CLEAR
      ? { type: 'rawKeyDown' as const, commands: ['selectAll', 'deleteBackward'] }
      : { type: 'keyDown' as const, text: key };
    return [
      [n * KEY_MS, (timestamp) => cdp.send('Input.dispatchKeyEvent', { ...name, ...down, timestamp })],
      [n * KEY_MS + HOLD_MS, (timestamp) => cdp.send('Input.dispatchKeyEvent', { ...name, type: 'keyUp', timestamp })],
    ];
  }));
}

export function wheel(cdp: CDPSession, pixels: number, ms: number) {
  const count = Math.ceil(ms / WHEEL_MS);
  const event = { type: 'mouseWheel', x: 20, y: 400, deltaX: 0, deltaY: Math.ceil(pixels / count) } as const;
  const send = (timestamp: number) => cdp.send('Input.dispatchMouseEvent', { ...event, timestamp });
  return play(Array.from({ length: count }, (_, n) => [n * WHEEL_MS, send]));
}
