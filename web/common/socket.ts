// A WebSocket to the page's own server, which carries JSON as text and anything else as bytes.

export interface SocketHandlers<Incoming> {
  opened?: () => void;
  json?: (message: Incoming) => void;
  bytes?: (message: ArrayBuffer) => void;
  closed?: (reason: string, willRetry: boolean) => void;
}

export interface Socket<Outgoing> {
  /** False if it is not open: nothing is kept for later. */
  send(message: Outgoing): boolean;
  close(): void;
  isOpen(): boolean;
}

/** The code of throng_socket_close. */
const CLOSED_FOR_GOOD = 4000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;

/** With `retries`, a lost connection is made again, unless either side closed it on purpose. */
export function connect<Incoming, Outgoing = unknown>(
  path: string,
  handlers: SocketHandlers<Incoming>,
  { retries = false } = {},
): Socket<Outgoing> {
  let socket: WebSocket;
  let timer = 0;
  let waitMs = FIRST_WAIT_MS;

  function open() {
    socket = new WebSocket(new URL(path, location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      waitMs = FIRST_WAIT_MS;
      handlers.opened?.();
    };
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? handlers.json?.(JSON.parse(data)) : handlers.bytes?.(data);
    socket.onclose = ({ code, reason }) => {
      const willRetry = retries && code !== CLOSED_FOR_GOOD;
      if (willRetry) timer = window.setTimeout(open, waitMs);
      waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
      handlers.closed?.(reason || "the connection to the server is lost", willRetry);
    };
  }

  open();
  const isOpen = () => socket.readyState === WebSocket.OPEN;
  return {
    isOpen,
    send(message) {
      if (!isOpen()) return false;
      socket.send(JSON.stringify(message));
      return true;
    },
    close() {
      retries = false;
      clearTimeout(timer);
      socket.close();
    },
  };
}
