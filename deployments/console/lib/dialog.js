// Asks before a change.
import { h } from "./dom.js";
import { button, form } from "./parts.js";
import { t } from "./words.js";

/** `act` gets the fields by name. The dialog stays open if the server refuses. */
export function ask({ title, content, confirm, danger = false, act }) {
  const submit = async (fields) => {
    await act(fields);
    dialog.close();
  };
  const cancel = button(t("cancel"), () => dialog.close());
  const buttons = h("div.row.end", cancel, h(`button.${danger ? "destroy" : "primary"}`, confirm));
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    form("stack", submit, h("h2", title), content, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
}
