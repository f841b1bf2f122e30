// Watches the VR page from outside: what it sends and receives, draws, and writes on the headset's panel.
// The counts of draw calls and triangles are those of the last frame.
{
  const state = { time_s: null, at: null, heading_deg: null, people: 0, frames: 0, draw_calls: 0, triangles: 0 };
  let [calls, corners, words] = [0, 0, []];

  function before(owner, name, watch) {
    const own = owner[name];
    owner[name] = function (...given) {
      watch.apply(this, given);
      return own.apply(this, given);
    };
  }

  function count(vertices, instances = 1) {
    calls++;
    corners += vertices * instances;
  }
  before(WebGL2RenderingContext.prototype, "drawArrays", (_mode, _first, vertices) => count(vertices));
  before(WebGL2RenderingContext.prototype, "drawElements", (_mode, vertices) => count(vertices));
  before(WebGL2RenderingContext.prototype, "drawElementsInstanced", (_mode, vertices, _type, _offset, instances) =>
    count(vertices, instances),
  );

  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    request((time_ms) => {
      [calls, corners] = [0, 0];
      draw(time_ms);
      if (calls > 0) Object.assign(state, { frames: state.frames + 1, draw_calls: calls, triangles: corners / 3 });
    });

  before(CanvasRenderingContext2D.prototype, "roundRect", () => (words = []));
  before(CanvasRenderingContext2D.prototype, "fillText", (text) => words.push(text));

  before(WebSocket.prototype, "send", (text) => {
    const { type, poses } = JSON.parse(text);
    if (type === "begin") state.time_s = null;
    if (type === "poses") Object.assign(state, poses.at(-1));
  });
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") state.people = new DataView(data).getUint32(24, true);
      });
    }
  };

  window.seen = () => ({
    ...state,
    phase: document.body.dataset.phase,
    device: window.headset?.activeSession ? "headset" : "desktop",
    panel: words.join("\n"),
  });
}
