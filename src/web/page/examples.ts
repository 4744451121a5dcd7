import canal from "../../../examples/leftover-canal.txt";
import runtime from "../../../examples/runtime-without-cri.txt";
import service from "../../../examples/service-timeout.txt";
import type { Text } from "../../model/index.js";

export const EXAMPLES: readonly { readonly title: Text; readonly text: string }[] = [
  { title: { en: "Pods stay in ContainerCreating", zh: "Pod 卡在 ContainerCreating" }, text: canal },
  { title: { en: "kubeadm join fails", zh: "kubeadm join 失败" }, text: runtime },
  { title: { en: "10.96.0.1 times out", zh: "连接 10.96.0.1 超时" }, text: service },
];
