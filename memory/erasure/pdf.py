"""A receipt as a page for people, with the signed JSON attached. The glyphs that it uses are embedded."""

from importlib.resources import files
from pathlib import Path
from typing import cast

import yaml
from fpdf import FPDF
from fpdf.enums import WrapMode
from fpdf.fonts import TTFFont

from mnemoray.wire.evidence import Signed

_WORDING = yaml.safe_load(Path(__file__).with_name("wording.yaml").read_bytes())
_SIMPLIFIED_CHINESE = 2
"""Its place in the font collection."""


def receipt_pdf(receipt: Signed) -> bytes:
    pdf = FPDF(format="A4")
    font = files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"
    pdf.add_font("noto", fname=str(font), collection_font_number=_SIMPLIFIED_CHINESE)
    pdf.alias_nb_pages("")  # It would replace {nb} in a note.
    glyphs = cast(TTFFont, pdf.fonts["noto"]).cmap
    pdf.set_title(_WORDING["title"])
    pdf.set_margins(20, 20)
    pdf.add_page()
    _paragraph(pdf, _WORDING["title"], 20)
    _paragraph(pdf, _WORDING["summary"], 10)
    values = receipt.statement | (receipt.statement["signed_off"] or {}) | receipt.model_dump(exclude={"statement"})
    pdf.set_font_size(9)
    pdf.set_draw_color(190)
    for name, label in _WORDING["fields"].items():
        if text := _text(values.get(name)):
            pdf.line(pdf.l_margin, pdf.y, pdf.w - pdf.r_margin, pdf.y)
            pdf.ln(1.5)
            pdf.cell(50, 5, label)
            drawn = "".join(char if ord(char) in glyphs else f"[U+{ord(char):04X}]" for char in text)
            pdf.multi_cell(0, 5, drawn, align="L", new_x="LMARGIN")
            pdf.ln(1.5)
    pdf.ln(4)
    _paragraph(pdf, _WORDING["limits"], 8)
    pdf.embed_file(bytes=receipt.model_dump_json(indent=2).encode(), basename="receipt.json")
    return bytes(pdf.output())


def _paragraph(pdf: FPDF, text: str, size: int) -> None:
    pdf.set_font("noto", size=size)
    for line in text.splitlines():
        wrap = WrapMode.WORD if line.isascii() else WrapMode.CHAR
        pdf.multi_cell(0, size * 0.55, line, align="L", new_x="LMARGIN", wrapmode=wrap)
    pdf.ln(5)


def _text(value: object) -> str:
    """On one line, so that a note cannot pass for another field."""
    if isinstance(value, dict):
        value = [f"{name} {count:,}" for name, count in sorted(value.items())]
    return " ".join((", ".join(value) if isinstance(value, list) else str(value or "")).split())
