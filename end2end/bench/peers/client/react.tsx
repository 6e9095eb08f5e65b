import { listen } from 'quicklink';
import { startTransition } from 'react';
import { hydrateRoot } from 'react-dom/client';
import type { Row } from './card.ts';
import { App } from './react-app.tsx';

const rows: Row[] = JSON.parse(document.getElementById('rows')!.textContent);
// As a transition, hydration is sliced; the React frameworks do the same.
startTransition(() => void hydrateRoot(document.getElementById('root')!, <App rows={rows} listen={listen} />));
