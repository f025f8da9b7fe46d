// The licences of the libraries in a bundle, found from the bundler's own list of what it read.
import { readdirSync, readFileSync } from 'node:fs';

function licenceIn(folder) {
  const textsOf = (pattern) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => readFileSync(`${folder}/${name}`, 'utf8').trim())
      .join('\n\n');
  const text = textsOf(/^(licen[cs]e|copying|notice)/i) || textsOf(/^readme/i).match(/^Copyright [\s\S]*/m)?.[0];
  if (!text) throw new Error(`${folder} is bundled, but its licence was not found.`);
  return text;
}

/** The files that went into esbuild's builds, which were made with `metafile`. */
export const inputsOf = (builds) => builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));

/** One notice for each library that these files belong to. */
export function noticesOf(files) {
  const folders = files.flatMap(
    (file) => file.replaceAll('\\', '/').match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    return `${name} ${version}\n\n${licenceIn(folder)}\n`;
  });
  return [...new Set(notices)].sort();
}
