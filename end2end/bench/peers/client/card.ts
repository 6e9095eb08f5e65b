export type Row = [id: string, title: string, summary: string];

export const escape = (text: string) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
export const href = (id: string) => `/a/${encodeURIComponent(id)}`;
export const headline = ([id, title, summary]: Row) =>
  `<h2><a href="${href(id)}">${escape(title)}</a></h2><p>${escape(summary)}</p>`;
export const card = (row: Row) => `<article data-article-id="${escape(row[0])}">${headline(row)}</article>`;
export const cardId = (element: Element) => (element as HTMLElement).dataset.articleId!;
