// The loader as an ES module.
export { getLoadablePath, load } from "./index.cjs";
