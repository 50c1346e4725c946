// What is true now: the person's own facts, the people around them, and their entities.
import { session } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { valueOf } from "../../lib/memory.js";
import { button, card, empty, pairs } from "../../lib/parts.js";
import { moment, t, term } from "../../lib/words.js";

function facts(memories, follow) {
  const chip = (fact) => button(h("bdi", valueOf(fact)), () => follow(fact), "chip");
  const order = Object.keys(session.me.slots);
  const bySlot = [...Map.groupBy(memories, (fact) => fact.slot)].sort(
    ([a], [b]) => order.indexOf(a) - order.indexOf(b),
  );
  return pairs(bySlot.map(([slot, values]) => [term("slot", slot), values.map(chip)]));
}

const isCurrentFact = (memory) => memory.slot && memory.status === "active";

export function profileCard(memories, follow) {
  const own = memories.filter((memory) => isCurrentFact(memory) && memory.subject === "user");
  return card(t("person.profile"), own.length ? facts(own, follow) : empty(t("person.noFacts")));
}

export function peopleCard(people, memories, follow) {
  const known = Map.groupBy(memories.filter(isCurrentFact), (fact) => fact.subject_id);
  const entry = ({ id, role, name }) =>
    h("li", h("h3", term("role", role)), known.has(id) ? facts(known.get(id), follow) : h("bdi", name));
  const others = people.filter((person) => person.id !== "user");
  return others.length > 0 && card(t("person.people"), h("ul.divided", others.map(entry)));
}

export function entitiesCard({ entities, next_cursor: more }) {
  const shown = (value) => h("bdi", typeof value === "string" ? value : JSON.stringify(value));
  const entry = ({ type, id, aliases, status, state, updated_at: updatedAt }) => {
    const title = [h("span.label", term("entity", type)), h("bdi", aliases[0] ?? id)];
    const rows = Object.entries(state).map(([name, value]) => [name, shown(value)]);
    const details = pairs([["id", shown(id)], ...rows, [t("person.updated"), moment(updatedAt)]]);
    return h("li", h("details.entity", h("summary", title, status && h("span.badge", status)), details));
  };
  const rest = more && h("small.muted", t("person.latestEntities", { count: entities.length }));
  return entities.length > 0 && card(t("person.entities"), h("ul.divided", entities.map(entry)), rest);
}
