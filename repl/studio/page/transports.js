// The two ways to a desk. Each gives `send`, and `stop` for work that is taking too long.

const REPLACED = 1008;

/** The studio's server. What is sent while it cannot be reached is dropped. */
export function bySocket(hear) {
  let socket;
  const open = () => {
    socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname);
    socket.onmessage = (event) => hear(JSON.parse(event.data));
    socket.onclose = ({ code, reason }) => {
      const lost = "The studio has stopped. What you type is kept in this browser: download it.";
      hear({ type: "lost", text: code === REPLACED ? reason : lost });
      if (code !== REPLACED) setTimeout(open, 1000);
    };
  };
  open();
  const send = (request) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request));
  return { send, stop: () => send({ type: "stop" }) };
}

async function unpacked(text) {
  const zipped = await fetch(`data:application/gzip;base64,${text}`);
  return new Response(zipped.body.pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** Python's files: from inside this one if they are there, or else from the web, checked by hash. */
async function gather(packed, { url, hashes }, hear) {
  const names = ["interpreter.zip", ...Object.keys(hashes)];
  let done = 0;
  const one = async (name) => {
    const blob = packed[name]
      ? await unpacked(packed[name])
      : await (await fetch(url + name, { integrity: hashes[name] })).blob();
    hear({ type: "progress", text: `Getting ready: part ${++done} of ${names.length}…` });
    return [name, blob];
  };
  const outcomes = await Promise.allSettled(names.map(one));
  if (done === names.length) return Object.fromEntries(outcomes.map((each) => each.value));
  const trouble = `${new URL(url).host}, which cannot be reached or has sent the wrong files`;
  hear({ type: "lost", text: `This game needs Python from ${trouble}. Check your network, and reload.` });
  return null;
}

/** A worker cannot be interrupted, so to stop it is to start another from what `order` gives. */
export function byWorker(source, packed, pyodide, order, hear) {
  const gathered = gather(packed, pyodide, hear);
  const open = async () => {
    const parts = await gathered;
    if (!parts) return null;
    const url = `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = (event) => hear(JSON.parse(event.data));
    worker.onerror = () => hear({ type: "lost", text: "This browser cannot run the game." });
    worker.postMessage({ parts, abi: pyodide.abi, ...order() });
    return worker;
  };
  let opened = open();
  const stop = () => {
    opened.then((worker) => worker?.terminate());
    opened = open();
  };
  const send = (request) => opened.then((worker) => worker?.postMessage(JSON.stringify(request)));
  return { send, stop };
}
