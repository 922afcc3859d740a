"""A mail: who sent it to whom and when, its text, then each attachment under its name."""

import mimetypes
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from streams.errors import BadInput
from streams.names import printable
from streams.reading import attachments, charsets, plain
from streams.reading.draft import Draft
from streams.reading.notices import unread_attachment
from streams.reading.options import DEFAULT, Options
from streams.reading.runs import Run
from streams.reading.web import page
from streams.settings import Limits
from streams.text.body import Body

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_NAMING_NO_CHARSET = ("text/plain", "text/csv", "text/tab-separated-values", "text/markdown")
"""Only the mail can say how these are encoded."""
_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_TEXTS = ("text/plain", "text/html")


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    message: Any = message_from_bytes(
        plain.bytes_of(content).removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default
    )
    if not any(name in message for name in (*_HEADERS, "Content-Type")):
        raise BadInput("The file is not a mail: it has no headers such as From or Subject.")
    mail = _Mail(limits, options)
    headers = {name: _header(message, name) for name in _HEADERS if name in message}
    for name, value in headers.items():
        mail.draft.paragraph([Run(f"{name}: {value}")])
    mail.write(message)
    if any(
        type(defect).__name__.endswith("BoundaryNotFoundDefect") for part in message.walk() for defect in part.defects
    ):
        mail.draft.notices.add("The mail is cut short, so its end or an attachment may be missing.")
    for name, data in mail.attached:
        attachments.attach(mail.draft, name, data, limits, options._replace(encoding=None))
    return mail.draft.body(headers.get("Subject"))


def _header(message: EmailMessage, name: str) -> str:
    """Old programs write a header's own bytes, where they should have named their charset."""
    raw = next(value for key, value in message.raw_items() if key.lower() == name.lower())
    if not raw.isascii():
        raw = charsets.decode(
            raw.encode(errors="surrogateescape"), next(filter(None, message.get_charsets()), None)
        ).text
    return str(policy.default.header_factory("Subject", "".join(raw.splitlines())))


class _Mail:
    def __init__(self, limits: Limits, options: Options) -> None:
        self.draft = Draft(limits)
        self.attached: list[tuple[str, bytes]] = []
        self._limits, self._options = limits, options

    def write(self, part: Any, is_related: bool = False) -> None:
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "multipart/alternative" and (versions := [*part.iter_parts()]):
            # The richest is the last. Only it shows what is struck out or raised.
            readable = [each for each in versions if each.is_multipart() or each.get_content_type() in _TEXTS]
            self.write((readable or versions)[-1])
        elif kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise BadInput("The mail is encrypted or sealed. Save a copy that is not.")
        elif part.get_content_maintype() == "multipart":
            for each in part.iter_parts():
                self.write(each, kind == "multipart/related")
        elif kind == "message/rfc822":
            inner = part.get_content()
            stem = (name or _header(inner, "Subject") if name or "Subject" in inner else "mail").removesuffix(".eml")
            self.attached.append((f"{stem}.eml", inner.as_bytes(policy=policy.default.clone(refold_source="none"))))
        elif kind in _TEXTS and not name and not part.is_attachment():
            self.draft.include(self._text(part))
        elif kind not in _SIGNATURES:
            self._set_aside(part, name or "unnamed", is_related)

    def _set_aside(self, part: Any, name: str, is_related: bool) -> None:
        data = part.get_payload(decode=True) or b""
        name += "" if Path(name).suffix else mimetypes.guess_extension(part.get_content_type()) or ""
        if part.get_content_maintype() == "image" and is_related and not part.is_attachment():
            self.draft.notices.add(unread_attachment(name, "It is a picture within the mail's text."))
        elif part.get_content_type() in _NAMING_NO_CHARSET and part.get_content_charset():
            self.attached.append((name, self._recoded(name, data, part.get_content_charset())))
        else:
            self.attached.append((name, data))

    def _text(self, part: Any) -> Body:
        data, is_page = part.get_payload(decode=True), part.get_content_type() == "text/html"
        if self._options.encoding:
            body = plain.decode(data, self._options.encoding)
        else:
            body = charsets.decode(
                data, part.get_content_charset() or (charsets.declared_in(data) if is_page else None)
            )
        if is_page:
            return page.from_markup(body, self._limits)
        if str(part.get_param("format")).lower() == "flowed":
            body.text = body.text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
        return body

    def _recoded(self, name: str, data: bytes, charset: str) -> bytes:
        """In UTF-8, or as it is if it is no text, which its reader then says."""
        try:
            body = charsets.decode(data, charset)
        except BadInput:
            return data
        for warning in body.warnings:
            self.draft.notices.add(warning, f"“{printable(name)[-255:]}”")
        return body.text.encode()
