from dataclasses import replace
from io import StringIO

from markdown_it import MarkdownIt

from verifier.report.markdown import report_markdown
from verifier.report.terminal import write_report

CAVEATS = ["restriction", "type", "why", "assumption", "note", "warning"]


def test_markdown_shows_markup_as_text(marked_up, markup):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(report_markdown(marked_up))
    inlines = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inlines} == {"text", "code_inline", "strong_open", "strong_close"}
    assert "html_block" not in {block.type for block in blocks}
    texts = [token.content for token in inlines]
    assert all(markup in text for text in texts if "script" in text)
    assert all(any(f"{caveat} {markup}" in text for text in texts) for caveat in CAVEATS)


def test_the_terminal_shows_markup_as_text(marked_up, markup):
    write_report(marked_up, file := StringIO())
    assert all(f"{caveat} {markup}" in file.getvalue() for caveat in CAVEATS)


def test_markdown_without_timings_depends_on_no_clock_or_folder(marked_up, tmp_path):
    slower = replace(marked_up, results=[replace(marked_up.results[0], seconds=9.0)])
    assert report_markdown(slower) != report_markdown(marked_up)
    assert report_markdown(slower, timings=False) == report_markdown(marked_up, timings=False)
    assert str(tmp_path) not in report_markdown(slower)
