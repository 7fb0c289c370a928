// The stretch of time that the timeline shows, and the ways to change it: buttons, keys, a drag and a pinch.
import { button, html } from "../../dom";

export type Stretch = [low: number, high: number];

export class Zoom {
  /** It holds the chart, and outlasts each drawing. */
  readonly node = html("div", { class: "zoomable", tabindex: 0, role: "group", "aria-label": "Timeline" });
  readonly slot = html("div", {});
  stretch: Stretch;
  /** Where the axis of time lies on the screen. */
  span: () => { left: number; width: number } = () => ({ left: 0, width: 1 });
  /** Gets the time, and the height on the screen. */
  onTap: (time: number, y: number) => void = () => undefined;
  private readonly band = html("div", { class: "band", hidden: "" });
  private readonly fingers = new Map<number, { from: number; to: number }>();

  constructor(
    private readonly whole: Stretch,
    private readonly onChange: () => void,
  ) {
    const { node } = this;
    this.stretch = whole;
    node.append(this.slot, this.band);
    node.addEventListener("keydown", (event) => this.press(event));
    node.addEventListener("pointerdown", (event) => this.touch(event));
    node.addEventListener("pointermove", (event) => this.drag(event));
    node.addEventListener("pointerup", (event) => this.release(event));
    node.addEventListener("pointercancel", () => this.forgetFingers());
  }

  private readonly moves = [
    { label: "Zoom in", sign: "+", keys: ["+", "="], move: () => this.show(0.25, 0.75) },
    { label: "Zoom out", sign: "−", keys: ["-"], move: () => this.show(-0.5, 1.5) },
    { label: "Earlier", sign: "←", keys: ["ArrowLeft"], move: () => this.show(-0.5, 0.5) },
    { label: "Later", sign: "→", keys: ["ArrowRight"], move: () => this.show(0.5, 1.5) },
    { label: "Whole run", sign: "Whole run", keys: ["0"], move: () => this.show(-1e9, 1e9) },
  ];

  buttons(): HTMLElement {
    const buttons = this.moves.map(({ label, sign, move }) =>
      button(sign, move, { "aria-label": label, title: label }),
    );
    return html("span", { class: "buttons" }, ...buttons);
  }

  /** Moves sideways, if nothing of this stretch is in view. The caller draws. */
  reach(start: number, end: number): void {
    const [low, high] = this.stretch,
      first = Math.max(0, Math.min(this.whole[1] - (high - low), start - (high - low) / 2));
    if (end < low || start > high) this.stretch = [first, first + high - low];
  }

  /** The new ends, as fractions of what is shown. It stays within the run. */
  private show(from: number, to: number): void {
    const [low, high] = this.stretch,
      [, end] = this.whole;
    const length = Math.max(1e-9 * end, Math.min(end, (to - from) * (high - low)));
    const start = Math.max(0, Math.min(end - length, low + from * (high - low)));
    this.stretch = [start, start + length];
    this.onChange();
  }

  private press(event: KeyboardEvent): void {
    const found = this.moves.find(({ keys }) => keys.includes(event.key));
    if (!found || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.shiftKey && event.key.startsWith("Arrow")) return; // these choose bars
    event.preventDefault();
    found.move();
  }

  private fractionAt({ clientX }: PointerEvent): number {
    const { left, width } = this.span();
    return Math.max(0, Math.min(1, (clientX - left) / width));
  }

  private touch(event: PointerEvent): void {
    if (event.button !== 0 || (event.target instanceof Element && event.target.closest("button"))) return;
    this.fingers.set(event.pointerId, { from: this.fractionAt(event), to: this.fractionAt(event) });
    this.node.setPointerCapture(event.pointerId);
  }

  private drag(event: PointerEvent): void {
    const finger = this.fingers.get(event.pointerId);
    if (!finger) return;
    finger.to = this.fractionAt(event);
    const { left, width } = this.span();
    this.band.hidden = this.fingers.size > 1;
    this.band.style.left = `${left - this.node.getBoundingClientRect().left + width * Math.min(finger.from, finger.to)}px`;
    this.band.style.width = `${width * Math.abs(finger.to - finger.from)}px`;
  }

  private release({ clientY }: PointerEvent): void {
    const [one, other] = this.fingers.values();
    this.forgetFingers();
    if (one && other) {
      // What was under each finger follows it.
      const scale = (other.from - one.from) / (other.to - one.to);
      if (scale > 0 && Number.isFinite(scale)) this.show(one.from - scale * one.to, one.from + scale * (1 - one.to));
    } else if (one && Math.abs(one.to - one.from) * this.span().width > 5) {
      this.show(Math.min(one.from, one.to), Math.max(one.from, one.to));
    } else if (one) {
      const [low, high] = this.stretch;
      this.onTap(low + one.from * (high - low), clientY);
    }
  }

  private forgetFingers(): void {
    this.fingers.clear();
    this.band.hidden = true;
  }
}
