// A participant's sitting: follows the server from trial to trial, and joins input, picture, sound and notices.

import { Attempt } from "./attempt";
import { Desktop } from "./desktop";
import { Headset } from "./headset";
import { Link } from "./link";
import { DEGREE } from "./maths";
import { noticeOf, type Phase, type Situation } from "./notices";
import { floorFrom, from, originOf, trialFrom } from "./origin";
import type { PageMessage, Point, Pong, ServerMessage, Trial } from "./protocol";
import { Screens } from "./screens";
import { prepareSounds } from "./sound/library";
import { Soundscape } from "./sound/soundscape";
import { Visor } from "./visor";
import { Walker, type Wish } from "./walker";
import type { World } from "./world";

/** Keys are read and poses sent at least this often, however slowly the monitor is drawn. */
const SAMPLE_EVERY_MS = 40;
/** A page that was frozen for longer does not make up the distance. */
const LONGEST_STEP_S = 2;
/** A card takes no press for this long after the last, so that a double click cannot begin the next trial. */
const PAUSE_MS = 1000;
const STILL: Wish = { ahead: 0, left: 0, runs: false };

type NoteName = Extract<PageMessage, { type: "note" }>["name"];

export class Session {
  private readonly situation: Situation = {
    phase: "loading",
    reached: 0,
    feltSick: false,
    hasNext: false,
    inHeadset: false,
    trouble: "",
  };
  private readonly walker = new Walker();
  private readonly link: Link;
  private readonly desktop: Desktop;
  private readonly headset: Headset;
  private readonly screens: Screens;
  private readonly visor: Visor;
  private audio: AudioContext | null = null;
  private recording: AudioBuffer | null = null;
  private attempt: Attempt | null = null;
  private origin: Point = [0, 0];
  /** The server has been asked to go on, and has not yet answered. */
  private hasAsked = false;
  private asked_ms = Number.NEGATIVE_INFINITY;
  /** The researcher has asked for the next participant. */
  private expectsNewcomer = false;
  private moved_ms = performance.now();
  private drawn_ms = performance.now();
  /** Outside a trial, a monitor is drawn only when this is set. */
  private hasChanged = true;

