// Makes the one HTML file that meshmul fills with data: node bundle.js SOURCE_FOLDER PAGE.html
import { buildSync } from "esbuild";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const [source = "", page = ""] = process.argv.slice(2);

function bundle(entry: string) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [join(source, entry)],
    nodePaths: [resolve("node_modules")],
    bundle: true,
    minify: true,
    target: "es2022",
    metafile: true,
    write: false,
  });
  return { text: outputFiles.map((file) => file.text).join(""), inputs: Object.keys(metafile.inputs) };
}

/** The licences of the packages that the inputs come from, each text once. */
function notices(inputs: string[]): string {
  const packagesByText = new Map<string, string[]>();
  for (const folder of new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []))) {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = licence ? readFileSync(join(folder, licence), "utf8") : "See the package for its licence.\n";
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), basename(folder)]);
  }
  return [...packagesByText].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n");
}

const script = bundle("main.ts");
const parts: Record<string, string> = {
  style: `<style>${bundle("page.css").text}</style>`,
  script: `<script>${script.text}</script>`,
  notices: notices(script.inputs).replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const template = readFileSync(join(source, "page.html"), "utf8");
mkdirSync(dirname(page), { recursive: true });
writeFileSync(
  page,
  template.replace(/<!--(\w+)-->/g, (slot, name: string) => parts[name] ?? slot),
);
