export type Row = [id: string, title: string, summary: string];

/** The results that fill the viewport. Every page may show these first. */
export const IN_VIEW = 7;

/** The front page's cards in groups, which the browser lays out only near the viewport. */
export const blocks = (rows: Row[]): Row[][] =>
  Array.from({ length: Math.ceil(rows.length / 16) }, (_, n) => rows.slice(16 * n, 16 * (n + 1)));

export const escape = (text: string) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
export const href = (id: string) => `/a/${encodeURIComponent(id)}`;
export const headline = ([id, title, summary]: Row) =>
  `<h2><a href="${href(id)}">${escape(title)}</a></h2><p>${escape(summary)}</p>`;
export const card = (row: Row) => `<article data-article-id="${escape(row[0])}">${headline(row)}</article>`;
export const cardId = (element: Element) => (element as HTMLElement).dataset.articleId!;
