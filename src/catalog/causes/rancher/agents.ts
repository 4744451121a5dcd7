import { clusterAgentMissing, neverCheckedIn } from "../../conditions/index.js";
import { type Condition, type Incident, journal, kubectl, type Step, says, sh, typed } from "../../kit/index.js";

/** What the causes about Rancher's agents share. */

export const SERVER_URL = String.raw`(?<server>https://[\w.-]{1,253}(?![\w.-])(?::\d{2,5})?)`;

const MOVED_ON = [
  says("configuring bootstrap node"),
  says("Starting plan monitor"),
  says("provisioning done"),
  says("Initiating Kubernetes cluster"),
];

export const registrationPending: Condition = {
  id: "rancher-waits-for-registration",
  title: { en: "Rancher waits for nodes to register", zh: "Rancher 一直在等待节点注册" },
  passing: true,
  clusterWide: true,
  signatures: [
    says("Waiting for node to register. Either cluster"),
    says("waiting for viable init node"),
    says("Waiting to register with Kubernetes"),
  ],
  clearedBy: MOVED_ON,
};

export const roleAwaited: Condition = {
  id: "rancher-waits-for-role",
  title: { en: "Rancher waits for a node of each role", zh: "Rancher 在等待每种角色的节点" },
  passing: true,
  clusterWide: true,
  signatures: [says("waiting for at least one", /at least one (?:control ?plane|etcd|worker)\b/)],
  clearedBy: MOVED_ON,
  leadsTo: [registrationPending],
};

/** RKE1 shows this from the moment that a cluster is created, so it also stays when no agent gets through. */
export const rke1RolesAwaited: Condition = {
  id: "rancher-waits-for-rke1-roles",
  title: { en: "Rancher waits for etcd and control-plane nodes", zh: "Rancher 在等待 etcd 和控制平面节点" },
  passing: true,
  clusterWide: true,
  signatures: [says("nodes to be registered", /waiting for etcd(?:,| and) control ?plane/)],
  clearedBy: MOVED_ON,
  leadsTo: [registrationPending],
};

export const AGENT_NOT_CONNECTED = [neverCheckedIn, clusterAgentMissing, roleAwaited, rke1RolesAwaited];

/** It makes the plain errors of curl and of the tunnel library Rancher's. */
export const dialsRancher: Condition = {
  id: "dials-rancher",
  title: {
    en: "the client is one of Rancher's agents or install commands",
    zh: "客户端是 Rancher 的 agent 或安装命令",
  },
  neutral: true,
  signatures: [
    says("CATTLE_SERVER=", new RegExp(`CATTLE_SERVER=${SERVER_URL}`)),
    says("/v3/connect"),
    says("Rancher agent version"),
    typed("/system-agent-install.sh", new RegExp(`${SERVER_URL}/system-agent-install`)),
    typed("/v3/import/", new RegExp(`${SERVER_URL}/v3/import/`)),
  ],
};

/** The install script prints 000 for any failure of curl, be it of DNS, TCP or TLS. */
export const scriptGetsNoAnswer: Condition = {
  id: "rancher-script-gets-no-answer",
  title: { en: "the install script gets no answer from Rancher", zh: "安装脚本得不到 Rancher 的响应" },
  passing: true,
  signatures: [
    says("000 received while"),
    says("Error connecting to Rancher"),
    says("Error while connecting to Rancher"),
    says("while testing necessity of CA"),
  ],
  clearedBy: [says("Rancher connection information", /Successfully downloaded/)],
  leadsTo: AGENT_NOT_CONNECTED,
};

export const serverUrl = ({ value }: Incident): string => value("server") ?? "https://RANCHER_HOST";

export function readAgentLog({ site, saw }: Incident): Step {
  const why = {
    en: "The agent's log names the URL that it dials and the error. Run explain on it.",
    zh: "agent 的日志里有它访问的地址和具体错误，请把它再交给 explain。",
  };
  return saw(clusterAgentMissing)
    ? { on: "kubectl", run: sh`${kubectl(site)} -n cattle-system logs -l app=cattle-cluster-agent --tail 40`, why }
    : { on: "node", run: journal(["rancher-system-agent"], 40), why };
}

export const registerAgain: Step = {
  on: "node",
  why: {
    en: "Agents keep the URL and CA that they were installed with. If either changed, run the current registration command from Rancher on the node again, with the same roles; for an imported cluster, apply its manifest again.",
    zh: "agent 会一直使用安装时的 URL 和 CA。如果其中之一有变，请以相同的角色在节点上重新执行 Rancher 当前给出的注册命令；导入的集群则重新应用导入清单。",
  },
};
