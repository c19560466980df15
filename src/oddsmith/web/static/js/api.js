// Talking to the server.

let hiding = 0;

/** @param {string} path @param {object} [body] @param {string} [method] @returns {Promise<any>} */
export async function api(path, body, method = body ? "POST" : "GET") {
  const request = { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Is `oddsmith serve` still running?");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The server failed (${response.status}).`);
  return answer;
}

/**
 * Run some work, and show what goes wrong with it.
 * @param {() => Promise<any>} work
 * @param {Element} [place] a form: it is marked busy, and its `.problem` gets the message
 */
export async function attempt(work, place) {
  const alert = document.getElementById("alert");
  const target = place?.querySelector(".problem") ?? alert;
  place?.setAttribute("aria-busy", "true");
  try {
    if (target !== alert) target.textContent = "";
    return await work();
  } catch (error) {
    target.textContent = error.message;
    clearTimeout(hiding);
    hiding = setTimeout(() => (alert.textContent = ""), 8000);
  } finally {
    place?.removeAttribute("aria-busy");
  }
}

/** @param {File} file @returns {Promise<{name: string, content: string}>} */
export const upload = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve({ name: file.name, content: reader.result.split("base64,")[1] ?? "" });
    reader.readAsDataURL(file);
  });

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Show a job again and again until it ends or the view is left.
 * @param {any} job @param {(job: any) => boolean} show returns whether it is still wanted @param {AbortSignal} signal
 */
export async function follow(job, show, signal) {
  while (!signal.aborted && show(job) && job.status === "running") {
    await new Promise((resolve) => setTimeout(resolve, 500));
    job = await api(`jobs/${job.id}`);
  }
}
