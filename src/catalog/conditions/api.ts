import type { ConnectionFact, Values } from "../../model/index.js";
import {
  type Condition,
  collectedHosts,
  crashLoops,
  denied,
  dialFails,
  holds,
  type Inquiry,
  isFailing,
  type Observation,
  podsThat,
  type Signature,
  says,
  unitsIn,
} from "../kit/index.js";
import { apiServerOutage } from "./control-plane.js";
import { joinFails } from "./installer.js";
import { nodeSilent, readyNodes } from "./node.js";
import { probesWaiting } from "./rancher.js";
import { kubeletCannotFindNode, REGISTERED } from "./registration.js";
import { isServiceAddress, proxyFailing, serviceRefused } from "./service.js";

/** The API server's own port, and those that load balancers before it usually take. */
export const isApiPort = ({ port = "" }: Values): boolean => /^(?:6443|6444|7443|8443|16443)$/.test(port);

/** A network plugin's own kubeconfig says nothing about the kubelet's path to the API. */
const NOT_THE_NODE =
  /ClusterInformation|failed calling webhook|proxyconnect|connecting to Kubernetes cluster|\/cacerts|\/v2\//;

/** Applications listen on 7443 and 8443 too, and are told by a path that the API server does not serve. */
export const APPLICATION_URL = /:[78]443\/(?!apis?\b|healthz|livez|readyz|version|openapi|cacerts|v1-|k8s\/)\w/;
const api = { where: isApiPort, unless: new RegExp(`${NOT_THE_NODE.source}|${APPLICATION_URL.source}`) };
const ADDRESS = String.raw`(?<host>\[[\da-f:.]{2,45}\]|[\w.*<>-]{1,253}):(?<port>\d{2,5})`;
const API_URL = String.raw`https://${ADDRESS}/\S{0,600}`;

/** On any other port, such as 443, the API server is known by what kubeadm and the kubelet ask of it. */
const apiByPath = {
  where: (values: Values): boolean => !isApiPort(values) && !isServiceAddress(values) && values.port !== "8080",
  unless:
    /^(?!.*(?:configmaps\/cluster-info|kube-node-lease|certificatesigningrequests|api\/v1\/nodes[?:]))|proxyconnect/,
};

const dialsApi = (outcome: Parameters<typeof dialFails>[0]): Signature[] => [
  ...dialFails(outcome, api),
  ...dialFails(outcome, apiByPath),
];

/** An ending that `dialFails` does not know: that of Windows, or one that a pager cut short. */
const dialEnds = (anchor: string, rest = ""): Signature =>
  says(anchor, new RegExp(`dial tcp ${ADDRESS}: ${anchor}${rest}`), api);

function apiDials(inquiry: Inquiry): ConnectionFact[] {
  const ready = new Set(readyNodes(inquiry).map(({ node }) => node));
  return inquiry.facts("connection").filter(({ node, port, purpose, fromPod }) => {
    if (fromPod) return false;
    // An agent that has joined knows every server, and no longer needs the one in its config.
    if (purpose === "supervisor") return !ready.has(node);
    return purpose ? /^(?:server|api|kubeconfig)$/.test(purpose) : isApiPort({ port: String(port) });
  });
}

/** A collector's dials are made side by side, so one that succeeds does not clear another. */
function tests(inquiry: Inquiry, outcome: ConnectionFact["outcome"]): Observation[] {
  const dials = apiDials(inquiry);
  const showing = new Set(dials.flatMap((test) => (test.purpose && test.outcome === outcome ? [test.node] : [])));
  return dials.flatMap((test) => {
    if (test.outcome === outcome) return [holds(test, { host: test.host, port: String(test.port) })];
    return test.outcome === "ok" && !showing.has(test.node) ? [denied(test)] : [];
  });
}

export const apiAnswers: Condition = {
  id: "api-answers",
  title: { en: "the API server answers when dialled directly", zh: "直接访问 API Server 有响应" },
  neutral: true,
  observe: (inquiry) => tests(inquiry, "ok"),
};

