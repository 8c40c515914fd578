import type { Pack } from "../../net/api";
import { h } from "../dom";
import { t } from "../words";

/** Offers the optional packs. Those named in fixed are ticked for good. With none to offer it shows nothing. */
export function packPicker(packs: Pack[], fixed: string[] = []) {
  const choices = packs.filter((pack) => !pack.required).map((pack) => {
    const always = fixed.includes(pack.id);
    return { pack, box: h("input", { type: "checkbox", checked: always, disabled: always }) };
  });
  return {
    element: choices.length > 0 && h("fieldset", {}, h("legend", {}, t.common.packs), choices.map(({ pack, box }) =>
      h("label", { class: "choice" }, box, h("span", {}, pack.title || pack.id, h("small", {}, pack.description))))),
    chosen: () => choices.filter(({ box }) => box.checked).map(({ pack }) => pack.id),
  };
}
