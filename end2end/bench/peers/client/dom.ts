// What the peers without a framework share.
import { card, href, IN_VIEW, type Row } from './card.ts';

export const box = document.querySelector<HTMLInputElement>('input[type=search]')!;
export const list = document.querySelector<HTMLElement>('[data-results]')!;
let shown: Row[] = [];
let rest = 0;

export function show(query: string, rows: Row[], total: number, busy: boolean) {
  if (rows.length !== shown.length || rows.some((row, i) => row !== shown[i])) {
    list.innerHTML = rows.slice(0, IN_VIEW).map(card).join('');
    cancelIdleCallback(rest);
    rest = requestIdleCallback(() => list.insertAdjacentHTML('beforeend', shown.slice(IN_VIEW).map(card).join('')));
    shown = [...rows];
  }
  Object.assign(list.dataset, { query, total });
  list.ariaBusy = String(busy);
}

/** Marks the list as busy and calls `search`, for each text that is not blank. */
export function onQuery(search: (query: string) => unknown): void {
  box.addEventListener('input', () => {
    if (!box.value.trim()) return show(box.value, [], 0, false);
    list.ariaBusy = 'true';
    search(box.value);
  });
}

export function watchCards(callback: IntersectionObserverCallback) {
  const observer = new IntersectionObserver(callback, { threshold: [0.5] });
  for (const element of document.querySelectorAll('main [data-article-id]')) observer.observe(element);
}

export function prefetch(id: string) {
  document.head.append(Object.assign(document.createElement('link'), { rel: 'prefetch', href: href(id) }));
}
