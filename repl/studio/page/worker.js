// Starts Python, and then passes messages to `worker.py`. The first message is the order to start.

const tell = (type, text) => postMessage(JSON.stringify({ type, text }));
const NOWHERE = "https://pyodide.invalid/"; // Pyodide asks for its files here, and we answer.

async function start({ parts, abi, ...order }) {
  const load = async (name) =>
    import(`data:text/javascript;charset=utf-8,${encodeURIComponent(await parts[name].text())}`);
  const [{ loadPyodide }, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  globalThis.fetch = async (address) => {
    const name = String(address).replace(NOWHERE, "");
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/zip";
    return new Response(parts[name], { headers: { "Content-Type": type } });
  };
  tell("progress", "Starting the game…");
  const python = await loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: core.default,
    lockFileContents: { info: { abi_version: abi }, packages: {} },
  });
  python.unpackArchive(await parts["interpreter.zip"].arrayBuffer(), "zip");
  const desk = python.pyimport("dicelang.repl.studio.worker");
  return desk.start(JSON.stringify(order), (message) => postMessage(message));
}

onmessage = ({ data: order }) => {
  const started = start(order);
  started.catch((why) => tell("lost", String(why)));
  onmessage = ({ data: request }) => started.then((hear) => hear(request), () => {});
};
