import { renderToString } from 'react-dom/server';
import type { Row } from './card.ts';
import { App } from './react-app.tsx';

export const render = (rows: Row[]) =>
  `<div id="root">${renderToString(<App rows={rows} />)}</div>` +
  `<script id="rows" type="application/json">${JSON.stringify(rows).replaceAll('<', '\\u003c')}</script>`;
