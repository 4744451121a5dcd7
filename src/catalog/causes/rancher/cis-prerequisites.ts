import { distributionExits, neverCheckedIn, probeCertificatesMissing } from "../../conditions/index.js";
import {
  act,
  type Cause,
  type Condition,
  type Incident,
  listed,
  rarely,
  restartKubeletStep,
  says,
  sh,
  sysctlSteps,
} from "../../kit/index.js";
import { CIS_SYSCTLS, cisItemsMissing, cisStopsRke2 } from "./cis-prerequisites-state.js";

const ROLES = ["server", "agent"] as const;

const cisCheckFails: Condition = {
  id: "cis-check-fails",
  title: { en: "RKE2's CIS check lists unmet prerequisites", zh: "RKE2 的 CIS 检查列出了未满足的前提条件" },
  signatures: [
    says("unknown user etcd", /user: unknown user etcd/, { values: { account: "user" } }),
    says("unknown group etcd", /group: unknown group etcd/, { values: { account: "group" } }),
    says("invalid kernel parameter value", /value (?<setting>[a-z_.]{1,60}=-?\d{1,10} - expected \d{1,10})/),
  ],
  leadsTo: [distributionExits],
};

function missingItems({ values }: Incident, language: "en" | "zh"): string[] {
  const accounts = {
    user: { en: "the user etcd", zh: "etcd 用户" },
    group: { en: "the group etcd", zh: "etcd 用户组" },
  };
  const settings = values("setting").map((setting) =>
    setting.replace(/=(\S{1,64}) - expected (\d+)/, language === "en" ? "=$2 (now $1)" : "=$2（当前为 $1）"),
  );
  return [...values("account").map((kind) => accounts[kind === "user" ? "user" : "group"][language]), ...settings];
}

const FOR_SERVERS = {
  en: "Creates the etcd user and group, which servers need in the local files.",
  zh: "创建 etcd 用户和用户组。server 节点要求它们存在于本地文件中。",
};

export const cisPrerequisites: Cause = {
  id: "rke2.cis-prerequisites",
  stage: "host",
  frequency: "occasional",
  distinguishedBy: [cisStopsRke2, cisCheckFails],
  suggestedBy: [rarely(probeCertificatesMissing), rarely(neverCheckedIn)],
  requires: [cisItemsMissing],
  title: { en: "The host does not meet RKE2's CIS profile", zh: "主机不满足 RKE2 CIS 配置的前提条件" },
  explain: (incident) => {
    const needs = { en: "an etcd user and group, and four kernel settings", zh: "etcd 用户、用户组以及四项内核参数" };
    return {
      en: `With a CIS profile set, RKE2 exits at once unless the host has ${listed(missingItems(incident, "en"), needs).en}. It makes its certificates only after this check, so errors about missing certificates follow from it.`,
      zh: `设置了 CIS profile 时，主机必须具备 ${listed(missingItems(incident, "zh"), needs).zh}，否则 RKE2 会立即退出。证书要等这项检查通过后才生成，所以证书缺失的报错只是它的后果。`,
    };
  },
  next: () => [
    {
      on: "node",
      run: sh`sudo grep -rs profile /etc/rancher/rke2; grep '^etcd:' /etc/passwd /etc/group; sysctl vm.overcommit_memory vm.panic_on_oom kernel.panic kernel.panic_on_oops`,
      why: {
        en: "With a profile set, both accounts must exist and the values must be 1, 0, 10 and 1.",
        zh: "设置了 profile 时，用户和用户组都必须存在，四个值必须依次为 1、0、10、1。",
      },
    },
  ],
  isRepairable: true,
  fix: ({ site, value, saw }) => {
    const role = ROLES.find((one) => one === value("role")) ?? site.role;
    const again = restartKubeletStep(
      { ...site, distribution: "rke2", role },
      { en: "Starts RKE2 again.", zh: "重新启动 RKE2。" },
    );
    return [
      // Current releases report the account only once the settings are right, so both are always given.
      ...(role === "agent" ? [] : [act(site, { kind: "add-account", name: "etcd" }, FOR_SERVERS)]),
      ...(value("profile") === "etcd" ? [] : sysctlSteps(site, "rke2-cis", CIS_SYSCTLS)),
      // A host that is only being prepared has no unit yet.
      ...(saw(cisCheckFails) || value("unit") ? [again] : []),
    ];
  },
};
