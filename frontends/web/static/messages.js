// The line of errors and notices.

import { byId } from "./dom.js";
import { sentence } from "./words.js";

const NOTICE_MILLISECONDS = 8000;
let fading;

export function clearError() {
  byId("error").textContent = "";
}

export function tell(notice = "") {
  clearError();
  byId("notice").textContent = notice;
  clearTimeout(fading);
  if (notice) fading = setTimeout(tell, NOTICE_MILLISECONDS);
}

export function complain(error) {
  tell();
  byId("error").textContent = sentence(error.message);
}

byId("messages").addEventListener("click", () => tell());
