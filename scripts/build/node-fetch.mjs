// Stands in for node-fetch in the bundle. The Kubernetes client imports it but no request of ours goes through it, and
// its dependencies make Node.js 22 print a deprecation warning.
export const { Headers } = globalThis;
export default globalThis.fetch;
