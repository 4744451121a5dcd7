import { agentFailing, imagePullFails, joinAborted, noPodStarts } from "../../conditions/index.js";
import {
  AGENT_POD,
  type Condition,
  collectedHosts,
  denied,
  type Inquiry,
  type Observation,
  podsThat,
  type Signature,
  says,
} from "../../kit/index.js";
import { hasImage, sandboxImagePresent } from "./sandbox-image-state.js";

// The lookahead keeps the name whole. Trying the rest of the message after each shorter one would cost far more.
const IMAGE = String.raw`(?<image>[\w.-]{1,128}[:/][\w./:@-]{1,300}\w)(?![./:@-]{0,8}\w)`;

/** The path tells a registry from etcd, whose old API also begins with /v2/. */
const REGISTRY_URL = String.raw`https?://(?<registry>[\w.-]{1,253}(?::\d{2,5})?)/(?:v2/(?:[: ]|[\w./-]{1,200}/(?:manifests|blobs)/)|v1/_ping|token\?scope)`;

const PULLING = [
  String.raw`(?:(?:pull|pulling|unpack|sandbox|runtime|Docker) image|PullImage|resolve reference) \[?${IMAGE}`,
  REGISTRY_URL,
  "(?:pull|pulling|resolve) (?:and unpack )?image|PullImage|ErrImagePull|ImagePull\\]|pinging \\w{1,10} registry|httpReadSeeker",
].join("|");

/** One mirror failed and the runtime goes on to the next, so the pull may yet succeed, unless its end is on the same line. */
export const FALLING_BACK =
  /^(?!.*failed to (?:resolve|pull|get runtime)).*(?:trying next host|Attempting next endpoint|Error getting v2 registry|get image from endpoint)/;

/** A reason for failure, within a message about pulling an image. It captures `image` or `registry`. */
export function pullSays(
  anchor: string,
  reason?: RegExp,
  options: Pick<Signature, "where" | "unless"> = {},
): Signature {
  const ending = reason?.source ?? anchor.replace(/[.()[\]]/g, "\\$&");
  return says(anchor, new RegExp(`(?:${PULLING}).{0,1200}?(?:${ending})`), {
    where: options.where,
    unless: new RegExp([FALLING_BACK, options.unless].flatMap((part) => part?.source ?? []).join("|")),
  });
}

export const pauseImageFails: Condition = {
  id: "pause-image-fails",
  title: { en: "the pause image, which every pod needs, cannot be had", zh: "每个 Pod 都需要的 pause 镜像无法获取" },
  signatures: [
    says("failed to get sandbox image", new RegExp(`sandbox image(?: ${IMAGE})?`)),
    says("failed pulling image", /failed pulling image (?<image>[\w./:-]{0,200}pause[\w.:-]{1,40}\w)/),
    says("Back-off pulling image", /image (?<image>[\w./:-]{0,200}\/pause[\w.:-]{1,40}\w)/),
    says("unable to pull sandbox image"),
    says("creating pod sandbox with name", /(?:initializing source|pinging \w{1,10} registry|reading manifest)/),
    says("pod-infrastructure", /(?:image pull failed|ErrImagePull).{0,200}pod-infrastructure/),
  ],
  observe: sandboxImagePresent,
  leadsTo: [noPodStarts, imagePullFails],
};

export const installPullFails: Condition = {
  id: "install-pull-fails",
  title: { en: "the install stops because its images cannot be pulled", zh: "安装因镜像无法拉取而中止" },
  signatures: [
    says("[ERROR ImagePull]"),
    says("failed to get runtime image"),
    says("pull image failed"),
    says("(1 retries left)", /Download (?:image if required|containers if pull is required)/),
  ],
  leadsTo: [joinAborted, imagePullFails],
};

const PLUGIN_IMAGE = String.raw`(?<image>[\w./:-]{0,200}(?:calico|flannel|cilium|weave|tigera)[\w./:@-]{1,200}\w)`;

export const pluginImageFails: Condition = {
  id: "plugin-image-fails",
  title: { en: "the network plugin's image cannot be pulled", zh: "网络插件的镜像无法拉取" },
  signatures: ["failed to pull image", "Back-off pulling image"].map((anchor) =>
    says(anchor, new RegExp(`${anchor} ${PLUGIN_IMAGE}`)),
  ),
  observe: (inquiry) => podsThat(inquiry, AGENT_POD, ({ status }) => /ErrImage|ImagePull/.test(status)),
  leadsTo: [agentFailing, imagePullFails],
};

/** Every way in which a failed pull shows without its reason. */
export const PULL_FAILURES = [pauseImageFails, installPullFails, pluginImageFails, imagePullFails];

/** Docker Hub and the public mirrors of Kubernetes' images, which ask nobody to log in. */
const PUBLIC_IMAGE =
  /^(?:[\w-]+(?:[/:]\D|$)|(?:[\w.-]+\.)?(?:docker\.io|k8s\.io|gcr\.io|quay\.io)\b)|google_containers|kubesphereio/;

/** A registry gives one answer for a repository that is absent and for one that is private. */
function absentOrPrivate(isPublic: boolean): Signature[] {
  const where = ({ image = "library" }: Readonly<Record<string, string>>): boolean =>
    PUBLIC_IMAGE.test(image) === isPublic;
  return [
    says("pull access denied for", /pull access denied for (?<image>[\w./:-]{1,300}\w)/, {
      where,
      unless: FALLING_BACK,
    }),
    pullSays("repository does not exist or may require authorization", undefined, { where, unless: /no basic auth/ }),
    pullSays("requested access to the resource is denied", undefined, { where, unless: /pull access denied for/ }),
  ];
}

const ABSENT_OR_PRIVATE = { en: "the repository is absent or private", zh: "镜像仓库不存在或为私有" };

export const publicRepositoryRefused: Condition = {
  id: "public-repository-refused",
  title: ABSENT_OR_PRIVATE,
  signatures: absentOrPrivate(true),
  leadsTo: PULL_FAILURES,
};

export const privateRepositoryRefused: Condition = {
  id: "private-repository-refused",
  title: ABSENT_OR_PRIVATE,
  signatures: absentOrPrivate(false),
  leadsTo: PULL_FAILURES,
};

export const imagePulled: Condition = {
  id: "image-pulled",
  title: { en: "an image was pulled", zh: "镜像已拉取成功" },
  neutral: true,
  signatures: [says("Successfully pulled image", new RegExp(`pulled image ${IMAGE}`))],
};

/** The pulls that end a failure. Another image proves nothing, so every one that failed must have arrived. */
export function laterPulls(inquiry: Inquiry, { signatures = [] }: Condition): Observation[] {
  const failures = inquiry.facts("message").filter(({ signature }) => signatures.includes(signature));
  const failed = new Set(failures.map(({ values }) => values.image));
  const pulls = inquiry.seen(imagePulled).filter(({ values }) => failed.has(values.image));
  if (pulls.length > 0 && new Set(pulls.map(({ values }) => values.image)).size === failed.size)
    return pulls.map(denied);
  // An image may also have been imported by hand.
  return collectedHosts(inquiry).flatMap((host) => {
    const images = failures.flatMap(({ node, values }) => (node === host.name && values.image) || []);
    const list = host.facts("runtime-list").find(({ of }) => of === "images");
    return list && images.length > 0 && images.every((image) => hasImage(host, image)) ? [denied(list)] : [];
  });
}
