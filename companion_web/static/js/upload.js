// Uploads a file in chunks, so that neither end holds a long video in memory.

import { requestJson, sleep } from "./api.js";

const MAX_ATTEMPTS = 5;

/** Uploads `file`, and returns the upload's `id` and `kind`. `onProgress` receives the percentage sent. */
export async function uploadFile(file, signal, onProgress) {
  const upload = await requestJson(`uploads?${new URLSearchParams({ name: file.name, size: file.size })}`, {
    method: "POST",
  });
  const warnBeforeUnload = (event) => event.preventDefault();
  addEventListener("beforeunload", warnBeforeUnload);
  try {
    for (let at = 0; at < file.size; at += upload.piece) {
      onProgress(Math.floor((100 * at) / file.size));
      await sendChunk(`uploads/${upload.id}?at=${at}`, file.slice(at, at + upload.piece), signal);
    }
    return upload;
  } catch (error) {
    await discardUpload(upload.id);
    throw error;
  } finally {
    removeEventListener("beforeunload", warnBeforeUnload);
  }
}

export const discardUpload = (id) => requestJson(`uploads/${id}`, { method: "DELETE" }).catch(() => null);

/** Sends one chunk, and retries after a network error up to `MAX_ATTEMPTS` times in all. */
async function sendChunk(path, body, signal) {
  for (let remainingAttempts = MAX_ATTEMPTS - 1; ; remainingAttempts--) {
    try {
      return await requestJson(path, { method: "PUT", body, signal });
    } catch (error) {
      if (error.status || signal.aborted || !remainingAttempts) throw error;
      await sleep(1000);
    }
  }
}
