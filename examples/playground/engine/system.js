// All that the C library can ask of the outside: the time, and a place for printed text.

const BAD_FILE = 8;
const NOT_PERMITTED = 63;
const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
const WALL_CLOCK = 0;

/**
 * Each release of Emscripten has its own names for the calls on files and programs, so they are
 * refused by their kind. Any other function that is missing still stops the module from starting.
 * @param {{ module: string, name: string }[]} wanted
 */
function refusals(wanted) {
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const refused = { env: {}, wasi_snapshot_preview1: {} };
  for (const { module, name } of wanted) {
    if (name.startsWith("__syscall_")) refused[module][name] = () => -NOT_PERMITTED;
    else if (/^(fd|path)_/.test(name)) refused[module][name] = () => BAD_FILE;
    else if (/^(_emscripten_)?system$/.test(name)) refused[module][name] = () => -1;
  }
  return refused;
}

/**
 * @param {{ module: string, name: string }[]} wanted What the module imports.
 * @param {() => ArrayBuffer} memory The module's. It is another buffer each time it has grown.
 * @param {(text: string) => void} print
 * @returns {WebAssembly.Imports}
 */
export function systemImports(wanted, memory, print) {
  const decoder = new TextDecoder();
  const started = performance.now();
  const refused = refusals(wanted);

  /** @type {(clock: number, precision: bigint, result: number) => number} */
  function clock_time_get(clock, _precision, result) {
    const milliseconds = clock === WALL_CLOCK ? Date.now() : performance.now() - started;
    new DataView(memory()).setBigUint64(result, BigInt(Math.round(milliseconds * 1e6)), true);
    return 0;
  }

  /** @type {(file: number, pieces: number, count: number, result: number) => number} */
  function fd_write(file, pieces, count, result) {
    if (file !== STANDARD_OUTPUT && file !== STANDARD_ERROR) return BAD_FILE;
    const words = new Uint32Array(memory(), pieces, 2 * count);
    let text = "";
    let written = 0;
    for (let at = 0; at < words.length; at += 2) {
      text += decoder.decode(new Uint8Array(memory(), words[at], words[at + 1]), { stream: true });
      written += words[at + 1];
    }
    new DataView(memory()).setUint32(result, written, true);
    print(text);
    return 0;
  }

  /** @type {(count: number, size: number) => number} */
  function environ_sizes_get(count, size) {
    for (const result of [count, size]) new DataView(memory()).setUint32(result, 0, true);
    return 0;
  }

  return {
    wasi_snapshot_preview1: {
      ...refused.wasi_snapshot_preview1,
      clock_time_get,
      environ_get: () => 0,
      environ_sizes_get,
      fd_write,
      proc_exit() {
        throw new Error("the engine has exited");
      },
    },
    env: { ...refused.env, emscripten_notify_memory_growth() {} },
  };
}
