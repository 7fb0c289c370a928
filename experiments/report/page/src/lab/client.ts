import { token } from "./address";
import type { Answer, Failure, Texts } from "./data";

/** One line of the server's answer. `progress` is null while the request waits for its turn. */
type Line = { progress: number | null } | Failure | Answer;

const headers = { "Content-Type": "application/json", ...(token ? { Authorization: `Bearer ${token}` } : {}) };

/** Asks for one thing at a time. Closing a request's connection makes the server end its run. */
export class Client {
  private current: AbortController | undefined;

  cancel(): void {
    this.current?.abort();
  }

  /** `part` is the one part of a run to draw, which is quicker than all. Nothing if a newer request cancels this one. */
  async ask(
    settings: Texts,
    part?: string,
    onProgress?: (fraction: number | null) => void,
  ): Promise<Answer | Failure | undefined> {
    this.cancel();
    const { signal } = (this.current = new AbortController());
    try {
      const { body } = await fetch("view", {
        method: "POST",
        headers,
        body: JSON.stringify({ ...settings, part }),
        signal,
      });
      for await (const line of linesOf(body)) {
        if (signal.aborted) break;
        if ("error" in line) return line;
        if ("page" in line) return { ...line, settings, part };
        onProgress?.(line.progress);
      }
    } catch {
      // It was cancelled, or the connection broke.
    }
    const error = "the lab does not answer; see whether meshmul serve is still running";
    return signal.aborted ? undefined : { error, is_offline: true };
  }
}

/** It changes whenever a file of the lab's own program is saved. Nothing if the lab does not answer. */
export const sourceVersion = () =>
  fetch("version", { headers })
    .then((response) => (response.ok ? response.text() : undefined))
    .catch(() => undefined);

async function* linesOf(body: Response["body"]): AsyncGenerator<Line> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const [first = "", ...later] = part.value.split("\n"),
      lines = [unfinished + first, ...later];
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line) as Line);
  }
}
