// Reads `[file, text]` pairs as JSON, and prints the rules that each breaks. ESLint cannot load its config in Jest.
import { json } from 'node:stream/consumers';
import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';

const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });
const results = [];
for (const [filePath, text] of await json(process.stdin)) {
  const [{ messages }] = await eslint.lintText(text, { filePath });
  results.push(messages.map(({ ruleId, message }) => ruleId ?? message));
}
console.log(JSON.stringify(results));
