// What only a headset shows: notices on a panel that hangs in the air, and a veil that narrows the view.

import {
  BackSide,
  type Camera,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  ShaderMaterial,
  SphereGeometry,
} from "three";
import { DEGREE, drawnAt, mix, stepFrom, toward, wrapped } from "./maths";
import type { Notice } from "./notices";
import { type Pen, painted } from "./place/pictures";
import { headAnglesOf } from "./walker";

const [WIDTH, HEIGHT, MARGIN] = [1024, 768, 56];
const PANEL_WIDTH_M = 1.3;
const PANEL_AWAY_M = 1.6;
/** The panel stays where it is, which is easier to read, until the head has turned this far from it. */
const PANEL_FOLLOWS_FROM = 35 * DEGREE;
/** The angles from the middle of the view at which the veil begins: when still, and at a run. */
const [WIDE, NARROW] = [70 * DEGREE, 36 * DEGREE];
const VEIL_FADE = 18 * DEGREE;

/** Breaks between words, and within one that is too long for a line. */
function linesOf(pen: Pen, text: string): string[] {
  const lines = [""];
  const fits = (line: string) => pen.measureText(line.trimEnd()).width <= WIDTH - 2 * MARGIN;
  for (const word of text.split(/(?<=\s)/)) {
    for (const piece of fits(word) ? [word] : [...word]) {
      const last = lines[lines.length - 1];
      if (!last.endsWith("\n") && fits(last + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines;
}

function paintNotice(pen: Pen, { title, text, controls, action }: Notice): void {
  const fixed = 2 * MARGIN + 70 + (controls.length > 0 ? 20 + 46 * controls.length : 0) + (action ? 80 : 0);
  let [size, lines] = [42, [""]];
  do {
    size -= 2;
    pen.font = `${size}px sans-serif`;
    lines = linesOf(pen, text);
  } while (fixed + 1.3 * size * lines.length > HEIGHT && size > 14);
  const height = Math.min(fixed + 1.3 * size * lines.length, HEIGHT);
  let y = (HEIGHT - height) / 2;
  pen.fillStyle = "#16202c";
  pen.roundRect(0, y, WIDTH, height, 28);
  pen.fill();

  const write = (words: string, x: number, font: string, colour: string) =>
    Object.assign(pen, { font: `${font} sans-serif`, fillStyle: colour, textBaseline: "top" }).fillText(
      words,
      x,
      y,
      WIDTH - MARGIN - x,
    );
  y += MARGIN;
  write(title, MARGIN, "bold 52px", "#ffffff");
  y += 76;
  for (const line of lines) {
    write(line, MARGIN, `${size}px`, "#e6ebf1");
    y += 1.3 * size;
  }
  y += controls.length > 0 ? 20 : 0;
  for (const [control, does] of controls) {
    write(control, MARGIN, "bold 34px", "#ffffff");
    write(does, 320, "34px", "#c3ccd6");
    y += 46;
  }
  y += 30;
  if (action) write(`Pull the trigger to ${action.toLowerCase()}`, MARGIN, "bold 42px", "#7cc0ff");
}

const OVER_EVERYTHING = { transparent: true, depthTest: false, depthWrite: false };

export class Visor {
  readonly group = new Group();
  private readonly panel = new Mesh(
    new PlaneGeometry(PANEL_WIDTH_M, (PANEL_WIDTH_M * HEIGHT) / WIDTH),
    new MeshBasicMaterial(OVER_EVERYTHING),
  );
  private readonly veil: Mesh;
  private readonly veiling = { clear: { value: WIDE }, dimming: { value: 0 } };
  private heading = Number.NaN;
  private isFollowing = false;

  constructor(private readonly camera: Camera) {
    const material = new ShaderMaterial({
      ...OVER_EVERYTHING,
      side: BackSide,
      uniforms: this.veiling,
      vertexShader: /* glsl */ `
        varying vec3 toward;
        void main() {
          toward = position;
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.);
        }`,
      fragmentShader: /* glsl */ `
        uniform float clear, dimming;
        varying vec3 toward;
        void main() {
          float outside = smoothstep(clear, clear + ${VEIL_FADE}, acos(min(-normalize(toward).z, 1.)));
          gl_FragColor = vec4(0., 0., 0., max(outside, dimming));
        }`,
    });
    this.veil = new Mesh(new SphereGeometry(2, 8, 6), material);
    [this.veil.renderOrder, this.panel.renderOrder] = [10, 11];
    this.group.add(this.veil, this.panel);
  }

  show(notice: Notice | null): void {
    const { material } = this.panel;
    material.map?.dispose();
    material.map = notice && painted(WIDTH, HEIGHT, (pen) => paintNotice(pen, notice));
    material.needsUpdate = true;
    this.panel.visible = notice !== null;
    this.heading = Number.NaN;
  }

  /** `haste` is the speed as a share of a run's. During a trial the panel is small and low, out of the way. */
  update(elapsed_s: number, haste: number, isRunning: boolean): void {
    const { camera, panel, veil } = this;
    const { clear, dimming } = this.veiling;
    clear.value = toward(clear.value, mix(WIDE, NARROW, Math.sqrt(Math.min(haste, 1))), 2 * elapsed_s);
    dimming.value = toward(dimming.value, isRunning ? 0 : 0.8, 1.5 * elapsed_s);
    veil.visible = clear.value < WIDE || dimming.value > 0;
    camera.getWorldPosition(veil.position);
    camera.getWorldQuaternion(veil.quaternion);

    const [eye, [yaw]] = [veil.position, headAnglesOf(camera)];
    if (Number.isNaN(this.heading)) this.heading = yaw;
    const off = wrapped(yaw - this.heading);
    this.isFollowing = Math.abs(off) > (this.isFollowing ? 2 * DEGREE : PANEL_FOLLOWS_FROM);
    if (this.isFollowing) this.heading += off * Math.min(4 * elapsed_s, 1);
    panel.position.copy(
      drawnAt(stepFrom([eye.x, -eye.z], this.heading, PANEL_AWAY_M), eye.y - (isRunning ? 0.7 : 0.1)),
    );
    panel.scale.setScalar(isRunning ? 0.7 : 1);
    panel.lookAt(eye);
  }
}
