import type { Shell } from "../../../model/index.js";
import { isRancherDistribution, type Site, type Step, sh } from "../../kit/index.js";
import { DEFINE_ARG, dataDirectory } from "../join/steps.js";

/** Prints a certificate's names as `DNS:a,IP:b`. It uses -text, since OpenSSL 1.0 lacks -ext. */
export function namesIn(file: string | Shell): Shell {
  return sh`sudo openssl x509 -in ${file} -noout -text | sed -n '/Subject Alternative Name/{n;s/IP Address/IP/g;s/ //g;p;}'`;
}

/**
 * Ends the programs of static pods, which the kubelet then starts again with their files read afresh. It needs no
 * runtime client, which many hosts lack. It keeps to the host's network, which spares an application's own etcd. The
 * kernel keeps 15 characters of a program's name.
 */
export function restartStaticPods(names: string): Shell {
  return sh`sudo pkill --ns 1 --nslist net -x ${names
    .split("|")
    .map((name) => name.slice(0, 15))
    .join("|")}`;
}

/** The same on a node and on the control plane, so that explain can compare the two. */
export function compareAuthorities(site: Site): Step[] {
  const kubeadmOrByHand = site.distribution === "binary" ? "/etc/kubernetes/ssl/ca.pem" : "/etc/kubernetes/pki/ca.crt";
  const path = isRancherDistribution(site) ? `${dataDirectory(site)}/agent/server-ca.crt` : kubeadmOrByHand;
  const run = sh`sudo openssl x509 -in ${path} -noout -fingerprint -sha256 -startdate`;
  return [
    {
      on: "node",
      run,
      why: {
        en: "The CA that the node trusts, if kept here, and when it was made.",
        zh: "节点信任的 CA 及其生成时间（路径不同请相应修改）。",
      },
    },
    {
      on: "control-plane",
      run,
      why: {
        en: "Another fingerprint here means that the node's files are from another cluster.",
        zh: "如果这里的指纹不同，说明节点上的文件来自另一个集群。",
      },
    },
  ];
}

export const FIND_SERVING_CERTIFICATE: Step = {
  on: "control-plane",
  run: sh`${DEFINE_ARG}; crt=$(arg kube-apiserver tls-cert-file); key=$(arg kube-apiserver tls-private-key-file); ca=$(arg kube-controller-manager cluster-signing-cert-file); cakey=$(arg kube-controller-manager cluster-signing-key-file); echo "$crt $key $ca $cakey"`,
  why: {
    en: "Finds the API server's certificate and key, and the CA's. Set by hand any that is not printed.",
    zh: "查出 API Server 的证书、私钥以及 CA 的证书、私钥。没有输出的变量请手工设置。",
  },
};

/** Signs `$crt` again with `$ca`, keeping its key, subject and names. `added` is a name such as `IP:10.0.0.9`. */
export function signAgain(added?: string): Step {
  const names = added ? sh`"\${names:+$names,}"${added}` : sh`"$names"`;
  const extensions = sh`printf 'extendedKeyUsage=serverAuth,clientAuth\\nsubjectAltName=%s\\n' ${names} > "$ext"`;
  const sign = sh`sudo openssl x509 -x509toreq -in "$crt" -signkey "$key" | sudo openssl x509 -req -sha256 -days 365 -CA "$ca" -CAkey "$cakey" -CAcreateserial -extfile "$ext" -out "$crt.new"`;
  return {
    on: "control-plane",
    run: sh`sudo cp -a "$crt" "$crt.bak.$(date +%s)" && names=$(${namesIn(sh`"$crt"`)}) && ext=$(mktemp) && ${extensions} && ${sign} && sudo cp "$crt.new" "$crt"`,
    why: {
      en: "In the same shell: backs the certificate up and signs it again for a year, with the same key and every old name.",
      zh: "在同一个 shell 中执行：先备份证书，再用原私钥重新签发一年，原有的名称和地址全部保留。",
    },
  };
}

export function restartUnit(unit: string): Step {
  return {
    on: "control-plane",
    run: sh`sudo systemctl restart ${unit}`,
    why: {
      en: "Loads the new certificate. Repeat these steps on each control-plane node, one at a time.",
      zh: "加载新证书。请在每个控制平面节点上逐台重复以上步骤。",
    },
  };
}

export const serverUnit = ({ distribution }: Site): string => (distribution === "rke2" ? "rke2-server" : "k3s");
