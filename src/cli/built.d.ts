/** The build makes these from src/web. */
declare module "built:page" {
  export const page: string;
}

declare module "built:report-assets" {
  export const assets: import("../report/html/index.js").Assets;
}
