// Small pieces of wording. The sentences come from the server.

export const COLOURS = ["white", "black"];

export const other = (colour) => (colour === "white" ? "black" : "white");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => text && capital(text) + (/[.!?]$/.test(text) ? "" : ".");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Rounded down as in the terminal, so that only the same position is 100% alike. */
export const alike = (precedent) => `${Math.floor(100 * precedent.similarity)}%`;
