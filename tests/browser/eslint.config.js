const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
