// The algorithm, one phase at a time.
import { figure } from "../chart";
import { button, controls, html, note, replace } from "../dom";
import { number } from "../format";
import { type Board, boardOf } from "./board";
import type { Steps } from "./data";
import { nodeCount } from "./geometry";
import { sceneOf, sentencesAbout } from "./scene";
import { drawScene, stepLegend } from "./step_drawing";

const millisecondsPerFrame = 1400,
  mostSentences = 12;

function omissions({ grid, corner, frames, all_frames }: Steps): string {
  const parts = [
    nodeCount(corner) < nodeCount(grid) &&
      `Only a ${corner.join("×")} corner of the ${grid.join("×")} grid is drawn, with the arrows that stay inside it.`,
    frames.length < all_frames &&
      `Only the first ${number(frames.length)} of the ${number(all_frames)} phases are kept.`,
  ];
  return parts.filter(Boolean).join(" ");
}

export class StepThrough {
  readonly node: HTMLElement;
  private readonly board: Board;
  private readonly picture = html("div", {});
  private readonly details = html("p", { "aria-live": "polite", class: "details" });
  private readonly slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Phase" });
  private readonly play = button("Play", () => this.setPlaying(this.timer === undefined));
  private timer: number | undefined;
  private frame = 0;
  private chosen: number | undefined;

  constructor(private readonly steps: Steps) {
    this.board = boardOf(steps);
    this.slider.max = String(steps.frames.length - 1);
    this.slider.addEventListener("input", () => this.jumpTo(this.slider.valueAsNumber));
    this.picture.classList.toggle("processors-many", this.board.height > 1000);
    this.picture.addEventListener("click", ({ target }) => this.choose(target));
    document.addEventListener("keydown", (event) => this.press(event));
    const row = controls(
      button("Back", () => this.jumpTo(this.frame - 1)),
      this.play,
      button("Forward", () => this.jumpTo(this.frame + 1)),
      this.slider,
      note("The ← and → keys step too. Click a processor to follow it."),
    );
    this.node = html("div", {}, note(omissions(steps)), row, this.picture, this.details);
    this.draw();
  }

  private press(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const belongsToControl = event.target instanceof Element && event.target.matches("select, input[type=range]");
    if (step === undefined || belongsToControl || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.jumpTo(this.frame + step);
  }

  private choose(target: EventTarget | null): void {
    const rank = target instanceof Element ? target.closest(".processor")?.getAttribute("data-rank") : undefined;
    if (!rank) return;
    this.chosen = this.chosen === +rank ? undefined : +rank;
    this.draw();
  }

  private jumpTo(frame: number): void {
    this.setPlaying(false);
    this.frame = Math.max(0, Math.min(this.steps.frames.length - 1, frame));
    this.draw();
  }

  private setPlaying(isPlaying: boolean): void {
    const last = this.steps.frames.length - 1;
    if (isPlaying && this.frame === last) this.jumpTo(0);
    window.clearInterval(this.timer);
    this.play.textContent = isPlaying ? "Pause" : "Play";
    const advance = () => {
      if (++this.frame >= last) this.jumpTo(last);
      else this.draw();
    };
    this.timer = isPlaying ? window.setInterval(advance, millisecondsPerFrame) : undefined;
  }

  private draw(): void {
    const { steps, chosen } = this,
      frame = steps.frames[this.frame];
    if (!frame) return;
    const scene = sceneOf(steps, frame),
      phases = steps.all_frames - 1;
    const title = this.frame < phases ? `Phase ${this.frame + 1} of ${number(phases)}: ${frame.name}` : "The end";
    const subtitle =
      "What each processor holds as the phase begins. Dark blocks are sent or multiplied in it." +
      (steps.tiles.some(({ panel }) => panel) ? " A star marks a panel of a block." : "");
    this.slider.value = String(this.frame);
    const drawing = drawScene(this.board, scene, chosen);
    replace(this.picture, figure({ name: `phase-${this.frame + 1}`, title, subtitle, legend: stepLegend, drawing }));
    const sentences = chosen === undefined ? [] : sentencesAbout(scene.partOf(chosen));
    if (sentences.length > mostSentences)
      sentences.splice(mostSentences, Infinity, `And ${sentences.length - mostSentences} more messages.`);
    replace(this.details, chosen !== undefined && html("b", {}, `Processor ${chosen}. `), sentences.join(" "));
  }
}
