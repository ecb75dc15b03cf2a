export default {
  plugins: ["stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/no-unsupported-browser-features": [
      true,
      // A phone has no pointer to style.
      { browsers: ["ios_saf 15.4"], ignorePartialSupport: true, ignore: ["css3-cursors", "css3-cursors-grab"] },
    ],
    // The plugin's data does not cover these.
    "function-disallowed-list": ["light-dark", "color-mix"],
  },
};
