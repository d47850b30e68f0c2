// Starts the page. Each module wires up its own part, and they share only state.js.

import "./advice.js";
import "./tabs.js";
import "./position.js";
import "./summary.js";
import "./principles.js";
import "./second_board.js";
import "./weights.js";
import "./save.js";
import "./toolbar.js";
import "./keys.js";
import { followLink } from "./link.js";

followLink();
