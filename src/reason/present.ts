import type { Cause } from "../model/index.js";
import { someEffect } from "./effects.js";
import { Episodes, followsFrom } from "./episodes.js";
import type { Explanation } from "./explanation.js";
import { downstreamOf } from "./graph.js";
import { groupBy, memoized } from "./group.js";
import { NodeIndex } from "./node-index.js";
import type { Episode, Observer } from "./observe.js";
import { latest } from "./order.js";
import { clocksOf } from "./past.js";

/** With no word from the cluster, an error that is still being logged is its own proof. */
const STILL_LOGGED = 30_000;
/** Of two logged causes for one symptom, one that fell silent this long before the other is over. */
const OUTLASTED = 45_000;
/** A line this old fits the present trouble, but does not establish its cause. */
const OLD = 30 * 60_000;

const isState = (episode: Episode): boolean => episode.isState;
const isCollected = ({ signs }: Explanation): boolean => signs.every((sign) => sign.isCollected);
const lastLogged = ({ signs }: Explanation): number | undefined => latest(signs.map(({ last }) => last)).time;

/** What state shows to be wrong now. */
const troubleIn = (episodes: readonly Episode[]): Episode[] =>
  episodes.filter((episode) => episode.isState && !episode.clearedAt);

/** `rival` is another cause, and confirmed. */
function isAnsweredBy(logged: Explanation, rival: Explanation, trouble: Episodes): boolean {
  // A guess from a log is not worth telling beside a fault that the node's state confirms.
  if (logged.confidence === "possible" && rival.signs.some(isState)) return true;
  // What the logged cause itself leads to is no rival.
  if (rival.signs.every((sign) => logged.effects.has(sign))) return false;
  const isFresher =
    rival.signs.some(isState) || (lastLogged(rival) ?? 0) - (lastLogged(logged) ?? Infinity) > OUTLASTED;
  const isLeft = (episode: Episode): boolean => !rival.effects.has(episode) && !rival.signs.includes(episode);
  return isFresher && !someEffect(logged.effects, trouble, isLeft);
}

/**
 * In collected evidence only the present counts. A cause that is known from logs alone stands if it accounts for
 * something that is wrong now, and that no better-founded cause accounts for.
 */
export function keepPresent(
  explanations: readonly Explanation[],
  episodes: readonly Episode[],
  observer: Observer,
): Explanation[] {
  const nowOn = clocksOf(observer.facts("clock"));
  const readyNodes = new NodeIndex(observer.facts("nodes").flatMap(({ rows }) => rows.filter(({ ready }) => ready)));
  const units = new NodeIndex(observer.facts("unit"));
  const trouble = new Episodes(troubleIn(episodes));
  const troubleOn = groupBy(troubleIn(episodes), ({ node }) => node);
  const ageOf = (one: Explanation): number | undefined => {
    const [now, { time, hasYear }] = [nowOn(one.node), latest(one.signs.map(({ last }) => last))];
    return now === undefined || time === undefined || !hasYear ? undefined : now - time;
  };
  const isBorneOut = (one: Explanation): boolean => {
    const hasTrouble = someEffect(one.effects, trouble);
    if (one.node ? troubleOn.get(one.node)?.some(one.effects.has) : hasTrouble) return true;
    // Trouble elsewhere is laid at this node's door only by more than a guess, and while the error goes on.
    if (hasTrouble) return one.confidence !== "possible" && (ageOf(one) ?? 0) < STILL_LOGGED;
    if (readyNodes.near(one).length > 0) return false;
    const hasState = units.near(one).length > 0;
    return !hasState || (ageOf(one) ?? 0) < STILL_LOGGED;
  };
  const isStale = (one: Explanation): boolean =>
    (ageOf(one) ?? 0) > OLD && !observer.factsOn(one.node, "unit").some(({ state }) => state === "failing");
  const isLoggedOnly = (one: Explanation): boolean => isCollected(one) && !one.signs.some(isState);
  const standing = explanations.filter(
    (one) => !(isCollected(one) && one.recoveredAt) && (!isLoggedOnly(one) || isBorneOut(one)),
  );
  const rivalsOf = memoized(
    (cause: Cause) => new NodeIndex(standing.filter((one) => one.cause !== cause && one.confidence === "confirmed")),
  );
  const isAnswered = (one: Explanation): boolean =>
    rivalsOf(one.cause)
      .near(one)
      .some((rival) => isAnsweredBy(one, rival, trouble));
  return standing
    .filter((one) => !isLoggedOnly(one) || !isAnswered(one))
    .map((one) =>
      isLoggedOnly(one) && one.confidence === "confirmed" && isStale(one) ? { ...one, confidence: "likely" } : one,
    );
}

/** What only collected logs show, while the state collected with them shows nothing that would follow from it. */
export function findHistory(episodes: readonly Episode[]): Set<Episode> {
  const trouble = new Episodes(troubleIn(episodes));
  const isFelt = (logged: Episode): boolean =>
    trouble.below(logged, downstreamOf(logged.condition)).some((list) => list.some((one) => followsFrom(one, logged)));
  return new Set(episodes.filter((episode) => episode.isCollected && !episode.isState && !isFelt(episode)));
}
