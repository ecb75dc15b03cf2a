import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";

// Untyped code cannot tell an array's `map` from an iterator's, so only names that older objects lack count anywhere.
const newMethods = ["tosorted", "toreversed", "tospliced", "with"].map((name) => `es-x/no-array-prototype-${name}`);

export default [
  compat.configs["flat/recommended"],
  es.configs["flat/restrict-to-es2022"],
  {
    // The page does without a wake lock where there is none.
    settings: { browsers: ["ios_saf 15.4"], polyfills: ["navigator.wakeLock"] },
    rules: {
      ...Object.fromEntries(newMethods.map((rule) => [rule, ["error", { aggressive: true }]])),
      "no-restricted-properties": ["error", { object: "AbortSignal", message: "Use abortAfter from api.js." }],
      // These are of 2022, but came to Safari only in 16.4.
      "es-x/no-regexp-lookbehind-assertions": "error",
      "es-x/no-class-static-block": "error",
    },
  },
];