/** No signature shows it: it is what follows whenever a node cannot use the API, for whatever reason. */
export const cutOffFromApi: Condition = {
  id: "cut-off-from-api",
  title: { en: "the node cannot use the API server", zh: "节点无法使用 API Server" },
  leadsTo: [kubeletCannotFindNode, nodeSilent, joinFails, proxyFailing, probesWaiting],
};

export const apiDrops: Condition = {
  id: "api-drops-connections",
  title: {
    en: "connections to the API server open and then break or hang",
    zh: "到 API Server 的连接建立后中断或无响应",
  },
  passing: true,
  signatures: [
    says("connection reset by peer", new RegExp(`${API_URL} read tcp \\S{1,120} read: connection reset by peer`), api),
    ...[": EOF", ": unexpected EOF"].map((anchor) => says(anchor, new RegExp(API_URL + anchor), api)),
    says("TLS handshake timeout", new RegExp(`${API_URL} net/http: TLS handshake timeout`), api),
    says("Unable to connect to the server:", /server: (?:net\/http: TLS handshake timeout|(?:unexpected )?EOF)/),
    says("http2: client connection lost", new RegExp(`${API_URL} http2: client connection lost`), api),
    says("Unable to connect to the server:", new RegExp(`server: read tcp \\S{1,60}->${ADDRESS}: `), api),
    says("in connection to", new RegExp(`(?:SSL_ERROR_SYSCALL|reset by peer) in connection to ${ADDRESS}`), api),
    says("apiserver not ready"),
  ],
  clearedBy: [REGISTERED],
  leadsTo: [cutOffFromApi],
};

export const apiRefused: Condition = {
  id: "api-refused",
  title: { en: "the API server's address refuses connections", zh: "API Server 地址拒绝连接" },
  passing: true,
  signatures: [
    ...dialsApi("refused"),
    dialEnds("connect: connection r", "(?!efused|eset)"),
    dialEnds("connectex: No connection could be made"),
    says("The connection to the server", new RegExp(`server ${ADDRESS} was refused`), {
      where: ({ port }) => port !== "8080",
    }),
  ],
  clearedBy: [REGISTERED],
  observe: (inquiry) => [...tests(inquiry, "refused"), ...readyNodes(inquiry).map(denied)],
  leadsTo: [cutOffFromApi, apiDrops],
};

export const apiTimeout: Condition = {
  id: "api-timeout",
  title: { en: "connections to the API server time out", zh: "连接 API Server 超时" },
  signatures: [
    ...dialsApi("timeout"),
    dialEnds("connectex: A connection attempt failed"),
    says("Unable to connect to the server:", /server: (?:context deadline exceeded|net\/http: request canceled)/),
    // When discovery runs out of time, newer kubeadm prints this in place of the last real error.
    says("cluster-info ConfigMap: client rate limiter"),
    says("configmaps/cluster-info", /cluster-info\S{0,40} (?:net\/http: request canceled|context deadline exceeded)/),
    says("request canceled", new RegExp(`${API_URL} net/http: request canceled`), api),
    says("context deadline exceeded", new RegExp(`${API_URL} context deadline exceeded`), api),
  ],
  clearedBy: [REGISTERED],
  observe: (inquiry) => tests(inquiry, "timeout"),
  leadsTo: [cutOffFromApi, apiDrops],
};

export const apiNoRoute: Condition = {
  id: "api-no-route",
  title: { en: "dialling the API server gives “no route to host”", zh: "连接 API Server 时报 “no route to host”" },
  signatures: [
    ...dialsApi("no-route"),
    dialEnds("connect: no r", "(?!oute to host)"),
    dialEnds("connect: host is down"),
  ],
  clearedBy: [REGISTERED],
  observe: (inquiry) => tests(inquiry, "no-route"),
  leadsTo: [cutOffFromApi, apiTimeout],
};

export const controlPlaneNeverUp: Condition = {
  id: "control-plane-never-up",
  title: { en: "kubeadm gives up waiting for the control plane", zh: "kubeadm 等待控制平面超时" },
  signatures: [
    says("error execution phase wait-control-plane"),
    says("The API server is not healthy after"),
    says("initialize a Kubernetes cluster", /(?:couldnt|could not) initialize a Kubernetes cluster/),
    says("Unfortunately, an error has occurred"),
    says("failed while waiting for the control plane to start"),
    says("check failed at https://", /kube-(?:apiserver|scheduler|controller-manager) check failed at/),
    says("could not bootstrap the admin user"),
    says("A control plane component may have crashed"),
    says("apiserver process never appeared"),
    says("apiserver healthz never reported healthy"),
    says("is not healthy after", /kube-(?:apiserver|scheduler|controller-manager) is not healthy after/),
  ],
  clearedBy: [says("has initialized successfully!")],
  leadsTo: [apiRefused, apiTimeout],
};

