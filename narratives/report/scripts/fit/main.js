// The page of a fit.
import { runCodebook } from "./codebook.js";
import { runGraph } from "./graph.js";
import { runMatrix } from "./matrix.js";
import { runTranscripts } from "./transcripts.js";
import { runViews } from "./views.js";

runGraph();
runMatrix();
runViews();
runCodebook();
runTranscripts();
