// Finds the optional package that holds the native part of @plangraph/node or @plangraph/cli.

/** What this package's own manifest says. */
interface Manifest {
  name: string;
  version: string;
  optionalDependencies: Record<string, string>;
}

const FALLBACK = "@plangraph/web is the same engine as WebAssembly, and runs on every platform.";

/** The path of `file` in the package for this platform. Throws if there is no such package. */
export function nativeFile(file: string): string {
  const own = readManifest("./package.json");
  const platform = platformName();
  const name = `${own.name}-${platform}`;
  if (!(name in own.optionalDependencies)) {
    const supported = Object.keys(own.optionalDependencies).map((other) => other.slice(own.name.length + 1));
    throw new Error(`${own.name} has no build for ${platform}, only for ${supported.join(", ")}. ${FALLBACK}`);
  }

  let version: string;
  try {
    ({ version } = readManifest(`${name}/package.json`));
  } catch (cause) {
    const causes = "It is an optional dependency, so --omit=optional or a node_modules from another machine leaves it out.";
    throw new Error(`${own.name} needs ${name}, which is not installed. ${causes} ${FALLBACK}`, { cause });
  }
  if (version !== own.version) {
    throw new Error(`${own.name} ${own.version} needs the same version of ${name}, but ${version} is installed.`);
  }
  return require.resolve(`${name}/${file}`);
}

function readManifest(path: string): Manifest {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the path is known only now
  return require(path);
}

/** The end of a package's name, such as `linux-x64-gnu`. xtask/src/package/platform.rs makes the same. */
function platformName(): string {
  const name = `${process.platform}-${process.arch}`;
  if (process.platform !== "linux") return name;
  return hasGlibc() ? `${name}-gnu` : `${name}-musl`;
}

/** Node's diagnostic report is the one place where it names its C library. */
function hasGlibc(): boolean {
  const reports = process.report as NodeJS.ProcessReport & { excludeNetwork?: boolean };
  const before = reports.excludeNetwork ?? false;
  // Otherwise the report looks up the host name of every open socket.
  reports.excludeNetwork = true;
  const { header } = reports.getReport() as { header: { glibcVersionRuntime?: string } };
  reports.excludeNetwork = before;
  return header.glibcVersionRuntime !== undefined;
}
