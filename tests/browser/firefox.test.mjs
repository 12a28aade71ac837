import { testGoingBack } from "./going-back.mjs";
import { testsIn } from "./reader.mjs";

testGoingBack(testsIn("firefox"));
