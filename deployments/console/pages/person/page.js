// Everything that is remembered about one person.
import { can, get, list, session } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { button, empty, form, input } from "../../lib/parts.js";
import { region } from "../../lib/region.js";
import { number, t } from "../../lib/words.js";
import { erasePerson, exportPerson, mayErase } from "./changes.js";
import { entitiesCard, peopleCard, profileCard } from "./profile.js";
import { timeline } from "./timeline.js";

const ENTITIES_SHOWN = 100;

export const allowed = () => can("read");

export function view() {
  const body = h("div", session.userId ? person(session.userId) : empty(t("person.start")));
  const open = ({ user }) => {
    session.userId = user;
    fill(body, person(user));
  };
  const label = t("userId");
  const id = input({ name: "user", value: session.userId, required: true, "aria-label": label, placeholder: label });
  return [form("search", open, id, h("button", t("person.open"))), body];
}

function person(userId) {
  const filter = { kind: "all", text: "", thread: null };
  let reveal = false;
  const { element, refresh } = region({ load, draw });

  async function load() {
    const [memories, { people }, entities] = await Promise.all([
      list("/v1/memories", "memories", { user_id: userId, status: "all", limit: 1000, reveal }),
      get("/v1/people", { user_id: userId }),
      get("/v1/entities", { user_id: userId, limit: ENTITIES_SHOWN }),
    ]);
    return { memories: memories.items, people, entities, reveal };
  }

  function toggleReveal() {
    reveal = !reveal;
    return refresh();
  }

  function draw({ memories, people, entities }) {
    const count = (status) => number(memories.filter((memory) => memory.status === status).length);
    const counts = { active: count("active"), superseded: count("superseded"), pending: count("pending") };
    const header = h(
      "header.who",
      h("span.avatar", { "aria-hidden": "true" }, Array.from(userId)[0].toUpperCase()),
      h("div", h("h2", h("bdi", userId)), h("p.muted", t("person.counts", counts))),
      h(
        "div.row",
        can("reveal") && button(t(reveal ? "person.mask" : "person.reveal"), toggleReveal),
        button(t("person.export"), () => exportPerson(userId, reveal)),
        mayErase() && button(t("person.erase"), () => erasePerson(userId), "danger"),
      ),
    );
    if (!memories.length && !entities.entities.length) return [header, empty(t("person.unknown"))];
    const story = timeline(memories, filter, refresh);
    const cards = [
      profileCard(memories, story.follow),
      peopleCard(people, memories, story.follow),
      entitiesCard(entities),
    ];
    return [header, h("div.columns.narrow-first", h("div.stack", cards), story.element)];
  }

  return element;
}