  constructor(private readonly world: World) {
    const proceed = () => this.proceed();
    const feelsSick = () => this.feelsSick();
    const stop = () => this.stop();
    const shown = (isVisible: boolean) => this.note(isVisible ? "visible" : "hidden");
    const catchUp = () => this.headset.isOn || this.move(performance.now());
    this.desktop = new Desktop(world, this.walker, {
      isSteering: () => this.isRunning,
      catchUp,
      proceed,
      mark: () => this.note("marker"),
    });
    this.headset = new Headset(world, this.walker, {
      proceed,
      feelsSick,
      stop,
      shown,
      changed: () => this.headsetChanged(),
    });
    this.screens = new Screens({
      proceed,
      feelsSick,
      stop,
      enterHeadset: () => this.enterHeadset(),
      note: (text) => this.note("note", text),
      draft: (text) => this.note("draft", text),
      repeat: () => this.proceed("repeat"),
      welcomeNext: () => this.welcomeNext(),
    });
    this.visor = new Visor(world.camera);
    world.scene.add(this.visor.group);
    this.link = new Link({
      message: (message) => this.obey(message),
      frame: (bytes) => {
        world.frames.add(bytes);
        this.hasChanged = true;
      },
      lost: (reason, willRetry) => this.lose(reason, willRetry),
    });
    this.fit();
    this.enter("loading");

    Headset.isAvailable().then((isAvailable) => {
      this.screens.offersHeadset = isAvailable;
      this.enter(this.situation.phase);
    });
    document.addEventListener("visibilitychange", () => this.headset.isOn || shown(!document.hidden));
    addEventListener("resize", () => this.fit());
    addEventListener("pagehide", () => {
      this.attempt?.flush();
      this.screens.sendNote();
    });
    world.renderer.domElement.addEventListener("webglcontextlost", () => {
      this.fail("fault", "The browser has lost its graphics. Reload the page: the trial then starts afresh.");
    });
    // Otherwise a trial would run with its people or its walls unseen.
    world.renderer.debug.onShaderError = (gl, program, ...shaders) => {
      const log = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)].join(" ");
      this.fail("fault", `This device cannot draw the scene: ${log.trim().slice(0, 300)}`);
    };
    setInterval(() => performance.now() - this.moved_ms > SAMPLE_EVERY_MS / 2 && catchUp(), SAMPLE_EVERY_MS);
    world.renderer.setAnimationLoop((_, frame) => this.draw(frame));
  }

  private get isRunning(): boolean {
    return this.situation.phase === "running";
  }

  private enter(phase: Phase, changes: Partial<Situation> = {}): void {
    if (this.isRunning && phase !== "running") {
      this.attempt?.sounds?.fadeOut();
      document.exitPointerLock?.();
    }
    if (phase !== this.situation.phase) this.hasAsked = false;
    Object.assign(this.situation, changes, { phase, inHeadset: this.headset.isOn });
    this.hasChanged = true;
    const notice = noticeOf(this.situation);
    this.screens.show(notice, this.situation);
    this.visor.group.visible = this.headset.isOn;
    this.visor.show(this.headset.isOn ? notice : null);
  }

  private obey(message: Exclude<ServerMessage, Pong>): void {
    const { link, world, walker, origin } = this;
    const { trial } = this.situation;
    if (message.type === "trial") this.load(message);
    else if (message.type === "busy" || message.type === "fault") this.fail(message.type, message.message);
    else if (message.type === "done") this.finish(trial?.participant, message.has_next);
    else if (message.type === "end") this.enter("ended", { end: message });
    else if (message.type === "start" && trial) {
      const sounds = this.audio && new Soundscape(this.audio, trial, this.recording);
      this.attempt = new Attempt(link, world, walker, trial, origin, message.origin_s, sounds);
      this.expectsNewcomer = false;
      this.goToStart(trial);
      this.enter("running");
    } else if (message.type === "floor") {
      const floor = floorFrom(origin, message);
      walker.pieces = floor.pieces;
      world.venue?.showFloor(floor);
    } else if (message.type === "target") {
      world.venue?.showTarget(trial?.targets[message.reached]);
      this.enter(this.situation.phase, { reached: message.reached });
    } else if (message.type === "correction" && this.attempt) {
      this.attempt.flush();
      this.attempt.correction = message.serial;
      Object.assign(walker, { at: from(origin, message.at), piece: message.piece });
    }
  }

  private async load(given: Trial): Promise<void> {
    this.origin = originOf(given);
    const trial = trialFrom(this.origin, given);
    this.enter("loading", { trial, end: undefined, reached: 0, feltSick: false });
    this.attempt = null;
    const isStillWanted = () => this.situation.trial === trial && this.situation.phase === "loading";
    try {
      const painting = this.world.show(trial, this.origin);
      Object.assign(this.walker, { room: trial.room, pieces: trial.floor.pieces });
      this.goToStart(trial);
      [this.recording] = await Promise.all([prepareSounds(trial), painting]);
      await new Promise((done) => setTimeout(done, this.asked_ms + PAUSE_MS - performance.now()));
      if (!isStillWanted()) return;
      if (trial.follows !== null && !this.expectsNewcomer)
        this.enter("done", { finished: trial.follows, hasNext: true });
      else this.enter("waiting");
    } catch (error) {
      if (isStillWanted()) this.fail("fault", (error as Error).message);
    }
  }

  private finish(finished: string | undefined, hasNext: boolean): void {
    this.expectsNewcomer = false;
    this.enter("done", { trial: undefined, finished, hasNext });
  }

  /** After a reload, the server has offered the newcomer's first trial already. */
  private welcomeNext(): void {
    this.expectsNewcomer = true;
    this.asked_ms = performance.now();
    const { trial } = this.situation;
    this.enter("loading");
    if (trial) setTimeout(() => this.situation.phase === "loading" && this.enter("waiting"), PAUSE_MS);
    else this.link.send({ type: "newcomer" });
  }

  private goToStart({ start }: Trial): void {
    Object.assign(this.walker, { at: start.at, piece: start.piece, heading: start.heading_deg * DEGREE });
    this.desktop.pitch = 0;
    this.headset.recentre();
  }

  private fail(phase: "busy" | "fault", trouble: string): void {
    this.attempt?.flush();
    this.link.close();
    this.enter(phase, { trouble });
  }

  private lose(reason: string, willRetry: boolean): void {
    const { phase, hasNext } = this.situation;
    if (phase === "done" && hasNext) this.enter(phase, { hasNext: false });
    if (["done", "busy", "fault"].includes(phase)) return;
    const kept =
      "What was recorded is kept. The page carries on when the server is back, and a broken-off trial starts afresh.";
    this.enter("lost", { trouble: willRetry ? kept : `The server closed it: ${reason}. Reload the page to go on.` });
  }

  /** Browsers allow sound only after a click or a key. */
  private allowSound(): void {
    // At the low rates of some Bluetooth devices, Chromium no longer tells left from right.
    this.audio ??= new AudioContext({ sampleRate: 48000 });
    this.audio.resume();
  }

  private proceed(after: "next" | "repeat" = "next"): void {
    const { phase } = this.situation;
    if (this.hasAsked || (phase !== "waiting" && phase !== "ended")) return;
    this.hasAsked = true;
    this.asked_ms = performance.now();
    this.allowSound();
    this.screens.sendNote();
    if (phase === "waiting" && !this.headset.isOn) this.desktop.takeMouse();
    this.link.send(
      phase === "ended" ? { type: after } : { type: "begin", device: this.headset.isOn ? "headset" : "desktop" },
    );
  }

  private stop(): void {
    if (!this.isRunning) return;
    this.attempt?.flush();
    this.link.send({ type: "stop" });
  }

  private note(name: NoteName, text?: string): void {
    if (!this.isRunning && this.situation.phase !== "ended") return;
    if (this.isRunning) this.attempt?.flush();
    this.link.send({ type: "note", name, text });
  }

  private feelsSick(): void {
    if (!this.isRunning && this.situation.phase !== "ended") return;
    this.note("motion sickness");
    this.enter(this.situation.phase, { feltSick: true });
  }

  private enterHeadset(): void {
    this.allowSound();
    this.screens.warning.hide();
    this.headset.enter().catch((error) => this.screens.warning.show(`The headset did not start: ${error.message}`));
  }

  private headsetChanged(): void {
    if (this.isRunning && !this.headset.isOn)
      this.note("note", "The headset was left; the rest is by keyboard and mouse.");
    this.fit();
    this.enter(this.situation.phase);
  }

  private fit(): void {
    this.world.resize(innerWidth, innerHeight);
    this.hasChanged = true;
  }

  private move(now_ms: number, frame?: XRFrame): void {
    const elapsed_s = Math.min((now_ms - this.moved_ms) / 1000, LONGEST_STEP_S);
    this.moved_ms = now_ms;
    const attempt = this.isRunning ? this.attempt : null;
    const wish = frame ? this.headset.steer(frame, elapsed_s) : attempt ? this.desktop.steer(elapsed_s) : STILL;
    attempt?.walk(now_ms, elapsed_s, wish);
    (frame ? this.headset : this.desktop).placeCamera();
    attempt?.record();
  }

  private draw(frame?: XRFrame): void {
    const { world, situation } = this;
    const now_ms = performance.now();
    const elapsed_s = Math.min((now_ms - this.drawn_ms) / 1000, LONGEST_STEP_S);
    this.drawn_ms = now_ms;
    if (!world.venue || !(frame || this.isRunning || this.hasChanged)) return;
    this.hasChanged = false;
    this.move(now_ms, frame);
    const sounds = this.isRunning ? this.attempt?.sounds : null;
    world.advance(Math.max(this.attempt?.time_s ?? 0, 0), elapsed_s, sounds?.voice() ?? 0);
    sounds?.listenFrom(world.camera);
    sounds?.playCrowd(this.walker.onSameLevel(world.people), world.figures.cast);
    if (frame)
      this.visor.update(
        elapsed_s,
        this.isRunning ? this.walker.speed_m_s / (situation.trial?.run_m_s ?? 1) : 0,
        this.isRunning,
      );
    world.draw();
  }
}
