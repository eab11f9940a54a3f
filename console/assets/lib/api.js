// The API as the signed-in caller. Paths are written as in /openapi.json, without /api/v1/.

import { base64 } from "./files.js";
import { ApiError, send } from "./http.js";
import { address } from "./router.js";
import { forget, key, session } from "./session.js";

const WHOLE_BYTES = 3 * 2 ** 20;
const PATIENCE_MS = 120_000;

/** The raw response, for a download or a stream. `fields` fill the path and the query; a `body` makes it a POST. */
export async function request(path, fields, { body, signal } = {}) {
  const { caller } = session;
  try {
    return await send(address(path, fields), { key: key(), body, signal });
  } catch (error) {
    if (error.status === 401 && session.caller === caller) forget(error);
    throw error;
  }
}

/** The result as JSON. A background job is followed to its end, and `progress` is told how it stands. */
export async function call(path, fields, { body, signal, progress } = {}) {
  const response = await request(path, fields, { body, signal });
  const result = await response.json();
  return response.status === 202 ? follow(result, { signal, progress }) : result;
}

async function follow(job, { signal, progress }) {
  const began = performance.now();
  let heard = began;
  while (job.state === "running") {
    progress?.(job);
    // A result shows at most a fifth later than it came.
    const wait = Math.min(5 + (performance.now() - began) / 5, 400);
    await new Promise((resume) => setTimeout(resume, wait));
    try {
      job = await call("jobs/{id}", { id: job.job_id }, { signal });
      heard = performance.now();
    } catch (error) {
      // The job goes on whether or not it can be asked about.
      if (!error.passing || signal?.aborted || performance.now() - heard > PATIENCE_MS) throw error;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
  if (job.state === "failed") throw new ApiError(job.status, job.result);
  return job.result;
}

/** Runs a job whose body may be more than a gateway takes at once. `operation` is its id in /openapi.json. */
export async function upload(operation, path, { body, signal, progress }) {
  const whole = new Blob([JSON.stringify(body)]);
  if (whole.size <= WHOLE_BYTES) return call(path, {}, { body, signal, progress });
  const { job_id: id, part_bytes, parts } = await call("uploads", {}, { body: { operation, size: whole.size }, signal });
  for (let number = 0; number < parts; number++) {
    progress?.({ doing: "Sending", done: number, total: parts });
    const data = await base64(whole.slice(number * part_bytes, (number + 1) * part_bytes));
    await call("uploads/{id}/parts", { id }, { body: { number, data }, signal });
  }
  return follow(await (await request("uploads/{id}/start", { id }, { body: {}, signal })).json(), { signal, progress });
}

/** The result of a stream of server-sent events. `onStage` is told of each stage before it. */
export async function stream(path, body, onStage) {
  const reader = (await request(path, {}, { body })).body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) throw new ApiError(0);
    const events = (pending + value).split("\n\n");
    pending = events.pop();
    for (const event of events) {
      const [, name, json = "null"] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      const data = JSON.parse(json);
      if (name === "result") return data;
      if (name === "error") throw new ApiError(data.status, data.detail, data.trace_id);
      if (name === "stage") onStage(data);
    }
  }
}
