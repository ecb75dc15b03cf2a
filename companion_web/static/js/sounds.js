// A short, distinct sound for each verdict, since the players are looking at the table.

// The waveform, the seconds per note, and the frequencies in hertz. Other tones are silent.
const TUNES = {
  ready: ["sine", 0.11, [523, 659, 784]],
  legal: ["sine", 0.12, [880]],
  illegal: ["sawtooth", 0.2, [196, 147]],
  restored: ["sine", 0.1, [784, 523]],
  corrected: ["sine", 0.1, [659, 880]],
  allowed: ["triangle", 0.16, [330, 440]],
  unsure: ["triangle", 0.16, [440, 440, 622]],
  blind: ["square", 0.14, [330, 262, 330, 262]],
  over: ["triangle", 0.16, [523, 659, 784, 1047, 784, 1047]],
};

let audio;

// Browsers allow sound only after a tap or a key.
for (const gesture of ["click", "keydown"]) {
  document.addEventListener(gesture, () => {
    // Without this, an iPhone's ring switch silences the page. Its camera needs no session, as it takes no sound.
    if (navigator.audioSession && isSoundOn()) navigator.audioSession.type = "playback";
    audio ??= new AudioContext();
    audio.resume();
  });
}

export const isSoundOn = () => localStorage.getItem("sound") !== "off";

export function setSound(on) {
  localStorage.setItem("sound", on ? "on" : "off");
  playSound("legal");
}

export function playSound(tone) {
  if (!(audio && isSoundOn() && tone in TUNES)) return;
  const [type, length, notes] = TUNES[tone];
  notes.forEach((frequency, index) => {
    const start = audio.currentTime + index * length;
    const note = new OscillatorNode(audio, { type, frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.25, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * length);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * length);
  });
}
