from polyshade.glsl import analysis as glsl
from polyshade.glsl.dialect import Config
from polyshade.isl import analysis as isl
from polyshade.workspace.embedded import regions


def diagnostics(file, text):
    found = []
    for region in regions(file, text):
        if region.language == "isl":
            inner = isl.analyse(file, region.text, region.isl_options).diagnostics
        else:
            inner = glsl.analyse(file, region.text, region.glsl_config(Config()), lambda *_: None).diagnostics()
        found += region.diagnostics(inner)
    return found


def assert_underlined(file, marked, count=1):
    """The host has `count` regions, and an error exactly at each stretch between `«` and `»`."""
    text = marked.replace("«", "").replace("»", "")
    assert len(regions(file, text)) == count
    for span in sorted((diagnostic.span for diagnostic in diagnostics(file, text)), reverse=True):
        text = f"{text[: span.start]}«{text[span.start : span.end]}»{text[span.end :]}"
    assert text == marked
