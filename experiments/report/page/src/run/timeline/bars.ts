// What the timeline's bars stand for, and their words.
import { counted, percent, seconds } from "../../format";
import { blue, grey, orange, purple, sky, vermilion } from "../../palette";
import type { RawEvent, Timeline } from "../data";

export const barColours = {
  computing: blue,
  sending: orange,
  receiving: sky,
  "lost to shared links": vermilion,
  waiting: "#d3d8df",
  "polling or sleeping": grey,
  "outside the region": "#dff1e7",
  "waiting for ever": purple,
};

export interface Bar {
  rank: number;
  x1: number;
  x2: number;
  /** From the middle of its row. */
  top: number;
  bottom: number;
  fill: string;
  /** Most bars are never drawn, so their words wait until they are. */
  title: () => string;
  label?: string;
  /** The sites that made it, the chief one first. */
  sites: number[];
}

export const wholeRow = { top: -0.42, bottom: 0.42 };
const during = (start: number, end: number) => `from ${seconds(start, 6)} to ${seconds(end, 6)}`;
const pauseWords = {
  sleep: "polling or asleep",
  overhead: "the overhead o of a send",
  gap: "waiting out the gap g",
};

export function eventOf(raw: RawEvent, { frames }: Timeline) {
  const [from, to, frame, start, end, , , critical, , , pause] = raw;
  return {
    from,
    to,
    phase: frames[frame] ?? "",
    start,
    end,
    critical,
    isMessage: from !== to,
    hasBar: pause !== "outside",
  };
}
export type Event = ReturnType<typeof eventOf>;

/** Sending is the upper half of a row and receiving the lower, so both show over a computation. */
function barsOf(raw: RawEvent, { frames, sites }: Timeline): Bar[] {
  const [from, to, frame, x1, x2, amount, contention, , site = -1, receiverSite = -1, pause, split] = raw;
  if (pause === "outside") return [];
  const [call, receiverCall] = [sites[site]?.name, sites[receiverSite]?.name];
  const titleOf = (what: string, ...more: (string | undefined)[]) => {
    const lost = contention > 0 ? `, ${seconds(contention)} of it lost to shared links` : "",
      phase = frames[frame] ? `${frames[frame]}: ` : "";
    return [`${phase}${what}, ${during(x1, x2)}${lost}`, ...more].filter(Boolean).join("\n");
  };
  const whole = { rank: from, x1, x2, ...wholeRow };
  if (pause) {
    const title = () => titleOf(`processor ${from}, ${pauseWords[pause]}`, call && `in ${call}`);
    return [{ ...whole, fill: grey, title, sites: [site] }];
  }
  if (from === to) {
    const parts = [...(split ?? [[site, -1, 1] as const])].sort((a, b) => b[2] - a[2]);
    const partText = ([own, caller, share]: (typeof parts)[number]) => {
      const [place, outer] = [sites[own], sites[caller]];
      const where = place && `${place.before === undefined ? "in" : "up to"} ${place.name}`;
      return where && `${parts.length > 1 ? `${percent(share)} ` : ""}${where}${outer ? `, from ${outer.name}` : ""}`;
    };
    const title = () =>
      titleOf(`processor ${from}, ${amount > 0 ? counted(amount, "flop") : "computing"}`, ...parts.map(partText));
    const label = parts.length === 1 && split ? sites[split[0]?.[0] ?? -1]?.name : undefined;
    return [{ ...whole, fill: blue, title, label, sites: parts.flatMap(([own, caller]) => [own, caller]) }];
  }
  const title = () =>
    titleOf(
      `${from} → ${to}, ${counted(amount, "word")}`,
      call && `sent by ${call}`,
      receiverCall && `received by ${receiverCall}`,
    );
  const halves = [
    { rank: from, top: -0.32, bottom: 0, fill: orange, label: call, sites: [site] },
    { rank: to, top: 0, bottom: 0.32, fill: sky, label: receiverCall, sites: [receiverSite] },
  ];
  return halves.flatMap((half) => [
    { ...half, x1, x2, title },
    ...(contention > 0 ? [{ ...half, x1: x2 - contention, x2, fill: vermilion, title, label: undefined }] : []),
  ]);
}

/** Where a rank has no event. The calls that never return reach to `until`. */
export function idleBars({ waits, outside, stuck, sites, events }: Timeline, until: number): Bar[] {
  // A collective's messages come after the time at which its ranks entered it.
  const lastEnds = new Map<number, number>();
  for (const [from, to, , , end] of stuck.length > 0 ? events : [])
    for (const rank of [from, to]) lastEnds.set(rank, Math.max(end, lastEnds.get(rank) ?? 0));
  const bar = (rank: number, x1: number, x2: number, fill: string, site: number, title: () => string): Bar => ({
    ...{
      rank,
      x1,
      x2,
      ...wholeRow,
      fill,
      label: sites[site] && `${fill === purple ? "" : "waits for "}${sites[site].name}`,
      sites: [site],
    },
    title: () => `processor ${rank} ${title()}`,
  });
  return [
    ...outside.map(([rank, start, end]) =>
      bar(rank, start, end, barColours["outside the region"], -1, () => `is outside the region, ${during(start, end)}`),
    ),
    ...waits.map(([rank, start, end, site]) =>
      bar(rank, start, end, barColours.waiting, site, () => {
        const call = sites[site]?.name;
        return `waits ${during(start, end)}${call ? `\nuntil a message of ${call}` : ""}`;
      }),
    ),
    ...stuck.map(({ rank, since, site, deadlocked }) =>
      bar(rank, Math.max(since, lastEnds.get(rank) ?? 0), until, deadlocked ? purple : barColours.waiting, site, () => {
        const how = deadlocked ? "waits for ever" : "waits until the run is stopped";
        return `${how} in ${sites[site]?.name ?? "a call"}, from ${seconds(since, 6)}`;
      }),
    ),
  ];
}

/** Messages come last, to lie on top. */
export const eventBars = (timeline: Timeline): Bar[] =>
  [false, true].flatMap((isMessage) =>
    timeline.events.filter(([from, to]) => (from !== to) === isMessage).flatMap((raw) => barsOf(raw, timeline)),
  );
