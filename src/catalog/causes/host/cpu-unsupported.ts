import { dnsCrashes, imagePullFails } from "../../conditions/index.js";
import { type Cause, type Condition, says, sh } from "../../kit/index.js";
import { programSegfaults, WHEN_A_PROGRAM_CANNOT_RUN } from "./execution-signs.js";

const FAILURES = [...WHEN_A_PROGRAM_CANNOT_RUN, dnsCrashes];

const cpuTooOld: Condition = {
  id: "cpu-level-too-low",
  title: { en: "a program needs newer CPU instructions", zh: "程序需要更新的 CPU 指令集" },
  signatures: [
    says("CPU does not support x86-64-v", /x86-64-(?<level>v\d)/),
    says("can only be run on AMD64 processors", /AMD64 processors(?: with (?<level>v\d))?/),
    says("CPU ISA level is lower than required"),
  ],
  leadsTo: FAILURES,
};

const noBuildForPlatform: Condition = {
  id: "no-build-for-platform",
  title: { en: "there is no build for the node's architecture", zh: "没有适用于该节点架构的版本" },
  signatures: [
    says("no matching manifest for linux/"),
    says("no match for platform in manifest", undefined, { unless: /failed to solve/ }),
    says("no image found in", /no image found in (?:manifest list|image index) for architecture/),
    says("etcd on unsupported platform without"),
  ],
  leadsTo: [imagePullFails, ...FAILURES],
};

/** A file that was cut short, or a script without its first line, gives the same error. */
const notRunnableHere: Condition = {
  id: "binary-not-runnable",
  title: { en: "the CPU cannot run a binary", zh: "CPU 无法运行某个二进制文件" },
  signatures: [
    says(
      "exec format error",
      /(?:(?<path>(?<![\w./-])\/[\w./-]{1,200}): (?:cannot execute binary file: )?)?exec format error/,
      {
        unless: /modprobe|insmod|could not insert/,
      },
    ),
    says("cannot execute binary file"),
    says("无法执行二进制文件"),
    says("可执行文件格式错误"),
    says("Illegal instruction"),
    says("status=4/ILL"),
  ],
  leadsTo: FAILURES,
};

export const cpuUnsupported: Cause = {
  id: "host.cpu-unsupported",
  stage: "host",
  frequency: "occasional",
  distinguishedBy: [cpuTooOld, noBuildForPlatform],
  indicatedBy: [notRunnableHere],
  suggestedBy: [programSegfaults],
  title: { en: "A binary or image was not built for this CPU", zh: "二进制文件或镜像与该 CPU 不匹配" },
  explain: ({ saw, value }) =>
    saw(cpuTooOld)
      ? {
          en: `The program needs x86-64-${value("level") ?? "v2"} instructions, which this CPU does not offer. Virtual CPU types such as kvm64 and qemu64 hide them even where the hardware has them.`,
          zh: `该程序需要 x86-64-${value("level") ?? "v2"} 指令集，而当前 CPU 没有提供。kvm64、qemu64 等虚拟 CPU 类型会屏蔽这些指令，即使物理机本身支持。`,
        }
      : {
          en: `${value("path") ?? "The binary or image"} is for another architecture than the node's, such as amd64 on an Arm host. Images that were copied through a mirror or an offline bundle often keep only one architecture.`,
          zh: `${value("path") ? `${value("path")} ` : "二进制文件或镜像"}的架构与节点不一致，例如在 Arm 主机上使用了 amd64 版本。经镜像仓库转存或打成离线包的镜像往往只保留一种架构。`,
        },
  next: ({ value }) => [
    {
      on: "node",
      run: sh`uname -m; file -L ${value("path") ?? "PATH_OF_BINARY"}`,
      why: {
        en: "The two must agree; for a program inside an image, inspect the image's architecture. An empty or text file is a broken download instead.",
        zh: "两者的架构必须一致；镜像内的程序请查看镜像的架构。如果文件为空或是文本，则是下载损坏。",
      },
    },
  ],
  fix: ({ saw }) => [
    {
      on: "node",
      why: saw(cpuTooOld)
        ? {
            en: "Set the virtual machine's CPU type to host (or x86-64-v2 or later), then power it off and on. On old hardware, use an earlier release of the image.",
            zh: "把虚拟机的 CPU 类型改为 host（或 x86-64-v2 及以上），然后关机再开机。如果是物理 CPU 太旧，请改用该镜像的早期版本。",
          }
        : {
            en: "Install the build for the architecture that uname -m shows. For an image, use a multi-architecture tag, and copy it to a private registry with skopeo copy --all.",
            zh: "安装与 uname -m 所示架构一致的版本。镜像请使用多架构 tag，转存到私有仓库时用 skopeo copy --all。",
          },
    },
  ],
};
