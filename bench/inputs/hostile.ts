/** Repeats `piece`, which may depend on a counter, up to `size` characters. */
function filled(piece: string | ((index: number) => string), size: number): string {
  if (typeof piece === "string") return piece.repeat(Math.ceil(size / piece.length));
  let text = "";
  for (let index = 0; text.length < size; index++) text += piece(index);
  return text;
}

const run =
  (piece, lead = "", tail = "") =>
  (size: number) =>
    `${lead}${filled(piece, size)}${tail}`;
/** Half of one thing and then half of another, for work that grows as their product. */
const halves = (lead, first, middle, second) => (size: number) =>
  `${lead}${filled(first, size / 2)}${middle}${filled(second, size / 2)}`;

const KLOG = "E0412 10:00:00.000000 1 a.go:1] ";
const address = (index: number) => `10.${(index >> 16) & 255}.${(index >> 8) & 255}.${index & 255}`;

const LONG_LINES = [
  ...[..."a1 .-/:=@\"'<>[{(*&#$\t\r\x1b节"],
  ...[
    "a ",
    "1.",
    "a.",
    "a-",
    "a/",
    "a:",
    "a=",
    "\\n",
    "&amp;",
    "[a](https:",
    "<a ",
    "\x1b]",
    "\x1b[",
    "a@a:",
    "1/1 A",
    "sudo ",
  ],
  ...["token=", "token: a1", "://a:", "k3s agent ", "Apr 12 10:00:00 a b: ", KLOG, "[root@a ~]# ", "a Ready 1d "],
];
const SHORT_LINES = [
  "",
  "a",
  "a>",
  "{",
  "{a}",
  "- a",
  "a: b",
  "---",
  "$ ls",
  "$ a",
  "*nat",
  "total 0",
  "Name: a\nRoles: b",
];

/** Text of any size that is made to be slow to read, by what it is. */
export const HOSTILE: Record<string, (size: number) => string> = {
  ...Object.fromEntries(LONG_LINES.map((piece) => [`one line of ${JSON.stringify(piece)}`, run(piece, KLOG, "!")])),
  ...Object.fromEntries(
    SHORT_LINES.map((line) => [`lines of ${JSON.stringify(line)}`, run(`${line}\n`, "cniVersion\n")]),
  ),
  "one line of backslashes": run("\\", KLOG, "!"),
  "indented records on one line": halves("", " ", "", "Apr 12 10:00:00 a b: "),
  "prompts of different hosts": run((index) => `root@n${index}:~# hostname\nm${index}\n`),
  "a long command with long output": halves("$ kubectl get ", "get a ", "\n", "NAME READY STATUS\na 1/1 Running\n"),
  "a long connection test": run("curl ", "$ kubectl exec ", "\ntimed out"),
  "node rows": run((index) => `n${index} NotReady <none> 1d v1.30.0\n`, "$ kubectl get nodes\n"),
  "node rows on one line": run((index) => `n${index} Ready <none> 1d v1.30.0 token=a `),
  "one node row over and over": run("a NotReady <none> 1d v1.30.0\n"),
  "node headers": run((index) => `NAME STATUS ROLES AGE\nn${index} Ready <none> 1d\n`),
  "healthy pod rows": run(
    (index) =>
      `default   web-${index}   1/1   Running   0   1d   ${address(index)}   n${index % 500}   <none>   <none>\n`,
    "$ kubectl get pods -A -o wide\n",
  ),
  "failing pod rows": run(
    (index) => `kube-system calico-node-${index} 0/1 CrashLoopBackOff 9 1d ${address(index)} n${index}\n`,
  ),
  "pod headers": run((index) => `NAME READY STATUS\ncoredns-${index} 0/1 Pending 0 1d\n`),
  "signing requests": run((index) => `csr-${index} 1d a/b system:node:n${index} Pending\n`),
  "described nodes": run(
    (index) => `Name: n${index}\nRoles: a\nTaints: a:NoSchedule\nReady False Mon, 1\nPodCIDR: ${address(index)}/32\n`,
  ),
  "described pods": run(
    (index) => `Name: p${index}\nNamespace: a\nNode: n${index}/1\nState: Waiting\nReason: ErrImagePull\n`,
  ),
  "a long taint": run("a", "Name: a\nRoles: b\nTaints: "),
  "firewall rules": run(
    (index) => `-A INPUT -s ${address(index)}/32 -p tcp --dport 6443 -j DROP\n`,
    "root@a:~# iptables-save\n*filter\n",
    "COMMIT\n",
  ),
  "a chain of firewall chains": run(
    (index) => `-A C${index} -j C${index + 1}\n-A C${index} -j C${index + 1}\n`,
    "root@a:~# iptables-save\n*filter\n:INPUT DROP [0:0]\n-A INPUT -j C0\n",
    "COMMIT\n",
  ),
  "a long firewall rule": run(
    "a-",
    "root@a:~# iptables-save\n*filter\n:INPUT DROP [0:0]\n-A INPUT ",
    " -j DROP\nCOMMIT\n",
  ),
  "file names on one line": run("a ", "root@a:~# ls /etc/cni/net.d\n"),
  "CNI files": run((index) => `${index}-calico.conflist\n`, "root@a:~# ls /etc/cni/net.d\n"),
  "CNI configs": run((index) => `{"name":"n${index}","cniVersion":"1.0.0","type":"t${index}"}\n`),
  "open JSON objects": run('{"a":\n', "cniVersion\n"),
  links: run((index) => `${index}: e${index}: <UP> mtu 1500\ninet ${address(index)}/24\n`, "root@a:~# ip a\n"),
  routes: run((index) => `${address(index)}/32 via 10.0.0.1 dev e${index}\n`, "root@a:~# ip r\n"),
  units: run((index) => `u${index}.service\nActive: failed\n`, "$ systemctl status kubelet\n"),
  sysctls: run((index) => `net.ipv4.conf.e${index}.rp_filter = 1\n`),
  "a long socket": run("]%a", "$ ss -lntup\ntcp LISTEN 1 1 ["),
  certificates: run((index) => `subject=CN=a${index}\nnotAfter=Jan 1 00:00:00 2020 GMT\n`),
  "wrapped text": run(`${"lorem ipsum ".repeat(6)}\n`),
  "cut messages": run("http: server gave HTTP respo>\n"),
  "different errors": run((index) => `${KLOG}${index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}\n`),
  "one fault on many nodes": run(
    (index) => `Apr 12 10:00:00 n${index} kubelet[1]: running with swap on is not supported\n`,
  ),
  "many addresses late in a line": halves(
    KLOG,
    "token ",
    "",
    (index) => `dial tcp ${address(index)}:6443: i/o timeout `,
  ),
  "harmful commands": run("rm -rf /etc/cni/net.d; iptables -F\n"),
};
