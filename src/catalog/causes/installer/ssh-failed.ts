import { installerFails } from "../../conditions/index.js";
import { type Cause, type Condition, type Incident, named, type Step, says, sh, type Text } from "../../kit/index.js";

const HOST = String.raw`(?<host>[\w.-]{1,253})`;

/** Under a command such as these, it is the operator's own sudo that failed. cat and the like may show an installer's log. */
const notByHand = {
  notFrom: new RegExp(
    `^(?:sudo )?(?:${[
      "kubectl|kubeadm|systemctl|journalctl|crictl|ctr|docker|etcdctl|openssl|sysctl|modprobe|firewall-cmd|ufw",
      "iptables\\S*|ipvsadm|nft|ip|ss|ls|pgrep|hostname|df|mv|rm|swapoff",
    ].join("|")})\\b`,
  ),
};

/** Git, and the tools that fetch from it, print the same SSH errors. */
const notGit = { unless: /\bgit\b|github|gitlab|bitbucket|list refs|clon(?:e|ing)|repository/ };

const loginFails: Condition = {
  id: "ssh-login-fails",
  title: { en: "the installer cannot log in over SSH", zh: "安装程序无法通过 SSH 登录" },
  signatures: [
    says("Failed to connect to the host via ssh", undefined, { unless: /Shared connection to/ }),
    says("Make sure this host can be reached over ssh"),
    says("Invalid/incorrect password"),
    says("you must install the sshpass program"),
    says("Using a SSH password instead of a key is not possible"),
    says("could not establish connection to", new RegExp(`connection to ${HOST}:(?<port>\\d{2,5}): (?:ssh|dial)`)),
    says("ssh: handshake failed", undefined, notGit),
    says("ssh: unable to authenticate", undefined, notGit),
    says("Failed to validate ssh connection parameters"),
    says("ssh server", new RegExp(`failed to dial ${HOST}:(?<port>\\d{2,5}) ssh server`)),
    says("ssh session failed", /create ssh session failed/),
    says("ssh ready timeout"),
    says("Unable to access node with address", new RegExp(`address \\[${HOST}:(?<port>\\d{2,5})\\] using SSH`)),
    says("Failed to dial ssh using address"),
    says("Error while reading SSH key file"),
    says("over ssh:", new RegExp(`unable to connect to ${HOST}:(?<port>\\d{2,5}) over ssh`)),
  ],
  leadsTo: [installerFails],
};

const rootRefused: Condition = {
  id: "installer-cannot-become-root",
  title: { en: "the installer's user cannot become root", zh: "安装程序使用的用户无法提权为 root" },
  signatures: [
    says("Missing sudo password"),
    says("Incorrect sudo password"),
    says("waiting for privilege escalation prompt"),
    says("sudo: a password is required", undefined, notByHand),
    says("sudo: a terminal is required", undefined, notByHand),
    says("sudo: no tty present"),
    says("you must have a tty to run sudo"),
    says("is not in the sudoers file", undefined, notByHand),
    says("sudo: 需要密码", undefined, notByHand),
    says("sudo：需要密码", undefined, notByHand),
    says("不在 sudoers 文件中"),
  ],
  leadsTo: [installerFails],
};

/** A host that reboots or loses its network halfway gives these too, and so does SSH run by hand. */
const sessionFails: Condition = {
  id: "ssh-session-fails",
  title: { en: "an SSH session to a host fails", zh: "到主机的 SSH 会话失败" },
  signatures: [
    says("]: UNREACHABLE!", new RegExp(`\\[${HOST}(?: -> \\S{1,300})?\\]: UNREACHABLE`)),
    says("Failed to set up SSH tunneling for host", new RegExp(`for host \\[${HOST}\\]`), {
      // Rancher words the loss of its own agent tunnel the same way.
      unless:
        /can not build dialer|failed to find Session|MISSING|Is the docker daemon running|Unsupported Docker version/,
    }),
    says("failed to get SSH session"),
    says("new sftp client failed"),
    says("Permission denied (publickey", undefined, notGit),
    says("Host key verification failed"),
    says("ssh: connect to host", new RegExp(`connect to host ${HOST} port (?<port>\\d{2,5})`)),
  ],
  leadsTo: [installerFails],
};

const SETTINGS: Readonly<Record<string, string>> = {
  kubekey: "spec.hosts: address, port, user, password / privateKeyPath",
  sealos: "--user, --port, --passwd / --pk",
};

function login({ value }: Incident, why: Text): Step {
  const target = `USER@${value("host") ?? "HOST"}`;
  return { on: "installer", run: sh`ssh -p ${value("port") ?? 22} ${target} sudo -n true`, why };
}

export const sshFailed: Cause = {
  id: "installer.ssh-failed",
  stage: "host",
  frequency: "common",
  distinguishedBy: [loginFails, rootRefused],
  indicatedBy: [sessionFails],
  title: ({ saw }) =>
    saw(rootRefused)
      ? { en: "The installer cannot become root on a host", zh: "安装程序无法在主机上取得 root 权限" }
      : { en: "The installer cannot log in to a host", zh: "安装程序无法登录主机" },
  explain: ({ value }) => {
    const host = named(value("host"), { en: "each host", zh: "每台主机" });
    return {
      en: `The installer logs in to ${host.en} over SSH, even when that is its own host, and runs its steps with sudo. Nodes need no SSH to each other.`,
      zh: `安装程序需要通过 SSH 登录 ${host.zh}（即使是本机），并用 sudo 执行各个步骤。节点之间不需要互相 SSH。`,
    };
  },
  next: (incident) => [
    login(incident, {
      en: "Run it as the installer runs, with the same user and key. A timeout or refusal is the address, port or sshd; “Permission denied” is the login; a message from sudo is its rights.",
      zh: "请以运行安装程序的身份、用相同的用户和密钥执行。超时或拒绝连接说明地址、端口或 sshd 有问题；“Permission denied” 是登录凭据的问题；sudo 的报错则是权限问题。",
    }),
  ],
  fix: ({ site, saw, value }) => {
    if (saw(rootRefused)) {
      const why = {
        en: "Use an account that may run sudo, and give the installer its password: Ansible takes --ask-become-pass, KubeKey the host's password field.",
        zh: "请使用有 sudo 权限的账号，并把密码提供给安装程序：Ansible 用 --ask-become-pass，KubeKey 用主机的 password 字段。",
      };
      return [{ on: "installer", why }];
    }
    const settings = SETTINGS[site.installer ?? ""] ?? "ansible_host, ansible_port, ansible_user";
    return [
      {
        on: "installer",
        run: sh`ssh-copy-id -p ${value("port") ?? 22} ${`USER@${value("host") ?? "HOST"}`}`,
        why: {
          en: `Authorises your key, once sshd runs there. Then check the installer's own settings (${settings}). RKE also needs AllowTcpForwarding and a user in the docker group.`,
          zh: `在目标主机的 sshd 正常运行后，为你的密钥授权。然后核对安装程序的配置（${settings}）。RKE 还要求开启 AllowTcpForwarding，且用户属于 docker 组。`,
        },
      },
    ];
  },
};
