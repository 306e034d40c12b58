"""MkDocs hooks that add the pages which are not in docs/: the reference, and the project's own files."""

import posixpath
import re
import sys
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))  # MkDocs loads this file by its path, and not as part of `tools`

from tools.manual import reference  # noqa: E402

OUTSIDE = {
    "CHANGELOG.md": "project/changelog.md",
    "CONTRIBUTING.md": "project/contributing.md",
    "fixtures/README.md": "project/fixtures.md",
    "rmodels/datasets/README.md": "project/datasets.md",
}
SOURCES = {page: source for source, page in OUTSIDE.items()}


def on_files(files, config):
    for source, page in OUTSIDE.items():
        files.append(File.generated(config, page, abs_src_path=str(ROOT / source)))
    for page, text in reference.pages().items():
        files.append(File.generated(config, page, content=text))


def on_page_markdown(markdown, page, **_):
    """Links are written for the checkout, so point those that enter or leave docs/ at the site's copy."""
    here = page.file.src_uri
    folder = posixpath.dirname(SOURCES.get(here, f"docs/{here}"))

    def in_site(link):
        target = posixpath.normpath(posixpath.join(folder, link[0]))
        return posixpath.relpath(OUTSIDE.get(target, target.removeprefix("docs/")), posixpath.dirname(here) or ".")

    markdown = re.sub(r"(?<=\]\()[\w./-]+\.md\b", in_site, markdown)
    return markdown + reference.index() if here == "reference.md" else markdown


def on_page_content(html, **_):
    """Take out what only other readers need: doctest's mark for a blank line, and the escape of a bar in a table."""
    html = re.sub(r"<td.*</td>", lambda cell: cell[0].replace(r"\|", "|"), html)
    return html.replace("&lt;BLANKLINE&gt;", "")
