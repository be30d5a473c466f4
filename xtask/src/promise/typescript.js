// Prints what the npm packages export. The fields of the generated types are under `operations`.

import { readFileSync } from "node:fs";
import ts from "typescript";

const entries = { node: "bindings/node/index.ts", web: "bindings/web/index.ts" };
const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(Object.values(entries), options);
const checker = program.getTypeChecker();

/** @param {string} owner @param {ts.Type} type */
function printMembers(owner, type) {
  for (const member of checker.getPropertiesOfType(type)) {
    const declaration = member.declarations?.[0];
    const isOurs = declaration?.getSourceFile().fileName.includes("bindings/");
    if (!declaration || !isOurs || member.name.startsWith("#")) continue;
    if (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) continue;
    const text = checker.typeToString(checker.getTypeOfSymbol(member), undefined, ts.TypeFormatFlags.NoTruncation);
    console.log(`${owner}.${member.name.replace(/@\d+$/, "")}: ${text}`);
  }
}

for (const [name, entry] of Object.entries(entries)) {
  const manifest = JSON.parse(readFileSync(`bindings/${name}/manifest.json`, "utf8"));
  for (const path of Object.keys(manifest.exports)) console.log(`${name} path ${manifest.name}${path.slice(1)}`);
  const module = checker.getSymbolAtLocation(/** @type {ts.SourceFile} */ (program.getSourceFile(entry)));
  for (const exported of checker.getExportsOfModule(/** @type {ts.Symbol} */ (module))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const owner = `${name} ${exported.name}`;
    console.log(owner);
    if (symbol.declarations?.[0].getSourceFile().fileName.endsWith("/types.ts")) continue;
    printMembers(owner, checker.getDeclaredTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Class) printMembers(`${owner} static`, checker.getTypeOfSymbol(symbol));
  }
}
