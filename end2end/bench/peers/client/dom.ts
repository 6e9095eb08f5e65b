// What the peers without a framework share.
import { card, href, type Row } from './card.ts';

export const box = document.querySelector<HTMLInputElement>('input[type=search]')!;
export const list = document.querySelector<HTMLElement>('[data-results]')!;
let shown: Row[] = [];

export function show(query: string, rows: Row[], total: number, busy: boolean) {
  if (rows.length !== shown.length || rows.some((row, i) => row !== shown[i])) {
    list.innerHTML = rows.map(card).join('');
    shown = [...rows];
  }
  Object.assign(list.dataset, { query, total });
  list.ariaBusy = String(busy);
}

export function watchCards(callback: IntersectionObserverCallback) {
  const observer = new IntersectionObserver(callback, { threshold: [0.5] });
  for (const element of document.querySelectorAll('main [data-article-id]')) observer.observe(element);
}

export function prefetch(id: string) {
  document.head.append(Object.assign(document.createElement('link'), { rel: 'prefetch', href: href(id) }));
}
