// Prints what the npm packages export. The fields of the generated types are under `operations`.

import { readFileSync } from "node:fs";
import ts from "typescript";

const entries = { node: "bindings/node/index.ts", web: "bindings/web/index.ts", "web/layout": "bindings/web/layout.ts" };
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());

/** That of the entry that is being printed. @type {ts.TypeChecker} */
let checker;

/**
 * A type as text. A call takes the first overload that fits, so one that is added last breaks nothing, and
 * each shorter list of overloads is given too.
 * @param {ts.Type} type
 */
function texts(type) {
  const flags = ts.TypeFormatFlags.NoTruncation;
  const overloads = type.getCallSignatures();
  if (overloads.length < 2) return [checker.typeToString(type, undefined, flags)];
  const first = checker.signatureToString(overloads[0], undefined, flags | ts.TypeFormatFlags.WriteArrowStyleSignature);
  const all = overloads.map((overload) => `${checker.signatureToString(overload, undefined, flags)}; `);
  return [first, ...all.slice(1).map((_, index) => `{ ${all.slice(0, index + 2).join("")}}`)];
}

/** @param {string} owner @param {ts.Type} type */
function printMembers(owner, type) {
  for (const member of checker.getPropertiesOfType(type)) {
    const declaration = member.declarations?.[0];
    const isOurs = declaration?.getSourceFile().fileName.includes("bindings/");
    if (!declaration || !isOurs || member.name.startsWith("#")) continue;
    if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) continue;
    for (const text of texts(checker.getTypeOfSymbol(member))) {
      console.log(`${owner}.${member.name.replace(/@\d+$/, "")}: ${text}`);
    }
  }
}

for (const name of ["node", "web"]) {
  const manifest = JSON.parse(readFileSync(`bindings/${name}/manifest.json`, "utf8"));
  for (const path of Object.keys(manifest.exports)) console.log(`${name} path ${manifest.name}${path.slice(1)}`);
}

for (const [name, entry] of Object.entries(entries)) {
  // A union is printed in the order in which its checker met the types, so no entry may share one.
  const program = ts.createProgram([entry], options);
  checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(/** @type {ts.SourceFile} */ (program.getSourceFile(entry)));
  for (const exported of checker.getExportsOfModule(/** @type {ts.Symbol} */ (module))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const owner = `${name} ${exported.name}`;
    console.log(owner);
    if (symbol.declarations?.[0].getSourceFile().fileName.endsWith("/types.ts")) continue;
    printMembers(owner, checker.getDeclaredTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Function) for (const text of texts(checker.getTypeOfSymbol(symbol))) console.log(`${owner}: ${text}`);
    if (symbol.flags & ts.SymbolFlags.Class) printMembers(`${owner} static`, checker.getTypeOfSymbol(symbol));
  }
}
