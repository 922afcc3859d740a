"""Small office files, written as XML so that a test shows exactly what its file holds."""

import io
import zipfile

_OOXML = "http://schemas.openxmlformats.org"
WORD = (
    f'xmlns:w="{_OOXML}/wordprocessingml/2006/main" xmlns:r="{_OOXML}/officeDocument/2006/relationships" '
    f'xmlns:m="{_OOXML}/officeDocument/2006/math" xmlns:o="urn:schemas-microsoft-com:office:office"'
)
_OPEN = {name: name for name in ("office", "style", "text", "table")} | {"draw": "drawing", "fo": "xsl-fo-compatible"}
OPEN = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in _OPEN.items())
ODT = "application/vnd.oasis.opendocument.text"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED)
    return file.getvalue()


def relations(targets):
    """Each target's id is its type."""
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{_OOXML}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{listed}</Relationships>'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx_file(body, files=None, **parts):
    """`parts` are such as styles="<w:style>…", and `files` maps a relation's type to a name and bytes."""
    files = dict(files or {})
    files |= {kind: (f"{kind}.xml", f"<w:{kind} {WORD}>{inner}</w:{kind}>") for kind, inner in parts.items()}
    return zipped(
        {
            "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relations({kind: name for kind, (name, _) in files.items()}),
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            **{f"word/{name}": data for name, data in files.values()},
        }
    )


def odt_file(body, styles=""):
    return zipped(
        {
            "mimetype": ODT,
            "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
            f'<m:file-entry m:full-path="/" m:media-type="{ODT}"/>'
            '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
            "content.xml": f'<office:document-content {OPEN} xmlns:xlink="http://www.w3.org/1999/xlink">'
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:text>{body}</office:text></office:body></office:document-content>",
        }
    )
