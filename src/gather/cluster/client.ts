import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Credentials } from "./access/credentials.js";
import type { Choice } from "./access/kubeconfig.js";
import type { Route } from "./access/route.js";
import { ApiError, attempt, errorOfStatus } from "./errors.js";
import { type Answer, type Request, send } from "./http.js";
import { isObject, type KubeObject, type Pod, pathOf } from "./objects.js";

export interface Page {
  readonly metadata?: { readonly continue?: string };
  readonly items?: readonly unknown[] | null;
}

export interface ListOptions {
  readonly query?: Readonly<Record<string, string>>;
  readonly accept?: string;
}

/** Few, since the API server may be what is sick. */
const AT_ONCE = 6;
const THROTTLED_TRIES = 4;
const FLAPPING_TRIES = 3;
/** A server that asks for a longer pause is left alone. */
const LONGEST_WAIT_SECONDS = 5;
const MOST_PAGES = 1000;
const RESTARTS = 2;
/** In request time-outs: how long a whole list may take, and a series of look-ups. */
const LIST_PATIENCE = 12;
const LOOK_UP_PATIENCE = 2;

/** Nothing reads them, they cannot be declined, and they are most of a table row. They hold no nested array. */
const MANAGED_FIELDS = /,"managedFields":\[[^"[\]]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]]*)*\]/g;

const isFlapping = ({ failure }: ApiError): boolean => failure === "dropped" || failure === "server-error";

/** Talks to one API server. Every failure is an `ApiError`. */
export class ClusterClient {
  /** The API server's clock less this machine's, in milliseconds, once it has answered. */
  clockOffset: number | undefined;
  private readonly limit = pLimit(AT_ONCE);
  private readonly closing = new AbortController();
  /** When one request is told to wait, they all do. */
  private resumeAt = 0;

  constructor(
    readonly choice: Choice,
    readonly route: Route,
    readonly credentials: () => Promise<Credentials>,
    readonly timeout: number,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  /** The context's namespace. */
  get namespace(): string {
    return this.choice.namespace ?? "default";
  }

  now(): number {
    return Date.now() + (this.clockOffset ?? 0);
  }

  /** One exchange, whatever its status. */
  async send(request: Request, route = this.route, credentials?: Credentials): Promise<Answer> {
    const identity = credentials ?? (await this.credentials());
    return this.limit(async () => {
      await this.pause(this.resumeAt - Date.now());
      const sent = Date.now();
      const answer = await send(route, identity, request);
      const date = Date.parse(answer.headers.date ?? "");
      // The header has whole seconds, so take the smallest offset that fits it.
      if (date) this.clockOffset ??= Math.min(Math.max(0, date - Date.now()), date + 1000 - sent);
      return answer;
    });
  }

  /** Waits when throttled. A request that is safe to repeat gets two more tries after a broken connection or a 5xx. */
  async text(request: Omit<Request, "timeout">, timeout = this.timeout): Promise<string> {
    for (let tries = 1; ; tries++) {
      const answer = await attempt(this.send({ ...request, timeout }));
      const isAnswered = !(answer instanceof ApiError);
      if (isAnswered && answer.status < 300) return answer.text;
      const error = isAnswered ? errorOfStatus(answer.status, answer.text) : answer;
      const mayPass = request.method !== "POST" && isFlapping(error);
      const seconds = (isAnswered && Number(answer.headers["retry-after"])) || 0.1 * tries;
      const mostTries = error.failure === "throttled" ? THROTTLED_TRIES : mayPass ? FLAPPING_TRIES : 1;
      if (tries >= mostTries || seconds > LONGEST_WAIT_SECONDS) throw error;
      if (error.failure === "throttled") this.resumeAt = Math.max(this.resumeAt, Date.now() + 1000 * seconds);
      await this.pause(1000 * seconds);
    }
  }

  /** Throws once the client is closed, so that nothing is dialled again. */
  private async pause(milliseconds: number): Promise<void> {
    const { signal } = this.closing;
    if (milliseconds > 0) await sleep(milliseconds, undefined, { signal }).catch(() => {});
    if (signal.aborted) throw new ApiError("dropped");
  }

  private async json(request: Omit<Request, "timeout">): Promise<unknown> {
    const text = await this.text(request);
    try {
      return JSON.parse(text.replace(MANAGED_FIELDS, ""));
    } catch {
      throw new ApiError("malformed");
    }
  }

  /** Nothing when there is no such object. */
  async get<T extends KubeObject>(path: string): Promise<T | undefined> {
    const object = await attempt(this.json({ path }));
    if (isObject(object)) return object as T;
    if (object instanceof ApiError && object.failure === "not-found") return undefined;
    throw object instanceof ApiError ? object : new ApiError("malformed");
  }

  /** Those that exist, and the first failure. Once the server shows that it is struggling, the rest are not asked for. */
  async getEach<T extends KubeObject>(paths: readonly string[]): Promise<{ found: T[]; error?: ApiError }> {
    const errors: ApiError[] = [];
    const inTurn = pLimit(AT_ONCE);
    const deadline = Date.now() + LOOK_UP_PATIENCE * this.timeout;
    const isStruggling = (): boolean =>
      errors.some(({ failure }) => /^(?:timeout|throttled|too-slow|refused)$/.test(failure)) ||
      errors.filter(isFlapping).length >= AT_ONCE;
    const objects = await Promise.all(
      paths.map((path) =>
        inTurn(async () => {
          if (Date.now() > deadline) errors.push(new ApiError("too-slow"));
          if (isStruggling()) return [];
          const object = await attempt(this.get<T>(path));
          if (!(object instanceof ApiError)) return object ? [object] : [];
          errors.push(object);
          return [];
        }),
      ),
    );
    return { found: objects.flat(), error: errors[0] };
  }

  /** Keeps only what `take` makes of each page, so memory stays small. A list that expires is begun again. */
  async pages<T>(path: string, take: (page: Page) => T[], options: ListOptions = {}): Promise<T[]> {
    const deadline = Date.now() + LIST_PATIENCE * this.timeout;
    for (let restarts = 0; ; restarts++) {
      const taken = await attempt(this.pagesOnce(path, take, options, deadline));
      if (!(taken instanceof ApiError)) return taken;
      if (taken.failure !== "gone" || restarts === RESTARTS) throw taken;
    }
  }

  private async pagesOnce<T>(
    path: string,
    take: (page: Page) => T[],
    options: ListOptions,
    deadline: number,
  ): Promise<T[]> {
    const taken: T[][] = [];
    const tokens = new Set<string>();
    let next = "";
    do {
      if (tokens.has(next)) throw new ApiError("malformed");
      if (tokens.add(next).size > MOST_PAGES) throw new ApiError("too-large", `> ${MOST_PAGES} pages`);
      if (Date.now() > deadline) throw new ApiError("too-slow");
      const query = new URLSearchParams({ limit: "500", ...options.query, ...(next && { continue: next }) });
      const page = await this.json({ path: `${path}?${query}`, accept: options.accept });
      const { items, rows } = Object(page);
      const entries = rows === undefined ? items : rows;
      if (entries !== null && !Array.isArray(entries)) throw new ApiError("malformed");
      taken.push(take(page as Page));
      next = (page as Page).metadata?.continue ?? "";
    } while (next);
    return taken.flat();
  }

  /** `keep` gives what is kept of an object, or nothing. */
  list<T extends KubeObject>(path: string, keep: (item: T) => T | undefined, options?: ListOptions): Promise<T[]> {
    return this.pages(
      path,
      ({ items }) => (items ?? []).filter(isObject).flatMap((item) => keep(item as T) ?? []),
      options,
    );
  }

  podsOn(node: string): Promise<Pod[]> {
    const query = { fieldSelector: `spec.nodeName=${node.replace(/[\\,=]/g, "\\$&")}` };
    return this.list<Pod>("/api/v1/pods", (pod) => pod, { query });
  }

  /** A pod that is already gone is no error. With `uid`, a newer pod of the same name is left alone. */
  async deletePod(
    namespace: string,
    name: string,
    { uid, gracePeriodSeconds }: { readonly uid?: string; readonly gracePeriodSeconds?: number } = {},
  ): Promise<void> {
    const body = { apiVersion: "v1", kind: "DeleteOptions", gracePeriodSeconds, preconditions: uid && { uid } };
    const result = await attempt(this.text({ method: "DELETE", path: pathOf(namespace, "pods", name), body }));
    if (result instanceof ApiError && result.failure !== "not-found") throw result;
  }

  /** Ends its connections, so call it after its pods are removed. */
  close(): void {
    this.closing.abort();
    this.route.agent.destroy();
  }
}
