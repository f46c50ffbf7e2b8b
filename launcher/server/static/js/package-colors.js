// Adds style rules for the card colours that games from packages define.

const LIGHT_LUMINANCE = 0.2; // Above this luminance, black text is easier to read than white.
const colorIndexes = new Map();

/** Returns a colour's position among its package's colours, or undefined for a built-in colour. */
export const packageColorIndex = (color) => colorIndexes.get(color);

export function addPackageColors(books) {
  const sheet = document.styleSheets[0];
  for (const { inks } of books) {
    Object.entries(inks).forEach(([color, ink], index) => {
      if (colorIndexes.has(color)) return;
      colorIndexes.set(color, index);
      const textColor = luminance(ink) > LIGHT_LUMINANCE ? "#000" : "#fff";
      const rule = `:root [data-color="${color}"] { --color: ${ink}; --on-color: ${textColor} }`;
      sheet.insertRule(rule, sheet.cssRules.length);
    });
  }
}

function luminance(ink) {
  const [red, green, blue] = ink.match(/\w\w/g).map((hex) => (parseInt(hex, 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
