// Served only under `cargo leptos watch`, whose socket speaks when a rebuild is done.

const { port } = /** @type {HTMLElement} */ (document.querySelector('script[data-port]')).dataset;

/** The new server may not be listening yet. */
async function reloadOnceServed() {
  const isUp = await fetch('/healthz').then(({ ok }) => ok, () => false);
  if (isUp) location.reload();
  else setTimeout(reloadOnceServed, 200);
}

// An open socket would keep the page out of the back/forward cache.
addEventListener('pageshow', () => {
  const socket = new WebSocket(`ws://${location.hostname}:${port}/live_reload`);
  socket.addEventListener('message', ({ data }) => JSON.parse(data).all && reloadOnceServed());
  addEventListener('pagehide', () => socket.close(), { once: true });
});
