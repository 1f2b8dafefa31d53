// What every page does.
import { followAddresses } from "./address.js";
import { addButtons } from "./keeping.js";
import { runMenu } from "./menu.js";
import { showTips } from "./tips.js";
import { fitTablesToPaper, watchWidths } from "./widths.js";

addButtons(document);
watchWidths(document);
showTips();
runMenu();
followAddresses();
addEventListener("beforeprint", fitTablesToPaper);
