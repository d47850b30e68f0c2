// Calls the server. A failure throws an Error whose message is fit to show.

const MAX_BYTES = Number(document.documentElement.dataset.maxBytes);

/** With no body it is a GET. A body is a file, or else an object to send as JSON. */
export async function call(route, body, signal) {
  const options = { signal };
  if (body) {
    const isFile = body instanceof Blob;
    options.method = "POST";
    options.body = isFile ? body : new Blob([JSON.stringify(body)]);
    options.headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
    if (options.body.size > MAX_BYTES) {
      throw new Error(
        `that is over ${MAX_BYTES / 1e6} MB long: import it with \`tabiya cases import\`, ` +
          "and open its games by their ids",
      );
    }
  }
  let response, answer;
  try {
    response = await fetch(`/api/${route}`, options);
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Error("Tabiya does not answer. Is `tabiya serve` still running?");
  }
  signal?.throwIfAborted();
  if (!response.ok) throw Object.assign(new Error(answer.error), { field: answer.field });
  return answer;
}

/** Gives a function that runs one task at a time: a new one calls off the one before. */
export function latestOnly(onError) {
  let running;
  return async (task) => {
    running?.abort();
    running = new AbortController();
    const { signal } = running;
    try {
      await task?.(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
