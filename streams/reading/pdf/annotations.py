"""What has been added to a PDF's pages: comments, form fields and attached files."""

from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from streams.reading import notices
from streams.reading.layout.printed import Rect
from streams.reading.pdf.ticks import TickField

SAVE_IT = "Save it from a PDF viewer and add it as a file of its own."
DYNAMIC_FORM = "The file is an XFA form, whose content was not read. Print it to PDF and add that."

_MARKS_ON_TEXT = (pymupdf.PDF_ANNOT_STRIKE_OUT, pymupdf.PDF_ANNOT_LINE, pymupdf.PDF_ANNOT_SQUARE)
_WRITTEN = (pymupdf.PDF_ANNOT_FREE_TEXT, pymupdf.PDF_ANNOT_STAMP)
_TICK_FIELDS = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_UNSHOWN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW


class Authored(NamedTuple):
    drawing: pymupdf.DisplayList
    """The page with its filled-in fields and its strikes, but without comments, buttons and tick boxes."""
    ticks: list[TickField]
    left_out: list[Rect]
    """Where the image shows words that `drawing` lacks."""
    notices: list[str]


def authored(page: pymupdf.Page, whole: pymupdf.DisplayList) -> Authored:
    if not (page.first_annot or page.first_widget):
        return Authored(whole, [], [], [])
    own = mupdf.pdf_page_from_fz_page(page.this)
    drawing = mupdf.FzDisplayList(mupdf.fz_bound_page(page.this))
    device, unmoved, cookie = mupdf.fz_new_list_device(drawing), mupdf.FzMatrix(), mupdf.FzCookie()
    mupdf.pdf_run_page_contents(own, device, unmoved, cookie)
    ticks, left_out, noticed = [], [], []
    for annotation in page.annots():
        kind = annotation.type[0]
        if kind == pymupdf.PDF_ANNOT_FILE_ATTACHMENT:
            noticed.append(notices.unread_attachment(annotation.file_info["filename"], SAVE_IT))
        elif kind in _WRITTEN or annotation.info["content"].strip():
            noticed.append(notices.COMMENTS)
        if kind in _MARKS_ON_TEXT:
            mupdf.pdf_run_annot(annotation.this, device, unmoved, cookie)
        elif kind in _WRITTEN:
            left_out.append(_place(annotation.this))
    field = mupdf.pdf_first_widget(own)
    while field.m_internal:
        kind = mupdf.pdf_widget_type(field)
        if kind in _TICK_FIELDS and not mupdf.pdf_annot_flags(field) & _UNSHOWN:
            ticks.append(TickField(_place(field), _is_ticked(field)))
        elif kind == pymupdf.PDF_WIDGET_TYPE_BUTTON:
            left_out.append(_place(field))
        else:
            mupdf.pdf_run_annot(field, device, unmoved, cookie)
        field = mupdf.pdf_next_widget(field)
    mupdf.fz_close_device(device)
    return Authored(pymupdf.DisplayList(drawing), ticks, left_out, noticed)


def _place(annotation: mupdf.PdfAnnot) -> Rect:
    box = mupdf.pdf_bound_annot(annotation)
    return Rect(box.x0, box.y0, box.x1, box.y1)


def _is_ticked(field: mupdf.PdfAnnot) -> bool:
    """The buttons of one group share a value, so the state that this one is drawn in counts first."""
    own = mupdf.pdf_annot_obj(field)
    state = mupdf.pdf_to_name(mupdf.pdf_dict_gets(own, "AS")) or mupdf.pdf_field_value(own)
    return state not in ("", "Off")


def unread_parts(document: pymupdf.Document) -> list[str]:
    """Names what the file holds beside its pages, as a portfolio does."""
    names = [document.embfile_info(index)["filename"] or name for index, name in enumerate(document.embfile_names())]
    is_dynamic = document.xref_get_key(document.pdf_catalog(), "NeedsRendering")[1] == "true"
    return [notices.unread_attachment(name, SAVE_IT) for name in names] + [DYNAMIC_FORM] * is_dynamic
