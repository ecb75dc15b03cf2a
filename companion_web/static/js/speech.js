// Says verdicts, rolls and turns aloud, for those who ask.

export const canSpeak = "speechSynthesis" in window;

// Remote voices send the text to their vendor. The call below makes the browser load its voice list.
const findLocalVoice = () =>
  speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en"));
if (canSpeak) findLocalVoice();

// An iPhone speaks only on a page that has once spoken during a tap.
const unlockSpeech = () => isSpeechOn() && speechSynthesis.speak(new SpeechSynthesisUtterance(""));
document.addEventListener("click", unlockSpeech, { once: true });

export const isSpeechOn = () => canSpeak && localStorage.getItem("speech") === "on";

/** Turns speech `on` or off. Throws an Error with a message for players if there is no local English voice. */
export function setSpeech(on) {
  localStorage.setItem("speech", on ? "on" : "off");
  speechSynthesis.cancel();
  if (on && !findLocalVoice())
    throw new Error("This device has no English voice. Add one in its settings, and reload.");
  speakText("Speech is on.");
}

/** Speaks the headline, except set-up and waiting prompts and the text of a legal move. */
export function speakVerdict({ headline: { tone, title, text, next } }) {
  if (tone === "setup" || (tone === "unfinished" && title === "Waiting")) return;
  const sentences = [title, tone !== "legal" && text, next].filter(Boolean);
  speakText(sentences.map((text) => (/[.?]$/.test(text) ? text : `${text}.`)).join(" "));
}

function speakText(text) {
  const voice = isSpeechOn() && findLocalVoice();
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
}
