import { t } from "./i18n.js";

export class ApiError extends Error {
  /** `status` is 0 when no response came. */
  constructor(status, detail = "", traceId = null, type = null) {
    super(detail);
    this.status = status;
    this.traceId = traceId;
    this.altered = type === "urn:konkyo:altered";
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return !this.altered && (this.status === 0 || this.status === 429 || this.status >= 500);
  }

  get summary() {
    if (this.altered) return t("error.altered");
    if (this.status >= 500) return t("error.500");
    if (this.status === 401 && this.keyless) return t("error.signIn");
    return t(`error.${[0, 401, 403, 404, 410, 428, 429].includes(this.status) ? this.status : 400}`);
  }
}

/** The path is relative to the page, so the key goes only to the origin that served the console. */
export async function sendTo(path, { key, body, signal }) {
  // The server heeds a session's cookie only beside the second header, which no other site can send.
  const who = key ? { "X-API-Key": key } : { "X-Konkyo-Console": "1" };
  const headers = { ...who, ...(body && { "Content-Type": "application/json" }) };
  const options = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal, redirect: "error" };
  const response = await fetch(path, options).catch(() => Promise.reject(new ApiError(0)));
  if (response.ok) return response;
  // A gateway's own errors are not problem documents.
  const problem = await response.json().catch(() => ({}));
  const error = new ApiError(response.status, problem.detail ?? problem.message, problem.trace_id, problem.type);
  throw Object.assign(error, { keyless: !key });
}

export const send = (path, options) => sendTo(`api/v1/${path}`, options);
