import {
  agentStateMissing,
  flannelInTrouble,
  pluginCallFails,
  podsStuck,
  podTrafficFails,
  sandboxFails,
} from "../../conditions/index.js";
import {
  act,
  all,
  type Cause,
  cniConfigDirectory,
  kubectl,
  named,
  often,
  sentences,
  sh,
  without,
} from "../../kit/index.js";
import { ownBinaryAbsent } from "./binary-missing-signs.js";
import { callUnauthorized } from "./credentials-rejected.js";
import {
  absentPluginCalled,
  oldClusterCalled,
  removedPluginCalled,
  staleFileWins,
  twoPluginsConfigured,
} from "./stale-config-signs.js";
import { staleConfigInUse, twoPluginsDeployed } from "./stale-config-state.js";

export const staleConfig: Cause = {
  id: "cni.stale-config",
  stage: "network",
  frequency: "common",
  phase: "joined",
  distinguishedBy: [staleConfigInUse, staleFileWins],
  requires: [staleConfigInUse],
  indicatedBy: [
    absentPluginCalled,
    removedPluginCalled,
    oldClusterCalled,
    all(agentStateMissing, twoPluginsConfigured),
    all(pluginCallFails, twoPluginsDeployed),
    all(podTrafficFails, twoPluginsDeployed),
  ],
  suggestedBy: [
    sandboxFails,
    // Flannel's subnet.env is usually missing because its pod fails.
    often(without(agentStateMissing, flannelInTrouble)),
    agentStateMissing,
    often(pluginCallFails),
    often(ownBinaryAbsent),
    often(callUnauthorized),
    often(all(twoPluginsConfigured, pluginCallFails)),
    podsStuck,
  ],
  title: ({ value }) => {
    const [stale, live] = [value("stale"), value("live")];
    if (value("bothDeployed"))
      return { en: `${stale} and ${live} are both deployed`, zh: `同时部署了 ${stale} 和 ${live}` };
    if (!stale)
      return { en: "A removed network plugin's config is still in use", zh: "已卸载的网络插件的配置仍在生效" };
    return live
      ? { en: `A leftover ${stale} config overrides ${live}`, zh: `残留的 ${stale} 配置覆盖了 ${live}` }
      : { en: `A leftover ${stale} config is still in use`, zh: `残留的 ${stale} 配置仍在生效` };
  },
  explain: ({ value, values, site, saw }) => {
    const directory = value("directory") ?? cniConfigDirectory(site);
    const stale = named(value("stale"), { en: "the old plugin", zh: "旧插件" });
    const file = value("file");
    return sentences(
      {
        en: `The runtime uses the first file in ${directory} by name.`,
        zh: `运行时按文件名顺序，只使用 ${directory} 中的第一个文件。`,
      },
      file &&
        value("hidden") && {
          en: `${file} sorts before ${value("hidden")}.`,
          zh: `${file} 排在 ${value("hidden")} 之前。`,
        },
      saw(staleConfigInUse) && {
        en: `${file} is a ${stale.en} config, and nothing on the node maintains it.`,
        zh: `${file} 是 ${stale.zh} 的配置，而节点上已没有组件在维护它。`,
      },
      value("sibling") && { en: `${value("sibling")} has no such file.`, zh: `${value("sibling")} 上没有这个文件。` },
      value("stalePod") && {
        en: `These pods have their address from it: ${values("stalePod").join(", ")}.`,
        zh: `以下 Pod 的地址由它分配：${values("stalePod").join("、")}。`,
      },
      saw(staleFileWins) && { en: `No ${stale.en} pod is running.`, zh: `而集群中并没有 ${stale.zh} 的 Pod。` },
      saw(staleFileWins) && {
        en: "Such a file also makes a node Ready before any plugin runs.",
        zh: "这类文件还会让节点在插件运行之前就提前变为 Ready。",
      },
      !file &&
        saw(absentPluginCalled) && {
          en: `It calls ${stale.en}, which has no pod in the listing.`,
          zh: `它调用了 ${stale.zh}，但 Pod 列表中并没有该插件。`,
        },
      !file && {
        en: "Deleting a plugin's pods leaves its file on every node.",
        zh: "删除插件的 Pod 并不会删除它留在各节点上的配置文件。",
      },
    );
  },
  next: ({ site }) => [
    {
      on: "kubectl",
      run: sh`${kubectl(site)} get pods -A -o wide`,
      why: { en: "Shows which plugins really run, in any namespace.", zh: "查看所有命名空间中实际运行的是哪些插件。" },
    },
    {
      on: "every-node",
      run: sh`sudo ls -l ${cniConfigDirectory(site)}`,
      why: { en: "Shows whose file sorts first.", zh: "查看排在最前的是哪个插件的文件。" },
    },
  ],
  isRepairable: true,
  refusesRepair: ({ value }) => {
    if (value("bothDeployed")) {
      return {
        en: "two plugins' agents are both deployed, and which one is wanted is for you to say",
        zh: "两个插件的 agent 都已部署，保留哪一个需要由你决定",
      };
    }
    if (!value("noneLive")) return undefined;
    return {
      en: "no other config would be left, so install the wanted plugin on this node first",
      zh: "移走后将不剩任何配置，请先在该节点上安装需要的插件",
    };
  },
  fix: ({ value, values, site }) => {
    const directory = value("directory") ?? cniConfigDirectory(site);
    if (value("bothDeployed")) {
      const why = {
        en: "Uninstall the plugin that you do not want, then set its file aside on every node. While its pods run, they write the file again.",
        zh: "先卸载不需要的插件，再在每个节点上移走它的配置文件。只要它的 Pod 还在运行，就会重新写入该文件。",
      };
      return [{ on: "kubectl", why }];
    }
    const isListed = values("file").length > 0;
    return (isListed ? values("file") : [value("usualFile") ?? "STALE_FILE"]).map((file) =>
      act(
        site,
        { kind: "set-aside", path: `${directory}/${file}` },
        sentences(
          !isListed && {
            en: "Do this on each node where that file sorts first.",
            zh: "凡是该文件排在最前的节点都要执行。",
          },
          {
            en: "Sets aside only the stale file. Stuck pods then start by themselves; recreate any that got an address from the old plugin.",
            zh: "只移走过期的文件。卡住的 Pod 随后会自行启动；已从旧插件获得地址的 Pod 需要重建。",
          },
        ),
      ),
    );
  },
};
