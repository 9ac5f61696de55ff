// One running copy of the WebAssembly module, in a worker or under Node. host.c is the other side.

/** @import { Listener, Reply, Request } from "./protocol.js" */
import { luaLiteral } from "./literal.js";
import { systemImports } from "./system.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {() => number} open
 * @property {(state: number, size: number) => number} answer
 */

/**
 * Returns the function that answers requests. If that ever throws, the copy is of no further use.
 * @param {WebAssembly.Module} module
 * @param {Listener} listener
 * @returns {Promise<(request: Request) => Reply>}
 */
export async function openInstance(module, listener) {
  let request = new Uint8Array();
  let reply = "";
  let buffer = new ArrayBuffer(0);
  // To ask the module for its buffer is slow. The old one is emptied when the memory grows.
  const memory = () => (buffer.byteLength > 0 ? buffer : (buffer = exports.memory.buffer));
  /** @type {(text: number, size: number) => string} */
  const read = (text, size) => new TextDecoder().decode(new Uint8Array(memory(), text, size));

  const instance = await WebAssembly.instantiate(module, {
    ...systemImports(WebAssembly.Module.imports(module), memory, listener.print),
    host: {
      /** @type {(text: number) => void} */
      read_request: (text) => new Uint8Array(memory()).set(request, text),
      /** @type {(text: number, size: number) => void} */
      reply: (text, size) => void (reply = read(text, size)),
      /** @type {(text: number, size: number, fraction: number) => boolean} */
      report: (text, size, fraction) =>
        listener.report({ text: read(text, size), fraction: fraction < 0 ? undefined : fraction }),
    },
  });
  const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  exports._initialize();
  const state = exports.open();
  if (!state) throw new Error(reply || "not enough memory");

  return (asked) => {
    request = new TextEncoder().encode(luaLiteral(asked));
    if (!exports.answer(state, request.length)) throw new Error(reply);
    return JSON.parse(reply);
  };
}
