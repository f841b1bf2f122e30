// The optional sound: two tones, again and again, while something calls for the operator.

import { button } from "../common/chrome";

const SETTING = "throng-wall-sound";
const PAUSE_MS = 3000;

export function alarmSound() {
  let isOn = localStorage.getItem(SETTING) === "on";
  let audio = isOn ? new AudioContext() : null;
  let playedMs = -Infinity;

  function play() {
    if (audio?.state !== "running") return;
    playedMs = performance.now();
    const tone = new OscillatorNode(audio, { frequency: 880, type: "triangle" });
    tone.frequency.setValueAtTime(660, audio.currentTime + 0.25);
    tone.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.5);
  }

  // A browser stays silent after a reload until the page is clicked, which the button must not hide.
  const isMuted = () => isOn && audio?.state !== "running";
  const toggle = button("", () => {
    isOn = !isOn || isMuted();
    localStorage.setItem(SETTING, isOn ? "on" : "off");
    audio ??= new AudioContext();
    if (isOn) void audio.resume().then(play);
    update(false);
  });

  function update(isCalling: boolean) {
    const label = isMuted() ? "Click to allow sound" : `Sound ${isOn ? "on" : "off"}`;
    if (toggle.textContent !== label) toggle.textContent = label;
    toggle.ariaPressed = String(isOn && !isMuted());
    if (isOn && isCalling && performance.now() - playedMs > PAUSE_MS) play();
  }

  update(false);
  return { element: toggle, update };
}
