// Starts the page. Each module wires up its own part, and what they share is in state.js.

import "./storage.js";
import "./advice.js";
import "./position.js";
import "./second_board.js";
import "./toolbar.js";
import "./keys.js";
import "./tabs/tabs.js";
import "./tabs/summary.js";
import "./tabs/principles.js";
import "./tabs/review.js";
import "./tabs/lesson.js";
import "./tabs/play.js";
import "./tabs/cases.js";
import "./tabs/weights.js";
import { followAddress } from "./link.js";

followAddress();
