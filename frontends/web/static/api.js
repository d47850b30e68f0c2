// Calls the server. A failure throws an Error whose message is fit to show.

const { maxBytes, maxFileBytes } = document.documentElement.dataset;

const SILENCE = "Tabiya does not answer. Is `tabiya serve` still running?";

/** In milliseconds, before each new try. */
const PAUSES = [500, 2000];

function optionsFor(body) {
  if (!body) return {};
  const isFile = body instanceof Blob;
  const sent = isFile ? body : new Blob([JSON.stringify(body)]);
  const most = isFile ? maxFileBytes : maxBytes;
  if (sent.size > most) {
    const advice = "import it with `tabiya cases import`, and open its games by their ids";
    throw new Error(`that is over ${most / 1e6} MB long: ${advice}`);
  }
  const type = isFile ? "application/octet-stream" : "application/json";
  return { method: "POST", body: sent, headers: { "Content-Type": type } };
}

async function exchange(path, body, signal, read) {
  const options = { ...optionsFor(body), signal };
  let response, answer;
  try {
    response = await fetch(path, options);
    answer = await (response.ok ? read(response) : response.json());
  } catch {
    answer = null;
  }
  signal?.throwIfAborted();
  if (answer && !answer.error) return answer;
  const isRefusal = Boolean(answer) && response.status < 500;
  throw Object.assign(new Error(answer?.error ?? SILENCE), { field: answer?.field, isRefusal });
}

/** With no body it is a GET. A body is a file, or else an object to send as JSON. */
export const call = (path, body, signal) => exchange(path, body, signal, (each) => each.json());

/** For a question that changes nothing: it is asked again unless it was refused. */
export async function insist(path, body, signal) {
  for (const milliseconds of PAUSES) {
    try {
      return await call(path, body, signal);
    } catch (error) {
      if (error.isRefusal !== false) throw error;
    }
    await pause(milliseconds, signal);
  }
  return call(path, body, signal);
}

/** For long work, which sends a line at a time. */
export async function follow(path, body, signal, onProgress) {
  const { answer } = await exchange(path, body, signal, async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", piece; !(piece = await reader.read()).done;) {
      const lines = (rest + piece.value).split("\n");
      rest = lines.pop();
      for (const news of lines.map((text) => JSON.parse(text))) {
        if (!news.progress) return news;
        if (!signal.aborted) onProgress(news.progress);
      }
    }
  });
  return answer;
}

/** Gives a function that runs one task at a time: a new one, or none, calls off the one before. */
export function latestOnly(onError) {
  let running;
  return async (task) => {
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    try {
      return await task?.(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
}

/** Gives a function that runs every task, each after the one before. */
export function inTurn(onError) {
  let last = Promise.resolve();
  return (task) => (last = last.then(task).catch((error) => void onError(error)));
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}
