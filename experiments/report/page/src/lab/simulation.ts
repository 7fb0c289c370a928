import { Client } from "./client";
import type { Answer, Failure, Texts } from "./data";

export const isAnswer = (outcome: Answer | Failure | undefined): outcome is Answer => !!outcome && "page" in outcome;

/** The latest outcome for some settings. It asks the server only for what it lacks. */
export class Simulation {
  outcome: Answer | Failure | undefined;
  private readonly client = new Client();

  /** A refusal is not kept, so that asking again tries again. Without `part`, all parts are wanted. */
  async update(settings: Texts, part?: string, onProgress?: (fraction: number | null) => void): Promise<void> {
    const { outcome } = this,
      isSame = isAnswer(outcome) && JSON.stringify(outcome.settings) === JSON.stringify(settings);
    this.client.cancel();
    if (isSame && (outcome.has_all_parts || outcome.part === part)) return;
    this.outcome = (await this.client.ask(settings, part, onProgress)) ?? this.outcome;
  }

  replaceWith(answer: Answer | undefined): void {
    this.client.cancel();
    this.outcome = answer;
  }
}