/** A row of `crictl ps -a` or `docker ps -a`. One that exited long ago was merely replaced, as at a reboot. */
export function exitedContainer(name: string): Signature[] {
  const recently = "(?:seconds?|a minute|\\b[1-5] minutes) ago";
  return [
    says(`Exited ${name}`, new RegExp(`${recently} Exited ${name} [1-9]`)),
    says(`k8s_${name}_`, new RegExp(`Exited \\([1-9]\\d{0,2}\\) .{0,12}${recently} k8s_${name}_`)),
  ];
}

const API_SERVER_POD = /(?:^|[ /])kube-apiserver-/;

export const apiServerFailing: Condition = {
  id: "api-server-failing",
  title: { en: "the API server keeps exiting", zh: "API Server 反复退出" },
  clusterWide: true,
  signatures: [
    ...crashLoops(API_SERVER_POD),
    says("kube-apiserver.service", /kube-apiserver\.service(?:: main process exited|: Failed with| failed)/),
    says("Failed to start Kubernetes API Server"),
    says("apiserver exited:"),
    says("[kube-apiserver]", /Failed to verify healthcheck.{0,200}\[kube-apiserver\]/),
    ...exitedContainer("kube-apiserver"),
  ],
  observe: (inquiry) => [
    ...podsThat(inquiry, API_SERVER_POD, isFailing),
    ...unitsIn(inquiry, /^kube-apiserver$/, ["failing", "stopped"]),
    ...collectedHosts(inquiry).flatMap((host) => {
      const outage = apiServerOutage(host);
      return outage ? holds(outage.seen, outage.values, outage.also) : [];
    }),
  ],
  leadsTo: [controlPlaneNeverUp, serviceRefused],
};

/** Rancher's cluster agent uses the same tunnel library, towards port 443. */
const tunnel = {
  unless: /:443\b|\/v3\/connect|x509|close 1006|context canceled|proxy \S{1,80} port \d/,
  notFrom: /cattle/,
};
const toSupervisor = { where: ({ port }: Values): boolean => port === "9345" };

export const supervisorUnreachable: Condition = {
  id: "supervisor-unreachable",
  title: { en: "the RKE2 or k3s agent cannot reach its server", zh: "RKE2 或 k3s agent 连不上 server" },
  passing: true,
  signatures: [
    says("failed to get CA certs"),
    says("Failed to connect to proxy", undefined, tunnel),
    says("Remotedialer proxy error", undefined, tunnel),
    says("Dial error from", /Dial error from (?:server \S{1,80} (?:in )?)?load balancer/),
    says(
      "127.0.0.1:",
      /https:\/\/127\.0\.0\.1:\d{4,5}\/(?:cacerts|v1-(?:k3s|rke2)\/\S{1,60})\S{0,2} (?:EOF|read tcp|context deadline|net\/http)/,
    ),
    ...(["refused", "timeout", "no-route"] as const).flatMap((outcome) => dialFails(outcome, toSupervisor)),
  ],
  clearedBy: [REGISTERED, says("Remotedialer connected to proxy")],
  observe: (inquiry) =>
    apiDials(inquiry)
      .filter(({ purpose, outcome }) => purpose === "supervisor" && outcome !== "ok")
      .map((test) => holds(test, { host: test.host, port: String(test.port) })),
  leadsTo: [cutOffFromApi, apiDrops],
  note: {
    en: "127.0.0.1 in an agent's log is its own load balancer, which hides why the real server cannot be reached. The line “Running load balancer … ->” names that server.",
    zh: "agent 日志中的 127.0.0.1 是它自带的负载均衡器，会掩盖连不上 server 的真实原因。真正的 server 地址见 “Running load balancer … ->” 这一行。",
  },
};
