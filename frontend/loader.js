// Hydrates the page's islands. Leptos's own loader waits for idle time, which a busy page never has, and then
// visits every element in one task. This one starts at once, selects the islands and yields between them.

const { module, wasm } = /** @type {HTMLElement} */ (document.querySelector('script[data-module]')).dataset;

/** @returns {Promise<unknown>} */
const nextTask = () =>
  globalThis.scheduler?.yield?.() ??
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', resolve);
    port1.start();
    port2.postMessage(0);
  });

// The module compiles while the rest of the page is parsed.
const compiled = WebAssembly.compileStreaming(fetch(String(wasm)));
const islands = await import(String(module));
await islands.default({ module_or_path: compiled });
if (document.readyState === 'loading') {
  await new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
}

for (const island of document.querySelectorAll('leptos-island')) {
  await nextTask();
  islands[String(island.getAttribute('data-component'))](island);
}
performance.mark('idlewire:hydrated');
