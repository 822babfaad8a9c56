"""The hover on the keys of access info and schedule constraints: the dependences, drawn over the instances."""

from polyshade.ide.isl.meaning_facts import isl_block
from polyshade.ide.markdown import escaped
from polyshade.ide.plot import plot_markdown
from polyshade.isl.document import Document
from polyshade.isl.meaning.accesses import accesses_in
from polyshade.isl.nodes import Entry, Record
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.dataflow import flow_of
from polyshade.polyhedra.reading import body_of


def of_accesses(document: Document) -> str:
    answer = flow_of.ask(accesses_in(document))
    if answer.value is None:
        return "" if answer.failure == "missing" else f"No dependences: {escaped(failure_reason(answer))}."
    flow = answer.value
    parts = {
        "Must dependences": flow.must_dependence,
        "May dependences": flow.may_dependence,
        "Reads that surely have no source": flow.must_no_source,
        "Reads that may have no source": flow.may_no_source,
    }
    shown = (
        f"**{title}**\n\n{isl_block(text)}" if body_of(text) else f"**{title}**: none" for title, text in parts.items()
    )
    return "\n\n".join(filter(None, [*shown, plot_markdown(flow.possible, "UnionMap", flow.instances)]))


def of_constraints(record: Record, entry: Entry) -> str:
    """For a key whose value is a map between instances."""
    pairs, domain = record.object(entry.key), record.object("domain")
    picture = plot_markdown(pairs.text, "UnionMap", domain.text) if pairs and domain else ""
    return picture and f"**Over the domain**\n\n{picture}"
