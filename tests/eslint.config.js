import js from '@eslint/js';
import globals from 'globals';

// prettier holds code to 100 columns. max-len adds comments, which prettier does not wrap.
const width = {
  code: 100,
  ignoreStrings: true,
  ignoreTemplateLiterals: true,
  ignoreRegExpLiterals: true,
};

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'prefer-const': 'error', 'max-len': ['error', width] },
  },
];
