import { renderToString } from 'react-dom/server';
import type { Row } from './card.ts';
import { App } from './react-app.tsx';

export const render = (rows: Row[]): string => renderToString(<App rows={rows} />);
