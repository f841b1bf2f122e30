// A canvas that can be zoomed and panned, and on which points are clicked and dragged.

import { button } from "../common/chrome";
import { element } from "../report/dom";
import type { Point } from "./protocol";
import type { Space } from "./state";

export interface Handle {
  at: Point;
  /** All the calls of one drag have the same gesture. */
  move(to: Point, gesture: object): void;
  remove?(): void;
}

export interface PaneHooks {
  /** What is in sight at first: two opposite corners. */
  extent(): [Point, Point];
  isUpwards(): boolean;
  handles(): Handle[];
  /** Points that a click or a drag nearby is drawn to. */
  magnets(): Point[];
  click(at: Point, isRepeated: boolean): void;
  paint(pane: Pane): void;
}

const REACH = 9;
const LEAST_DRAG = 4;
const ZOOM_STEP = 1.5;

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Pane {
  readonly canvas = element("canvas", "");
  readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  readonly element: HTMLElement;
  /** Where a click would land. */
  cursor: Point | null = null;
  scale = 1;
  private middle: Point = [0, 0];
  private fittedScale = 1;
  private isFitted = true;
  private isDirty = false;
  private press: { from: Point; last: Point; handle?: Handle; hasMoved: boolean } | null = null;

  constructor(
    readonly space: Space,
    title: string,
    private readonly hooks: PaneHooks,
  ) {
    const zoom = (label: string, title: string, action: () => void) =>
      Object.assign(button(label, action), { title, ariaLabel: title });
    const controls = element(
      "div",
      "zoom",
      element("p", "grow size", title),
      zoom("+", "Zoom in", () => this.zoom(ZOOM_STEP)),
      zoom("−", "Zoom out", () => this.zoom(1 / ZOOM_STEP)),
      zoom("Fit", "Show all", () => this.fit()),
    );
    this.element = element("div", `pane ${space}`, controls, element("div", "sight", this.canvas));
    new ResizeObserver(() => this.repaint()).observe(this.element);
    this.listen();
  }

  get size(): Point {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  private get scaleY() {
    return this.hooks.isUpwards() ? -this.scale : this.scale;
  }

  /** From a point to the screen. It is called for every corner of a plan, so it asks nothing of the layout. */
  projection(): (at: Point) => Point {
    const [{ scale, scaleY, middle }, [width, height]] = [this, this.size];
    return ([x, y]) => [(x - middle[0]) * scale + width / 2, (y - middle[1]) * scaleY + height / 2];
  }

  fromScreen([x, y]: Point): Point {
    const [width, height] = this.size;
    return [(x - width / 2) / this.scale + this.middle[0], (y - height / 2) / this.scaleY + this.middle[1]];
  }

  private fit() {
    this.isFitted = true;
    this.repaint();
  }

  private settle() {
    const [low, high] = this.hooks.extent();
    this.fittedScale = 0.95 * Math.min(this.size[0] / (high[0] - low[0]), this.size[1] / (high[1] - low[1]));
    if (!this.isFitted || this.press) return;
    this.scale = this.fittedScale;
    this.middle = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
  }

  private shift(from: Point, to: Point) {
    this.middle = [this.middle[0] + from[0] - to[0], this.middle[1] + from[1] - to[1]];
    this.isFitted = false;
    this.repaint();
  }

  private zoom(factor: number, about: Point = [this.size[0] / 2, this.size[1] / 2]) {
    const held = this.fromScreen(about);
    this.scale = Math.min(Math.max(this.scale * factor, this.fittedScale / 4), this.fittedScale * 200);
    this.shift(held, this.fromScreen(about));
  }

  repaint() {
    if (this.isDirty) return;
    this.isDirty = true;
    requestAnimationFrame(() => {
      this.isDirty = false;
      const [width, height] = this.size;
      if (width === 0) return;
      this.settle();
      this.canvas.width = Math.round(width * devicePixelRatio);
      this.canvas.height = Math.round(height * devicePixelRatio);
      this.canvas.dataset.view = JSON.stringify([...this.projection()([0, 0]), this.scale, this.scaleY]);
      this.context.scale(devicePixelRatio, devicePixelRatio);
      this.hooks.paint(this);
    });
  }

  private nearest<Item>(items: Item[], at: Point, placeOf: (item: Item) => Point): Item | undefined {
    let [best, least] = [undefined as Item | undefined, REACH / this.scale];
    for (const item of items) {
      const apart = distance(placeOf(item), at);
      if (apart < least) [best, least] = [item, apart];
    }
    return best;
  }

  private handleAt(screen: Point) {
    return this.nearest(this.hooks.handles(), this.fromScreen(screen), (handle) => handle.at);
  }

  /** To a tenth of a pixel, or a millimetre. */
  private land(screen: Point, event: MouseEvent, except?: Point): Point {
    const at = this.fromScreen(screen);
    const magnets = event.shiftKey ? [] : this.hooks.magnets().filter((magnet) => magnet !== except);
    const decimals = this.space === "px" ? 1 : 3;
    return (this.nearest(magnets, at, (magnet) => magnet) ?? at).map((value) => +value.toFixed(decimals)) as Point;
  }

  private follow(screen: Point, event: PointerEvent) {
    const { press } = this;
    this.cursor = this.land(screen, event, press?.handle?.at);
    if (press) {
      press.hasMoved ||= distance(screen, press.from) > LEAST_DRAG;
      if (press.hasMoved && press.handle) press.handle.move(this.cursor, press);
      else if (press.hasMoved) this.shift(this.fromScreen(press.last), this.fromScreen(screen));
      if (press.hasMoved) press.last = screen;
    }
    this.canvas.style.cursor = press?.hasMoved && !press.handle ? "grabbing" : this.handleAt(screen) ? "move" : "";
    this.repaint();
  }

  private listen() {
    const { canvas } = this;
    const screenOf = ({ clientX, clientY }: MouseEvent): Point => {
      const { left, top } = canvas.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    // A click event rounds its position, so it takes that of the press.
    let clicked: Point | null = null;
    canvas.onpointerdown = (event) => {
      if (event.button === 2) return;
      const from = screenOf(event);
      this.press = { from, last: from, handle: event.button ? undefined : this.handleAt(from), hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => this.follow(screenOf(event), event);
    canvas.onlostpointercapture = canvas.onpointerup = () => {
      if (this.press) clicked = this.press.hasMoved ? null : this.press.from;
      this.press = null;
    };
    canvas.onpointerleave = () => {
      this.cursor = null;
      this.repaint();
    };
    canvas.onclick = (event) => {
      // The plan's extent follows the shapes, and must not move under the hand that draws them.
      if (this.space === "m") this.isFitted = false;
      if (clicked) this.hooks.click(this.land(clicked, event), event.detail > 1);
    };
    canvas.oncontextmenu = (event) => {
      event.preventDefault();
      this.handleAt(screenOf(event))?.remove?.();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), screenOf(event));
    };
  }
}
