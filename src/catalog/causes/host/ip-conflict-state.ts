import type { LinkFact } from "../../../model/index.js";
import { apiNoRoute, apiRefused, apiTimeout, nodeRows, nodeSilent } from "../../conditions/index.js";
import { type Condition, collectedHosts, type Host, holds, onEachHost } from "../../kit/index.js";

/** IPVS puts nodes' addresses on a device that answers nobody. */
const linkWith = (host: Host, address: string): LinkFact | undefined =>
  host
    .facts("link")
    .find(
      ({ name, up, addresses }) =>
        up && !/^(?:lo$|kube-|dummy)/.test(name) && addresses.some((cidr) => cidr.startsWith(`${address}/`)),
    );

/** Only a Node's own address counts, since a virtual IP may be seen on two hosts as it moves. */
export const nodeAddressTaken: Condition = {
  id: "node-address-on-two-hosts",
  title: { en: "the host has another node's address", zh: "主机占用了另一个节点的地址" },
  observe: onEachHost((host, inquiry) =>
    nodeRows(inquiry).flatMap(({ node, address }) => {
      const own = address && node !== host.name && linkWith(host, address);
      if (!node || !own) return [];
      const owner = collectedHosts(inquiry).find(({ name }) => name === node);
      const other = owner && linkWith(owner, address);
      if (!other || own.mac === other.mac) return [];
      return [holds(own, { contested: address, device: own.name, sibling: node }, [other])];
    }),
  ),
  leadsTo: [apiNoRoute, apiRefused, apiTimeout, nodeSilent],
};
