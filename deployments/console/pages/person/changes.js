// Edit, delete, export and erase.
import { can, request, send, session } from "../../lib/api.js";
import { ask } from "../../lib/dialog.js";
import { download, h } from "../../lib/dom.js";
import { claim, heading, statement } from "../../lib/memory.js";
import { toast } from "../../lib/notices.js";
import { field, input } from "../../lib/parts.js";
import { t } from "../../lib/words.js";

const path = (memory) => `/v1/memories/${encodeURIComponent(memory.id)}`;

/** A fact's value, or a note's text. */
export function editMemory(memory, refresh) {
  const control = memory.slot
    ? input({ name: "value", value: memory.value, required: true })
    : h("textarea", { name: "text", rows: 5, required: true }, memory.text);
  ask({
    title: t("memory.editTitle"),
    content: [memory.slot && statement(memory), field(heading(memory), control)],
    confirm: t("save"),
    async act(fields) {
      if (control.value === control.defaultValue) return;
      await send("PATCH", path(memory), fields);
      await refresh();
      toast(t("memory.saved"));
    },
  });
}

export function deleteMemory(memory, refresh) {
  ask({
    title: t("memory.deleteTitle"),
    content: [claim(memory), statement(memory), h("p.muted", t("memory.deleteHelp"))],
    confirm: t("memory.delete"),
    danger: true,
    async act() {
      await send("DELETE", path(memory));
      await refresh();
      toast(t("memory.deleted"));
    },
  });
}

export async function exportPerson(userId, reveal) {
  const response = await request("GET", "/v1/export", { query: { user_id: userId, reveal } });
  download(await response.blob(), "mnemoray-export.json");
}

export const mayErase = () => can("write") && !session.me.domains;

export function erasePerson(userId) {
  const oninput = () => typed.setCustomValidity(typed.value === userId ? "" : t("erase.mismatch"));
  const typed = input({ required: true, oninput });
  ask({
    title: t("erase.title", { user: userId }),
    content: [
      h("p.muted", t("erase.help")),
      field(t("erase.confirm"), typed),
      field(t("erase.reference"), input({ name: "reference", maxlength: 200 })),
    ],
    confirm: t("erase.do"),
    danger: true,
    async act({ reference }) {
      await send("POST", "/v1/erasures", { user_id: userId, reference: reference.trim() || null });
      session.userId = "";
      dispatchEvent(new Event("erased"));
      location.hash = "erasures";
    },
  });
}
