// The package as an ES module.
export { BusyError, OUTCOMES, createClient, getLoadablePath, load } from "./index.cjs";
