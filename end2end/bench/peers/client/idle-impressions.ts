// The usual recipe for observer work: beacons and prefetches wait in an idle queue.
import { cardId } from './card.ts';
import { prefetch, watchCards } from './dom.ts';

const DWELL = 1000;

const jobs: (() => void)[] = [];
let booked = false;

function whenIdle(job: () => void) {
  jobs.push(job);
  book();
}

function book() {
  if (booked || !jobs.length) return;
  booked = true;
  requestIdleCallback((deadline) => {
    let allowance = deadline.didTimeout ? 5 : 0;
    while (jobs.length && (deadline.timeRemaining() > 2 || allowance-- > 0)) jobs.shift()!();
    booked = false;
    book();
  }, { timeout: 2000 });
}

const view = crypto.randomUUID();
const seen = new Set<string>();
const unsent: string[] = [];
const visibleSince = new Map<string, number>();
const prefetched = new Set<string>();
let seq = 0;
let dwellTimer = 0;

const send = () => navigator.sendBeacon('/i', JSON.stringify({ view, seq: seq++, ids: unsent.splice(0) }));
const savesData = () => (navigator as { connection?: { saveData: boolean } }).connection?.saveData;

function checkDwell() {
  for (const [id, since] of visibleSince) {
    if (performance.now() - since < DWELL) continue;
    visibleSince.delete(id);
    prefetched.add(id);
    if (!savesData()) whenIdle(() => prefetch(id));
  }
  dwellTimer = visibleSince.size && window.setTimeout(checkDwell, DWELL / 4);
}

export function trackImpressions() {
  document.addEventListener('visibilitychange', () => {
    if (document.visibilityState === 'hidden') for (const job of jobs.splice(0)) job();
  });
  watchCards((entries) => {
    for (const entry of entries) {
      const id = cardId(entry.target);
      if (entry.intersectionRatio < 0.5) {
        visibleSince.delete(id);
        continue;
      }
      if (!prefetched.has(id)) visibleSince.set(id, entry.time);
      if (seen.has(id)) continue;
      seen.add(id);
      if (unsent.push(id) === 1) whenIdle(send);
    }
    dwellTimer ||= window.setTimeout(checkDwell, DWELL);
  });
}
